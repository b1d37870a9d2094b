"""Improving on a log's behaviour, only as far as the log gives grounds."""

from typing import Any

import numpy as np

from kurs.learners.counted import Counted
from kurs.words import said
from kurs.worlds.cautions import assumed_rewards, dead_end
from kurs.worlds.policy import Policy
from kurs.worlds.trace import Trace

ENOUGH_TO_LEAD = 10  # samples. With 5, a lucky cell does harm in a few logs out of a hundred.
CLEAR = 2  # standard errors
MOST_ROUNDS = 20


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


def safe_policy(trace: Trace, *, fallback: Any = None) -> Policy:
    """Policy iteration on the counts, from the logged behaviour and over tried cells only.

    In a state that the trace never met, the `fallback` policy acts, or else the random one.
    """
    model, layout = Counted.of(trace), trace.layout
    chances = model.behaviour  # an untried cell has no chance, and gains none
    for _round in range(MOST_ROUNDS):
        q = model.tables(chances, trace.reach, wary=True)[-1]
        errors = np.sqrt(model.variances(model.state_values(chances, q)))
        beyond = np.maximum(model.unseen - CLEAR * errors, 0)  # what the errors do not cover
        unseen = [model.tables(chances, trace.reach, rewards=each)[-1] for each in beyond]
        before, chances = chances, hand_over(chances, q, errors, trace.counts, unseen)
        if (chances == before).all():
            break
    if fallback is not None:
        chances[model.visits == 0] = layout.probabilities(fallback)[model.visits == 0]
    note = " ".join(
        filter(None, [said(trace.behaviour.note), dead_end(trace), assumed_rewards(trace)])
    )
    return Policy.of(layout, layout.filled_in(chances), model.visits, note, trace.reward_limits)
