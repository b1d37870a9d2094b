"""A policy's return in the model from the counts, and how far it may be out."""

from functools import cached_property

import numpy as np
from scipy.special import ndtri

from kurs.base.cut_offs import by_the_clock
from kurs.base.estimate import ENOUGH, UNSEEN
from kurs.logs.judging import interval
from kurs.logs.judging.judgement import MOST_UNKNOWN
from kurs.logs.judging.memory import has_memory
from kurs.logs.learning.cautions import dead_end
from kurs.logs.learning.counted import Counted
from kurs.words import N_

FEWEST_EPISODES = 5  # to show how much they differ

MEMORY = N_(
    "The past predicts more than the state does. The state may leave out a fact, or group a "
    "measurement too coarsely."
)
TOO_FINE = N_(
    "The log is spread over too many states and actions. If one is a measurement, group it into "
    "a few ranges."
)
CLOCK = N_(
    "Only the clock ends these episodes. If it just cuts them off, use the trace's with_cut_offs()."
)
UNTRIED = N_("The policy often takes actions that the log never tried.")
ENDLESS = N_("The policy's episodes may never end. Give a horizon.")
THIN = N_("The policy rests on too few samples.")
UNPAID = N_("The log holds no reward but 0.")


class Modelled:
    """Each cell's mean reward counts as often as the policy uses the cell. So does its error."""

    method = "model"

    def __init__(self, model: Counted, chances: np.ndarray, horizon: int | None) -> None:
        self.model, self.chances, self.horizon = model, chances, horizon
        self.uses, lost, self.unfinished = model.uses(chances, horizon)
        self.mean = float((self.uses * model.rewards).sum())
        untried = self.uses[model.counts == 0].sum()
        self.untried = float(untried / self.uses.sum())
        self.unknown = float(untried + lost)  # the weight that goes where the log has nothing
        # By chance alone, about as many cells may have no sample as have just one.
        self.avoided = float(max(untried - self.uses[model.counts == 1].sum(), 0))
        tried = self.uses * (model.counts > 0)
        squares = (tried**2 / np.maximum(model.counts, 1)).sum()
        self.effective_steps = float(tried.sum() ** 2 / squares) if squares else 0.0
        self.effective_episodes = self.effective_steps / float(model.trace.lengths.mean())

    @cached_property
    def doubts(self) -> list[str]:
        by_chance = self.avoided < self.unknown / 2
        unknown = dead_end(self.model.trace) or (TOO_FINE if by_chance else UNTRIED)
        found = {
            CLOCK: by_the_clock(self.model.trace).any(),
            MEMORY: has_memory(self.model),
            unknown: self.unknown > MOST_UNKNOWN,
            ENDLESS: self.unfinished > 0,
            THIN: self.effective_steps < ENOUGH,
            UNPAID: not any(self.model.trace.reward_limits),
        }
        return [doubt for doubt, holds in found.items() if holds]

    @cached_property
    def q(self) -> np.ndarray:
        return self.model.tables(self.chances, self.horizon)[-1]

    @cached_property
    def values(self) -> np.ndarray:
        return (self.chances * self.q).sum(axis=1)

    @property
    def _ahead(self) -> np.ndarray:
        return np.zeros_like(self.values) if self.horizon == 1 else self.values

    @cached_property
    def interval(self) -> np.ndarray:
        """For 95%, from the noise in the cells and in the starts. It takes the state as Markov."""
        model, trace = self.model, self.model.trace
        starts = self.values[trace.start_states]
        starts = (starts - starts.mean()) / len(starts)
        few = interval.for_few(len(starts))
        variance = (self.uses**2 * model.variances(self._ahead)).sum() + few * (starts**2).sum()
        # Each step's pull on the mean. If one episode's steps pull together, the error is larger.
        weights = (self.uses / np.maximum(model.counts, 1)).ravel()[model.cells]
        pulls = weights * model.surprises(trace.rewards + model.later(self._ahead))
        if len(starts) >= FEWEST_EPISODES:
            variance = max(
                variance, few * ((np.bincount(model.episode, pulls) + starts) ** 2).sum()
            )
        # One more sample, with the most extreme reward or next state, where it would weigh most.
        weights = (model.counts > 0) * self.uses / (model.counts + UNSEEN)
        later = trace.discounts * self._ahead[trace.next_states]
        (low, high), usual = trace.reward_limits, model.means(later)
        down = weights * np.minimum(low - model.rewards, later.min() - usual)
        up = weights * np.maximum(high - model.rewards, later.max() - usual)
        # Or that sample ends the episode, anywhere.
        ending = -(self.uses * usual).sum() / (self.effective_steps + UNSEEN)
        unseen = np.array([min(down.min(), ending), max(up.max(), ending)])
        return interval.ends(self.mean, variance, np.append(pulls, starts), unseen)

    @cached_property
    def luck(self) -> float:
        """How much of the mean may be luck, if the policy was chosen on these very samples.

        A cell may owe its place to luck if it beats its state's average, and a rival is near.
        """
        counts, q, variances = self.model.counts, self.q, self.model.variances(self._ahead)
        usual = (counts * q).sum(axis=1) / np.maximum(self.model.visits, 1)
        reach = np.where(counts > 0, q + 2 * np.sqrt(variances), -np.inf)
        best, second = np.sort(reach, axis=1)[:, [-1, -min(2, q.shape[1])]].T[:, :, None]
        rival = np.where(reach == best, second, best)
        lead = np.maximum(q - rival, 0)
        # The best of k equal cells gains about this many standard errors by chance.
        gain = np.maximum(ndtri(1 - 0.5 / np.maximum((counts > 0).sum(axis=1), 1)), 1.5)[:, None]
        most = np.maximum(gain * np.sqrt(variances) - lead / 2, 0)
        return float((self.uses * np.clip(q - usual[:, None], 0, most)).sum())
