"""Loops where the model answers have arrays. Some change their inputs, and all return lists."""

import numpy as np


def look_ahead(P, R, terminal, values, discount):
    values[terminal] = 0
    return [
        [0 if terminal[s] else P[s, a] @ (R[s, a] + discount * values) for a in range(P.shape[1])]
        for s in range(len(P))
    ]


def policy_values(P, R, terminal, policy, discount):
    values, change = np.zeros(len(P)), 1
    while change > 1e-7:
        change = 0
        for s in np.flatnonzero(~terminal):
            new = policy[s] @ (P[s] * (R[s] + discount * values)).sum(axis=1)
            change, values[s] = max(change, abs(new - values[s])), new
    return list(values)


def iterate_values(P, R, terminal, discount, tolerance):
    history = [np.zeros(len(P))]
    while len(history) < 2 or (
        max(abs(history[-1] - history[-2])) >= tolerance * (1 - discount) / discount
    ):
        history.append(np.max(look_ahead(P, R, terminal, history[-1], discount), axis=1))
    return {"sweeps": len(history) - 1, "values": list(history[-1])}


def iterate_policies(exact_q, P, R, terminal, actions, discount):
    for rounds in range(1, 1000):
        before = tuple(actions)
        for s, row in enumerate(exact_q(P, R, terminal, before, discount)):
            for a in range(len(row)):
                if row[a] > row[actions[s]]:
                    actions[s] = a
        if tuple(actions) == before:
            return {"actions": np.array(actions), "rounds": rounds}
    return None


def promised_and_earned(plan, evaluate, models, P, R, terminal, start, discount):
    found = {"promised": [], "earned": []}
    while models:
        q = plan(models.pop(), R, terminal, discount=discount)
        policy = np.zeros_like(q)
        for s, row in enumerate(q.tolist()):
            policy[s, row.index(max(row))] = 1
        found["promised"].insert(0, max(q[start]))
        found["earned"].insert(0, evaluate(P, R, terminal, policy, discount)[start])
    return found
