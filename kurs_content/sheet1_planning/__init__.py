"""Sheet 1: planning for a pump, with its true model and with models counted from a few tries."""

from functools import partial
from random import Random
from typing import Any

import numpy as np

from kurs.homework.sheets import Drawn, Key
from kurs.homework.tasks import Part, Task
from kurs.words import N_
from kurs_content.shared.worlds import Array, literal
from kurs_content.sheet1_planning import inputs
from kurs_content.sheet1_planning import mistakes as slips
from kurs_content.sheet1_planning.answers import (
    exact_q,
    iterate_policies,
    iterate_values,
    look_ahead,
    plan,
    policy_values,
    promised_and_earned,
)

SIZES = 1, 1, 2, 2, 3, 4, 6, 8, 10, 12
TASKS = [
    Task(
        look_ahead,
        [
            Part(N_("at discount 0"), partial(inputs.backups, discount=0)),
            Part(N_("at discount 1"), partial(inputs.backups, discount=1)),
            Part(N_("at other discounts"), inputs.backups),
            Part(N_("with terminal states"), partial(inputs.backups, ends=True), 2),
        ],
        slips.LOOK_AHEAD,
        sizes=SIZES,
    ),
    Task(
        policy_values,
        [
            Part(N_("with only one action"), partial(inputs.policies, kind="no choice")),
            Part(N_("with a policy that never mixes"), partial(inputs.policies, kind="sure")),
            Part(N_("with a policy that mixes actions"), inputs.policies, 2),
            Part(N_("with terminal states"), partial(inputs.policies, ends=True), 2),
        ],
        slips.POLICY_VALUES,
        tolerance=1e-4,
        sizes=SIZES,
    ),
    Task(
        iterate_values,
        [
            Part(N_("when no move leads back"), partial(inputs.sweeps, kind="onward"), 2),
            Part(N_("with any moves, at discount 0.5"), partial(inputs.sweeps, kind="half"), 2),
            Part(N_("at other discounts"), partial(inputs.sweeps, kind="gains")),
            Part(N_("with rewards below 0"), partial(inputs.sweeps, kind="costs")),
            Part(N_("with terminal states"), partial(inputs.sweeps, ends=True)),
        ],
        slips.ITERATE_VALUES,
        sizes=SIZES,
    ),
    Task(
        iterate_policies,
        [
            Part(N_("starting at or next to the best policy"), partial(inputs.rounds, kind="best")),
            Part(N_("starting from any policy"), inputs.rounds, 3),
            Part(N_("when an action ties with the current"), partial(inputs.rounds, kind="twins")),
            Part(N_("when two better actions tie"), partial(inputs.rounds, kind="better twins")),
        ],
        slips.ITERATE_POLICIES,
        sizes=(*SIZES, 9, 11, 12, 12),
    ),
    Task(
        promised_and_earned,
        [
            Part(N_("with the true model"), partial(inputs.models, kind="true")),
            Part(N_("with one wrong model"), partial(inputs.models, kind="one"), 2),
            Part(N_("with several models"), inputs.models, 2),
            Part(N_("from another start"), partial(inputs.models, any_start=True)),
        ],
        slips.PROMISED_AND_EARNED,
        tolerance=1e-3,  # what `plan` is good to
        sizes=SIZES,
    ),
]

GENTLE, HARD, OVERHAUL = range(3)
WRECKED, DISCOUNT, DATA_SETS, FEW_TRIES = 4, 0.9, 100, 3
DIFFERENCE = 0.015  # she may subtract two numbers that she has already rounded
TERMINAL = np.arange(WRECKED + 1) == WRECKED


def counted_model(P: Array, tries: int, rng: Random) -> Array:
    """Try each action so many times in each state. Each next state's share is its chance."""
    model = np.zeros(P.shape)
    for state, action in np.ndindex(P.shape[:2]):
        for next_state in rng.choices(range(len(P)), P[state, action].tolist(), k=tries):
            model[state, action, next_state] += 1
    return model / tries


