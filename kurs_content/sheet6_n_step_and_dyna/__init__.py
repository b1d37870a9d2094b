"""Sheet 6: a ferry between a weir and a harbour, learned by n-step TD and by Dyna-Q."""

from collections.abc import Callable
from functools import partial
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

import kurs
from kurs.homework.sheets import Drawn, Key
from kurs.words import N_
from kurs_content.shared.worlds import Array, Episode, play
from kurs_content.sheet6_n_step_and_dyna import answers
from kurs_content.sheet6_n_step_and_dyna import mistakes as slips
from kurs_content.sheet6_n_step_and_dyna.tasks import TASKS

__all__ = ["TASKS", "propose"]

STATES, START, DISCOUNT, HORIZON = 13, 6, 0.95, 25
STEP_SIZES = [0.05, 0.1, 0.2, 0.35, 0.6, 0.9]
TERMINAL = [state in (0, STATES - 1) for state in range(STATES)]


def river(rowing: float, motoring: float, fuel: int, fare: int, repair: int) -> tuple[Array, Array]:
    """The world's chances and rewards, each as [state][action][next state]."""
    P, R = np.zeros((2, 13, 2, 13))
    for state in range(1, 12):
        for action, chance in enumerate([rowing, motoring]):
            P[state, action, min(state + 1 + action, 12)] = chance
            P[state, action, state - 1] = 1 - chance
    R[:, 1, :] -= fuel
    R[:, :, 12] += fare
    R[:, :, 0] -= repair
    return P.tolist(), R.tolist()


def start_value_in(model: dict[str, Array], discount: float) -> float:
    """Value iteration on a model from the counts. Returns the best cell of state 6."""
    P, R = np.array(model["P"]), np.array(model["R"])
    q = R
    for _ in range(300):
        q = R + discount * P @ q.max(axis=1)
    return q[6].max()


def _first_target(episodes: list[Episode], hope: int) -> Key:
    def mean(targets: Callable[..., list[float]]) -> float:
        return fmean(targets(each[:9], [hope] * STATES, 8, DISCOUNT)[0] for each in episodes)

    known = "once", "too few", "never ends", "one more"
    return Key(
        mean(answers.n_step_targets),
        mistakes={slips.TARGETS[slip]: mean(partial(slips.targets, slip)) for slip in known},
    )


def _gain(data_sets: list[list[Episode]], exact: Array) -> Key:
    def learner(episodes: list[Episode], n: int, step_size: float) -> Array:
        return answers.n_step_values(episodes, STATES, n, step_size, DISCOUNT)[1:-1]

    found = answers.tuned_errors(learner, data_sets[:20], data_sets[20:], exact, [1, 4], STEP_SIZES)
    one, four = np.mean(found["errors"], axis=1)
    return Key(one - four, mistakes={N_("That is the error of n = 4, and not its gain."): four})


def _planning(episodes: list[Episode], seed: int) -> dict[str, Key]:
    steps, rng = [step for episode in episodes for step in episode], Random(seed)
    stream = steps, [[rng.random() for _ in range(5)] for _ in steps], STATES, 2, 0.5, DISCOUNT
    value = partial(start_value_in, discount=DISCOUNT)
    counted: dict[str, float] = {
        slips.MODEL[slip]: value(slips.model(slip, steps, STATES, 2)) for slip in ("last", "drops")
    }
    dyna: dict[str, float] = {
        slips.DYNA[slip]: slips.dyna(slip, *stream)[START].max()
        for slip in ("first", "all", "moves")
    }
    return {
        "counted_start": Key(value(answers.model_from_counts(steps, STATES, 2)), mistakes=counted),
        "dyna_start": Key(max(answers.dyna_table(*stream)[START]), mistakes=dyna),
    }


def propose(rng: Random) -> Drawn:
    world: dict[str, Any] = {
        "rowing": rng.randint(40, 48) / 100,
        "motoring": rng.randint(42, 50) / 100,
        "fuel": rng.randint(2, 6),
        "fare": rng.randrange(200, 401, 10),
        "repair": rng.randrange(150, 301, 10),
    }
    seed, hope = rng.randrange(10_000, 100_000) * 1000, rng.randrange(200, 301, 10)
    P, R = river(**world)
    coin = [[0.5, 0.5]] * STATES
    chances = np.array(P)
    chances[[0, -1], :, 0] = 1  # an MDP wants full rows, even where an episode has ended
    mdp = kurs.MDP(chances, R, DISCOUNT, TERMINAL)
    exact = kurs.evaluate_policy(mdp, coin).values[1:-1].round(2)
    best = kurs.policy_iteration(mdp).values[START]
    data_sets = [
        [play(P, R, TERMINAL, coin, START, HORIZON, stream) for _ in range(6)]
        for stream in map(Random, range(seed, seed + 120))
    ]
    keys = {
        "mean_first_target": _first_target([each[0] for each in data_sets], hope),
        "gain_of_four": _gain(data_sets, exact),
        **_planning(data_sets[0], seed + 500),
    }
    given = {"seed": seed, "hope": hope, "exact": exact.tolist(), "best": round(float(best), 2)}
    printed = {"river": river, "play": play, "start_value_in": start_value_in}
    return Drawn(world | given | printed | {"step_sizes": STEP_SIZES}, keys)
