"""V convergence, the Q-table and its coverage, under the same three sliders."""

from functools import partial
from typing import Any

from kurs.labs import controls, tables
from kurs.labs.field_study import RATES
from kurs.labs.lab import Lab
from kurs.labs.studies import study_of
from kurs.labs.study import Study
from kurs.plots import Column, evidence
from kurs.plots.panels import of_state
from kurs.words import N_, _


def draw(study: Study, step_size: float, sweeps: int, view: str, state: int, **data: Any) -> list:
    trace = study.trace(**data)
    q = study.q(trace, step_size, sweeps)
    policy, exact = tables.choices(q), study.exact_q
    promise = study.number(q.values.max(axis=1)[trace.start_states].mean())

    # A row of many actions takes the whole width, and leaves less height for the maps.
    many = study.layout.n_actions > evidence.MOST_ROWS
    row = of_state(state, evidence.state_cards(q, trace, policy, study.number, exact))
    left = Column(
        study.v_convergence(study.td(trace, step_size, sweeps), study.start_value(**data), 7.5),
        evidence.coverage(study.coverage(trace), study.data_notes(trace)),
        study.scores(
            {_("greedy policy"): q.greedy()}, [_("The table promises {value}.", value=promise)]
        ),
    )
    height = 24 if many else 20 if exact else 22.5
    maps = tables.view_of(study, view, _("Q table"), q, policy, trace, study.q_scale, state, height)
    return [left, Column(maps, share=2), row] if many else [left, Column(maps, row, share=2)]


def dashboard(*, world: Any = None, policy: Any = None, trace: Any = None, **settings: Any) -> Lab:
    """For the course's field visits, for a `world` and a behaviour `policy`, or for a `trace`."""
    study = study_of(world, policy, trace)
    parts = study.data_controls(0.2) | {
        **study.learning_controls(),
        "view": controls.tabs(_("View"), {"Q table": _("Q table"), "Decisions": _("Decisions")}),
        "state": study.state_control(),
    }

    def preset(rate: float) -> Any:
        usual = {"exploration": rate, "step_size": 0.1, "sweeps": 40}
        return controls.button(f"{rate:g}", lambda: lab.set(**usual), sets=usual)

    rows = tables.in_rows(parts, "exploration", "step_size", "sweeps")
    presets = {f"{rate:g}": preset(rate) for rate in RATES if world is None and trace is None}
    if presets:
        rows[1].append(controls.group(_("Rate"), *presets.values()))
    lab = Lab(N_("Dashboard"), partial(draw, study), parts, rows, settings)
    lab.buttons |= presets
    return lab
