"""What the tables of many online runs are worth, once their learning stops."""

from typing import Any

import numpy as np

from kurs.base.estimate import Estimate
from kurs.measures.coverage import Coverage, coverage_of_counts
from kurs.measures.returns import exact_return
from kurs.measures.routes import routes
from kurs.worlds.mdp import MDP

LAST = 100  # episodes


class FinishedRuns:
    """`runs` has `returns`, `values` and `counts`, as `learn_online` gives them.

    Attributes
    ----------
    best : True for each largest cell of a row, [run, state, action]
    taken, stuck : the greedy policies' `routes`
    passing : how many of those pass through each state
    greedy, exploring : each run's exact return, without exploration and with it
    """

    def __init__(self, mdp: MDP, runs: Any, exploration: float) -> None:
        self.returns, self.values, self.counts = runs.returns, runs.values, runs.counts
        self.possible = mdp.layout.allowed & mdp.layout.acting[:, None]
        tables = np.where(mdp.layout.allowed, self.values, -np.inf)
        # A row with NaN in it has no largest cell, so all of its actions tie.
        self.best = ~(tables < tables.max(axis=2, keepdims=True)) & mdp.layout.allowed
        policies = self.best / self.best.sum(axis=2, keepdims=True)
        self.taken, self.stuck = routes(mdp, policies)
        self.passing = self.taken.any(axis=2).sum(axis=0)
        self.exploring = np.array([exact_return(mdp, p, exploration) for p in policies])
        ways = [taken.tobytes() for taken in self.taken]  # most runs share one
        alike = dict(zip(ways, policies, strict=True))
        scores = {way: exact_return(mdp, policy) for way, policy in alike.items()}
        self.greedy = np.array([scores[way] for way in ways])

    def __len__(self) -> int:
        return len(self.returns)

    @property
    def earned(self) -> Estimate:
        """Each run's mean return over its last episodes is one sample."""
        return Estimate(self.returns[:, -LAST:].mean(axis=1))

    def coverage(self, run: int | None = None) -> Coverage:
        """Of one run, or the mean over all of them."""
        counts = self.counts if run is None else self.counts[[run]]
        return coverage_of_counts(counts, self.possible)
