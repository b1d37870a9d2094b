"""TD state values, by our update and by the student's."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kurs.base.results import StateValues
from kurs.labs import controls, tables
from kurs.labs.lab import Lab
from kurs.labs.own_update import Learner, learner_with
from kurs.labs.studies import study_of
from kurs.labs.study import Study
from kurs.plots import Axis, Card, Cards, Column, Curves, Series, evidence, maps
from kurs.plots.colours import ORANGE
from kurs.plots.digits import brief
from kurs.plots.panels import figure, of_state
from kurs.words import N_, _, ngettext, number


def _update_sizes(title: str, study: Study, v: StateValues) -> Curves:
    unit = 10 ** np.floor(np.log10(np.abs(study.v_scale.stops).max()) - 1)
    ticks = [unit * size for size in (0.0001, 0.01, 1, 100)]
    sizes = Axis(ticks, warp="log", limits=(ticks[0], 10 * ticks[-1]))
    done, drift = np.arange(1, len(v.largest_updates)), np.abs(np.diff(v.mean_start_values))
    label = _("largest single update {size}", size=brief(v.largest_updates[-1], 4))
    if not np.isfinite(v.largest_updates[-1]):
        label = _("the values overflowed, or are not numbers")
    series = [
        Series(done, v.largest_updates[1:], label),
        Series(done, drift, _("change in mean start value"), ORANGE, "dashed"),
    ]
    return Curves(title, evidence.sweeps_axis(study.stretch), sizes, series, 9)


def draw(
    study: Study,
    own: Learner | None,
    step_size: float,
    sweeps: int,
    state: int,
    **data: Any,
) -> list:
    trace, layout = study.trace(**data), study.layout
    ours = study.td(trace, step_size, sweeps)
    yours, printed = own(trace, step_size, sweeps) if own else (None, [])
    named = {"V": ours} if yours is None else {_("ours"): ours, _("yours"): yours}

    moving = _("How much the table moves") if yours is None else _("How much your table moves")
    left = Column(
        study.v_convergence(ours, study.start_value(**data), 9, yours),
        _update_sizes(moving, study, ours if yours is None else yours),
        share=1.15,
    )

    acting = np.any(trace.possible, axis=1)
    title = ngettext(
        "V: {n:,} of {states:,} states has data", "V: {n:,} of {states:,} states have data",
        np.count_nonzero(ours.counts), states=np.count_nonzero(acting),
    )  # fmt: skip
    tile_maps = [(name if own else "", v.values, v.counts, acting) for name, v in named.items()]
    exact = study.exact_values(**data)

    def cards(state: int) -> Cards:
        valued = np.isfinite(ours.values[state])
        facts = {
            name: study.number(v.values[state]) if valued else "–" for name, v in named.items()
        }
        if exact is not None:
            facts[_("exact")] = study.number(exact[state])
        facts[_("samples")] = number(ours.counts[state], ",")
        untouched = valued and acting[state] and not ours.counts[state]
        return Cards(
            evidence.state_title(layout, state),
            [Card([name, figure(text, strong=True)]) for name, text in facts.items()],
            notes=[_("This is the initial value.")] if untouched else [],
        )

    right = Column(
        maps.of_states(title, layout, tile_maps, study.v_scale, study.number, state, 22),
        of_state(state, cards),
        share=1.85,
    )
    return [*printed, left, right]


def td(
    update: Callable[..., float] | None = None,
    *,
    world: Any = None,
    policy: Any = None,
    trace: Any = None,
    **settings: Any,
) -> Lab:
    """With `update`, a function like `td_update`, its result is drawn beside ours."""
    study = study_of(world, policy, trace)
    parts = study.data_controls(0) | study.learning_controls() | {"state": study.state_control()}
    rows = tables.in_rows(parts, "exploration", "step_size", "sweeps")
    if update is not None:
        controls.on_release(*(parts[name] for name in [*rows[0], "episodes"] if name in parts))
    panels = partial(draw, study, learner_with(update, study.learners[0]))
    return Lab(N_("TD values"), panels, parts, rows, settings, prompt=update is None)
