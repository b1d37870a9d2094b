"""A policy's return from the log's own episodes, weighted, and how far it may be out."""

from functools import cached_property

import numpy as np

from kurs.base.behaviour import MISFIT, chances_misfit
from kurs.base.estimate import ENOUGH, UNSEEN, Estimate
from kurs.logs.judging import interval
from kurs.logs.judging.judgement import MOST_UNKNOWN
from kurs.logs.judging.memory import acts_on_memory
from kurs.logs.judging.modelled import Modelled
from kurs.logs.learning.counted import Counted
from kurs.measures import weighting
from kurs.words import N_

UNLIKE = N_("Too few episodes follow the policy.")
INCOMPLETE = N_("The episodes leave out too much of what the policy would do.")
HABITS = N_("The logged actions depend on the past, so their chances cannot be estimated.")
ALIKE = N_("Too few episodes differ to give an interval.")


class Reweighted:
    """It needs no Markov state. It needs episodes that follow the policy."""

    def __init__(self, modelled: Modelled, method: str) -> None:
        self.modelled, self.method, self.trace = modelled, method, modelled.model.trace
        self.steps = weighting.steps_of(self.trace, modelled.chances, modelled.horizon)
        self.effective_episodes = self.steps.effective_episodes
        if method == "doubly_robust":
            samples = weighting.doubly_robust(self.steps, *self._guesses())
        else:
            samples = getattr(weighting, method)(self.steps)
        self.estimate = Estimate(samples, stake=self.trace.stake)
        self.mean = self.estimate.mean

    @cached_property
    def interval(self) -> np.ndarray:
        """As the model's, with one more episode of the largest weight and an extreme reward."""
        samples, steps = self.estimate.samples, self.steps
        pulls, weights = (samples - self.mean) / len(samples), steps.weight[steps.last]
        usual = np.average(self.trace.rewards, weights=steps.weight)
        unseen = (np.array(self.trace.reward_limits) - usual) / (
            weights.sum() / weights.max() + UNSEEN
        )
        return interval.ends(self.mean, interval.for_few(len(pulls)) * pulls @ pulls, pulls, unseen)

    def _guesses(self) -> tuple[np.ndarray, np.ndarray]:
        """Discounted Q and V for each step, from the counts of the other half of the episodes.

        A model that had seen a step would fit its luck, and its errors would look too small.
        """
        trace, steps, chances = self.trace, self.steps, self.modelled.chances
        horizon, (q, v) = self.modelled.horizon, np.zeros((2, len(trace)))
        even = np.arange(len(trace.episode_starts)) % 2 == 0
        for half in [even, ~even] if len(even) > 1 else []:
            other = trace.part(~half)
            tables = Counted(other).tables(chances, horizon, keep=horizon or 1)
            here = half[steps.episode]
            table = np.clip((horizon or 1) - steps.time[here], 1, len(tables)) - 1
            q[here] = tables[table, trace.states[here], trace.actions[here]]
            v[here] = (tables * chances).sum(axis=2)[table, trace.states[here]]
        return steps.discount * q, steps.discount * v

    @property
    def unknown(self) -> float:
        """The weight of what the policy would do, and the log avoided or cut off."""
        return self._left_out(self.modelled.avoided)

    def _left_out(self, untried: float) -> float:
        trace, steps, last = self.trace, self.steps, self.steps.last
        # The weights average 1, unless the policy does what the log had no chance of doing.
        unsupported = min(untried, abs(1 - steps.weight[last].mean()))
        early = trace.lengths < (self.modelled.horizon or np.inf)
        after_the_end = early * steps.discount[last] * trace.discounts[last]
        return float(unsupported + (steps.weight[last] * after_the_end).mean())

    @cached_property
    def doubts(self) -> list[str]:
        found = {
            UNLIKE: self.effective_episodes < ENOUGH,
            INCOMPLETE: self._left_out(self.modelled.unknown) > MOST_UNKNOWN,
            ALIKE: np.isnan(self.estimate.margin),
        }
        if not any(found.values()):  # these take longer
            found[MISFIT] = chances_misfit(self.trace)
            found[HABITS] = self.trace.probabilities is None and acts_on_memory(self.modelled.model)
        return [doubt for doubt, holds in found.items() if holds]
