"""Sheet 4: a better rule for an electric taxi, by Q-learning from its driver's log."""

from random import Random
from typing import Any

import numpy as np

from kurs.homework.sheets import Drawn, Key
from kurs_content.shared.slips import key_of
from kurs_content.shared.worlds import Array, Episode, play
from kurs_content.sheet4_q_learning.answers import q_from_log
from kurs_content.sheet4_q_learning.inputs import samples_in
from kurs_content.sheet4_q_learning.tasks import AUDIT, CAREFUL, DECISIONS, LINEAR, TABLE

TASKS = [TABLE, CAREFUL, DECISIONS, LINEAR, AUDIT]
DISCOUNT, STEP_SIZE, SWEEPS, DATA_SETS = 0.8, 0.2, 20, 100
RULE, BOLD = [0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2, 2, 2]
FEATURES = np.array([[1, bars / 7] for bars in range(8)])


def taxi(
    short_chance: float, short_fare: int, long_chance: float, long_fare: int, tow: int
) -> tuple[Array, Array]:
    """P and R, both [state, action, next state]."""
    P, R = np.zeros((8, 3, 8)), np.zeros((8, 3, 8))
    outcomes = [  # action, chance, change in bars, fare
        (0, 1, +3, 0),
        (1, 1 - short_chance, 0, 0),
        (1, short_chance / 2, -1, short_fare),
        (1, short_chance / 2, -2, short_fare),
        (2, 1 - long_chance, 0, 0),
        (2, long_chance / 2, -3, long_fare),
        (2, long_chance / 2, -4, long_fare),
    ]
    for bars in range(1, 8):
        for action, chance, change, fare in outcomes:
            after = min(max(bars + change, 0), 7)
            P[bars, action, after] += chance
            R[bars, action, after] = fare if after > 0 else -tow
    return P, R


def drive(P: Array, R: Array, rule: Array, exploration: float, seed: int) -> list[Episode]:
    """A log of 5 shifts by the rule. Each starts with 7 bars, and is cut off after 20 periods."""
    policy = exploration / 3 + (1 - exploration) * np.eye(3)[rule]
    world, rng = (P.tolist(), R.tolist(), [True] + [False] * 7), Random(seed)
    return [play(*world, policy.tolist(), 7, 20, rng) for _ in range(5)]


def exact_value(P: Array, R: Array, policy: Array, discount: float) -> float:
    """What a policy earns from 7 bars, over an unlimited horizon."""
    chosen = np.arange(8), np.asarray(policy, int)
    rewards = (P * R).sum(axis=2)[chosen]
    return float(np.linalg.solve(np.eye(8) - discount * P[chosen], rewards)[7])


def _keys_from_one_log(P: Array, log: list[Episode]) -> dict[str, Key]:
    shift = P, np.arange(8) == 0, np.array(BOLD), samples_in(log, (8, 3)), 7, 20
    return {
        "promise": key_of(TABLE, lambda learn: max(learn(log, 8, 3, DISCOUNT, 0.1, 30, 50)[7])),
        "thin_decisions": key_of(DECISIONS, lambda count: count(*shift)["thin"]),
        "long_job_value": key_of(
            LINEAR, lambda learn: (FEATURES @ learn(log, FEATURES, 3, DISCOUNT, 0.05, 10))[2, 2]
        ),
    }


def _mean_gap(P: Array, R: Array, tables: Array) -> Key:
    case = np.asarray, lambda policy: exact_value(P, R, policy, DISCOUNT), tables, 7
    return key_of(AUDIT, lambda audit: audit(*case)["gap"][0])


def _rounding_decides(tables: Array) -> bool:
    """Whether two right programs could differ on a greedy action. Untried cells tie exactly."""
    second, best = np.moveaxis(np.sort(tables)[..., -2:], -1, 0)
    return bool(np.any((best - second < 1e-9) & (best != 0)))


def propose(rng: Random) -> Drawn | None:
    world: dict[str, Any] = {
        "short_chance": rng.randint(70, 90) / 100,
        "short_fare": rng.randint(20, 40),
        "long_fare": rng.randint(120, 200),
        "long_chance": rng.randint(350, 550) / 1000,
        "tow": 10 * rng.randint(10, 20),
    }
    (P, R), seed = taxi(**world), rng.randrange(10**5, 10**6)
    log = drive(P, R, RULE, 0.3, seed)
    keys = _keys_from_one_log(P, log)
    logs = [drive(P, R, RULE, 0.3, seed + 1 + k) for k in range(DATA_SETS)]
    tables = np.array([q_from_log(each, 8, 3, DISCOUNT, STEP_SIZE, SWEEPS, 0) for each in logs])
    keys["mean_gap"] = _mean_gap(P, R, tables)
    if _rounding_decides(tables):
        return None
    settings = {"discount": DISCOUNT, "step_size": STEP_SIZE, "sweeps": SWEEPS}
    data = {"seed": seed, "data_sets": DATA_SETS, "counts": samples_in(log, (8, 3)).tolist()}
    code = {f.__name__: f for f in (play, taxi, drive, exact_value)}
    return Drawn(world | settings | data | code | {"rule": RULE, "bold": BOLD}, keys)
