"""Sheet 5's bandit questions: UCB on a table of rewards, and the regret of many runs."""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf, log, log10, sqrt
from random import Random
from typing import Any

import numpy as np

from kurs.exercises.trials import Case
from kurs.homework.tasks import Part, Task
from kurs.words import N_
from kurs_content.shared.worlds import Array


def ucb_pulls(rewards: Array, c: float) -> list[int]:
    """The list of the arms that UCB pulls, one for each row of `rewards`.

    rewards[row][arm] is what the arm pays if it is pulled then. Row 0 is pull t = 1.
    Untried arms go first, in order. A tie goes to the lowest arm.
    """
    arms = len(rewards[0])
    estimates, counts, pulled = np.zeros(arms), np.zeros(arms), []
    for t, row in enumerate(rewards, start=1):
        if t <= arms:
            arm = t - 1
        else:
            bonuses = c * np.sqrt(np.log(t) / counts)
            arm = int((estimates + bonuses).argmax())
        counts[arm] += 1
        estimates[arm] += (row[arm] - estimates[arm]) / counts[arm]
        pulled.append(arm)
    return pulled


def try_then_stick(rewards: Array, rounds: int) -> list[int]:
    """Pull the arms in turn, `rounds` times each. Then keep to the one that paid most."""
    arms = len(rewards[0])
    pulled = [row % arms for row in range(min(rounds * arms, len(rewards)))]
    totals = [0.0] * arms
    for row, arm in enumerate(pulled):
        totals[arm] += rewards[row][arm]
    return pulled + [totals.index(max(totals))] * (len(rewards) - len(pulled))


def regret_by_run(
    learner: Callable[..., Any], setting: float, tables: Array, means: Array
) -> Array:
    """The regret so far after each pull of each run, indexed [run, pull].

    learner(table, setting) gives the arms pulled in one run. `means` are the arms' true means.
    """
    shortfalls = max(means) - np.array(means)
    return np.array([np.cumsum(shortfalls[learner(table, setting)]) for table in tables])


def _choices(
    rewards: Array,
    c: float,
    bonus: Callable[..., float] = lambda c, t, n: c * sqrt(log(t) / n),
    estimate: Callable[..., float] = lambda total, n, last: total / n,
    lowest: bool = True,
) -> Iterator[tuple[int, list[int], list[float]]]:
    """Each pull's arm, with the counts and the sums before it. Each keyword is a place to slip."""
    arms = range(len(rewards[0]))
    totals, counts, last = [0.0 for _ in arms], [0 for _ in arms], [0.0 for _ in arms]
    for t, row in enumerate(rewards, start=1):
        sums = [
            estimate(totals[a], n, last[a]) + bonus(c, t, n) if n else inf
            for a, n in enumerate(counts)
        ]
        arm = max(arms if lowest or 0 in counts else arms[::-1], key=sums.__getitem__)
        yield arm, counts, sums
        totals[arm], counts[arm], last[arm] = totals[arm] + row[arm], counts[arm] + 1, row[arm]


def _ucb_with(**slips: Any) -> Callable[..., list[int]]:
    return lambda rewards, c: [arm for arm, *_rest in _choices(rewards, c, **slips)]


def _is_clear(rewards: Array, c: float, ties: bool) -> bool:
    """Rounding decides no pull. Arms with one sample each can tie exactly, and do if `ties`."""
    tied = False
    for arm, counts, sums in _choices(rewards, c):
        near = [n for n, each in zip(counts, sums, strict=True) if n and sums[arm] - each < 1e-3]
        if len(near) > 1 and max(near) > 1:
            return False
        tied |= len(near) > 1
    return tied == ties


def _table(rng: Random, pulls: int, arms: int, low: int, high: int) -> list[list[float]]:
    return [[rng.randint(low, high) for _ in range(arms)] for _ in range(pulls)]


