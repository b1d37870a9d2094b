"""What a lab draws: traces, and where there is a world, its exact values and baselines.

A study keeps its recent results, so that a slider redoes only its own part.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.base import checks
from kurs.base.results import StateValues
from kurs.labs import controls
from kurs.logs.judging.judgement import LoggedReturn
from kurs.logs.learning.batch import batch_q, batch_td
from kurs.plots import evidence
from kurs.plots.colours import ORANGE
from kurs.plots.digits import Format, suited_to
from kurs.plots.evidence import Score
from kurs.plots.judged import judged_returns
from kurs.plots.panels import Curves, Panel, Series, Words
from kurs.plots.scales import Axis, Scale
from kurs.plots.tilings import drawn
from kurs.words import _, ngettext

MAX_STATES, MAX_CELLS = 10_000, 100_000
SCALING_STEPS = 60_000  # a longer trace is swept less often, to set the scales
STRETCHES = (1, 2, 5, 10, 20, 50, 100, 200)  # of the usual 40 sweeps


def require_drawable(layout: kurs.Layout) -> None:
    if layout.n_states > MAX_STATES or layout.n_states * layout.n_actions > MAX_CELLS:
        raise ValueError(
            _(
                "A lab draws up to {states:,} states and {cells:,} cells.",
                states=MAX_STATES,
                cells=MAX_CELLS,
            )
        )


class Study:
    """One trace, with no world. Studies of worlds build on it."""

    learners: tuple[Any, Any] = batch_td, batch_q
    step_size = 1.0  # a mean has no noise for a small step to smooth
    # Settings whose results set the scales, which then stay put while sliders move.
    typical_data: Sequence[dict[str, Any]] = ({},)

    def __init__(self, layout: kurs.Layout, trace: kurs.Trace | None = None) -> None:
        require_drawable(layout)
        self.layout, self._trace = layout, trace
        self.td, self.q = map(lru_cache(4), self.learners)
        self.coverage = lru_cache(2)(kurs.coverage)
        self._score = lru_cache(8)(lambda policy: self.score(np.frombuffer(policy, np.int64)))

    def data_controls(self, exploration: float) -> dict[str, Any]:
        """The controls that choose a trace. Their values are `trace`'s arguments."""
        return {}

    @cached_property
    def stretch(self) -> int:
        """How many times the usual 40 sweeps it takes to count all but 0.1% of a return."""
        trace = self.trace()
        discount = trace.discounts.max()
        needed = 7 / (1 - discount) if discount < 1 else 2 * trace.lengths.max()
        reads = min(len(trace), int(np.count_nonzero(trace.counts)) * trace.layout.n_states)
        allowed = [times for times in STRETCHES if 40 * times * reads <= checks.MAX_READS]
        return next((times for times in allowed if 40 * times >= needed), allowed[-1])

    def learning_controls(self) -> dict[str, Any]:
        sweeps = controls.sweeps(stretch=self.stretch)
        return {"step_size": controls.step_size(self.step_size), "sweeps": sweeps}

    def trace(self, **data: Any) -> kurs.Trace:
        assert self._trace is not None
        return self._trace

    def state_control(self) -> Any:
        busiest = self.trace(**self.typical_data[0]).counts.sum(axis=1).argmax()
        return controls.StatePicker(self.layout, int(busiest), range(drawn(self.layout).n_states))

    def start_value(self, **data: Any) -> float | None:
        """What TD's mean start value should come to."""
        return None

    def exact_values(self, **data: Any) -> np.ndarray | None:
        """The behaviour policy's V."""
        return None

    @property
    def exact_q(self) -> Mapping[str, np.ndarray]:
        """Q*, under its label, if it is known."""
        return {}

    def data_notes(self, trace: kurs.Trace) -> list[Words]:
        return [ngettext("The trace has {n:,} step.", "The trace has {n:,} steps.", len(trace))]

    def score(self, policy: np.ndarray) -> Any:
        return kurs.logged_return(self.trace(), policy)

    def _scored(self, policies: Mapping[str, np.ndarray | None], overflowed: Any) -> dict[str, Any]:
        """A policy of None is that of a table which overflowed."""
        return {
            name: overflowed if policy is None else self._score(policy.astype(np.int64).tobytes())
            for name, policy in policies.items()
        }

    def scores(self, policies: Mapping[str, np.ndarray | None], notes: list[Words]) -> Panel:
        logged, safe = self._log_scores
        found = {_("safe policy"): safe} | self._scored(policies, None)
        return judged_returns(logged, found, self.number, notes)

    @cached_property
    def _log_scores(self) -> tuple[kurs.Estimate | LoggedReturn, LoggedReturn]:
        trace = self.trace()
        logged: kurs.Estimate | LoggedReturn = kurs.episode_returns(trace)
        # Episodes that stop short of the horizon earn less, which would flatter any policy.
        if (trace.cut_off & (trace.lengths != trace.reach)).any():
            logged = kurs.logged_return(trace, trace.behaviour, held_out=True)
        return logged, kurs.logged_return(trace, kurs.safe_policy(trace))

    def _scaling_sweeps(self, trace: kurs.Trace) -> int:
        return 40 * self.stretch

    def _typical(self, learn: Any) -> list[Any]:
        results = []
        for trace in (self.trace(**data) for data in self.typical_data):
            with suppress(ValueError):  # at discount 1, some traces have no finite values
                results.append(learn(trace, self.step_size, self._scaling_sweeps(trace)))
        return results

    def _scale(self, learn: Any) -> Scale:
        return Scale.of(*(v.values[v.counts > 0] for v in self._typical(learn)), reaching=[0])

    @cached_property
    def v_scale(self) -> Scale:
        return self._scale(self.td)

    @cached_property
    def q_scale(self) -> Scale:
        return self._scale(self.q)

    @cached_property
    def v_axis(self) -> Axis:
        ends = [v.mean_start_values[-1] for v in self._typical(self.td)]
        ends += [self.start_value(**data) or 0 for data in self.typical_data]
        return Axis.over(0, 1.2 * np.array(ends))

    @cached_property
    def number(self) -> Format:
        return suited_to(self.q_scale.stops[1:-1])

    def v_convergence(
        self, ours: StateValues, exact: float | None, height: float, yours: Any = None
    ) -> Curves:
        curve, sweeps = ours.mean_start_values, np.arange(len(ours.mean_start_values))
        end = self.number(curve[-1])
        series = [] if exact is None else [evidence.exact_level(exact, self.number)]
        if yours is None:
            series.append(Series(sweeps, curve, _("TD {value}", value=end)))
        else:  # both are TD, so each goes by its owner
            label = _("yours {value}", value=self.number(yours.mean_start_values[-1]))
            series.append(Series(sweeps, curve, _("ours {value}", value=end)))
            series.append(Series(sweeps, yours.mean_start_values, label, ORANGE, "specks"))
        axes = evidence.sweeps_axis(self.stretch), self.v_axis
        return Curves(_("V convergence: mean start value"), *axes, series, height)


