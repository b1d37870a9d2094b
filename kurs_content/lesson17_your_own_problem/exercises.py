"""Your own problem: a shop, from its model and from its log."""

from collections.abc import Callable
from random import Random

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case
from kurs.words import N_, _
from kurs.worlds.examples import SHOP_RULE, inventory
from kurs_content.shared.experiments import on_average

Row = tuple[int, int, int]


def gain_from_small_steps(seed: int) -> float:
    shop = inventory()

    def earns(episodes: int, step_size: float) -> float:
        trace = kurs.collect(shop, SHOP_RULE, 0.5, episodes, seed)
        return kurs.exact_return(shop, kurs.q_learning(trace, step_size).greedy())

    return earns(300, 0.01) - earns(1000, 0.1)


def more_data_or_smaller_steps() -> tuple[int, str]:
    gain = on_average(gain_from_small_steps)
    finding = _("The second table's policy earns {gain} more than the first's.", gain=gain)
    return int(np.digitize(gain.mean, [-1, 1])), gain.report(finding)


def on_its_way(rows: list[tuple]) -> list[int]:
    column = []
    for i, (month, _stock, _order) in enumerate(rows):
        same_month = i > 0 and rows[i - 1][0] == month
        column.append(rows[i - 1][2] if same_month else 0)
    return column


def _slip(arriving: Callable[[list[Row], int], int]) -> Callable[[list[Row]], list[int]]:
    """`on_its_way` with another idea of what arrives on row i's day."""
    return lambda rows: [arriving(rows, i) for i in range(len(rows))]


def _from(rows: list[Row], i: int, other: int, column: int = 2) -> int:
    """A number from another row, or 0 if that row is not of row i's month."""
    return rows[other][column] if other < len(rows) and rows[other][0] == rows[i][0] else 0


def inputs(rng: Random, size: int) -> Case:
    months = rng.sample(range(size + 3), rng.randint(1, 1 + size // 3))
    days = [month for month in months for _day in range(rng.randint(1, 1 + size // 2))]
    return ([(month, rng.randint(0, 8), rng.randint(0, 5)) for month in days],)


EXERCISES: dict[str, Exercise] = {
    "day": Number(
        N_(
            "The stock is 2, and the owner orders nothing. Customers ask for no items with chance "
            "0.05, for one with chance 0.15, and otherwise for two or more. What is the day's "
            "mean reward?"
        ),
        0.05 * -2 + 0.15 * 9 + 0.8 * 20,
        "0.05 × (0 − 2) + 0.15 × (10 − 1) + 0.8 × 20",
        {
            N_("That is the mean of the sales. Each item left at night costs 1."): 17.5,
            N_("Nothing was ordered, so there is no delivery to pay for."): 11.25,
            N_("Storage is paid on the items left at night, and not on the morning's."): 15.5,
            N_("Those 2 items were paid for on the day that they were ordered."): 9.25,
            N_("That weights the three cases equally. Use their chances."): 9,
        },
        [
            N_("Work out the reward when 0, 1 and 2 items are sold."),
            N_("If one is sold, it brings in 10, and the other costs 1 to store."),
        ],
        title=N_("A day in the shop"),
    ),
    "predict": Prediction(
        N_(
            "Two Q-tables learn the shop at exploration 0.5, with 40 sweeps. The first has 1,000 "
            "episodes and step size 0.1. The second has 300 episodes and step size 0.01. On "
            "average, whose greedy policy earns more?"
        ),
        {
            N_("The first's, by over 1"): N_(
                "At step size 0.1, a cell holds mostly its last few samples, however many it has."
            ),
            N_("They are about level"): N_(
                "Rewards here vary far more than good orders differ. A cell must average many."
            ),
            N_("The second's, by over 1"): "",
        },
        more_data_or_smaller_steps,
        [
            N_("How far can two days' rewards differ, for the same stock and the same order?"),
            N_("At step size 0.1, how much is left of a sample after 30 more updates?"),
        ],
        title=N_("Two tables for the shop"),
    ),
    "knew": Number(
        N_(
            "Another owner knows when a market is coming, which is 1 day in 4. Only then does she "
            "order 5, and her log shows a mean reward of 22 for it. The log does not mention the "
            "market. On other days that order would average −4. What is the mean reward of "
            "ordering 5 on a day picked at random?"
        ),
        0.25 * 22 + 0.75 * -4,
        "0.25 × 22 + 0.75 × (−4)",
        {
            N_("That is what the log suggests. But all its samples are from market days."): 22,
            N_("That weights both kinds of day equally. Only 1 in 4 has a market."): 9,
            N_("The chances are swapped. The market is the rare case."): 15.5,
            N_("That leaves out the loss on the other days."): 5.5,
        },
        [
            N_("A policy that sees only the log's columns cannot pick out the market days."),
            N_("Weight each kind of day by how often it comes."),
        ],
        digits=1,
        title=N_("Market days"),
    ),
    "months": Number(
        N_(
            "A log has 80 months. Half are held out, and give an interval of ± 6. If only the "
            "number of samples changes, how many months must the whole log have for ± 2?"
        ),
        80 * (6 / 2) ** 2,
        "80 × (6 / 2)²",
        {
            N_("An interval shrinks with the square root of the samples."): 240,
            N_("That is the held-out half. The log needs its learning half too."): 360,
            N_("The 80 months are the whole log already. Do not double them."): 1440,
        },
        [
            N_("Lesson 06: four times the samples give half the standard error."),
            N_("The interval must be a third as wide. Both halves grow alike."),
        ],
        digits=0,
        title=N_("How many months"),
    ),
    "code": Code(
        on_its_way,
        [([(1, 0, 3), (1, 0, 2), (1, 1, 4)],), ([(1, 0, 3), (2, 0, 5), (2, 0, 1)],)],
        {
            N_("That is today's order, which is the action. The state holds yesterday's."): _slip(
                lambda rows, i: rows[i][2]
            ),
            N_("An order crossed into the next month. A month starts with none on its way."): _slip(
                lambda rows, i: rows[i - 1][2] if i else 0
            ),
            N_("`rows[-1]` is the last row. The first row has no yesterday."): _slip(
                lambda rows, i: _from(rows, i, i - 1)
            ),
            N_("A month's first day has no yesterday, so nothing arrives on it."): _slip(
                lambda rows, i: rows[i - 1][2]
            ),
            N_("That is tomorrow's order. A state may hold only what is known by then."): _slip(
                lambda rows, i: _from(rows, i, i + 1)
            ),
            N_("That is yesterday's stock. What arrives is yesterday's order."): _slip(
                lambda rows, i: _from(rows, i, i - 1, column=1) if i else 0
            ),
        },
        [
            N_("Go through the rows with `enumerate`, and look at the row before."),
            "`i > 0 and rows[i - 1][0] == month`",
        ],
        generate=inputs,
        title=N_("Orders on their way"),
    ),
}
