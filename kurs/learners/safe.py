"""Improving on a log's behaviour, only as far as the log gives grounds."""

from typing import Any

import numpy as np

from kurs.base.estimate import UNSEEN
from kurs.base.policy import Policy
from kurs.engine.cautions import assumed_rewards, dead_end
from kurs.engine.counted import Counted
from kurs.words import said
from kurs.worlds.trace import Trace

ENOUGH_TO_LEAD = 10  # samples. With 5, a lucky cell does harm in a few logs out of a hundred.
CLEAR = 2  # standard errors
MOST_ROUNDS = 20
RARE = 4  # standard deviations from its cell's mean
FLUKES = 4  # rare rewards that may pass for ordinary ones, at each end


def hand_over(
    chances: np.ndarray, q: np.ndarray, errors: np.ndarray, counts: np.ndarray, unseen: Any
) -> np.ndarray:
    """In each state, the actions that the leader beats give it their chance."""
    may_lead = counts >= ENOUGH_TO_LEAD
    cautious = np.where(may_lead, q - CLEAR * errors, -np.inf)
    leader = np.arange(len(q))[:, None], cautious.argmax(axis=1, keepdims=True)
    rare = 2 * counts <= counts[leader]  # dropping a rare action risks little
    needed = np.where(rare, 0, CLEAR * np.hypot(errors, errors[leader]))
    down, up = unseen
    needed += down[leader] + up
    beaten = may_lead[leader] & (q[leader] - q > needed + 1e-9 * np.abs(q))  # rounding is no lead
    new = np.where(beaten, 0.0, chances)
    new[leader] += (chances - new).sum(axis=1, keepdims=True)
    return new


def _missed(model: Counted) -> np.ndarray:
    """How far a rare reward could lower and raise each cell's mean, if its samples missed it.

    It lies beyond the log's ordinary rewards: in `reward_range`, or rarely in another cell.
    """
    rewards, stated = model.trace.rewards, model.trace.reward_range is not None
    low, high = model.trace.reward_limits if stated else model.trace.paid
    squares = model.surprises(rewards) ** 2
    # Of n samples, none can lie more than √(n − 1) standard deviations out.
    bar = np.minimum(RARE**2, 0.8 * (model.counts - 1)) * model.means(squares)
    ordinary = np.sort(rewards[squares <= bar.ravel()[model.cells]])[FLUKES:-FLUKES]
    down, up = ordinary.min(initial=high) - low, high - ordinary.max(initial=low)
    return np.multiply.outer([down, up], UNSEEN / (model.counts + UNSEEN))


def safe_policy(trace: Trace, *, fallback: Any = None) -> Policy:
    """Policy iteration on the counts, from the logged behaviour and over tried cells only.

    In a state that the trace never met, the `fallback` policy acts, or else the random one.
    """
    model, layout = Counted.of(trace), trace.layout
    chances = np.asarray(trace.behaviour)  # an untried cell has no chance, and gains none
    missed = _missed(model)
    for _round in range(MOST_ROUNDS):
        q = model.tables(chances, trace.reach, wary=True)[-1]
        errors = np.sqrt(model.variances(model.state_values(chances, q)))
        beyond = np.maximum(missed - CLEAR * errors, 0)  # what the errors do not cover
        unseen = [model.tables(chances, trace.reach, rewards=each)[-1] for each in beyond]
        before, chances = chances, hand_over(chances, q, errors, trace.counts, unseen)
        if (chances == before).all():
            break
    if fallback is not None:
        chances[model.visits == 0] = layout.probabilities(fallback)[model.visits == 0]
    notes = said(trace.behaviour.note), dead_end(trace), assumed_rewards(trace)
    note = " ".join(filter(None, notes))
    return Policy.of(layout, layout.filled_in(chances), model.visits, note, trace.reward_limits)
