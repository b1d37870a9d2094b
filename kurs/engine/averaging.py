"""Means of a trace's returns, with their intervals."""

from dataclasses import replace

import numpy as np

from kurs.base import checks
from kurs.base.estimate import Estimate, margin_95
from kurs.base.results import MonteCarloValues
from kurs.learners.monte_carlo import returns_from
from kurs.words import N_
from kurs.worlds.trace import Trace


def episode_returns(trace: Trace) -> Estimate:
    """Each episode's return from its start, named as cut off if any episode was."""
    checks.instance("trace", trace, Trace)
    starts = trace.episode_starts
    returns = returns_from(trace.rewards, trace.discounts, starts)[starts]
    name = N_("cut-off return") if trace.cut_off.any() else N_("return")
    return Estimate(returns, name, stake=trace.stake)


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
