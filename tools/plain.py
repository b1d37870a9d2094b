"""The field-visit experiment again, in plain Python that shares no code with `kurs`.

The tests check `kurs` against it, and the benchmarks time `kurs` against it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

WEAR = (0.30, 0.05, 0.60, 0.15, 0.45)
PAY = (-2, 1, 7)
Step = tuple[int, int, float, int]


def narrow_stream(seed: int) -> Iterator[float]:
    x = seed % 2**32
    x = (x ^ x >> 16) * 2246822507 % 2**32
    x = (x ^ x >> 13) * 3266489909 % 2**32
    x ^= x >> 16
    while True:
        x = (1664525 * x + 1013904223) % 2**32
        yield x / 2**32


def scrambled(x: int) -> int:
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def splitmix(x: int) -> Iterator[int]:
    while True:
        x = (x + 0x9E3779B97F4A7C15) % 2**64
        yield scrambled(x)


def stream(seed: int, episode: int | None) -> Iterator[float]:
    """An episode's draws, or with None the draws for exploration."""
    if seed in range(20260218, 20261218, 2):
        return narrow_stream(seed + (11 if episode is None else 1000 * episode))
    start = scrambled(seed * 2**31 + (1 if episode is None else episode + 2))
    return ((x >> 11) / 2**53 for x in splitmix(start))


def state(waits: Sequence[int]) -> int:
    number = 0
    for wait in waits:
        number = number * 3 + min(2, wait // 3)
    return number


def hand_rule(n: int = 5) -> list[int]:
    return [c.index(max(c)) if any(c) else n for c in product(range(3), repeat=n)]


def collect(
    policy: Sequence[int],
    exploration: float,
    episodes: int = 300,
    seed: int = 20260218,
    wear: Sequence[float] = WEAR,
    horizon: int = 30,
) -> list[Step]:
    explore, steps = stream(seed, None), []
    for episode in range(episodes):
        draws, waits, conditions = stream(seed, episode), [], []
        for chance in wear:
            waits.append(int(6 * next(draws)))
            conditions.append(0)
            for _ in range(waits[-1]):
                if conditions[-1] < 2 and next(draws) < chance:
                    conditions[-1] += 1
        after = state(waits)
        for _ in range(horizon):
            before, reward = after, 0.0
            exploring = next(explore) < exploration
            action = int((len(wear) + 1) * next(explore)) if exploring else policy[before]
            for i, chance in enumerate(wear):
                if i == action:
                    reward, conditions[i], waits[i] = PAY[conditions[i]], 0, 0
                else:
                    waits[i] += 1
                    if conditions[i] < 2 and next(draws) < chance:
                        conditions[i] += 1
            after = state(waits)
            steps.append((before, action, reward, after))
    return steps


def td(
    steps: list[Step], alpha: float, sweeps: int, n: int = 5, gamma: float = 0.9, horizon: int = 30
) -> tuple[list[float], list[float], list[float]]:
    """The values, and after each sweep the mean start value and the largest update."""
    v, means, largest = [0.0] * 3**n, [0.0], [0.0]
    starts = [step[0] for step in steps[::horizon]]
    for _ in range(sweeps):
        most = 0.0
        for s, _, r, after in steps:
            change = alpha * (r + gamma * v[after] - v[s])
            v[s] += change
            if abs(change) > most:
                most = abs(change)
        means.append(sum(v[s] for s in starts) / len(starts))
        largest.append(most)
    return v, means, largest


def q_learning(
    steps: list[Step], alpha: float, sweeps: int, initial: float = 0, n: int = 5, gamma: float = 0.9
) -> list[list[float]]:
    q = [[float(initial)] * (n + 1) for _ in range(3**n)]
    for _ in range(sweeps):
        for s, a, r, after in steps:
            q[s][a] += alpha * (r + gamma * max(q[after]) - q[s][a])
    return q


def greedy(q: list[list[float]]) -> list[int]:
    return [row.index(max(row)) for row in q]


def samples(steps: list[Step]) -> Counter[tuple[int, int]]:
    return Counter((s, a) for s, a, _, _ in steps)


def coverage(steps: list[Step], n: int = 5) -> tuple[int, int, int]:
    counts = samples(steps)
    return len(counts), 3**n * (n + 1) - len(counts), sum(c < 5 for c in counts.values())


def mean_pay(wear: float, wait: int) -> float:
    fine = (1 - wear) ** wait
    worn_once = wait * wear * (1 - wear) ** (wait - 1) if wait else 0
    return PAY[0] * fine + PAY[1] * worn_once + PAY[2] * (1 - fine - worn_once)


def exact_return(
    policy: Sequence[int],
    exploration: float = 0,
    wear: Sequence[float] = WEAR,
    gamma: float = 0.9,
    horizon: int = 30,
) -> float:
    """Carries the chance of every combination of true waits, with no cap."""
    n, total = len(wear), 0.0
    pay = [[mean_pay(chance, wait) for wait in range(horizon + 6)] for chance in wear]
    chances = dict.fromkeys(product(range(6), repeat=n), 6.0**-n)
    strays = [(action, exploration / (n + 1)) for action in range(n + 1) if exploration]
    for period in range(horizon):
        following: dict[tuple[int, ...], float] = defaultdict(float)
        for waits, chance in chances.items():
            for action, share in [(policy[state(waits)], 1 - exploration), *strays]:
                older = [wait + 1 for wait in waits]
                if action < n:
                    total += gamma**period * chance * share * pay[action][waits[action]]
                    older[action] = 0
                following[tuple(older)] += chance * share
        chances = following
    return total
