"""Calls that must be refused, each with the word that the refusal must hold."""

from dataclasses import replace

import numpy as np

import kurs
from kurs import labs

NAN = float("nan")
WORLD, EIGHT = kurs.FieldVisits(), kurs.FieldVisits(kurs.WEAR)
RULE, GRID = WORLD.hand_rule, kurs.Grid("S.G")
TRACE = kurs.collect(WORLD, RULE)
P, R = np.full((2, 1, 2), 0.5), np.zeros((2, 1))
LEARNERS = kurs.td_values, kurs.q_learning, kurs.double_q_learning
POLICIES = [
    RULE[:-1],
    RULE + 1,
    RULE - 1,
    RULE + 0.5,
    "rule",
    None,
    np.ones((243, 6)),
    [[1], [1, 2]],
]


# The function, good arguments, and bad values for some of them.
CASES = [
    (
        kurs.FieldVisits,
        {},
        {
            "wear": [[], [0.1] * 9, [1.5], [NAN], 0.3, "0.3"],
            "gains": [(1, 2), (1, 2, NAN)],
            "cost": [NAN, "2", float("inf")],
            "discount": [1.1, -0.1, None],
            "horizon": [0, 2.5, 10**9],
        },
    ),
    (
        kurs.collect,
        {"world": WORLD, "policy": RULE},
        {
            "world": [None],
            "policy": POLICIES,
            "exploration": [-0.01, 1.01, NAN, "0.2", True],
            "episodes": [0, 1.5, 70_000, 10**30],
            "seed": [-1, 2**32, 0.5],
        },
    ),
    *(
        (
            learner,
            {"trace": TRACE},
            {
                "trace": [None],
                "step_size": [0, -1, 1.01, NAN, "0.1"],
                "sweeps": [-1, 2.5, NAN, 10**9, None],
                "initial": [NAN, float("inf")],
            },
        )
        for learner in LEARNERS
    ),
    (kurs.q_learning, {"trace": TRACE}, {"sweeps": [99_999], "update": [3, lambda *_: None]}),
    (
        kurs.linear_q_learning,
        {"trace": TRACE},
        {"features": [np.ones((5, 2)), np.full((243, 2), NAN)]},
    ),
    (kurs.q_learning(TRACE).greedy, {}, {"min_samples": [5], "fallback": [RULE[:5], RULE + 1]}),
    (kurs.q_learning(TRACE).row, {}, {"state": [243, -1, (0, 0), (0, 0, 0, 0, 3)]}),
    (kurs.exact_return, {"world": WORLD, "policy": RULE}, {"policy": [*POLICIES, lambda waits: 9]}),
    (kurs.exact_return, {"policy": EIGHT.hand_rule}, {"world": [EIGHT]}),
    (
        kurs.exact_return,
        {"world": kurs.FieldVisits(discount=1), "policy": RULE},
        {"unlimited": [True]},
    ),
    (kurs.sampled_return, {"world": WORLD, "policy": WORLD.best_pay_now}, {"episodes": [10**6]}),
    (
        kurs.over_data_sets,
        {"experiment": float},
        {"data_sets": [0, 501], "threads": [0], "experiment": [1]},
    ),
    (kurs.collect, {"world": GRID, "policy": [0] * 3}, {"episodes": [2001]}),
    (kurs.data_set_seed, {}, {"data_set": [-1, 500]}),
    (
        kurs.MDP,
        {"transitions": P, "rewards": R},
        {
            "transitions": [P * 0.9, P * NAN, P[0], P[:, :, :1], [[[1.5, -0.5]]] * 2],
            "rewards": [R.T, R * NAN, R + np.inf],
            "discount": [1.5, NAN],
            "terminal": [[2], [-1], [0.5], [0, 1], [True], [1, 1, 0]],
            "start": [2, [0.5, 0.4], [1]],
        },
    ),
    (
        kurs.MDP.from_outcomes,
        {"n_states": 1, "n_actions": 1, "outcomes": [(0, 0, 1, 0, 0, 1)]},
        {"outcomes": [[(0, 0, 1)], [(0, 0, NAN, 0, 0, 0)]], "n_states": [10**9]},
    ),
    (kurs.MDP.from_gymnasium, {}, {"env": [None]}),
    (kurs.Grid, {"text": "SG"}, {"slip": [2], "last_step": ["x"], "text": [None], "goal": [NAN]}),
    (
        kurs.evaluate_policy,
        {"mdp": GRID, "policy": [1] * 3},
        {"policy": [[4] * 3, [1]], "mdp": [WORLD]},
    ),
    (kurs.optimality_backup, {"mdp": GRID}, {"values": [[0], [NAN] * 3]}),
    (kurs.value_iteration, {"mdp": GRID}, {"tolerance": [0, NAN], "in_place": ["yes"]}),
    (kurs.value_sweeps, {"mdp": GRID}, {"sweeps": [-1, 10**9]}),
    (
        lambda **changes: replace(TRACE, **changes),
        {},
        {
            "states": [TRACE.states + 200],
            "rewards": [TRACE.rewards[1:]],
            "episode_starts": [[1], [0, 0]],
        },
    ),
    (labs.dashboard, {}, {"exploration": [2, NAN], "sweeps": [1.5], "view": ["x"], "colour": [1]}),
]
