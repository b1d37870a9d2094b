"""Value iteration against QuantEcon's sparse DiscreteDP."""

from collections.abc import Iterator

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

import kurs
from benchmarks.rows import Row, faster, seconds, tenfold

TOLERANCE = 1e-6


def slippery(rows: int) -> kurs.Grid:
    return kurs.Grid("\n".join(["." * 100] * rows)[:-1] + "G", slip=0.2, discount=0.99)


def measure() -> Iterator[Row]:
    grid = slippery(100)
    first, probability, next_state, *_ = grid.model
    transitions = csr_matrix((probability, next_state, first), copy=True)
    transitions.sum_duplicates()
    states, actions = np.indices(grid.expected_rewards.shape).reshape(2, -1)
    model = DiscreteDP(grid.expected_rewards.ravel().copy(), transitions, 0.99, states, actions)

    def ours() -> np.ndarray:
        return kurs.value_iteration(grid, TOLERANCE).values

    def theirs() -> np.ndarray:  # its epsilon promises values within half of it
        return model.value_iteration(np.zeros(10_000), 2 * TOLERANCE, max_iter=10_000).v

    exact = kurs.policy_iteration(grid).values
    assert max(abs(ours() - exact).max(), abs(theirs() - exact).max()) <= TOLERANCE
    yield faster("100×100 grid, within 1e-6", seconds(ours, 15), seconds(theirs, 15), 1)

    with_policy = seconds(lambda: kurs.value_iteration(grid, TOLERANCE).policy, 15)
    yield Row("the same, and its quickest best policy", f"{1000 * with_policy:.0f} ms")

    small = slippery(10)
    large_time = seconds(lambda: kurs.value_sweeps(grid, 100), 31)
    small_time = seconds(lambda: kurs.value_sweeps(small, 100), 31)
    yield tenfold("100 sweeps, 10,000 states against 1,000", large_time, small_time)
