"""Value iteration and policy iteration against QuantEcon's sparse DiscreteDP."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

import kurs
from benchmarks.rows import Row, faster, tenfold
from benchmarks.timing import by_turns, least

TOLERANCE = 1e-6
TARGET = 2


def slippery(rows: int, columns: int = 100) -> kurs.Grid:
    return kurs.Grid("\n".join(["." * columns] * rows)[:-1] + "G", slip=0.2, discount=0.99)


def baseline(grid: kurs.Grid) -> DiscreteDP:
    first, probability, next_state, *_ = grid.model
    transitions = csr_matrix((probability, next_state, first), copy=True)
    transitions.sum_duplicates()
    states, actions = np.indices(grid.expected_rewards.shape).reshape(2, -1)
    rewards = grid.expected_rewards.ravel().copy()
    return DiscreteDP(rewards, transitions, grid.discount, states, actions)


def check(grid: kurs.Grid, values: np.ndarray, policy: np.ndarray, within: float) -> None:
    """One backup bounds the distance from the optimal values, whoever found them."""
    residual = abs(kurs.optimality_backup(grid, values) - values).max()
    assert residual / (1 - grid.discount) <= within
    assert abs(kurs.evaluate_policy(grid, policy).values - values).max() <= 10 * within


def value_iteration(grid: kurs.Grid, model: DiscreteDP) -> Iterator[Row]:
    def ours() -> Any:
        return kurs.value_iteration(grid, TOLERANCE)

    def theirs() -> Any:  # its epsilon promises values within half of it
        return model.value_iteration(np.zeros(model.num_states), 2 * TOLERANCE, max_iter=10_000)

    plan, result = ours(), theirs()
    check(grid, plan.values, plan.policy, TOLERANCE)
    check(grid, result.v, result.sigma, TOLERANCE)
    alone, whole, other = by_turns(15, ours, lambda: ours().policy, theirs)
    yield faster("100×100 grid, value iteration within 1e-6", alone, other, TARGET)
    yield faster("the same, and its quickest best policy", whole, other, TARGET)


def policy_iteration(grid: kurs.Grid, model: DiscreteDP) -> Iterator[Row]:
    plan = kurs.policy_iteration(grid)
    check(grid, plan.values, plan.policy, 1e-9)

    # Rounding can keep QuantEcon switching between tied actions until its limit on rounds.
    # It is timed only up to the round in which its values become right.
    policy, rounds = model.compute_greedy(model.s_wise_max(model.R)), 1
    while abs((values := model.evaluate_policy(policy)) - plan.values).max() > 1e-9:
        policy, rounds = model.compute_greedy(values), rounds + 1
        assert rounds <= model.max_iter
    ours, theirs = by_turns(
        2,
        lambda: kurs.policy_iteration(grid).policy,
        lambda: model.policy_iteration(max_iter=rounds),
    )
    yield faster("100×100 grid, policy iteration and its policy", ours, theirs, TARGET)


def measure() -> Iterator[Row]:
    grid = slippery(100)
    yield from value_iteration(grid, model := baseline(grid))
    yield from policy_iteration(grid, model)

    huge, plans = slippery(316, 316), []
    time = least(lambda: plans.append(kurs.policy_iteration(huge)), 1)
    check(huge, plans[0].values, plans[0].policy, 1e-9)
    yield Row("316×316 grid, policy iteration", f"{time:.1f} s")

    small = slippery(10)
    times = by_turns(31, *(partial(kurs.value_sweeps, world, 100) for world in (grid, small)))
    yield tenfold("100 sweeps, 10,000 states against 1,000", *times)
