"""Averages of returns beside the exact answer."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

import kurs
from kurs import words
from kurs.base.estimate import ENOUGH
from kurs.labs import controls
from kurs.labs.field_study import FieldStudy
from kurs.labs.lab import Lab
from kurs.labs.mdp_study import MDPStudy
from kurs.labs.studies import study_of
from kurs.plots import Axis, Column, Curves, Scale, Series, evidence, maps, tilings
from kurs.plots.digits import Format, suited_to
from kurs.plots.scales import percent_axis
from kurs.words import N_, _, ngettext
from kurs.worlds.examples import SMALL_MAP

EPISODES = (2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)


def _closing_in(
    title: str, axis: Axis, estimates: Any, exact: float | None, number: Format, notes: list[str]
) -> Curves:
    """`estimates` has a mean and a margin for each of the first few EPISODES."""
    counts, (means, margins) = EPISODES[: len(estimates)], np.array(estimates).T
    label = _("estimate {value}", value=number(means[-1]))
    verdict = _("no interval: too few samples")
    if np.isnan(means[-1]):
        label = _("no data")
    elif not np.isnan(margins[-1]):
        with_margin = f"{number(means[-1])} ± {number(margins[-1])}"
        label = _("estimate {value}", value=with_margin)
        verdict = _("the 95% interval")
        if exact is not None:
            held = abs(means[-1] - exact) <= margins[-1]
            verdict = _("the 95% interval holds it") if held else _("the 95% interval misses it")
    series = [Series(counts, means, label)]
    if exact is not None:
        series.append(evidence.exact_level(exact, number))
    series.append(Series(counts, means - margins, verdict, style="band", top=means + margins))
    across = Axis((2, 10, 30, 100, 300, 1000), _("episodes (early ones stretched)"), "log")
    return Curves(title, across, axis, series, 22, notes=notes)


class OfStates:
    """Each state's mean return, in a world whose model is known."""

    def __init__(self, study: MDPStudy) -> None:
        self.study, self.exact = study, study.exact_values()
        self.averages = lru_cache(128)(
            lambda *data, first: kurs.monte_carlo(study.trace(0, *data), first)
        )
        usual, trace = self.averages(0, study.episodes, first=True), study.trace(0)
        self.acting = np.any(trace.possible, axis=1)
        values = usual.values if self.exact is None else self.exact[self.acting]
        self.scale, self.number = Scale.of(values), suited_to(values, 3)
        self.spread = np.nan_to_num(kurs.episode_returns(trace).spread)

    def draw(self, episodes: int, data_set: int, visits: str, state: int) -> list:
        layout, exact, number = self.study.layout, self.exact, self.number
        runs = [
            self.averages(data_set, n, first=visits == "first") for n in EPISODES if n <= episodes
        ]
        last = runs[-1]

        def lines(s: int) -> list[str]:
            margin = "" if np.isnan(last.margins[s]) else f"± {number(last.margins[s])}"
            known = [] if exact is None else [f"[{number(exact[s])}]"]
            found = [number(last.values[s]), margin] if last.counts[s] else ["–", ""]
            count = f"n={words.number(last.counts[s], ',')}"
            return [*found, *known, count] if layout.board else found[:1]

        tile_map = maps.tile_map(
            "", tilings.of_states(layout), last.values, lines, None, self.acting, picked=state
        )
        title = _("Mean return after the first visit")
        if visits == "every":
            title = _("Mean return after every visit")
        notes = [_("An interval needs {count} episodes that visit the state.", count=ENOUGH)]
        if layout.board and exact is not None:
            notes.append(_("Exact values are in square brackets."))
        left = maps.panel(
            title, [tile_map], self.scale, [*notes, *tilings.how_to_read(layout)], False, height=25
        )

        notes = [
            ngettext("It rests on {n:,} return.", "It rests on {n:,} returns.", last.counts[state])
        ]
        if cut := last.cut_off_episodes:
            notes.append(ngettext(
                "{n:,} episode was cut off, so its later rewards are missing.",
                "{n:,} episodes were cut off, so their later rewards are missing.", cut,
            ))  # fmt: skip
        true = None if exact is None or not np.isfinite(exact[state]) else exact[state]
        axis = Axis.over(np.add.outer(self.scale.stops, [-self.spread, self.spread]))
        estimates = [(run.values[state], run.margins[state]) for run in runs]
        title = _("Value of state {state}", state=layout.name(state))
        return [
            Column(left, share=1.2),
            Column(_closing_in(title, axis, estimates, true, number, notes), share=1.5),
        ]


