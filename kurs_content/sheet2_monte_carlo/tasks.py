"""The inputs that sheet 2's functions are tried on. Sizes 1 and 2 can be worked by hand."""

from functools import partial
from random import Random

from kurs.exercises.trials import Case
from kurs.homework.tasks import Part, Task
from kurs.words import N_
from kurs_content.shared.worlds import Episode
from kurs_content.sheet2_monte_carlo import answers
from kurs_content.sheet2_monte_carlo import mistakes as slips


def _amount(rng: Random, size: int) -> float:
    if size < 3:
        return rng.choice([2, 4, 8, 12])
    return rng.choice([-1, 1, 1]) * rng.randint(1, 400) / 8


def _discount(rng: Random, size: int) -> float:
    return 0.5 if size < 3 else rng.choice([0.3, 0.5, 0.8, 0.9, 0.975])


def _episode(rng: Random, size: int, states: list[int], end: int, cut: bool = False) -> Episode:
    """It visits the `states` in turn, and then enters `end`, unless it is cut off."""
    nexts = [*states[1:], rng.randrange(end) if cut else end]
    return [
        (state, rng.randrange(2 + size // 8), _amount(rng, size), after, after == end)
        for state, after in zip(states, nexts, strict=True)
    ]


def _log(
    rng: Random, size: int, *, many: bool, repeats: bool, gaps: bool = False, cuts: bool = False
) -> tuple[list[Episode], int]:
    """Episodes, and the number of states. The terminal state is the last or the first."""
    end = 2 + size // 3 + gaps
    episodes = []
    for number in range(2 + size // 2 if many else 1):
        states = rng.sample(range(end), rng.randint(1, end - 1) if gaps else end)
        if repeats:
            states += rng.choices(states, k=rng.randint(1, size))
            rng.shuffle(states)
        episodes.append(_episode(rng, size, states, end, cuts and number % 2 == 0))
    if gaps and size > 4:
        episodes = [[(end - s, a, r, end - s2, t) for s, a, r, s2, t in each] for each in episodes]
    return episodes, end + 1


def _one_state(rng: Random, size: int, discount: float | None = None, **kind: bool) -> Case:
    episodes, _n_states = _log(rng, size, **kind)
    return episodes, rng.choice(rng.choice(episodes))[0], discount or _discount(rng, size)


def _states(rng: Random, size: int, discount: float | None = None, **kind: bool) -> Case:
    return *_log(rng, size, **kind), discount or _discount(rng, size)


def _cells(rng: Random, size: int, discount: float | None = None, **kind: bool) -> Case:
    return *_log(rng, size, **kind), 2 + size // 8, discount or _discount(rng, size)


def _returns(rng: Random, size: int, kind: str = "any") -> Case:
    count = 4 if kind == "four" else 1 + size + size // 10 * 30
    if kind == "equal":
        return ([_amount(rng, size)] * count,)
    returns = [_amount(rng, size) for _ in range(count)]
    return (returns if len(set(returns)) > 1 else [returns[0] + 2, *returns[1:]],)


def _data_sets(
    rng: Random, size: int, *, many: bool = True, spare: bool = False, cuts: bool = False
) -> Case:
    n, longest = 2 + size // 2, 1 + size // 2 + cuts

    def episode() -> Episode:
        return _episode(rng, size, [0, *rng.choices([0, 1], k=rng.randrange(longest))], 2)

    count = 2 + size // 2 if many else 1
    data_sets = [[episode() for _ in range(n + spare * (1 + size // 6))] for _ in range(count)]
    horizon, discount = rng.randint(1, longest - 1) if cuts else 100, _discount(rng, size)
    found = [answers.estimate([e[:horizon] for e in data[:n]], discount) for data in data_sets]
    exact = rng.randint(1 if size < 3 else -9, 9) + 0.3
    if size in (4, 6, 10):  # close to one end of an interval, on either side of it
        exact = round(found[0]["mean"] + rng.uniform(0.97, 1.03) * found[0]["margin"], 3)
    if any(abs(abs(each["mean"] - exact) - each["margin"]) < 1e-6 for each in found):
        exact += 0.01  # or rounding would decide whether that interval holds
    return answers.estimate, data_sets, n, horizon, exact, discount


def _parts(generate: partial[Case], *weights: float) -> list[Part]:
    one, many = partial(generate, many=False, repeats=False), partial(generate, many=True)
    kinds = [
        (N_("one episode, at discount 1"), partial(one, discount=1)),
        (N_("one episode, with a discount"), one),
        (N_("several episodes"), partial(many, repeats=False)),
        (N_("states visited again, at discount 1"), partial(many, repeats=True, discount=1)),
        (N_("missed states, at discount 1"), partial(many, repeats=False, gaps=True, discount=1)),
        (N_("all of these, with cut-offs"), partial(many, repeats=True, gaps=True, cuts=True)),
    ]
    return [Part(*kind, weight) for kind, weight in zip(kinds, weights, strict=True)]


SIZES = 1, 1, 2, 2, 3, 4, 5, 6, 8, 10
TASKS = [
    Task(
        answers.returns_after,
        _parts(partial(_one_state), 1, 1, 1, 1, 1, 1),
        slips.RETURNS_AFTER,
        sizes=SIZES,
    ),
    Task(
        answers.mean_and_margin,
        [
            Part(N_("returns that are all equal"), partial(_returns, kind="equal")),
            Part(N_("four returns"), partial(_returns, kind="four")),
            Part(N_("any number of returns"), _returns),
        ],
        slips.MEAN_AND_MARGIN,
        sizes=SIZES,
    ),
    Task(
        answers.first_visit_values,
        _parts(partial(_states), 1, 1, 2, 2, 1, 1),
        slips.FIRST_VISIT_VALUES,
        sizes=SIZES,
    ),
    Task(
        answers.every_visit_q,
        _parts(partial(_cells), 1, 1, 1, 1, 1, 1),
        slips.EVERY_VISIT_Q,
        sizes=SIZES,
    ),
    Task(
        answers.judge_estimates,
        [
            Part(N_("one data set"), partial(_data_sets, many=False)),
            Part(N_("several data sets"), _data_sets, 2),
            Part(N_("data sets with episodes to spare"), partial(_data_sets, spare=True), 2),
            Part(N_("episodes longer than the horizon"), partial(_data_sets, cuts=True), 2),
        ],
        slips.JUDGE_ESTIMATES,
        sizes=SIZES,
    ),
]
