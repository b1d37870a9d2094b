"""State values as averages of the returns that followed each state."""

from dataclasses import dataclass, replace

import numpy as np

from kurs.base import checks
from kurs.base.compiled import compiled
from kurs.base.estimate import TOO_FEW, Estimate, margin_95
from kurs.base.results import Values
from kurs.base.tables import Table
from kurs.words import N_, _
from kurs.worlds.trace import Trace


@compiled
def returns_from(rewards: np.ndarray, discounts: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The return from each step to the end of its episode."""
    returns = np.empty(len(rewards))
    end = len(rewards)
    for start in starts[::-1]:
        later = 0.0  # nothing follows an episode's last step
        for t in range(end - 1, start - 1, -1):
            returns[t] = rewards[t] + discounts[t] * later
            later = returns[t]
        end = start
    return returns


def episode_returns(trace: Trace) -> Estimate:
    """Each episode's return from its start, named as cut off if any episode was."""
    checks.instance("trace", trace, Trace)
    starts = trace.episode_starts
    returns = returns_from(trace.rewards, trace.discounts, starts)[starts]
    name = N_("cut-off return") if trace.cut_off.any() else N_("return")
    return Estimate(returns, name, stake=trace.stake)


@dataclass(frozen=True, repr=False, eq=False)
class MonteCarloValues(Values):
    """A state never visited has the value NaN. One with too few episodes has the margin NaN."""

    counts: np.ndarray
    standard_errors: np.ndarray
    margins: np.ndarray  # half the width of each 95% interval
    cut_off_episodes: int

    def table(self) -> Table:
        busiest = np.sort(np.argsort(-self.counts, kind="stable")[:8])
        margins = {s: TOO_FEW if np.isnan(self.margins[s]) else self.margins[s] for s in busiest}
        rows = [[self.layout.name(s), self.values[s], margins[s], self.counts[s]] for s in busiest]
        title, name = _("The most visited states"), _("mean return")
        if self.cut_off_episodes:
            title = _(
                "The most visited states. Episodes cut off: {count:,}, "
                "so later rewards are missing",
                count=self.cut_off_episodes,
            )
            name = _("mean cut-off return")
        return Table([_("state"), name, _("± (95%)"), _("returns")], rows, title)


def monte_carlo(trace: Trace, first_visit: bool = True) -> MonteCarloValues:
    """Average the return after each state's first visit in an episode, or after every visit."""
    checks.instance("trace", trace, Trace)
    checks.instance("first_visit", first_visit, bool)
    n_states = trace.layout.n_states
    returns = returns_from(trace.rewards, trace.discounts, trace.episode_starts)

    # Returns within an episode overlap, so the independent unit is a state's whole episode.
    episode = np.searchsorted(trace.episode_starts, np.arange(len(trace)), side="right")
    _pairs, first, group = np.unique(
        episode * n_states + trace.states, return_index=True, return_inverse=True
    )
    states = trace.states[first]
    averages = _averages(trace, states, returns[first], np.ones(len(first)))
    if first_visit:
        return averages
    every = _averages(trace, states, np.bincount(group, returns), np.bincount(group))
    # Rare long episodes weigh most here. Data that lacks them looks surer than it is.
    return replace(every, margins=np.maximum(every.margins, averages.margins))


def _averages(
    trace: Trace, states: np.ndarray, totals: np.ndarray, visits: np.ndarray
) -> MonteCarloValues:
    """Each entry is one state in one episode: the total of its returns, and how many they are."""

    def per_state(amounts: np.ndarray | None) -> np.ndarray:
        return np.bincount(states, amounts, trace.layout.n_states)

    counts, episodes = per_state(visits), per_state(None)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = per_state(totals) / counts
        gaps = (totals - visits * values[states]) * (episodes / counts)[states]
        squares = per_state(gaps * gaps)
        errors = np.where(episodes > 1, np.sqrt(squares / (episodes * (episodes - 1))), np.nan)
    margins = margin_95(values, episodes, squares, per_state(gaps * gaps * gaps), trace.stake)
    cut_off = int(trace.cut_off.sum())
    return MonteCarloValues(trace.layout, values, counts.astype(int), errors, margins, cut_off)
