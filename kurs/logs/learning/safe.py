"""Improving on a log's behaviour, only as far as the log gives grounds."""

from typing import Any

import numpy as np

from kurs.base.estimate import UNSEEN
from kurs.base.policy import Policy
from kurs.learners.safe import CLEAR, hand_over
from kurs.logs.learning.cautions import assumed_rewards, dead_end
from kurs.logs.learning.counted import Counted
from kurs.words import said
from kurs.worlds.trace import Trace

MOST_ROUNDS = 20
RARE = 4  # standard deviations from its cell's mean
FLUKES = 4  # rare rewards that may pass for ordinary ones, at each end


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