def _pump(rng: Random) -> tuple[Array, Array]:
    """Chances are drawn as twentieths, so that they print exactly."""
    P, R = np.zeros((2, WRECKED + 1, 3, WRECKED + 1), int)
    pay = [rng.randint(10, 14), rng.randint(17, 24), -rng.randint(2, 8)]
    for state in range(WRECKED):
        wears = rng.randint(3, 5), rng.randint(6, 9)
        wrecks = state // 2, rng.randint(1, 2) + state
        for action in GENTLE, HARD:
            P[state, action, min(state + 1, WRECKED - 1)] = wears[action]
            P[state, action, WRECKED] = wrecks[action]
            R[state, action] = pay[action] - 2 * state
        P[state, OVERHAUL, 0], R[state, OVERHAUL] = rng.randint(14, 18), pay[OVERHAUL]
    for state in range(WRECKED + 1):
        P[state, :, state] += 20 - P[state].sum(axis=1)
    R[:WRECKED, :, WRECKED] -= rng.randint(20, 40)
    return P / 20, np.where(P > 0, R, 0)


def _rule(rng: Random) -> Array:
    hard = [rng.randint(6, 9), rng.randint(4, 6), rng.randint(1, 3), 0, 0]
    overhaul = [0, 0, rng.randint(1, 3), rng.randint(6, 9), 0]
    return np.array([[10 - h - o, h, o] for h, o in zip(hard, overhaul, strict=True)]) / 10


def _keys(P: Array, R: Array, rule: Array, seed: int) -> dict[str, Key] | None:
    """None if the plans would not promise too much, or if rounding could decide one."""
    rng = Random(seed)
    models = [counted_model(P, FEW_TRIES, rng) for _ in range(DATA_SETS)]
    plans = {model.tobytes(): plan(model, R, TERMINAL, DISCOUNT) for model in models}
    found = promised_and_earned(
        lambda model, *_: plans[model.tobytes()], policy_values, models, P, R, TERMINAL, 0, DISCOUNT
    )
    promised, earned = np.mean(found["promised"]), np.mean(found["earned"])
    best = iterate_values(P, R, TERMINAL, DISCOUNT, 1e-6)["values"][0]
    rows = np.sort([q[:WRECKED] for q in plans.values()])
    if promised < best + 1 or (rows[..., -1] - rows[..., -2]).min() < 1e-6:
        return None
    case = P, R, TERMINAL, rule, DISCOUNT
    value = policy_values(*case)[0]
    wrong = {why: bug(*case)[0] for why, bug in slips.POLICY_VALUES.items()}
    del wrong[slips.NEVER_ENDS]  # a wrecked pump pays nothing either way
    del wrong[slips.TOO_SOON]  # right to 2 decimals
    true_best = N_("That is the best value in the true world.")
    return {
        "rule_value": Key(value, mistakes=wrong),
        "room_to_gain": Key(best - value, DIFFERENCE, {true_best: best}),
        "mean_promise": Key(
            promised,
            mistakes={true_best: best, N_("That is what the plans earn."): earned},
        ),
        "mean_loss": Key(
            best - earned,
            DIFFERENCE,
            mistakes={
                N_("That is the gap to the promise. Use the true best value."): promised - earned,
                N_("That is what the plans earn."): earned,
                N_("Take what is earned from the best value, not the reverse."): earned - best,
            },
        ),
    }


def propose(rng: Random) -> Drawn | None:
    (P, R), rule, seed = _pump(rng), _rule(rng), rng.randrange(10**5, 10**6)
    given: dict[str, Any] = {"P": literal(P), "R": literal(R), "rule": literal(rule)}
    given |= {"seed": seed, "discount": DISCOUNT, "data_sets": DATA_SETS, "few": FEW_TRIES}
    given |= {each.__name__: each for each in (exact_q, plan, counted_model)}
    keys = _keys(P, R, rule, seed)
    return Drawn(given, keys) if keys else None
