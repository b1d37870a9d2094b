"""Random and made-up MDPs, and the solvers to try on them."""

import numpy as np
import pytest
from hypothesis import strategies as st

import kurs

SOLVERS = [
    kurs.value_iteration,
    lambda mdp: kurs.value_iteration(mdp, in_place=True),
    kurs.policy_iteration,
]
solvers = pytest.mark.parametrize("solve", SOLVERS, ids=["two arrays", "in place", "policies"])
seeds = st.integers(0, 10**6)


def certain(moves, discount=1):
    """moves[state][action] is (reward, next state), and None as a next state ends the episode."""
    rows = [
        (s, a, 1, after or 0, reward, after is None)
        for s, row in enumerate(moves)
        for a, (reward, after) in enumerate(row)
    ]
    return kurs.MDP.from_outcomes(len(moves), len(moves[0]), rows, discount)


def random_mdp(seed, discount):
    rng = np.random.default_rng(seed)
    states, actions = rng.integers(2, 9), rng.integers(1, 5)
    p = rng.dirichlet(np.full(states, 0.3), (states, actions))
    r = rng.normal(size=p.shape)
    return kurs.MDP(p, r, discount, terminal=[0]), p, r, rng


def drifting_away(length):
    """A walk that steps towards its end with chance 0.1, and away with chance 0.9."""
    rows = [(s, 0, 0.1, min(s + 1, length - 1), -1, s == length - 1) for s in range(length)]
    rows += [(s, 0, 0.9, max(s - 1, 0), -1, 0) for s in range(length)]
    return kurs.MDP.from_outcomes(length, 1, rows, discount=1)
