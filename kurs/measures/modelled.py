"""A policy's return in the model from the counts, and how far it may be out."""

from functools import cached_property

import numpy as np
from scipy.special import ndtri, stdtrit

from kurs.estimate import ENOUGH, for_skew
from kurs.learners.counted import Counted
from kurs.measures.judgement import MOST_UNKNOWN
from kurs.measures.memory import has_memory
from kurs.words import N_
from kurs.worlds.cut_offs import by_the_clock

FEWEST_EPISODES = 5  # to show how much they differ

MEMORY = N_("The past predicts more than the state does, so the counts are no model.")
CLOCK = N_("Only the clock ends these episodes. If it just cuts them off, use `with_cut_offs()`.")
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
        tried = self.uses * (model.counts > 0)
        squares = (tried**2 / np.maximum(model.counts, 1)).sum()
        self.effective_steps = float(tried.sum() ** 2 / squares) if squares else 0.0
        self.effective_episodes = self.effective_steps / float(model.trace.lengths.mean())

    @cached_property
    def doubts(self) -> list[str]:
        found = {
            CLOCK: by_the_clock(self.model.trace).any(),
            MEMORY: has_memory(self.model),
            UNTRIED: self.unknown > MOST_UNKNOWN,
            ENDLESS: self.unfinished > 0,
            THIN: self.effective_steps < ENOUGH,
            UNPAID: not self.model.trace.rewards.any(),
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
        return self.values * (self.horizon != 1)

    @cached_property
    def margin(self) -> float:
        """For 95%, from the noise in the cells and in the starts. It takes the state as Markov."""
        model, trace = self.model, self.model.trace
        # The extra sample stands for a rare outcome that a cell has not yet shown.
        surprise = max(trace.stake, np.ptp(self._ahead[model.visits > 0])) / 2
        variance = (self.uses**2 * model.variances(self._ahead, surprise**2)).sum()
        starts = self.values[trace.start_states]
        starts = (starts - starts.mean()) / len(starts)
        others = max(len(starts) - 1, 1)
        student = stdtrit(others, 0.975) ** 2 * len(starts) / others
        variance = 4 * variance + student * (starts**2).sum()
        # Each step's pull on the mean. If one episode's steps pull together, the error is larger.
        weights = (self.uses / np.maximum(model.counts, 1)).ravel()[model.cells]
        pulls = weights * model.surprises(trace.rewards + model.later(self._ahead))
        if len(starts) >= FEWEST_EPISODES:
            together = np.bincount(model.episode, pulls) + starts
            variance = max(variance, student * (together**2).sum())
        return float(np.sqrt(variance) * for_skew((pulls**2).sum(), (pulls**3).sum()))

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
