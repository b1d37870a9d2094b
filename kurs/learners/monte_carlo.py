"""State values as averages of the returns that followed each state."""

from dataclasses import dataclass

import numpy as np

from kurs import checks
from kurs.compiled import compiled
from kurs.estimate import Estimate, margin_95
from kurs.learners.results import Values
from kurs.tables import Table
from kurs.worlds.trace import Trace


@compiled
def returns_from(rewards: np.ndarray, discounts: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The return from each step to the end of its episode."""
    returns = np.empty(len(rewards))
    end = len(rewards)
    for start in starts[::-1]:
        later = 0.0
        for t in range(end - 1, start - 1, -1):
            later = returns[t] = rewards[t] + discounts[t] * later
        end = start
    return returns


def episode_returns(trace: Trace) -> Estimate:
    """Each episode's return from its start, named as cut off if any episode was."""
    checks.instance("trace", trace, Trace)
    starts = trace.episode_starts
    returns = returns_from(trace.rewards, trace.discounts, starts)[starts]
    return Estimate(returns, "cut-off return" if trace.cut_off.any() else "return")


@dataclass(frozen=True, repr=False, eq=False)
class MonteCarloValues(Values):
    """A state never visited has the value NaN. One seen in a single episode has no interval."""

    counts: np.ndarray
    standard_errors: np.ndarray
    margins: np.ndarray  # half the width of each 95% interval
    cut_off_episodes: int

    def table(self) -> Table:
        busiest = np.sort(np.argsort(-self.counts, kind="stable")[:8])
        columns = self.values, self.margins, self.counts
        rows = [[self.layout.name(s), *(column[s] for column in columns)] for s in busiest]
        title, name = "The most visited states", "mean return"
        if self.cut_off_episodes:
            title += f". Episodes cut off: {self.cut_off_episodes:,}, so later rewards are missing"
            name = "mean cut-off return"
        return Table(["state", name, "± (95%)", "returns"], rows, title)


def monte_carlo(trace: Trace, first_visit: bool = True) -> MonteCarloValues:
    """Average the return after each state's first visit in an episode, or after every visit."""
    checks.instance("trace", trace, Trace)
    checks.instance("first_visit", first_visit, bool)
    n_states = trace.layout.n_states
    returns = returns_from(trace.rewards, trace.discounts, trace.episode_starts)

    # Returns within an episode overlap, so the independent unit is a state's whole episode.
    episode = np.searchsorted(trace.episode_starts, np.arange(len(trace)), side="right")
    _, first, group = np.unique(
        episode * n_states + trace.states, return_index=True, return_inverse=True
    )
    totals = returns[first] if first_visit else np.bincount(group, returns)
    visits = np.ones(len(first)) if first_visit else np.bincount(group)
    states = trace.states[first]

    counts = np.bincount(states, visits, n_states)
    episodes = np.bincount(states, minlength=n_states)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = np.bincount(states, totals, n_states) / counts
        scatter = np.bincount(states, (totals - visits * values[states]) ** 2, n_states)
        errors = np.where(
            episodes > 1, np.sqrt(scatter * episodes / (episodes - 1)) / counts, np.nan
        )
    return MonteCarloValues(
        trace.layout,
        values,
        counts.astype(int),
        errors,
        margin_95(errors, episodes),
        int(trace.cut_off.sum()),
    )
