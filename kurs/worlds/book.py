"""The worlds of Sutton and Barto's Reinforcement Learning, second edition."""

from collections.abc import Callable

import numpy as np

from kurs.base import checks
from kurs.base.board import MOVES, Board
from kurs.base.draws import SEED, check_seed
from kurs.base.layout import Layout
from kurs.base.outcomes import Listing
from kurs.words import N_
from kurs.worlds.bandit import Bandit
from kurs.worlds.changing import Changing
from kurs.worlds.grid import Grid
from kurs.worlds.mdp import HORIZON, MDP

LONG_HORIZON = 10_000  # a first episode wanders at random, and the book never cuts one off
WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)  # squares upwards, by column
Square = tuple[int, int]


def testbed(problems: int = 2000, arms: int = 10, *, seed: int = SEED) -> Bandit:
    """Section 2.3. The arms' means and the noise are both standard normal."""
    arms = checks.whole("arms", arms, 1, 1000)
    problems = checks.whole("problems", problems, 1, checks.MAX_CELLS // arms)
    # RandomState draws the same numbers in every version of NumPy.
    return Bandit(np.random.RandomState(check_seed(seed)).standard_normal((problems, arms)))


def _walked(
    rows: list[str], move: Callable[..., tuple[Square, float]], discount: float, horizon: int
) -> MDP:
    """A board where `move(row, column, down, right)` gives the next square and the reward."""
    symbols = np.array([list(row) for row in rows])
    board = Board(symbols, np.where(symbols == "P", -100, 0), tuple(MOVES.values()))
    outcomes = []
    for state, square in enumerate(np.ndindex(symbols.shape)):
        for action, direction in enumerate(board.moves):
            to, reward = move(*square, *direction)
            outcomes.append((state, action, 1, to[0] * len(rows[0]) + to[1], reward, False))
    layout = Layout(symbols.shape, tuple(MOVES), board=board)
    # Nobody ever stands on a cliff, so like a wall it counts as terminal and is worth 0.
    ends, start = np.isin(symbols, ["G", "P"]).ravel(), int((symbols == "S").argmax())
    return MDP(Listing(layout, outcomes), None, discount, ends, start, horizon)


def cliff(*, discount: float = 1.0, horizon: int = HORIZON) -> MDP:
    """Example 6.6. A move costs 1. A fall costs 100 and returns to the start."""
    rows = ["." * 12] * 3 + ["S" + "P" * 10 + "G"]

    def move(row: int, column: int, down: int, right: int) -> tuple[Square, float]:
        row, column = np.clip([row + down, column + right], 0, [3, 11])
        return ((3, 0), -100) if rows[row][column] == "P" else ((row, column), -1)

    return _walked(rows, move, discount, horizon)


def windy_grid(*, discount: float = 1.0, horizon: int = LONG_HORIZON) -> MDP:
    """Example 6.5. A move costs 1, and the wind of the column that it leaves adds to it."""

    def move(row: int, column: int, down: int, right: int) -> tuple[Square, float]:
        row, column = np.clip([row + down - WIND[column], column + right], 0, [6, 9])
        return (row, column), -1

    return _walked(["." * 10] * 3 + ["S......G.."] + ["." * 10] * 3, move, discount, horizon)


def random_walk(states: int = 5, left: float = 0.0) -> MDP:
    """Examples 6.2 and 7.1, under the random policy. States 0 and `states` + 1 are the ends.

    It starts in the middle. The right end pays 1, and the left end pays `left`.
    """
    end = checks.whole("states", states, 1, 1000) + 1
    prizes = {0: checks.number("left", left), end: 1}
    outcomes = [
        (state, action, 1, state + way, prizes.get(state + way, 0), False)
        for state in range(1, end)
        for action, way in enumerate((-1, 1))
    ]
    horizon = min(LONG_HORIZON + 5 * end**2, checks.MAX_STEPS)  # 20 times the mean episode
    return MDP.from_outcomes(
        end + 1, 2, outcomes, 1, {0, end}, end // 2, horizon, action_names=[N_("left"), N_("right")]
    )


def maximisation_bias(actions: int = 10) -> MDP:
    """Example 6.7. From A, right ends and left leads to B, whose actions pay −0.1 on average."""
    in_b = range(2, 2 + checks.whole("actions", actions, 1, 1000))
    outcomes = [(0, 0, 1, 1, 0.0, False), (0, 1, 1, 2, 0.0, True)]
    outcomes += [(1, action, 1, 2, -0.1, True) for action in in_b]
    noise = np.zeros((3, 2 + len(in_b)))
    noise[1] = 1
    return MDP.from_outcomes(
        *noise.shape, outcomes, 1, {2}, 0, 2, noise=noise, state_names=["A", "B", N_("end")],
        action_names=[N_("left"), N_("right"), *(f"b{action - 1}" for action in in_b)],
    )  # fmt: skip


def _maze(*rows: str) -> Grid:
    return Grid("\n".join(rows), step_cost=0, discount=0.95, horizon=LONG_HORIZON)


def dyna_maze() -> Grid:
    """Example 8.1. Only the goal pays."""
    return _maze(".......#G", "..#....#.", "S.#....#.", "..#......", ".....#...", ".........")


def _walled(wall: str) -> Grid:
    return _maze("........G", ".........", ".........", wall, ".........", "...S.....")


def blocking_maze(at: int = 30) -> Changing:
    """Example 8.2. At that episode the short way closes, and a longer one opens."""
    return Changing(_walled("########."), _walled(".########"), at)


def shortcut_maze(at: int = 30) -> Changing:
    """Example 8.3. At that episode a shorter way opens, and the old one stays."""
    return Changing(_walled(".########"), _walled(".#######."), at)


def recycling_robot(
    stays_high: float = 0.8,
    stays_low: float = 0.6,
    search: float = 3.0,
    wait: float = 1.0,
    *,
    discount: float = 0.9,
    horizon: int = 100,
) -> MDP:
    """Example 3.3, which gives no numbers. A search that drains a low battery costs 3."""
    high, low = checks.rate("stays_high", stays_high), checks.rate("stays_low", stays_low)
    search, wait = checks.number("search", search), checks.number("wait", wait)
    return MDP(
        [[[high, 1 - high], [1, 0], [0, 0]], [[1 - low, low], [0, 1], [1, 0]]],
        [[[search] * 2, [wait] * 2, [-np.inf] * 2], [[-3, search], [wait] * 2, [0, 0]]],
        discount,
        horizon=horizon,
        state_names=[N_("high"), N_("low")],
        action_names=[N_("search"), N_("wait"), N_("recharge")],
    )


def gambler(heads: float = 0.4, goal: int = 100) -> MDP:
    """Example 4.3. The state is the capital, and action k stakes k + 1. The goal pays 1."""
    heads, goal = checks.rate("heads", heads), checks.whole("goal", goal, 2, 1000)
    outcomes = [
        (capital, stake - 1, chance, after, after == goal, False)
        for capital in range(1, goal)
        for stake in range(1, min(capital, goal - capital) + 1)
        for chance, after in [(heads, capital + stake), (1 - heads, capital - stake)]
    ]
    stakes = range(1, goal // 2 + 1)
    return MDP.from_outcomes(
        goal + 1, len(stakes), outcomes, 1, {0, goal}, horizon=LONG_HORIZON, action_names=stakes
    )
