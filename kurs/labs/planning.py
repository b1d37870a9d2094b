"""Value iteration spreading over a map, or over any MDP."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import ipywidgets as widgets
import numpy as np

import kurs
from kurs.base import checks
from kurs.engine.safeguards.ties import best_actions
from kurs.labs import controls
from kurs.labs.ahead import drawing_ahead
from kurs.labs.keeping import record_of, remember
from kurs.labs.lab import Lab
from kurs.labs.study import require_drawable
from kurs.plots import Axis, Card, Cards, Column, Curves, Scale, Series, evidence, maps, tilings
from kurs.plots.colours import ORANGE
from kurs.plots.digits import brief, suited_to
from kurs.plots.panels import figure, of_state
from kurs.words import N_, _, ngettext
from kurs.worlds.examples import SLIPPERY_MAP, SMALL_MAP

MAPS = {"slippery": SLIPPERY_MAP, "3×3": SMALL_MAP}
FIRST_MAP = "S . . P .\n. # . . .\n. # . # G"
SWEEPS = 200


class Solved:
    """All that the sweeps slider chooses from."""

    def __init__(self, mdp: kurs.MDP, in_place: bool, exact: Any) -> None:
        self.mdp, self.exact, self.history = mdp, exact, kurs.value_sweeps(mdp, SWEEPS, in_place)
        self.finite = np.isfinite(exact.values) & ~mdp.terminal
        finite = slice(None) if np.isfinite(exact.values).all() else self.finite
        self.errors = np.abs(self.history - exact.values)[:, finite].max(axis=1, initial=0)
        self.changes = np.abs(np.diff(self.history, axis=0)).max(axis=1)
        met = self.history[:, finite]
        self.scale = Scale.of(
            exact.values[self.finite], reaching=[met.min(initial=0), met.max(initial=0)]
        )
        self.number = suited_to(exact.values)

    def error_chart(self, sweeps: int) -> Curves:
        discount, done = self.mdp.discount, np.arange(sweeps + 1)
        unit = 10 ** np.round(np.log10(np.abs(self.mdp.reward_range).max() or 1))
        axis = Axis([unit * size for size in (1e-6, 1e-4, 1e-2, 1, 100)], warp="log")

        def size(value: float) -> str:
            return brief(value, 2) if value > axis.ends[0] else f"< {brief(axis.ends[0])}"

        series = [
            Series(done, self.errors[done], _("error {size}", size=size(self.errors[sweeps])))
        ]
        notes = []
        if discount == 1:
            notes.append(_("There is no bound at discount 1."))
            if not np.isfinite(self.exact.values).all():
                notes.append(_("Uncoloured states have no finite value, and are left out."))
        elif sweeps:
            bounds = self.changes[:sweeps] * discount / (1 - discount)
            series.append(
                Series(done[1:], bounds, _("bound {size}", size=size(bounds[-1])), ORANGE, "dashed")
            )
        return Curves(
            _("Largest error in any state"), evidence.sweeps_axis(), axis, series, 17, notes=notes
        )

    def draw(self, sweeps: int, state: int) -> list:
        layout, exact, number = self.mdp.layout, self.exact, self.number
        values = self.history[sweeps]
        q = kurs.action_values(self.mdp, values)
        best = best_actions(q) & self.finite[:, None]

        def lines(s: int) -> list[str]:
            return [number(values[s]), f"[{number(exact.values[s])}]"]

        coloured, tiling = np.where(self.finite, values, np.nan), tilings.of_states(layout)
        tile_map = maps.tile_map(
            "", tiling, coloured, lines, None, ~self.mdp.terminal, arrows=best, picked=state
        )
        title = ngettext("Values after {n} sweep", "Values after {n} sweeps", sweeps)
        notes = [_("Exact values are in square brackets."), *tilings.how_to_read(layout)]

        names = tilings.action_labels(layout)

        def action_cards(state: int) -> Cards:
            cards = [Card(["V", *map(figure, lines(state))], "bare")]
            for a in np.flatnonzero(layout.allowed[state] & ~self.mdp.terminal[state]).tolist():
                both = figure(number(q[state, a])), figure(f"[{number(exact.q[state, a])}]")
                starred = Card([f"{names[a]}\xa0★", *both], "lit")
                cards.append(starred if best[state, a] else Card([names[a], *both]))
            return Cards(evidence.state_title(layout, state), cards, 4.3)

        row = of_state(state, action_cards)
        left = Column(maps.panel(title, [tile_map], self.scale, notes, False, height=26), share=1.8)
        if layout.n_actions > evidence.MOST_ROWS:
            return [left, Column(self.error_chart(sweeps), share=1.2), row]
        return [left, Column(self.error_chart(sweeps), row, share=1.2)]


def _first_state(mdp: kurs.MDP) -> int:
    return int(mdp.start.argmax())


def _own_world(world: Any, settings: dict[str, Any]) -> Lab:
    if isinstance(world, kurs.FieldVisits):
        raise TypeError(
            _(
                "world must be an MDP, and a field-visit state is not Markov. "
                "kurs.endless_data_model gives the MDP that its traces suggest."
            )
        )
    mdp = kurs.MDP.from_gymnasium(world) if hasattr(world, "observation_space") else world
    checks.instance("world", mdp, kurs.MDP)
    require_drawable(mdp.layout)
    exact = kurs.policy_iteration(mdp)
    solved = lru_cache(2)(lambda in_place: Solved(mdp, in_place, exact))
    parts = {
        "sweeps": controls.sweeps(6),
        "in_place": controls.switch(_("In place")),
        "state": controls.StatePicker(mdp.layout, _first_state(mdp)),
    }

    def draw(in_place: bool, **rest: Any) -> list:
        return solved(in_place).draw(**rest)

    return Lab(N_("Value iteration"), draw, parts, settings=settings)


def _solve_map(text: str, slip: float, discount: float, in_place: bool) -> Solved:
    grid = kurs.Grid(text, slip=slip, discount=discount)
    require_drawable(grid.layout)
    return Solved(grid, in_place, kurs.policy_iteration(grid))


class TypedMaps(Lab):
    def __init__(self, settings: dict[str, Any]) -> None:
        self._solved = lru_cache(2)(_solve_map)
        worlds = {"slippery": _("slippery"), "3×3": "3×3", "my map": _("my map")}
        parts = {
            "sweeps": controls.sweeps(6),
            "slip": controls.slider(_("Slip"), 0.2, 0, 1, 0.01),
            "discount": controls.discount(0.95),
            "world": controls.choice(_("Map"), worlds),
            "in_place": controls.switch(_("In place")),
            "my_map": widgets.Textarea(FIRST_MAP, description=_("My map"), rows=4),
            "state": controls.StatePicker(kurs.Grid(SLIPPERY_MAP).layout),
        }
        if "my_map" in settings:
            settings.setdefault("world", "my map")
        rows = [["sweeps", "slip", "discount", "state"], ["my_map", "world", "in_place"]]
        super().__init__(
            N_("Value iteration"), self._panels, parts, rows, settings, keep=["my_map"]
        )
        parts["my_map"].observe(lambda _change: setattr(parts["world"], "value", "my map"), "value")
        remember(self, record_of("map", settings), ["my_map", "world"])

    def set(self, state: Any = None, **settings: Any) -> None:
        """The map comes first, since it decides which states there are."""
        super().set(**settings)
        if state is not None and not self.error:
            super().set(state=state)

    def _return_to(self, first: Mapping[str, Any]) -> None:
        others = dict(first)
        state = others.pop("state")
        self.set(**others)
        self._pick(state)  # the typed map is kept, and may no longer have that square

    def _panels(
        self, sweeps: int, slip: float, discount: float, world: str, my_map: str, **rest: Any
    ) -> list:
        solved = self._solved(MAPS.get(world, my_map), slip, discount, rest["in_place"])
        if drawing_ahead():
            return solved.draw(sweeps, rest["state"])
        self.controls["state"].follow(solved.mdp.layout, _first_state(solved.mdp))
        return solved.draw(sweeps, self.controls["state"].value)


def planning(**settings: Any) -> Lab:
    """`world` is "slippery", "3×3", "my map", or an MDP of your own."""
    if isinstance(settings.get("world", ""), str):
        return TypedMaps(settings)
    return _own_world(settings.pop("world"), settings)
