"""The Q-table, one row of it and its decisions, by our update and by the student's."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import kurs
from kurs.base import checks
from kurs.base.results import ActionValues
from kurs.labs import controls, tables
from kurs.labs.field_study import FieldStudy
from kurs.labs.lab import Lab
from kurs.labs.own_update import Learner, learner_with
from kurs.labs.studies import study_of
from kurs.labs.study import Study
from kurs.plots import Axis, Column, evidence, maps
from kurs.plots.panels import Panel, of_state
from kurs.words import N_, _

HEIGHT = 28


def _side_by_side(
    study: Study, trace: kurs.Trace, ours: ActionValues, yours: ActionValues, state: int
) -> Any:
    def best(name: str, q: ActionValues) -> Any:
        chosen = np.arange(len(q.values)), q.greedy()
        return name, q.values[chosen], q.counts[chosen], trace.possible.any(axis=1)

    gap = study.number(np.abs(ours.values - yours.values)[np.isfinite(ours.values)].max())
    notes = [_("Largest gap between the tables: {gap}", gap=gap)]
    both = [best(_("ours"), ours), best(_("yours"), yours)]
    title = _("Each state's best cell, in our table and in yours")
    return maps.of_states(
        title, study.layout, both, study.q_scale, study.number, state, HEIGHT - 1, notes
    )


def draw(
    study: Study,
    own: Learner | None,
    initial: float,
    step_size: float,
    sweeps: int,
    view: str,
    state: int,
    **data: Any,
) -> list:
    trace = study.trace(**data)
    q = ours = study.q(trace, step_size, sweeps, initial)
    policies: dict[str, Any] = {_("greedy policy"): ours.greedy()}
    quantity, beside = _("value"), study.exact_q
    printed: list[Any] = []
    if own:
        q, printed = own(trace, step_size, sweeps, initial)
        overflowed = not np.isfinite(q.values[q.counts > 0]).all()  # so no cell is the best
        policies = {_("ours"): ours.greedy(), _("yours"): None if overflowed else q.greedy()}
        quantity, beside = _("yours"), {_("ours"): np.nan_to_num(ours.values, neginf=np.nan)}
    policy = tables.choices(q)

    row = evidence.state_table(q, trace, policy, study.number, quantity, beside)

    def your_row(state: int) -> Panel:
        title = _("State {state} in your table", state=study.layout.name(state))
        return replace(row(state), title=title)

    left = Column(
        of_state(state, your_row if own else row),
        evidence.coverage(study.coverage(trace), study.data_notes(trace)),
        study.scores(policies, []),
        share=1.1,
    )
    if view == "Compare":
        right = _side_by_side(study, trace, ours, q, state)
    else:
        right = tables.view_of(
            study, view, _("Q table"), q, policy, trace, study.q_scale, state, HEIGHT
        )
        if own:
            titles = {
                "Q table": _("Q table, learned by your update"),
                "Decisions": _("The greedy choice in your table, and its samples"),
            }
            right = replace(right, title=titles[view])
    return [*printed, left, Column(right, share=2)]


def _initial_value(study: Study) -> Any:
    """From below the usual values to above them."""
    if isinstance(study, FieldStudy) and study.is_the_courses:
        return controls.slider(_("Initial value"), 0, -20, 70)  # all that its rewards allow
    reach = min(Axis.over(0, 1.5 * np.abs(study.q_scale.stops)).ends[1], checks.LARGEST_NUMBER)
    step = 10.0 ** np.floor(np.log10(reach / 20))
    slider = controls.slider(_("Initial value"), 0, -reach, reach, step)
    slider.readout_format = ".3g" if not 0.01 <= step <= 100 else slider.readout_format
    return slider


def q_table(
    update: Callable[..., float] | None = None,
    *,
    world: Any = None,
    policy: Any = None,
    trace: Any = None,
    **settings: Any,
) -> Lab:
    """With `update`, a function like `q_update`, its table is drawn beside ours."""
    study = study_of(world, policy, trace)
    views = {"Compare": _("Compare")} if update is not None else {}
    parts = study.data_controls(0 if world is None else 0.2) | {
        "initial": _initial_value(study),
        **study.learning_controls(),
        "view": controls.tabs(
            _("View"), views | {"Q table": _("Q table"), "Decisions": _("Decisions")}
        ),
        "state": study.state_control(),
    }
    rows = tables.in_rows(parts, "initial", "step_size", "sweeps", "exploration")
    if update is not None:
        controls.on_release(*(parts[name] for name in [*rows[0], "episodes"] if name in parts))
    panels = partial(draw, study, learner_with(update, study.learners[1]))
    return Lab(N_("Q table"), panels, parts, rows, settings, prompt=update is None)