class WorldStudy(Study):
    """Traces of a behaviour policy in a world, which also scores policies."""

    learners = kurs.td_values, kurs.q_learning  # the textbook's, whose faults the lessons teach
    step_size, stretch, episodes = 0.1, 1, 300
    typical_data = tuple({"exploration": rate} for rate in (0.2, 0.0, 1.0))

    def __init__(self, world: Any, policy: Any) -> None:
        super().__init__(world.layout)
        self.world, self.policy = world, world.layout.probabilities(policy)
        self.score_title = _("Exact return")
        self._traces = lru_cache(4)(lambda *data: kurs.collect(world, self.policy, *data))

    def data_controls(self, exploration: float) -> dict[str, Any]:
        return {"exploration": controls.exploration(exploration), "data_set": controls.data_set()}

    def trace(  # type: ignore[override]
        self, exploration: float, data_set: int = 0, episodes: int | None = None
    ) -> kurs.Trace:
        return self._traces(exploration, episodes or self.episodes, kurs.data_set_seed(data_set))

    def _scaling_sweeps(self, trace: kurs.Trace) -> int:
        return int(np.clip(40 * SCALING_STEPS / len(trace), 2, 40))

    def score(self, policy: np.ndarray) -> Score:
        return Score(kurs.exact_return(self.world, policy))

    @cached_property
    def rungs(self) -> Mapping[str, Score]:
        """The baselines, by their labels."""
        raise NotImplementedError

    def scores(self, policies: Mapping[str, np.ndarray | None], notes: list[Words]) -> Panel:
        found = self._scored(policies, Score(np.nan))
        return evidence.ladder(self.score_title, self.rungs, found, self.number, notes)
