"""Sheet 7: a magazine judges a proposal from its log of subscribers, and learns a policy."""

from functools import partial
from operator import itemgetter
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from kurs.homework.sheets import Drawn, Key
from kurs.words import N_
from kurs_content.shared.worlds import Array, Episode, play
from kurs_content.sheet7_logs import answers
from kurs_content.sheet7_logs import mistakes as slips
from kurs_content.sheet7_logs.tasks import TASKS

__all__ = ["TASKS", "propose"]

DISCOUNT, HORIZON, EPISODES, ENOUGH = 0.9, 6, 60, 15
TERMINAL = [False, False, False, True]
PROPOSAL = [[1.0, 0.0, 0.0], [0.2, 0.8, 0.0], [0.0, 1.0, 0.0]]


def magazine(fee: int, costs: list[int], cooling: list[list[float]]) -> tuple[Array, Array]:
    """The world's chances and rewards, each as [state][action][next state]."""
    P, R = np.zeros((2, 4, 3, 4))
    for state in range(3):
        for action in range(3):
            P[state, action, state + 1] = cooling[state][action]
            P[state, action, max(state - (action > 0), 0)] = 1 - cooling[state][action]
            R[state, action] = np.array([fee, fee, fee, 0]) - costs[action]
    return P.tolist(), R.tolist()


def six_month_return(P: Array, R: Array, policy: Array, discount: float) -> float:
    """The exact mean return of six steps from state 1."""
    P, R, values = np.array(P), np.array(R), np.zeros(4)
    for _ in range(6):
        q = (P * (R + discount * values)).sum(axis=2)
        values[:3] = (np.array(policy) * q[:3]).sum(axis=1)
    return values[1]


def _judging(logs: list[list[Episode]], behaviour: Array, exact: float) -> dict[str, Key]:
    settings = PROPOSAL, behaviour, DISCOUNT
    last = [answers.weights_so_far(each, PROPOSAL, behaviour)[-1] for each in logs[0]]
    effective = answers.log_estimates(logs[0], *settings)["effective"]
    followers = N_("That many episodes follow the proposal. Their weights are not equal.")
    wrong: dict[str, float] = {
        slips.WEIGHTED[slip]: slips.weighted(slip, logs[0], *settings)
        for slip in ("leaves", "episodes", "whole", "no discount")
    }
    found = [answers.log_estimates(log, *settings) for log in logs]
    plain, per_decision = (
        answers.estimator_report(itemgetter(method), found, exact, 0)
        for method in ("importance", "per_decision")
    )
    others: dict[str, float] = {
        N_("That uses the whole episode's weight, and not the weight so far."): plain["rms"],
        N_("That is the spread. The RMS error counts the bias too."): per_decision["spread"],
    }
    return {
        "effective_in_first": Key(effective, mistakes={followers: sum(map(bool, last))}),
        "weighted_in_first": Key(answers.weighted_estimate(logs[0], *settings), mistakes=wrong),
        "per_decision_rms": Key(per_decision["rms"], mistakes=others),
    }


def _worst(scores: list[float]) -> Key:
    ranked = sorted(scores)
    wrong: dict[str, float] = {
        N_("That is the lowest score. Take the mean of the lowest five."): ranked[0],
        N_("That is the fifth lowest score. Take the mean of the lowest five."): ranked[4],
        N_("That is the mean of all the scores."): fmean(ranked),
    }
    return Key(fmean(ranked[:5]), mistakes=wrong)


def propose(rng: Random) -> Drawn:
    fee = rng.randrange(100, 201, 5)
    usual = [[20, 10, 5], [45, 20, 15], [60, 25, 20]]  # chances of cooling, in hundredths
    world: dict[str, Any] = {
        "fee": fee,
        "costs": [0, round(fee * rng.uniform(0.15, 0.2)), round(fee * rng.uniform(0.9, 1.1))],
        "cooling": [[(chance + rng.randint(-3, 3)) / 100 for chance in row] for row in usual],
    }
    letters = [rng.randint(low, low + 6) for low in (22, 32, 37)]
    behaviour = [[(94 - share) / 100, share / 100, 0.06] for share in letters]
    seed = rng.randrange(10_000, 100_000) * 1000
    P, R = magazine(**world)
    score = partial(six_month_return, P, R, discount=DISCOUNT)
    logs = [
        [play(P, R, TERMINAL, behaviour, 1, HORIZON, stream) for _ in range(EPISODES)]
        for stream in map(Random, range(seed, seed + 100))
    ]
    keys = _judging(logs, behaviour, score(PROPOSAL))
    learned = [answers.cautious_policy(log, behaviour, ENOUGH, DISCOUNT) for log in logs]
    keys["worst_cautious"] = _worst([score(policy) for policy in learned])
    given = {"seed": seed, "behaviour": behaviour, "proposal": PROPOSAL}
    shown = {"exact": f"{score(PROPOSAL):.2f}", "today": f"{score(behaviour):.2f}"}
    printed = {"magazine": magazine, "play": play, "six_month_return": six_month_return}
    return Drawn(world | given | shown | printed, keys)
