"""The inputs that sheet 1's functions are tried on. Sizes 1 and 2 can be worked by hand."""

from random import Random

import numpy as np

from kurs.exercises.trials import Case
from kurs.words import _
from kurs_content.shared.worlds import Array, chances, random_world
from kurs_content.sheet1_planning.answers import exact_q, iterate_values, plan, policy_values


def _world(rng: Random, size: int, ends: bool, fewest: int = 1) -> tuple[Array, Array, Array]:
    """A terminal state's rows hold rubbish, so that a function which reads them is found out."""
    states, actions = 2 + size // 3, max(fewest, 1 + (size > 1) + (size > 7))
    P, R = random_world(rng, states, actions)
    terminal = np.zeros(states, bool)
    if ends:
        terminal[rng.sample(range(states), 1 + size // 8)] = True
    return P, R, terminal


def _discount(rng: Random, size: int) -> float:
    return 0.5 if size < 3 else rng.choice([0.3, 0.625, 0.75, 0.875, 0.9])


def backups(rng: Random, size: int, discount: float | None = None, ends: bool = False) -> Case:
    P, R, terminal = _world(rng, size, ends)
    values = np.array([rng.randint(-999, 999) / 8 if size > 4 else rng.randint(1, 9) for _ in P])
    discount = _discount(rng, size) if discount is None else discount
    return P, R / (8 if size > 6 else 1), terminal, values.astype(float), discount


def policies(rng: Random, size: int, kind: str = "mixed", ends: bool = False) -> Case:
    P, R, terminal = _world(rng, size, ends)
    if kind == "no choice":
        P, R = P[:, :1], R[:, :1]
    policy = [chances(rng, P.shape[1], 1 if kind == "sure" else None) for _ in P]
    return P, R, terminal, np.array(policy), _discount(rng, size)


def sweeps(rng: Random, size: int, kind: str = "any", ends: bool = False) -> Case:
    """Where no move leads back, working in place gives the same as two arrays."""
    P, R, terminal = _world(rng, size, ends)
    if kind == "onward":
        for state, action in np.ndindex(P.shape[:2]):
            P[state, action] = [0] * state + chances(rng, len(P) - state)
    R = np.where(P > 0, {"any": R, "costs": -abs(R) - 1}.get(kind, abs(R) + 1), 0)
    discount = 0.5 if kind in ("onward", "half") else rng.choice([0.2, 0.6, 0.8, 0.9][: size + 1])
    tolerance = rng.choice([0.7, 0.3, 0.03, 0.007][:size])
    near = (iterate_values(P, R, terminal, discount, tolerance + gap) for gap in (-1e-7, 1e-7))
    if len({found["sweeps"] for found in near}) > 1:  # rounding would decide when to stop
        return sweeps(rng, size, kind, ends)
    return P, R, terminal, discount, tolerance


def rounds(rng: Random, size: int, kind: str = "any") -> Case:
    """Every program gets the same Q from `exact_q`, and so meets the same ties."""
    P, R, terminal = _world(rng, size, ends="twins" in kind and size > 2, fewest=2)
    R -= 10 * (size % 3 == 0)  # so that some worlds have no Q above 0
    discount = _discount(rng, size)
    best = plan(P, R, terminal, discount).argmax(axis=1).tolist()
    actions = [rng.randrange(P.shape[1]) for _ in P]
    if kind == "best":
        actions = best
        if size % 2:  # or a function that returns its start would pass
            actions = [(best[0] + 1) % P.shape[1], *best[1:]]
    elif kind in ("twins", "better twins"):
        P, R = (np.concatenate([each, each], axis=1) for each in (P, R))
        half = P.shape[1] // 2
        if kind == "twins":
            actions = [action + half * rng.randrange(2) for action in best]
            actions[0] = (actions[0] + size % 2) % P.shape[1]
    return exact_q, P, R, terminal, actions, discount


def evaluate(P: Array, R: Array, terminal: Array, policy: Array, discount: float) -> Array:
    """What the check lends. Her policy may be lists, or one action for each state by mistake."""
    if np.shape(policy) != P.shape[:2]:
        raise ValueError(_("evaluate needs a row for each state, with a chance for each action."))
    return policy_values(P, R, terminal, np.array(policy, float), discount)


def models(rng: Random, size: int, kind: str = "many", any_start: bool = False) -> Case:
    P, R, terminal = _world(rng, size, ends=size > 2, fewest=2)
    terminal = np.roll(terminal, -terminal.argmin())  # so that state 0 is not terminal
    count = 1 if kind in ("true", "one") else 2 + size // 3
    guesses = [P if kind == "true" else random_world(rng, *P.shape[:2])[0] for _ in range(count)]
    if count > 3:  # in one model, all of state 0's actions tie exactly
        guesses[0][0], R[0] = guesses[0][0, 0], R[0, 0]
    start = rng.choice(np.flatnonzero(~terminal)[1:].tolist()) if any_start else 0
    return plan, evaluate, guesses, P, R, terminal, start, rng.choice([0.5, 0.6][:size])