def _ucb_case(rng: Random, size: int, bonus: bool, low: int = 0, ties: bool = False) -> Case:
    while True:
        arms = 2 if size < 3 else rng.randint(2, 1 + size // 2 + size % 2)
        pulls = arms + (size + 1 if size < 5 else 3 * size)
        rewards = _table(rng, pulls, arms, low, low + (9 if size < 5 else 30))
        c = rng.choice([2, 4, 5] if size < 5 else [7.5, 12, 20, 35]) * bonus
        if size > 8:  # fractions, which a table of whole numbers would lose
            rewards, c = [[reward / 8 for reward in row] for row in rewards], c / 8
        if bonus and size == 6 and UCB.mistakes[FROM_ZERO](rewards, c) == _ucb_with()(rewards, c):
            continue  # that slip seldom changes a pull, so one size makes sure of it
        if _is_clear(rewards, c, ties):
            return rewards, c


LOG_TEN = N_("Your bonus uses the logarithm to base 10. It needs the natural one, ln.")
FROM_ZERO = N_("Your t is one too small. The first pull is t = 1, and it reads row 0.")
UCB = Task(
    ucb_pulls,
    [
        Part(N_("no bonus, with c = 0"), partial(_ucb_case, bonus=False), 2),
        Part(N_("with a bonus"), partial(_ucb_case, bonus=True), 3),
        Part(N_("rewards below 0"), partial(_ucb_case, bonus=True, low=-40)),
        Part(N_("ties"), partial(_ucb_case, bonus=False, ties=True)),
    ],
    {
        N_("Your estimate is the arm's last reward. It must be the mean of all its rewards."): (
            _ucb_with(estimate=lambda total, n, last: last)
        ),
        N_("Your estimate is the arm's total. Divide by its number of samples."): (
            _ucb_with(estimate=lambda total, n, last: total)
        ),
        N_("Your bonus has no square root."): _ucb_with(bonus=lambda c, t, n: c * log(t) / n),
        N_("`c` belongs outside the square root."): (
            _ucb_with(bonus=lambda c, t, n: sqrt(c * log(t) / n))
        ),
        N_("Your bonus does not use `c`."): _ucb_with(bonus=lambda c, t, n: sqrt(log(t) / n)),
        LOG_TEN: _ucb_with(bonus=lambda c, t, n: c * sqrt(log10(t) / n)),
        FROM_ZERO: _ucb_with(bonus=lambda c, t, n: c * sqrt(log(t - 1) / n)),
        N_("That gives a tie to the highest arm. It goes to the lowest."): _ucb_with(lowest=False),
    },
)


def _regret_case(rng: Random, size: int, runs: bool, pulls: bool, low: int = 1) -> Case:
    arms, length = 2 + size // 3, 2 + size if pulls else 1
    count = 2 + size // 3 if runs else 1
    means = [mean / (1 if size < 5 else 4) for mean in rng.sample(range(low, low + 9), arms)]
    learner = try_then_stick if size < 5 else rng.choice([try_then_stick, ucb_pulls])
    tables = [_table(rng, length, arms, low, low + 8) for _ in range(count)]
    return learner, rng.randint(1, 1 + size // 3), tables, means


def _regret_with(
    lost: Callable[..., Any] = lambda means, arms, table: max(means) - means[arms],
    summed: Callable[..., Any] = lambda losses: np.cumsum(losses, axis=1),
) -> Callable[..., Any]:
    return lambda learner, setting, tables, means: summed(
        np.array([lost(np.array(means), learner(t, setting), np.array(t)) for t in tables])
    )


SHORTFALLS = N_("That is a pull's own shortfall. Regret adds up the shortfalls so far.")
PAID = N_("That uses the reward that was paid. A shortfall uses the true mean of the arm pulled.")
REGRET_MISTAKES: dict[str, Callable[..., Any]] = {
    SHORTFALLS: _regret_with(summed=lambda losses: losses),
    PAID: _regret_with(lambda means, arms, table: max(means) - table[range(len(arms)), arms]),
    N_("Your total carries over from run to run. Each run's regret starts at 0."): (
        _regret_with(summed=lambda losses: np.cumsum(losses).reshape(losses.shape))
    ),
    N_("That adds up over the runs. Add up over the pulls of each run."): (
        _regret_with(summed=lambda losses: np.cumsum(losses, axis=0))
    ),
    N_("The sign is wrong. A shortfall is the best true mean minus that of the arm pulled."): (
        _regret_with(lambda means, arms, table: means[arms] - max(means))
    ),
    N_("The best mean so far started at 0, but every mean can be below 0."): (
        _regret_with(lambda means, arms, table: max(0, *means) - means[arms])
    ),
}
REGRET = Task(
    regret_by_run,
    [
        Part(N_("one run of one pull"), partial(_regret_case, runs=False, pulls=False)),
        Part(N_("one run of many pulls"), partial(_regret_case, runs=False, pulls=True)),
        Part(N_("many runs"), partial(_regret_case, runs=True, pulls=True), 2),
        Part(N_("means below 0"), partial(_regret_case, runs=True, pulls=True, low=-9)),
    ],
    REGRET_MISTAKES,
)
