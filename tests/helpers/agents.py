"""Students' agents, right and wrong."""

# ruff: noqa: E501
import linecache
import random
from collections import defaultdict
from itertools import count

import numpy as np

PLAIN = """
def my_agent(env, episodes, exploration, step_size, discount, rng):
    n = env.action_space.n
    q = np.zeros((env.observation_space.n, n))
    def choose(state):
        if rng.random() < exploration:
            return rng.integers(n)
        return rng.choice([a for a in range(n) if q[state][a] == max(q[state])])
    for episode in range(episodes):
        state, info = env.reset()
        done = False
        while not done:
            action = choose(state)
            after, reward, terminated, truncated, info = env.step(action)
            target = reward + discount * max(q[after]) * (not terminated)
            q[state][action] += step_size * (target - q[state][action])
            state = after
            done = terminated or truncated
    return q
"""
TABLE, EXPLORE = "np.zeros((env.observation_space.n, n))", "rng.random() < exploration"
GREEDY = "rng.choice([a for a in range(n) if q[state][a] == max(q[state])])"
RESET, FLAG, CHOOSE = "state, info = env.reset()", "done = False", "action = choose(state)"
LOOP, AHEAD, RANDOM = "for episode in range(episodes):", "max(q[after])", "rng.integers(n)"
IN_FUNCTION, IN_EPISODE, IN_STEP = "\n    ", "\n        ", "\n            "
CHOOSING_AHEAD = {
    CHOOSE: "action = following",
    FLAG: "done, following = False, choose(state)",
    "target =": f"following = choose(after){IN_STEP}target =",
}
_numbers = count()


def written(edits):
    """The plain agent after these edits, as if typed in a cell."""
    source, name = PLAIN, f"<cell {next(_numbers)}>"
    for old, new in edits.items():
        assert old in source, old
        source = source.replace(old, new, 1)
    linecache.cache[name] = len(source), None, source.splitlines(True), name
    names = {"np": np, "random": random, "defaultdict": defaultdict}
    exec(compile(source, name, "exec"), names)
    return names["my_agent"]


UPDATE = "q[state][action] += step_size * (target - q[state][action])"


RIGHT = {
    "plain": {},
    "np.random": {EXPLORE: "np.random.rand() < exploration", "rng.choice": "np.random.choice", RANDOM: "np.random.randint(n)"},
    "random and lists": {EXPLORE: "random.random() <= exploration", "rng.choice": "random.choice", RANDOM: "random.randrange(n)", TABLE: "[[0] * n for _ in range(env.observation_space.n)]"},
    "the space's sample": {RANDOM: "env.action_space.sample()", EXPLORE: "rng.uniform() > 1 - exploration"},
    "an unseeded generator": {LOOP: f"rng = np.random.default_rng(){IN_FUNCTION}{LOOP}"},
    "one draw from chances": {EXPLORE: "False", GREEDY: "rng.choice(n, p=exploration / n + (1 - exploration) * (b := q[state] == q[state].max()) / b.sum())"},
    "noise on ties": {GREEDY: "np.argmax(q[state] + 1e-9 * rng.random(n))"},
    "shuffled, 32 bits": {GREEDY: "max(rng.permutation(n), key=lambda a: q[state][a])", TABLE: TABLE + ".astype('f')"},
    "near ties": {GREEDY: "np.array(rng.choice(np.where(np.isclose(q[state], q[state].max()))[0]))"},
    "a dictionary": {TABLE: "defaultdict(lambda: [0.0] * n)"},
    "keyed by pairs": {"return q\n": "return dict(np.ndenumerate(q))\n"},
    "a weighted mean": {UPDATE: "q[state, action] = (1 - step_size) * q[state, action] + step_size * target"},
    "choosing ahead": CHOOSING_AHEAD,
    "spare resets": {LOOP: f"env.reset(){IN_FUNCTION}{LOOP}", "    return q\n": "        env.reset()\n    env.close()\n    return q\n"},
    "one seed for all": {"env.reset()": "env.reset(seed=0)"},
}  # fmt: skip
