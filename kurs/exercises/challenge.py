"""Lesson 10's challenge: the best policy that you can learn from 9,000 steps."""

from collections.abc import Callable
from typing import Any

import kurs
from kurs.words import _


def challenge(
    learn: Callable[[kurs.Trace], Any], exploration: float = 0.2, data_sets: int = 40
) -> kurs.Table:
    """Score `learn`, a function from a trace to a policy, exactly and over many data sets."""
    from kurs.labs import repeat  # its progress bar is a widget

    world = kurs.FieldVisits()

    def experiment(seed: int) -> list[float]:
        trace = kurs.collect(world, world.hand_rule, exploration, seed=seed)
        cells = kurs.coverage(trace)
        return [kurs.exact_return(world, learn(trace)), cells.filled, cells.empty, cells.thin]

    results = repeat(experiment, data_sets)
    score, (filled, empty, thin) = kurs.Estimate(results[:, 0]), results[:, 1:].mean(axis=0)
    table = kurs.ladder().table(**{_("your mean"): score.mean})
    table.title = _(
        "Your mean is {mean}, and your worst is {worst:.2f}. "
        "Cells on average: {filled:,.0f} filled, {empty:,.0f} empty, {thin:,.0f} thin.",
        mean=str(score),
        worst=score.samples.min(),
        filled=filled,
        empty=empty,
        thin=thin,
    )
    return table
