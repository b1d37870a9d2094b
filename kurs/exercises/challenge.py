"""Lesson 10's challenge: the best policy that you can learn from 9,000 steps."""

from collections.abc import Callable
from typing import Any

import kurs
from kurs.labs import repeat
from kurs.labs.course import WORLD


def challenge(
    learn: Callable[[kurs.Trace], Any], exploration: float = 0.2, data_sets: int = 40
) -> kurs.Table:
    """Score `learn`, a function from a trace to a policy, exactly and over many data sets."""

    def experiment(seed: int) -> list[float]:
        trace = kurs.collect(WORLD, WORLD.hand_rule, exploration, seed=seed)
        cells = kurs.coverage(trace)
        return [kurs.exact_return(WORLD, learn(trace)), cells.filled, cells.empty, cells.thin]

    results = repeat(experiment, data_sets)
    score, (filled, empty, thin) = kurs.Estimate(results[:, 0]), results[:, 1:].mean(axis=0)
    table = kurs.ladder().table(your_mean=score.mean)
    table.title = (
        f"Your mean is {score}, and your worst is {score.samples.min():.2f}. "
        f"Cells on average: {filled:,.0f} filled, {empty:,.0f} empty, {thin:,.0f} thin."
    )
    return table
