"""Lesson 02: what a delay class hides, and what a larger state earns and costs."""

from functools import partial
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.field_study import FieldStudy
from kurs.labs.lab import Lab
from kurs.plots import Axis, Card, Cards, Column, Curves, Rows, Series, evidence, field_visits
from kurs.plots.colours import GREY, INK, ORANGE
from kurs.plots.digits import shown
from kurs.plots.panels import figure
from kurs.words import N_, _, number
from kurs.worlds.dynamics import delay_class

WAITS = np.arange(12)


def true_waits(trace: kurs.Trace, starts: np.ndarray) -> np.ndarray:
    """The waits before each step, [step, subscriber], from those at the start of each episode."""
    waits, subscribers = [starts], np.arange(starts.shape[1])
    for actions in trace.actions.reshape(len(starts), -1).T[:-1]:
        waits.append(np.where(actions[:, None] == subscribers, 0, waits[-1] + 1))
    return np.stack(waits, axis=1).reshape(len(trace), -1)


def _pay_by_wait(
    world: kurs.FieldVisits, subscriber: int, waits: np.ndarray, paid: np.ndarray
) -> Column:
    counts, totals = (np.bincount(waits, amounts, len(WAITS))[WAITS] for amounts in (None, paid))
    series, label = [], _("mean of the class")
    for k in range(3):
        span = WAITS[delay_class(WAITS) == k][[0, -1]] + [-0.5, 0.5]
        if k == 1:
            series.append(Series(span, -3, _("class {k}", k=k), GREY, "band", top=8))
        if (inside := delay_class(waits) == k).any():
            series.append(Series(span, paid[inside].mean(), label, ORANGE, "dashed"))
            label = ""
    series += [
        Series(WAITS, world.expected_pay[subscriber, WAITS], _("exact"), INK, "dashes", width=0.6),
        Series(WAITS, totals / np.where(counts, counts, np.nan), _("data"), style="dots"),
    ]
    title = _("What a visit to {name} pays", name=world.layout.action_names[subscriber])
    axes = (
        Axis(WAITS.tolist(), _("true wait"), limits=(-0.5, 11.5)),
        Axis((-2, 1, 4, 7), limits=(-3, 8)),
    )
    cards = [
        Card([figure(str(wait), GREY), figure(number(n, ","))])
        for wait, n in enumerate(counts.tolist())
    ]
    visits = Cards(_("Visits in the data, at each wait"), cards, 3.1, in_order=True)
    return Column(Curves(title, *axes, series, 14), visits, share=2)


def draw(
    study: FieldStudy,
    starts: np.ndarray,
    exploration: float,
    period: int,
    subscriber: int,
    reveal: bool,
    extra_field: bool,
) -> list:
    world, layout, trace = study.world, study.layout, study.trace(exploration)
    waits, episode = true_waits(trace, starts), kurs.Episode(world)
    for action in trace.actions[:period]:
        episode.step(action)
    heading = _(
        "Period {period} of the first episode. The state is {state}.",
        period=period,
        state=layout.name(episode.state),
    )
    if extra_field:
        heading += " " + _(
            "{name} has waited longest.", name=layout.action_names[np.argmax(episode.waits)]
        )

    fields = world.home if extra_field else 1
    states = trace.states * fields + waits.argmax(axis=1) % fields
    cells = layout.n_states * fields * layout.n_actions
    sizes = {
        _("states"): shown(layout.n_states * fields, 0),
        _("cells (states × 6 actions)"): shown(cells, 0),
        _("cells with a sample"): shown(
            len(np.unique(states * layout.n_actions + trace.actions)), 0
        ),
        _("samples per cell"): shown(len(trace) / cells),
    }
    design = _("Classes + longest waiting") if extra_field else _("Delay classes only")
    (score,) = field_visits.rungs("longest_waiting" if extra_field else "hand_rule").values()
    rungs = field_visits.rungs("random", "hand_rule", "longest_waiting", "ceiling")
    visits = trace.actions == subscriber
    return [
        field_visits.subscribers(heading, world, episode, reveal),
        _pay_by_wait(world, subscriber, waits[visits, subscriber], trace.rewards[visits]),
        Column(
            Rows(design, [], [[name, figure(size, strong=True)] for name, size in sizes.items()]),
            evidence.ladder(_("Exact return"), rungs, {_("this design's rule"): score}, shown),
        ),
    ]


def hidden_state(**settings: Any) -> Lab:
    study = FieldStudy()
    world = study.world
    starts = np.array([kurs.Episode(world, number).waits for number in range(study.episodes)])
    parts = {
        "exploration": controls.exploration(0.2),
        "period": controls.slider(_("Period"), 0, 0, world.horizon - 1),
        "subscriber": controls.choice(
            _("Subscriber"), dict(enumerate(world.layout.action_names[:-1])), 2
        ),
        "reveal": controls.switch(_("Reveal conditions")),
        "extra_field": controls.switch(_("Add who has waited longest")),
    }
    rows = [["exploration", "period"], ["subscriber", "reveal", "extra_field"]]
    return Lab(N_("Hidden state"), partial(draw, study, starts), parts, rows, settings)
