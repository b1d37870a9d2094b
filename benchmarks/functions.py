"""Every public function on a small and a large input, to show what is slow or scales badly."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from inspect import unwrap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import kurs
from benchmarks.rows import Row, judged
from benchmarks.timing import Work, seconds
from kurs.measures.ladder import _behaviour_curve

Calls = dict[str, Work]
SMALL, LARGE = (12, 3, 2000, 3, 6), (1500, 20, 400_000, 6, 100)  # the sizes that `calls` takes
SMALL_MS, LARGE_MS = 30, 1000  # a slider's move, and a wait that needs no progress bar


def scattered(states: int, actions: int) -> Callable[[], kurs.MDP]:
    """Three outcomes an action, anywhere in the world. A fifth of the actions are not allowed."""
    rng = np.random.default_rng(states)
    state, action, _ = np.indices((states, actions, 3)).reshape(3, -1)
    size = len(state)
    chances = rng.dirichlet([1, 1, 1], states * actions).ravel()
    columns = (
        state,
        action,
        chances,
        rng.integers(states, size=size),
        rng.normal(size=size),
        0 * state,
    )
    allowed = (rng.random((states, actions)) < 0.8) | (np.arange(actions) == 0)
    rows = np.column_stack(columns)
    return partial(kurs.MDP.from_outcomes, states, actions, rows, 0.97, {0}, allowed=allowed)


def calls(
    states: int, actions: int, steps: int, subscribers: int, side: int, folder: Path
) -> Calls:
    """A call of each function, with every input at one size."""
    build = scattered(states, actions)
    mdp, world = build(), kurs.FieldVisits(kurs.WEAR[-subscribers:], discount=0.85, horizon=45)
    policy, values, rule = mdp.random_policy, np.ones(states), world.hand_rule
    record = partial(kurs.collect, world, rule, 0.3, steps // world.horizon)
    trace, dense = record(), np.full((side * 4, actions, side * 4), 1 / (side * 4))
    text = "\n".join(["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "G"])
    learners: list[Any] = [
        kurs.coverage, kurs.double_q_learning, kurs.episode_returns, kurs.linear_q_learning,
        kurs.mean_rewards, kurs.monte_carlo, kurs.q_learning, kurs.td_values,
    ]  # fmt: skip
    logged = kurs.collect(mdp, policy, 0.3, steps // min(states, 500))
    trace.save(folder / f"{steps}.csv")
    names = tuple(map(str, range(states)))
    few = kurs.FieldVisits(kurs.WEAR[: subscribers - 2])
    return {learn.__name__: partial(learn, trace) for learn in learners} | {
        "MDP": lambda: kurs.MDP(dense, dense),
        "MDP.from_outcomes": build,
        "Grid": lambda: kurs.Grid(text, slip=0.1),
        "Layout": lambda: kurs.Layout((states,), ("go",), state_names=names),
        "FieldVisits": lambda: kurs.FieldVisits(world.wear).hand_rule,
        "Episode": lambda: kurs.Episode(world).step(0),
        "Trace": lambda: kurs.Trace(
            trace.layout, trace.states, trace.actions, trace.rewards, trace.next_states, 0.9,
            trace.episode_starts,
        ),
        "Estimate": lambda: kurs.Estimate(trace.rewards).interval,
        "Table": lambda: repr(kurs.Table(range(actions), policy)),
        "collect": record,
        # A copy, since what is worked out from a trace is kept for the next call.
        "safe_policy": lambda: kurs.safe_policy(copy(trace)),
        "logged_return": lambda: kurs.logged_return(copy(trace), rule),
        "logged_return, MDP": lambda: kurs.logged_return(copy(logged), policy),
        "grouped": partial(kurs.grouped, steps),
        "percent": partial(kurs.percent, 0.95),
        "use_language": partial(kurs.use_language, "en"),
        "Trace.with_cut_offs": trace.with_cut_offs,
        "Trace.split": trace.split,
        "Trace.save": partial(trace.save, folder / f"{steps}.csv"),
        "read_log": partial(kurs.read_log, folder / f"{steps}.csv"),
        "mean_coverage": partial(kurs.mean_coverage, kurs.learn_online(world, "sarsa", episodes=9)),
        "learn_online": lambda: kurs.learn_online(world, "sarsa", episodes=steps // 450, runs=10),
        "evaluate_online": lambda: kurs.evaluate_online(mdp, episodes=steps // 1000, runs=2),
        "collect, MDP": lambda: kurs.collect(mdp, policy, 0.3, steps // min(states, 500)),
        "sampled_return": lambda: kurs.sampled_return(world, rule, steps // world.horizon),
        "sampled_return, function": lambda: kurs.sampled_return(
            world, world.longest_waiting, steps // 1000
        ),
        "exact_return": lambda: kurs.exact_return(world, rule),
        "exact_return, exploring": lambda: kurs.exact_return(world, rule, 0.3),
        "exact_return, function": lambda: kurs.exact_return(world, world.best_pay_now),
        "exact_return, MDP": lambda: kurs.exact_return(mdp, policy),
        "hill_climb": lambda: kurs.hill_climb(few, few.hand_rule),
        "endless_data_model": lambda: kurs.endless_data_model(world, rule, 0.3),
        "indicator_features": lambda: kurs.indicator_features(world.layout, 2),
        "data_set_seed": lambda: kurs.data_set_seed(subscribers),
        "over_data_sets": lambda: kurs.over_data_sets(float, min(states, 500)),
        "action_values": lambda: kurs.action_values(mdp, values),
        "expectation_backup": lambda: kurs.expectation_backup(mdp, values, policy),
        "optimality_backup": lambda: kurs.optimality_backup(mdp, values),
        "evaluate_policy": lambda: kurs.evaluate_policy(mdp, policy),
        "value_sweeps": lambda: kurs.value_sweeps(mdp, 100),
        "value_iteration": lambda: kurs.value_iteration(mdp).policy,
        "policy_iteration": lambda: kurs.policy_iteration(mdp).policy,
    }  # fmt: skip


# These take no input with a size, and keep their answers. What is timed is the first call's work.
FIRST_CALLS: Calls = {"ladder": unwrap(kurs.ladder), "behaviour_value": unwrap(_behaviour_curve)}


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        yield from _rows(calls(*SMALL, folder), calls(*LARGE, folder))


def _rows(small: Calls, large: Calls) -> Iterator[Row]:
    for name in sorted(small, key=str.lower):
        quick, slow = 1000 * seconds(small[name], 5), 1000 * seconds(large[name], 1)
        row = Row(f"{name}: small, large", f"{quick:,.2f}, {slow:,.1f} ms")
        yield judged(row, f"< {SMALL_MS}, {LARGE_MS:,} ms", quick < SMALL_MS and slow < LARGE_MS)
    for name, work in FIRST_CALLS.items():
        first = 1000 * seconds(work, 1)
        row = Row(f"{name}: first call", f"{first:,.0f} ms")
        yield judged(row, f"< {LARGE_MS:,} ms", first < LARGE_MS)
