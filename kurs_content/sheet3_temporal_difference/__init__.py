"""Sheet 3: what a new subscriber to a box of vegetables is worth, by TD."""

from random import Random
from typing import Any

import numpy as np

from kurs.homework.sheets import Drawn, Key
from kurs.words import N_
from kurs_content.shared.slips import always_ending, key_of
from kurs_content.shared.worlds import Array, Episode, play
from kurs_content.sheet3_temporal_difference.answers import settled_values, td_errors, td_zero
from kurs_content.sheet3_temporal_difference.tasks import ERRORS, EXPERIMENT, FALLING, SETTLED, TD

TASKS = [ERRORS, TD, FALLING, SETTLED, EXPERIMENT]
DISCOUNT, STEP_SIZES, SWEEPS, DATA_SETS = 0.9, [0.02, 0.05, 0.1, 0.2, 0.5, 1], 5, 100
# In hundredths, from new, regular, keen and wavering. The chance of staying takes the rest.
USUAL_MOVES = [[0, 50, 15, 20, 10], [0, 0, 15, 15, 4], [0, 20, 0, 5, 3], [0, 30, 0, 0, 25]]


def make_log(chances: Array, bills: Array, seed: int) -> list[Episode]:
    """20 new customers, each followed for 8 months at most."""
    P, R = [[row] for row in chances], [[bills]] * 5
    terminal, policy, rng = [False, False, False, False, True], [[1]] * 5, Random(seed)
    return [play(P, R, terminal, policy, 0, 8, rng) for _ in range(20)]


def _shop(rng: Random) -> dict[str, Any]:
    chances = []
    for state, usual in enumerate(USUAL_MOVES):
        row = [each and each + rng.randint(-2, 2) for each in usual]
        row[state or 1] += 100 - sum(row)  # nobody stays new
        chances.append([each / 100 for each in row])
    bills = [0, rng.randint(30, 60), rng.randint(70, 120), rng.randint(5, 20), 0]
    P = np.array(chances)
    exact = np.linalg.solve(np.eye(4) - DISCOUNT * P[:, :4], P @ bills).round(2).tolist()
    return {
        "chances": [*chances, [0, 0, 0, 0, 1]],
        "bills": bills,
        "exact": exact,
        "guess": [10 * rng.randint(5, 15), *(10 * rng.randint(15, 25) for _ in range(2)), 50, 0],
        "seed": rng.randrange(10**5, 10**6),
    }


def _keys_from_one_log(shop: dict[str, Any]) -> dict[str, Key]:
    log = make_log(shop["chances"], shop["bills"], shop["seed"])

    def mean_error(errors: Any) -> float:
        return float(np.concatenate([errors(each, shop["guess"], DISCOUNT) for each in log]).mean())

    by_customer = np.mean([np.mean(td_errors(each, shop["guess"], DISCOUNT)) for each in log])
    mean_of_means = N_("That is a mean of each customer's mean. Let every step count once.")
    whole, cut = (settled_values(each, 5, DISCOUNT)[0] for each in (log, always_ending(log)))
    return {
        "mean_td_error": key_of(ERRORS, mean_error, {mean_of_means: float(by_customer)}),
        "new_customer": key_of(TD, lambda td: td(log, 5, DISCOUNT, 0.05, 10, 100)[0]),
        "value_lost": Key(
            whole - cut,
            mistakes={
                N_("That is the value from the changed log. Give the difference."): cut,
                N_("The sign is reversed. Subtract the changed log's value."): cut - whole,
            },
        ),
    }


def _least_error(shop: dict[str, Any]) -> Key:
    seeds = range(shop["seed"] + 1, shop["seed"] + 1 + DATA_SETS)
    logs = [make_log(shop["chances"], shop["bills"], seed) for seed in seeds]
    tables = {
        (number, step_size): td_zero(log, 5, DISCOUNT, step_size, SWEEPS, 0)[:4]
        for number, log in enumerate(logs)
        for step_size in STEP_SIZES
    }
    case = lambda *which: tables[which], range(DATA_SETS), STEP_SIZES, shop["exact"]
    return key_of(EXPERIMENT, lambda experiment: min(experiment(*case)["mean"]))


def propose(rng: Random) -> Drawn:
    shop = _shop(rng)
    keys = _keys_from_one_log(shop) | {"least_error": _least_error(shop)}
    settings = {"discount": DISCOUNT, "step_sizes": STEP_SIZES, "sweeps": SWEEPS}
    code = {"play": play, "make_log": make_log}
    return Drawn(shop | settings | code | {"data_sets": DATA_SETS}, keys)
