"""The online learners again, in plain Python that shares no code with `kurs`.

Given the same draws, they must do exactly what `kurs` does. The benchmarks time `kurs` against
them, with the draws of Python's own generator.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf, log, sqrt
from typing import Any

from tools import plain

Draw = Callable[[], float]
Outcome = tuple[float, int, float, bool]  # chance, next state, reward, terminal


def draws(seed: int, run: int) -> tuple[Draw, Draw]:
    """What `kurs` draws in a run: for the world, and for the agent."""

    def stream(use: int) -> Iterator[float]:
        start = plain.scrambled(seed * 2**31 + 2**30 + 2 * run + use + 2)
        return ((x >> 11) / 2**53 for x in plain.splitmix(start))

    return stream(0).__next__, stream(1).__next__


def normal(draw: Draw) -> float:
    while True:
        x, y = 2 * draw() - 1, 2 * draw() - 1
        if 0 < (square := x * x + y * y) < 1:
            return x * sqrt(-2 * log(square) / square)


def pick(chances: Sequence[float], u: float) -> int:
    for index, chance in enumerate(chances):
        u -= chance
        if u < 0:
            return index
    return len(chances) - 1


@dataclass
class Tabled:
    """`table[state]` maps each allowed action to its outcomes. A terminal state's pay nothing."""

    table: list[dict[int, list[Outcome]]]
    start: list[float]
    discount: float
    horizon: int
    noise: list[list[float]]

    def __post_init__(self) -> None:
        self.actions = [list(row) for row in self.table]
        cells = ({each[1:] for each in cell} for row in self.table for cell in row.values())
        self.chancy = any(map(any, self.noise)) or any(len(cell) > 1 for cell in cells)

    def reset(self, episode: int, draw: Draw) -> int:
        return pick(self.start, draw())

    def step(self, state: int, action: int, draw: Draw) -> tuple[int, float, bool]:
        u = draw()
        for chance, after, reward, ended in self.table[state][action]:  # noqa: B007
            u -= chance
            if u < 0:
                break
        if spread := self.noise[state][action]:
            reward += spread * normal(draw)
        return after, reward, ended


@dataclass
class Arms:
    means: list[float]
    discount, horizon, chancy = 1.0, 1, True

    def __post_init__(self) -> None:
        self.actions = [list(range(len(self.means)))]

    def reset(self, episode: int, draw: Draw) -> int:
        return 0

    def step(self, state: int, action: int, draw: Draw) -> tuple[int, float, bool]:
        return 0, self.means[action] + normal(draw), True


