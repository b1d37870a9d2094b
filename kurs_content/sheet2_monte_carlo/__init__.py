"""Sheet 2: Monte Carlo on a help desk's fault reports, and how far its intervals can be trusted."""

from math import ceil
from random import Random
from typing import Any

import numpy as np

from kurs.homework.sheets import Drawn, Key
from kurs.words import N_
from kurs_content.shared.worlds import Array, Episode, chances, literal, play
from kurs_content.sheet2_monte_carlo import mistakes as slips
from kurs_content.sheet2_monte_carlo.answers import (
    estimate,
    every_visit_q,
    first_visit_values,
    judge_estimates,
)
from kurs_content.sheet2_monte_carlo.tasks import TASKS

__all__ = ["TASKS", "propose"]

FIX, PASS = range(2)
CLOSED, DISCOUNT = 4, 0.9
TERMINAL = np.arange(CLOSED + 1) == CLOSED
LOGGED, DATA_SETS, EPISODES = 50, 200, 64
WHOLE, CUT_OFF = 1000, 5  # horizons
WANTED = 1  # a margin


def _desks(rng: Random) -> tuple[Array, Array, Array]:
    """P, R and the clerks' policy. Chances are drawn as tenths, so that they print exactly."""
    P, R = np.zeros((2, CLOSED + 1, 2, CLOSED + 1))
    P[CLOSED, :, CLOSED] = 1
    for desk in range(CLOSED):
        fixes = rng.randint(1, 2) + desk
        P[desk, FIX, [desk, CLOSED]] = (10 - fixes) / 10, fixes / 10
        P[desk, PASS, np.delete(range(CLOSED), desk)] = chances(rng, CLOSED - 1)
        R[desk, FIX], R[desk, PASS] = -rng.randint(2, 4) - desk, -1
    R[:CLOSED, FIX, CLOSED] += rng.randint(50, 99)
    tries = [rng.randint(4, 6) + desk // 2 for desk in range(CLOSED + 1)]
    return P, np.where(P > 0, R, 0), np.array([[each, 10 - each] for each in tries]) / 10


def _exact_value(P: Array, R: Array, policy: Array) -> float:
    """Of a new report, at desk 0."""
    flows = policy[:, :, None] * P
    flows[CLOSED] = 0
    equations = np.eye(len(P)) - DISCOUNT * flows.sum(axis=1)
    return float(np.linalg.solve(equations, (flows * R).sum(axis=(1, 2)))[0])


def _log_keys(log: list[Episode]) -> dict[str, Key]:
    def desk_value(learn: Any) -> float:
        return learn(log, CLOSED + 1, DISCOUNT)["values"][2]

    def gain(learn: Any) -> float:
        row = learn(log, CLOSED + 1, 2, DISCOUNT)["q"][0]
        return row[PASS] - row[FIX]

    def needed(spreads: float) -> int:
        return ceil((spreads * estimate(log, DISCOUNT)["spread"] / WANTED) ** 2)

    wrong_values = {why: desk_value(bug) for why, bug in slips.FIRST_VISIT_VALUES.items()}
    del wrong_values[slips.DROPPED]  # no episode of the log is cut off
    wrong_gains = {why: gain(bug) for why, bug in slips.EVERY_VISIT_Q.items()}
    wrong_gains[N_("Take the Q of trying from the Q of passing on.")] = -gain(every_visit_q)
    wrong_counts: dict[str, float] = {
        N_("That makes one standard error small enough. A margin is two."): needed(1),
        N_("That is how many more are needed. Give the number in all."): needed(2) - LOGGED,
    }
    return {
        "reports_needed": Key(needed(2), 1, wrong_counts),
        "desk_value": Key(desk_value(first_visit_values), mistakes=wrong_values),
        "gain_from_passing": Key(gain(every_visit_q), mistakes=wrong_gains),
    }


def propose(rng: Random) -> Drawn | None:
    (P, R, policy), seed = _desks(rng), rng.randrange(10**5, 10**6)
    exact = round(_exact_value(P, R, policy), 3)
    given = {"P": literal(P), "R": literal(R), "policy": policy.tolist(), "exact": exact}
    given |= {"seed": seed, "discount": DISCOUNT, "play": play, "estimate": estimate}
    given |= {"logged": LOGGED, "data_sets": DATA_SETS, "episodes": EPISODES}
    given |= {"whole": WHOLE, "cut_off": CUT_OFF, "wanted": WANTED}

    world = P.tolist(), R.tolist(), TERMINAL.tolist(), policy.tolist(), 0, WHOLE
    draws = Random(seed)
    keys = _log_keys([play(*world, draws) for _ in range(LOGGED)])

    draws = Random(seed + 1)
    data = [[play(*world, draws) for _ in range(EPISODES)] for _ in range(DATA_SETS)]
    cut, whole = (
        judge_estimates(estimate, data, EPISODES, horizon, exact, DISCOUNT)
        for horizon in (CUT_OFF, WHOLE)
    )
    wrong: dict[str, float] = {
        N_("That is the bias of whole episodes. Cut them off."): whole["bias"],
        N_("That is the typical error. The bias is the errors' mean."): cut["typical_error"],
        slips.REVERSED: -cut["bias"],
    }
    keys["cut_off_bias"] = Key(cut["bias"], mistakes=wrong)
    harmed = cut["held"] < whole["held"] - 0.1  # as the written question says
    return Drawn(given, keys) if harmed else None
