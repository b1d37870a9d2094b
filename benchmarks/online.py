"""Learning online, against plain Python on one core."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

import kurs
from benchmarks.rows import Row, faster, tenfold
from benchmarks.timing import by_turns, least
from kurs import book
from tools import plain_online


def _cliff_loop(method: str, runs: int) -> int:
    """The cliff as one loop with nothing general in it, as quick as plain Python readily gets."""
    table = [[row[a][0] for a in range(4)] for row in plain_online.tabled(book.cliff()).table]
    draw, steps = Random(0).random, 0

    def choose(row: list[float]) -> int:
        if draw() < 0.1:
            return int(4 * draw())
        best = max(row)
        tied = [action for action in range(4) if row[action] == best]
        return tied[int(len(tied) * draw())]

    for _ in range(runs):
        q, returns = [[0.0] * 4 for _ in table], []
        for _ in range(500):
            state, earned, ended = 36, 0.0, False
            action = choose(q[state])
            while not ended:
                _chance, after, reward, ended = table[state][action]
                following = choose(q[after])
                value = q[after][following] if method == "sarsa" else max(q[after])
                q[state][action] += 0.5 * (reward + value - q[state][action])
                state, action, earned, steps = after, following, earned + reward, steps + 1
            returns.append(earned)
    return steps


def _plain(world: Any, method: str, runs: int, episodes: int, **settings: Any) -> int:
    draw, steps = Random(0).random, 0
    if settings.get("step_size") == "average":
        settings["step_size"] = None
    for _ in range(runs):
        learner = plain_online.Learner(world, draw, draw, **settings)
        play = getattr(learner, method)
        for _ in range(episodes):
            play()
        steps += learner.steps
    return steps


def _ours(world: Any, method: str, **settings: Any) -> int:
    if method == "td":
        return int(kurs.evaluate_online(world, **settings).lengths.sum())
    return int(kurs.learn_online(world, method, **settings).lengths.sum())


def _race(what: str, ours: Callable[[], int], theirs: Callable[[], int]) -> Row:
    """The baseline plays fewer runs, and is scaled by steps."""
    scale = ours() / theirs()
    quick, baseline = by_turns(5, ours, theirs, repeats=2)
    return faster(what, quick, baseline * scale, 50)


def measure() -> Iterator[Row]:
    cliff, walk, maze = book.cliff(), book.random_walk(19, -1), book.dyna_maze()
    bed, crew = book.testbed(), kurs.FieldVisits()
    half, mean = {"step_size": 0.5}, {"step_size": "average"}
    cases: list[tuple[str, Any, str, int, int, dict[str, Any]]] = [
        *(
            ("cliff", cliff, method, 100, 500, half)
            for method in ("sarsa", "q_learning", "expected_sarsa", "double_q_learning")
        ),
        ("windy grid, n=8", book.windy_grid(), "sarsa", 100, 200, {"n": 8}),
        ("gambler", book.gambler(), "monte_carlo", 100, 2000, mean),
        ("maximisation bias", book.maximisation_bias(), "double_q_learning", 1000, 300, {}),
        ("19-state walk, n=4", walk, "td", 1000, 10, {"n": 4, "policy": [[0.5, 0.5]] * 21}),
        ("Dyna maze, 50 planning steps", maze, "dyna_q", 30, 50, {"planning_steps": 50}),
        ("testbed", bed, "bandit", 1000, 1000, mean),
        ("testbed, UCB", bed, "bandit", 1000, 1000, mean | {"bonus": 2}),
        ("field visits", crew, "q_learning", 100, 300, {}),
    ]
    for name, world, method, runs, episodes, settings in cases:
        twin: Any = (
            plain_online.Arms(bed.means[0].tolist()) if world is bed
            else plain_online.Crew() if world is crew else plain_online.tabled(world)
        )  # fmt: skip
        ours = partial(_ours, world, method, runs=runs, episodes=episodes, **settings)
        theirs = partial(_plain, twin, method, runs // 30, episodes, **settings)
        yield _race(f"{method}, {name}: {runs:,} runs of {episodes:,}", ours, theirs)
    for method in "sarsa", "q_learning":
        ours = partial(_ours, cliff, method, **half)
        yield _race(
            f"{method}, cliff, against one bare loop", ours, partial(_cliff_loop, method, 5)
        )

    def time(**size: int) -> float:
        return least(partial(_ours, crew, "sarsa", **size), 5)

    small = time(runs=20, episodes=500)
    yield tenfold("200 runs against 20", time(runs=200, episodes=500), small)
    yield tenfold("5,000 episodes against 500", time(runs=20, episodes=5000), small)