class OfEpisodes:
    """The mean return of whole episodes. A field-visit state has no exact value of its own."""

    def __init__(self, study: FieldStudy) -> None:
        self.study = study
        usual = kurs.episode_returns(study.trace(0))
        self.exact = study.score(study.policy).mean if study.is_exact else None
        self.number, reach = suited_to(usual.samples, 3), (usual.spread or 1) * np.array([-1, 1])
        self.returns, self.means = (Axis.over(usual.mean + k * reach) for k in (4, 1.5))

    def draw(self, episodes: int, data_set: int, **_of_states: Any) -> list:
        whole = kurs.episode_returns(self.study.trace(0, data_set, episodes))
        found, edges = np.histogram(
            np.clip(whole.samples, *self.returns.ends), 16, self.returns.ends
        )
        middles, width = (edges[:-1] + edges[1:]) / 2, 0.85 * (edges[1] - edges[0])
        bars = Series(middles, 100 * found / episodes, style="bars", width=width)
        axes = replace(self.returns, label=_("return")), percent_axis()
        title = ngettext("The return of {n:,} episode", "The returns of {n:,} episodes", episodes)
        notes = [_("An episode gives one return, so Visits and State have no effect.")]
        left = Curves(title, *axes, [bars], 22, notes=notes)

        parts = (replace(whole, samples=whole.samples[:n]) for n in EPISODES if n <= episodes)
        title = ngettext(
            "Mean return over {n:,} period",
            "Mean return over {n:,} periods",
            self.study.world.horizon,
        )
        right = _closing_in(
            title, self.means, [(p.mean, p.margin) for p in parts], self.exact, self.number, []
        )
        return [Column(left, share=1.2), Column(right, share=1.5)]


def monte_carlo(*, world: Any = "3×3 grid", policy: Any = None, **settings: Any) -> Lab:
    """`world` is "3×3 grid", "field visits", or your own, with a behaviour `policy`."""
    names = {"3×3 grid": _("3×3 grid"), "field visits": _("field visits")}
    shown: dict[str | None, OfStates | OfEpisodes]
    if isinstance(world, str):
        if policy is not None:
            raise ValueError(
                _("policy needs a world of your own, and not one of the lesson's by name")
            )
        first: OfStates | OfEpisodes = OfStates(MDPStudy(kurs.Grid(SMALL_MAP)))
        shown = {"3×3 grid": first, "field visits": OfEpisodes(FieldStudy())}
        settings["world"] = world
    else:
        study: Any = study_of(world, policy)
        first = OfStates(study) if isinstance(study, MDPStudy) else OfEpisodes(study)
        shown = {None: first}

    def draw(world: str | None = None, **rest: Any) -> list:
        return shown[world].draw(**rest)

    most = max(2, *first.study.episode_options) if isinstance(first, OfStates) else EPISODES[-1]
    options = [n for n in EPISODES if n <= most]
    parts = {
        "episodes": controls.steps(_("Episodes"), min(100, options[-1]), options),
        "data_set": controls.slider(_("Data set"), 0, 0, 499),
    }
    if len(shown) > 1:
        parts["world"] = controls.tabs(_("World"), names)
    if isinstance(first, OfStates):
        parts["visits"] = controls.tabs(_("Visits"), {"first": _("first"), "every": _("every")})
        trace, acting = first.study.trace(0), np.flatnonzero(first.acting).tolist()
        parts["state"] = controls.StatePicker(trace.layout, int(trace.states[0]), acting)
    return Lab(N_("Monte Carlo"), draw, parts, [list(parts)[:2], list(parts)[2:]], settings)
