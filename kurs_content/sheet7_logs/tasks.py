"""The inputs that sheet 7's functions are tried on."""

from functools import partial
from random import Random

import numpy as np

from kurs.exercises.trials import Case
from kurs.homework.tasks import Part, Task
from kurs.words import N_
from kurs_content.shared.episodes import episode_along, some_amount, some_fraction
from kurs_content.shared.slips import bugs
from kurs_content.shared.worlds import Array, Episode, chances
from kurs_content.sheet7_logs import answers
from kurs_content.sheet7_logs import mistakes as slips


def _chances(rng: Random, size: int, certain: bool = False) -> Array:
    """A policy. Unless it is `certain` of one action, it gives each action some chance."""
    states, actions = 2 + size // 4, 2 + size // 5
    if size <= 4 and not certain:
        return np.array(rng.choices([[0.5, 0.5], [0.2, 0.8], [0.8, 0.2]], k=states))
    return np.array([chances(rng, actions, 1 if certain else actions) for _ in range(states)])


def _episode(rng: Random, size: int, policy: Array, length: int, obeys: float = 0) -> Episode:
    """Each step takes the policy's likeliest action with chance `obeys`, and otherwise any."""
    states, actions = policy.shape
    ends = rng.random() < 0.5
    path = [*rng.choices(range(states), k=length), states if ends else rng.randrange(states)]
    return [
        (state, int(policy[state].argmax()) if rng.random() < obeys else action, reward, after, end)
        for state, action, reward, after, end in episode_along(rng, size, path, actions, ends)
    ]


def _one_episode(kind: str, rng: Random, size: int) -> Case:
    policy, behaviour = _chances(rng, size, kind == "zeros"), _chances(rng, size)
    length = 1 if kind == "one step" else 2 + size // 2
    return _episode(rng, size, policy, length, obeys=0.5), policy, behaviour


def _log(kind: str, rng: Random, size: int) -> Case:
    policy, behaviour = _chances(rng, size, kind == "zeros"), _chances(rng, size)
    longest = 1 if kind == "one step" else 2 + size // 2
    lengths = [longest] * rng.randint(2, 2 + size // 2)
    if kind == "uneven":
        lengths[1:] = [rng.randint(1, longest) for _ in lengths[1:]]
        rng.shuffle(lengths)
    log = [_episode(rng, size, policy, length, obeys=0.4) for length in lengths]
    return log, policy, behaviour, 1 if kind == "no discount" else some_fraction(rng, size)


def first_number(log: list[float]) -> float:
    return log[0]


def _estimates(kind: str, rng: Random, size: int) -> Case:
    exact, gap = some_amount(rng, size), rng.choice([1, 3]) if size <= 4 else rng.random() * 5
    today = exact + {"worse": gap, "level": rng.choice([-gap, 0, gap])}.get(kind, -gap)
    errors = [2 * some_amount(rng, size) for _ in range(1 + size)]
    if kind == "no bias":
        errors = [sign * error for error in errors[::2] for sign in (1, -1)]
    elif kind == "same":
        errors = errors[:1] * len(errors)
    said = [exact + error for error in errors] + [today] * (kind == "level")
    rng.shuffle(said)
    return first_number, [[each, some_amount(rng, size)] for each in said], exact, today


def _choices(kind: str, rng: Random, size: int) -> Case:
    behaviour, one_step = _chances(rng, size), kind in ("one step", "thin")
    if size <= 2:  # one state, as in the sheet's example, can be followed by hand
        behaviour = np.array([rng.sample([0.6, 0.3, 0.1], 3)])
    lengths = [1 if one_step else rng.randint(2, 2 + size // 2) for _ in range(2 + size)]
    log = [_episode(rng, size, behaviour, length) for length in lengths * (1 + one_step)]
    if kind in ("one step", "returns"):  # so that no cell is untried, or has only just enough
        cells = list(np.ndindex(behaviour.shape)) * 2
        log += [[(s, a, some_amount(rng, size), len(behaviour), True)] for s, a in cells]
    if size > 8:  # close contests, which a slip in any one return can turn
        log = [[(s, a, r / 1000, after, end) for s, a, r, after, end in each] for each in log]
    enough = 1 if kind in ("one step", "returns") else rng.randint(1, 2 + size // 3)
    discount = some_fraction(rng, size)
    returns = slips.returns_by_cell("", log, discount)
    for state in range(len(behaviour)):
        means = sorted(np.mean(each) for cell, each in returns.items() if cell[0] == state)
        if np.any(np.diff(means) < 1e-9):  # rounding would pick the winner
            return _choices(kind, rng, size)
    return log, behaviour, enough, discount


LOGS = [
    Part(N_("episodes of one step"), partial(_log, "one step")),
    Part(N_("longer episodes with no discount"), partial(_log, "no discount")),
    Part(N_("longer episodes with a discount"), partial(_log, "discount")),
    Part(N_("episodes of different lengths"), partial(_log, "uneven"), 2),
    Part(N_("a policy that few episodes follow, or none"), partial(_log, "zeros")),
]

TASKS = [
    Task(
        answers.weights_so_far,
        [
            Part(N_("episodes of one step"), partial(_one_episode, "one step")),
            Part(N_("longer episodes"), partial(_one_episode, "longer"), 2),
            Part(N_("actions that the new policy never takes"), partial(_one_episode, "zeros")),
        ],
        bugs(slips.weights, slips.WEIGHTS),
    ),
    Task(answers.log_estimates, LOGS, bugs(slips.estimates, slips.ESTIMATES)),
    Task(answers.weighted_estimate, LOGS, bugs(slips.weighted, slips.WEIGHTED)),
    Task(
        answers.estimator_report,
        [
            Part(N_("estimates that are all the same"), partial(_estimates, "same")),
            Part(N_("estimates that are right on average"), partial(_estimates, "no bias")),
            Part(N_("estimates with a bias"), partial(_estimates, "bias")),
            Part(N_("a policy that is worse than today"), partial(_estimates, "worse")),
            Part(N_("numbers that equal today's return"), partial(_estimates, "level")),
        ],
        bugs(slips.report, slips.REPORT),
    ),
    Task(
        answers.cautious_policy,
        [
            Part(N_("one-step episodes, with every cell trusted"), partial(_choices, "one step")),
            Part(N_("one-step episodes, with some cells not trusted"), partial(_choices, "thin")),
            Part(N_("longer episodes, with every cell trusted"), partial(_choices, "returns")),
            Part(N_("longer episodes, with some cells not trusted"), partial(_choices, "both")),
        ],
        bugs(slips.cautious, slips.CAUTIOUS),
    ),
]
