"""Q-learning on the cliff, against a jitted JAX loop with rlax. Each has one core."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import rlax

import kurs
from benchmarks.rows import Row, beside, faster
from benchmarks.timing import by_turns, one_core
from kurs import book

RUNS, EPISODES, EXPLORATION, STEP_SIZE = 100, 500, 0.1, 0.5
ACTIONS, START, BEST_RETURN = 4, 36, -13
TARGET = 2
Choose = Callable[[Any, Any], tuple[Any, Any]]

# For each set of actions, as bits: its members, repeated to fill 12 places evenly.
MEMBERS = np.array(
    [np.resize([a for a in range(ACTIONS) if bits >> a & 1], 12) for bits in range(1, 16)]
).ravel()


class Run(NamedTuple):
    q: Any
    books: Any  # each episode's return and length, and a spare row for a run that has finished
    counts: Any
    stream: Any
    state: Any = START
    episode: Any = 0
    earned: Any = 0.0
    length: Any = 0


def draw(stream: Any) -> tuple[Any, Any]:
    """A linear congruential generator, which is quicker than any of JAX's own."""
    stream = stream * jnp.uint32(1664525) + jnp.uint32(1013904223)
    return stream, (stream >> 8).astype(jnp.float32) / 2**24


def by_rlax(row: Any, stream: Any) -> tuple[Any, Any]:
    stream, u = draw(stream)
    a, b, c, _ = rlax.epsilon_greedy(EXPLORATION).probs(row)
    return stream, (u >= a).astype(int) + (u >= a + b) + (u >= a + b + c)


def by_table(row: Any, stream: Any) -> tuple[Any, Any]:
    """The same policy, with ties broken at random by one look-up."""
    stream, coin = draw(stream)
    stream, u = draw(stream)
    best = sum((row[a] == row.max()).astype(int) << a for a in range(ACTIONS))
    bits = jnp.where(coin < EXPLORATION, 15, best)
    return stream, jnp.asarray(MEMBERS)[12 * (bits - 1) + (12 * u).astype(int)]


def jitted(cliff: kurs.MDP, choose: Choose, counting: bool) -> Callable[[], Run]:
    """All runs take each step together, and none waits for another's episode to end."""
    _first, _chance, next_states, rewards, ends = map(jnp.asarray, cliff.model)

    def step(run: Run) -> Run:
        row = run.q[run.state]
        stream, action = choose(row, run.stream)
        cell = ACTIONS * run.state + action
        next_state, reward, ended = next_states[cell], rewards[cell], ends[cell]
        error = rlax.q_learning(row, action, reward, 1.0 - ended, run.q[next_state])
        playing = run.episode < EPISODES
        change = jnp.where(playing, STEP_SIZE * error, 0)
        count = run.counts.at[run.state, action]
        earned, length = run.earned + reward, run.length + 1
        over = ended | (length == cliff.horizon)
        line = run.books.at[jnp.minimum(run.episode, EPISODES)]
        return Run(
            q=run.q.at[run.state, action].add(change, mode="promise_in_bounds"),
            books=line.set(jnp.stack([earned, length]), mode="promise_in_bounds"),
            counts=count.add(playing, mode="promise_in_bounds") if counting else run.counts,
            stream=stream,
            state=jnp.where(over, START, next_state),
            episode=run.episode + over,
            earned=jnp.where(over, 0, earned),
            length=jnp.where(over, 0, length),
        )

    def begin(seed: Any) -> Run:
        table = jnp.zeros(cliff.layout.allowed.shape)
        return Run(table, jnp.zeros((EPISODES + 1, 2)), table.astype(int), seed)

    @jax.jit
    def learn(seeds: Any) -> Run:
        runs = jax.vmap(begin)(seeds)
        return jax.lax.while_loop(lambda runs: runs.episode.min() < EPISODES, jax.vmap(step), runs)

    seeds = jnp.asarray(np.random.default_rng(0).integers(2**32, size=RUNS, dtype=np.uint32))
    return lambda: jax.block_until_ready(learn(seeds))


def check(ours: Any, theirs: Run) -> None:
    """Every run finds the best return. Early and late, episodes differ by no more than chance."""
    for q in ours.values, np.asarray(theirs.q):
        assert np.allclose(q[:, START].max(axis=1), BEST_RETURN, atol=1e-3)
    returns, lengths = np.asarray(theirs.books)[:, :EPISODES].transpose(2, 0, 1)
    for one, other in (ours.returns, returns), (ours.lengths, lengths):
        for episodes in slice(50), slice(50, None):
            gaps = (one - other)[:, episodes].mean(axis=1)
            assert abs(gaps.mean()) < 4 * kurs.Estimate(gaps).standard_error


def race(choose: Choose, counting: bool = True) -> tuple[float, float]:
    cliff = book.cliff()
    settings: dict[str, Any] = {"exploration": EXPLORATION, "step_size": STEP_SIZE}
    ours = partial(kurs.learn_online, cliff, "q_learning", episodes=EPISODES, runs=RUNS, **settings)
    theirs = jitted(cliff, choose, counting)
    check(ours(), played := theirs())  # which also compiles both
    assert not counting or played.counts.sum() == played.books[:, :EPISODES, 1].sum()
    quick, baseline = by_turns(31, ours, theirs)
    return quick, baseline


def measure() -> Iterator[Row]:
    with one_core():  # before JAX starts its threads
        yield faster("Q-learning, cliff: JAX at its quickest", *race(by_table), TARGET)
        yield beside("the same, if JAX counts no visits", *race(by_table, counting=False))
        yield beside("the first, choosing with rlax.epsilon_greedy", *race(by_rlax))
