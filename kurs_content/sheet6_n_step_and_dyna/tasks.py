"""The inputs that sheet 6's functions are tried on."""

from functools import partial
from random import Random

import numpy as np

from kurs.exercises.trials import Case
from kurs.homework.tasks import Part, Task
from kurs.words import N_
from kurs_content.shared.episodes import episode_along, some_amount, some_fraction
from kurs_content.shared.slips import bugs
from kurs_content.shared.worlds import Array, Episode, Step
from kurs_content.sheet6_n_step_and_dyna import answers
from kurs_content.sheet6_n_step_and_dyna import mistakes as slips


def _episode(rng: Random, size: int, states: int, ends: bool, revisits: bool = True) -> Episode:
    """The last of the states is the terminal one."""
    length, others = rng.randint(2, 1 + size), range(states - 1)
    path = rng.choices(others, k=length) if revisits else rng.sample(others, length)
    return episode_along(rng, size, [*path, states - 1 if ends else rng.choice(others)], 2, ends)


def _n_and_discount(kind: str, rng: Random, size: int) -> tuple[int, float]:
    n = 1 if kind == "one step" else rng.randint(2, 2 + size // 2)
    return n, 1 if kind == "no discount" else some_fraction(rng, size)


def _targets(kind: str, rng: Random, size: int) -> Case:
    values = np.array([some_amount(rng, size) for _ in range(3 + size // 2)], float)
    values[-1] *= kind == "terminal value"
    episode = _episode(rng, size, len(values), ends=kind != "cut off")
    return episode, values + 0.0, *_n_and_discount(kind, rng, size)  # so that no 0 prints as -0


def _episodes(kind: str, rng: Random, size: int) -> Case:
    revisits = kind in ("revisits", "cut off")
    states = 3 + size // 2 if revisits else 2 + size
    endings = [kind != "cut off" or (k > 0 and rng.random() < 0.5) for k in range(1 + size // 2)]
    episodes = [_episode(rng, size, states, ends, revisits) for ends in endings]
    n, discount = _n_and_discount(kind, rng, size)
    return episodes, states, n, some_fraction(rng, size), discount


def toy_learner(data_set: Array, n: int, step_size: float) -> Array:
    return n * step_size * np.array(data_set)


def _contest(kind: str, rng: Random, size: int) -> Case:
    states = 1 if kind == "one state" else 2 + size // 2
    exact = np.array([some_amount(rng, size) for _ in range(states)], float)
    tuning, testing = (
        [
            [value * scale + some_amount(rng, size) / 2 for value in exact.tolist()]
            for scale in rng.choices([0.5, 1, 2], k=rng.randint(1, size + 1))
        ]
        for _ in range(2)
    )
    lengths = rng.sample(range(1, 3 + size // 2), 2 + size // 2 if kind == "several n" else 1)
    offered = [0.25, 0.5, 1] if size <= 4 else [k / 40 for k in range(1, 41)]
    step_sizes = rng.sample(offered, 2 + size // 3 if kind in ("one n", "several n") else 1)
    for n in lengths:
        gaps = np.array([toy_learner(tuning, n, step_size) for step_size in step_sizes]) - exact
        means = np.sqrt(np.mean(gaps**2, axis=2)).mean(axis=1)
        if np.sum(means < means.min() + 1e-6) > 1:  # rounding would pick the winner
            return _contest(kind, rng, size)
    return toy_learner, tuning, testing, exact, lengths, step_sizes


def _steps(kind: str, rng: Random, size: int) -> tuple[list[Step], int, int]:
    states, actions = 2 + size // 4, 1 + (size + 3) // 5

    def tried(cell: tuple[int, ...]) -> Step:
        ends = kind == "ends" and rng.random() < 0.4
        return cell[0], cell[1], some_amount(rng, size), rng.randrange(states), ends

    cells = rng.sample(list(np.ndindex(states, actions)), states * actions)
    steps = [tried(cell) for cell in (cells[: len(cells) // 2] if kind == "untried" else cells)]
    if kind not in ("once", "untried"):
        again = rng.choices(steps, k=size)
        steps += again if kind == "same again" else [tried(step[:2]) for step in again]
        rng.shuffle(steps)
    return steps, states, actions


def _stream(kind: str, rng: Random, size: int) -> Case:
    steps, states, actions = _steps(kind, rng, size)
    # No draw times a number of entries is whole, so rounding never picks an entry.
    offered = [0.1, 0.3, 0.7, 0.9] if size <= 4 else [k / 100 for k in range(1, 100, 2) if k % 5]
    most = 0 if kind == "no planning" else 1 + size // 3
    draws = [rng.choices(offered, k=rng.randint(most // 3, most)) for _ in steps]
    discount = 1 if kind == "once" else some_fraction(rng, size)
    return steps, draws, states, actions, some_fraction(rng, size), discount


TASKS = [
    Task(
        answers.n_step_targets,
        [
            Part(N_("one-step targets"), partial(_targets, "one step")),
            Part(N_("longer targets with no discount"), partial(_targets, "no discount")),
            Part(N_("longer targets with a discount"), partial(_targets, "discount")),
            Part(N_("episodes that are cut off"), partial(_targets, "cut off")),
            Part(N_("a terminal state that does not hold 0"), partial(_targets, "terminal value")),
        ],
        bugs(slips.targets, slips.TARGETS),
    ),
    Task(
        answers.n_step_values,
        [
            Part(N_("one-step TD"), partial(_episodes, "one step")),
            Part(N_("longer targets with no discount"), partial(_episodes, "no discount")),
            Part(N_("longer targets with a discount"), partial(_episodes, "discount")),
            Part(N_("states that come again in an episode"), partial(_episodes, "revisits"), 2),
            Part(N_("episodes that are cut off"), partial(_episodes, "cut off"), 2),
        ],
        bugs(slips.table, slips.TABLE),
    ),
    Task(
        answers.tuned_errors,
        [
            Part(N_("one step size, and a table of one state"), partial(_contest, "one state")),
            Part(N_("one step size, and larger tables"), partial(_contest, "larger")),
            Part(N_("tuning for one n"), partial(_contest, "one n"), 2),
            Part(N_("tuning for several n"), partial(_contest, "several n"), 2),
        ],
        bugs(slips.tuning, slips.TUNING),
    ),
    Task(
        answers.model_from_counts,
        [
            Part(N_("cells with one sample each"), partial(_steps, "once")),
            Part(N_("untried cells"), partial(_steps, "untried")),
            Part(N_("cells with several samples"), partial(_steps, "new outcomes"), 2),
            Part(N_("steps that end an episode"), partial(_steps, "ends")),
        ],
        bugs(slips.model, slips.MODEL),
    ),
    Task(
        answers.dyna_table,
        [
            Part(N_("no planning steps"), partial(_stream, "no planning")),
            Part(
                N_("planning with no discount, when no cell is tried twice"),
                partial(_stream, "once"),
                2,
            ),
            Part(N_("cells that give the same outcome again"), partial(_stream, "same again")),
            Part(N_("cells that give a new outcome"), partial(_stream, "new outcomes"), 2),
            Part(N_("steps that end an episode"), partial(_stream, "ends"), 2),
        ],
        bugs(slips.dyna, slips.DYNA),
    ),
]
