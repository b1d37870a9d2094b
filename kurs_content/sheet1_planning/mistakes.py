"""The slips that students make on sheet 1, each with its diagnosis."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kurs.words import N_
from kurs_content.shared.slips import Mistakes
from kurs_content.shared.worlds import Array
from kurs_content.sheet1_planning.answers import look_ahead, policy_values

NEVER_ENDS = N_("`terminal` is not used. A terminal state is worth 0, and nothing follows it.")
LAST_REWARD = N_("The move into a terminal state still pays its reward.")
DISCOUNTED_NOW = N_("The reward is paid now, so it is not discounted.")
TOO_SOON = N_("That stops too soon. Many small changes are still to come, and they add up.")


def _never(terminal: Array) -> Array:
    return np.zeros_like(terminal)


def _hasty(P: Array, R: Array, terminal: Array, policy: Array, discount: float) -> Array:
    values = np.zeros(len(P))
    while True:
        old, values = values, (policy * look_ahead(P, R, terminal, values, discount)).sum(axis=1)
        if abs(values - old).max() < 1e-4:
            return values


LOOK_AHEAD: Mistakes = {
    N_("The next value needs the discount."): lambda P, R, end, v, d: look_ahead(P, R, end, v, 1),
    DISCOUNTED_NOW: lambda P, R, end, v, d: look_ahead(P, d * R, end, v, d),
    N_("Each reward must be weighed by its chance, as each next value is."): (
        lambda P, R, end, v, d: look_ahead(P, R.sum(axis=2, keepdims=True), end, v, d)
    ),
    N_("That uses the value of the state that you leave. Use the state where you land."): (
        lambda P, R, end, v, d: look_ahead(P, R + d * v[:, None, None] * ~end, end, v, 0)
    ),
    N_("That keeps only the last next state. Add them all up, with `+=`."): (
        lambda P, R, end, v, d: look_ahead(P * np.eye(len(P))[-1], R, end, v, d)
    ),
    NEVER_ENDS: lambda P, R, end, v, d: look_ahead(P, R, _never(end), v, d),
    N_("No action is taken in a terminal state. Its own row of Q is all 0."): (
        lambda P, R, end, v, d: look_ahead(P, R, _never(end), v * ~end, d)
    ),
    N_("It bootstraps past a terminal state. Its entry in `values` may hold rubbish."): (
        lambda P, R, end, v, d: look_ahead(P, R + d * v, end, v, 0)
    ),
    LAST_REWARD: lambda P, R, end, v, d: look_ahead(P, R * ~end, end, v, d),
}

POLICY_VALUES: Mistakes = {
    N_("That is the first reward alone. One sweep from zeros is not enough."): (
        lambda P, R, end, pi, d: policy_values(P, R, end, pi, 0)
    ),
    N_("That weighs the actions equally. Use the policy's chances."): (
        lambda P, R, end, pi, d: policy_values(P, R, end, np.full_like(pi, 1 / pi.shape[1]), d)
    ),
    N_("That always takes the policy's likeliest action. V mixes them all."): (
        lambda P, R, end, pi, d: policy_values(P, R, end, np.eye(pi.shape[1])[pi.argmax(1)], d)
    ),
    N_("That is the value of the best policy. Take this policy's mean, not the max."): (
        lambda P, R, end, pi, d: sweeping(P, R, end, d, 1e-6)["values"]
    ),
    DISCOUNTED_NOW: lambda P, R, end, pi, d: policy_values(P, d * R, end, pi, d),
    NEVER_ENDS: lambda P, R, end, pi, d: policy_values(P, R, _never(end), pi, d),
    LAST_REWARD: lambda P, R, end, pi, d: policy_values(P, R * ~end, end, pi, d),
    TOO_SOON: _hasty,
}


def sweeping(
    P: Array, R: Array, terminal: Array, discount: float, tolerance: float, slip: str = ""
) -> dict[str, Any]:
    values, sweeps = np.zeros(len(P)), 0
    factor = 1 if slip == "no bound" else discount / (1 - discount)
    blocks: list[Any] = list(range(len(P))) if slip == "in place" else [slice(None)]
    while True:
        old, sweeps = values.copy(), sweeps + 1
        for block in blocks:
            q = look_ahead(P, R, terminal, values, discount)[block]
            values[block] = q.mean(axis=-1) if slip == "mean" else q.max(axis=-1)
        if slip == "floor":
            values = np.maximum(values, 0)
        changes = values - old if slip == "signed" else abs(values - old)
        if factor * changes.max() <= tolerance:
            last = old if slip == "old" else values
            return {"values": last, "sweeps": sweeps - (slip == "uncounted")}


ITERATE_VALUES: Mistakes = {
    diagnosis: partial(sweeping, slip=slip)
    for slip, diagnosis in {
        "in place": N_("That works in place. A sweep must read only the last sweep's values."),
        "no bound": N_("That compares the change with `tolerance`. Compare the bound."),
        "signed": N_("A value that falls has changed too. Take the size of each change."),
        "floor": N_("The best so far started at 0, but every action may be worth less."),
        "mean": N_("That is the mean over actions. The optimality backup takes the largest."),
        "old": N_("Those are the values from before the last sweep. Return the new ones."),
        "uncounted": N_("The values are right. The last sweep counts too."),
    }.items()
} | {NEVER_ENDS: lambda P, R, end, d, tolerance: sweeping(P, R, _never(end), d, tolerance)}


def _switching(slip: str, exact_q: Callable[..., Array], *case: Any) -> Any:
    P, R, terminal, actions, discount = case
    rounds = 0
    while True:
        q, rounds = exact_q(P, R, terminal, actions, discount), rounds + 1
        best = q.shape[1] - 1 - q[:, ::-1].argmax(1) if slip == "last" else q.argmax(1)
        stays = (q[range(len(q)), actions] == q.max(axis=1)) & (slip != "restless")
        improved = np.where(stays, actions, best)
        same = improved == actions
        if same.all() or slip == "once" or (slip == "any" and same.any()):
            return {"actions": improved, "rounds": rounds - (slip == "uncounted")}
        actions = improved


ITERATE_POLICIES: Mistakes = {
    diagnosis: partial(_switching, slip)
    for slip, diagnosis in {
        "once": N_(
            "That stops after one round. If you change `actions` in place, compare it with a copy."
        ),
        "any": N_("That stops when some state keeps its action. Go on until all of them do."),
        "restless": N_("A tie is no reason to switch. Keep an action that is among the best."),
        "last": N_("When a state switches, it takes the first of the best actions."),
        "uncounted": N_("The policy is right. The last round counts too, though nothing switches."),
    }.items()
}


def comparing(
    slip: str, plan: Callable[..., Array], evaluate: Callable[..., Array], *case: Any
) -> dict[str, Any]:
    models, P, R, terminal, start, discount = case
    start = 0 if slip == "state 0" else start
    promised, earned = [], []
    for model in models[:1] if slip == "one" else models:
        q = plan(P if slip == "peeks" else model, R, terminal, discount)
        greedy = np.eye(q.shape[1])[q.argmax(axis=1)]
        world = model if slip == "trusts" else P
        promised.append(q[start].mean() if slip == "mean" else q[start].max())
        earned.append(evaluate(world, R, terminal, greedy, discount)[start])
    return {"promised": promised, "earned": earned}


PROMISED_AND_EARNED: Mistakes = {
    diagnosis: partial(comparing, slip)
    for slip, diagnosis in {
        "trusts": N_("That scores the policy in its own model. Score it in the true world."),
        "peeks": N_("That plans in the true world. The planner has only the model."),
        "one": N_("That stops after the first model. Is `return` inside the loop?"),
        "mean": N_("A plan promises the largest Q in the start's row, not the row's mean."),
        "state 0": N_("The start is not always state 0. Use `start`."),
    }.items()
}