@dataclass
class Crew:
    wear: Sequence[float] = plain.WEAR
    discount: float = 0.9
    horizon: int = 30
    chancy = True

    def __post_init__(self) -> None:
        self.actions = [list(range(len(self.wear) + 1))] * 3 ** len(self.wear)

    def _age(self, i: int, draw: Draw) -> None:
        self.waits[i] += 1
        if self.conditions[i] < 2 and draw() < self.wear[i]:
            self.conditions[i] += 1

    def _state(self) -> int:
        state = 0
        for wait in self.waits:
            state = 3 * state + min(2, wait // 3)
        return state

    def reset(self, episode: int, draw: Draw) -> int:
        self.waits, self.conditions = [0] * len(self.wear), [0] * len(self.wear)
        for i in range(len(self.wear)):
            for _ in range(int(6 * draw())):
                self._age(i, draw)
        return self._state()

    def step(self, state: int, action: int, draw: Draw) -> tuple[int, float, bool]:
        reward = 0
        for i in range(len(self.wear)):
            if i == action:
                reward = plain.PAY[self.conditions[i]]
                self.conditions[i] = self.waits[i] = 0
            else:
                self._age(i, draw)
        return self._state(), reward, False


def tabled(mdp: Any) -> Tabled:
    """A `kurs.MDP`'s numbers, as lists."""
    first, *columns = (column.tolist() for column in mdp.model)
    outcomes, width = list(zip(*columns, strict=True)), mdp.layout.n_actions
    table = [
        {
            a: outcomes[first[s * width + a] : first[s * width + a + 1]]
            for a in row.nonzero()[0].tolist()
        }
        for s, row in enumerate(mdp.layout.allowed)
    ]
    return Tabled(table, mdp.start.tolist(), mdp.discount, mdp.horizon, mdp.noise.tolist())


@dataclass
class Learner:
    """Each method plays one episode. A step size of None is 1/n."""

    world: Any
    world_draw: Draw
    draw: Draw
    initial: float = 0.0
    exploration: float = 0.1
    step_size: float | None = 0.1
    n: int = 1
    planning_steps: int = 0
    memory: str | None = None
    bonus: float = 0.0
    policy: Any = None
    returns: list[float] = field(default_factory=list)
    steps: int = 0

    def __post_init__(self) -> None:
        self.actions, width = self.world.actions, 1 + max(map(max, self.world.actions))
        self.q = [[-inf] * width for _ in self.actions]
        for row, offered in zip(self.q, self.actions, strict=True):
            for action in offered:
                row[action] = self.initial
        self.pair = [[row[:] for row in self.q] for _ in range(2)]
        self.v = [self.initial] * len(self.q)
        self.updates: Counter = Counter()
        self.model: list[tuple] = []
        self.places: dict[tuple[int, int], int] = {}
        self.tried: dict[tuple[int, int], int] = {}
        self.memory = self.memory or ("all" if self.world.chancy else "last")

    def best(self, row: list[float]) -> int:
        top = max(row)
        if row.count(top) == 1:
            return row.index(top)
        tied = [action for action, value in enumerate(row) if value == top]
        return tied[-1 - int(len(tied) * self.draw())]

    def choose(self, state: int, row: list[float] | None = None) -> int:
        if self.draw() < self.exploration:
            return self.actions[state][int(len(self.actions[state]) * self.draw())]
        return self.best(row or self.q[state])

    def move(self, row: list[float], index: int, target: float, cell: Any) -> None:
        if self.step_size is None:
            self.updates[cell] += 1
        row[index] += (self.step_size or 1 / self.updates[cell]) * (target - row[index])

    def episode(self, choose: Callable[[int], int], state: int) -> Iterator[tuple]:
        """Steps of (state, action, reward, next state, discount)."""
        world, earned, weight = self.world, 0.0, 1.0
        for _ in range(world.horizon):
            action = choose(state)
            after, reward, ended = world.step(state, action, self.world_draw)
            earned += weight * reward
            weight *= world.discount
            self.steps += 1
            yield state, action, reward, after, 0.0 if ended else world.discount
            if ended:
                break
            state = after
        self.returns.append(earned)

    def start(self) -> int:
        return self.world.reset(len(self.returns), self.world_draw)

    def q_learning(self) -> None:
        for s, a, r, after, discount in self.episode(self.choose, self.start()):
            self.move(self.q[s], a, r + discount * max(self.q[after]), (s, a))

    def expected_sarsa(self) -> None:
        for s, a, r, after, discount in self.episode(self.choose, self.start()):
            row = [self.q[after][b] for b in self.actions[after]]
            mean = (1 - self.exploration) * max(row) + self.exploration / len(row) * sum(row)
            self.move(self.q[s], a, r + discount * mean, (s, a))

    def double_q_learning(self) -> None:
        for s, a, r, after, discount in self.episode(self.choose, self.start()):
            coin = self.draw() >= 0.5
            own, other = self.pair[coin], self.pair[not coin]
            self.move(own[s], a, r + discount * other[after][self.best(own[after])], (coin, s, a))
            self.q[s][a] = (own[s][a] + other[s][a]) / 2

    def sarsa(self) -> None:
        chosen = self.choose(first := self.start())
        steps = self.episode(lambda _state: chosen, first)
        if self.n == 1:
            for s, a, r, after, discount in steps:
                chosen = self.choose(after)
                self.move(self.q[s], a, r + discount * self.q[after][chosen], (s, a))
            return
        waiting = []
        for step in steps:
            waiting.append(step)
            chosen = self.choose(after := step[3])
            if len(waiting) == self.n:
                self._oldest(waiting, self.q[after][chosen])
        while waiting:
            self._oldest(waiting, self.q[after][chosen])

    def td(self) -> None:
        waiting = []
        for step in self.episode(lambda s: pick(self.policy[s], self.draw()), self.start()):
            waiting.append(step)
            if len(waiting) == self.n:
                self._oldest(waiting, self.v[step[3]])
        while waiting:
            self._oldest(waiting, self.v[waiting[-1][3]])

    def _oldest(self, waiting: list[tuple], last_value: float) -> None:
        earned, weight = 0.0, 1.0
        for _s, _a, reward, _after, discount in waiting:
            earned += weight * reward
            weight *= discount
        s, a, *_ = waiting.pop(0)
        row, index = (self.v, s) if self.policy else (self.q[s], a)
        self.move(row, index, earned + weight * last_value, (s, index))

    def monte_carlo(self) -> None:
        later, firsts = 0.0, {}
        for s, a, r, _after, discount in reversed(list(self.episode(self.choose, self.start()))):
            later = firsts[s, a] = r + discount * later
        for (s, a), earned in firsts.items():
            self.move(self.q[s], a, earned, (s, a))

    def dyna_q(self) -> None:
        for s, a, r, after, discount in self.episode(self.choose, self.start()):
            self.move(self.q[s], a, r + discount * max(self.q[after]), (s, a))
            if (s, a) not in self.places:
                for b in self.actions[s] if self.bonus else [a]:
                    self.places[s, b] = len(self.model)
                    self.model.append((s, b, 0.0, s, self.world.discount))
            if self.memory == "all" and (s, a) in self.tried:
                self.model.append((s, a, r, after, discount))
            else:
                self.model[self.places[s, a]] = s, a, r, after, discount
            self.tried[s, a] = self.steps
            for _ in range(self.planning_steps):
                s, a, r, after, discount = self.model[int(len(self.model) * self.draw())]
                if self.bonus:
                    r += self.bonus * sqrt(self.steps - self.tried.get((s, a), 0))
                self.move(self.q[s], a, r + discount * max(self.q[after]), (s, a))

    def _hopeful(self, state: int) -> int:
        pulls = {a: self.updates["pulls", state, a] for a in self.actions[state]}
        reach, row = self.bonus * sqrt(log(1 + sum(pulls.values()))), self.q[state][:]
        for action, n in pulls.items():
            row[action] = row[action] + reach / sqrt(n) if n else inf
        return self.choose(state, row)

    def bandit(self, blind: bool = False) -> None:
        choose = self._hopeful if self.bonus else self.choose
        for s, a, r, *_ in self.episode((lambda _: choose(0)) if blind else choose, self.start()):
            s = 0 if blind else s
            if self.bonus:
                self.updates["pulls", s, a] += 1
            self.move(self.q[s], a, r, (s, a))

    def blind_bandit(self) -> None:
        self.bandit(blind=True)
