"""The parts of sheet 3's functions, and the mistakes that are named."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kurs.homework.tasks import Part, Task
from kurs.words import N_
from kurs_content.shared import slips as shared
from kurs_content.shared.episodes import SIZES, log_and_settings, replay_parts
from kurs_content.shared.slips import altered
from kurs_content.shared.worlds import Array, Episode
from kurs_content.sheet3_temporal_difference import answers as right
from kurs_content.sheet3_temporal_difference import inputs


def _in_integers(episodes: list[Episode], n_states: int, *settings: Any) -> Array:
    discount, step_size, sweeps, initial = settings
    values = np.full(n_states, initial)
    for step in [step for each in episodes for step in each] * sweeps:
        values[step[0]] += step_size * right.td_errors([step], values, discount)[0]
    return values


def _falling(counted: Callable[..., Any], first: int = 1) -> Callable[..., Array]:
    """TD whose n is a count of `counted(sweep, episode, state)`, from `first`."""

    def slip(episodes: list[Episode], n_states: int, discount: float, sweeps: int) -> Array:
        values, counts = [0.0] * n_states, dict[Any, int]()
        for sweep in range(sweeps):
            for number, episode in enumerate(episodes):
                for step in episode:
                    what = counted(sweep, number, step[0])
                    counts[what] = counts.get(what, first - 1) + 1
                    values[step[0]] += right.td_errors([step], values, discount)[0] / counts[what]
        return values

    return slip


def _summary(
    error: Callable[..., Array] = lambda misses: np.sqrt(np.mean(misses**2, axis=-1)),
    margin: Callable[..., Array] = lambda e: 2 * e.std(1, ddof=1) / np.sqrt(e.shape[1]),
) -> Callable[..., dict[str, Array]]:
    def slip(learn: Any, data_sets: list[Any], step_sizes: list[float], exact: Array) -> Any:
        errors = error(
            np.array([[learn(d, step) for d in data_sets] for step in step_sizes]) - exact
        )
        return {"mean": errors.mean(axis=1), "margin": margin(errors)}

    return slip


def _pooled(learn: Any, data_sets: list[Any], step_sizes: list[float], exact: Array) -> Any:
    found: dict[str, list[float]] = {"mean": [], "margin": []}
    errors: list[float] = []
    for size in step_sizes:
        misses = np.array([learn(data, size) for data in data_sets]) - exact
        errors += list(np.sqrt(np.mean(misses**2, axis=1)))
        found["mean"].append(float(np.mean(errors)))
        found["margin"].append(2 * np.std(errors, ddof=1) / np.sqrt(len(errors)))
    return found


def _with_episode(change: Callable[..., list[Episode]]) -> Callable[..., Array]:
    return altered(right.td_errors, episode=lambda given: change([given["episode"]])[0])


def _ongoing_only(episodes: list[Episode]) -> list[Episode]:
    return [[step for step in episode if not step[4]] for episode in episodes]


ERRORS = Task(
    right.td_errors,
    [
        Part(N_("no discount"), inputs.for_errors),
        Part(N_("a discount"), partial(inputs.for_errors, discounted=True)),
        Part(N_("terminal steps into any state"), partial(inputs.for_errors, ending="terminal")),
        Part(N_("episodes that are cut off"), partial(inputs.for_errors, ending="cut off")),
    ],
    {
        shared.NO_DISCOUNT: altered(right.td_errors, discount=1),
        shared.PAST_THE_END: _with_episode(shared.never_ending),
        shared.CUT_OFF_ENDS: _with_episode(shared.always_ending),
        N_("The sign is reversed. The error is the target minus the present value."): (
            lambda *case: np.negative(right.td_errors(*case))
        ),
        N_("Those are the targets. Subtract the present value from each."): (
            lambda episode, values, discount: np.add(
                right.td_errors(episode, values, discount), [values[step[0]] for step in episode]
            )
        ),
    },
)
TD = Task(
    right.td_zero,
    replay_parts(
        log_and_settings,
        Part(N_("an initial value"), partial(log_and_settings, guessed=True)),
        guessed=True,
    ),
    shared.replay_slips(right.td_zero)
    | {
        shared.INTEGERS: _in_integers,
        shared.FROM_ZERO: altered(right.td_zero, initial=0),
        N_("That jumps to the bare target. Move only a fraction α of the way to it."): altered(
            right.td_zero, step_size=1
        ),
        N_("That goes through each episode backwards. Start at its first step."): altered(
            right.td_zero, episodes=lambda given: [each[::-1] for each in given["episodes"]]
        ),
    },
    sizes=SIZES,
)
FALLING = Task(
    right.td_falling,
    replay_parts(inputs.for_falling),
    shared.target_slips(right.td_falling)
    | {
        shared.NO_DISCOUNT: altered(right.td_falling, discount=1),
        N_("That is one count for all states. Each state counts its own updates."): _falling(
            lambda sweep, episode, state: None
        ),
        N_("The counts start again in each sweep. Let them run on."): _falling(
            lambda sweep, episode, state: (sweep, state)
        ),
        N_("The counts start again in each episode. Let them run on."): _falling(
            lambda sweep, episode, state: (sweep, episode, state)
        ),
        N_("The count is one too high. A state's first update has step size 1."): _falling(
            lambda sweep, episode, state: state, first=2
        ),
    },
    sizes=SIZES,
)
SETTLED = Task(
    right.settled_values,
    [
        Part(N_("episodes of one step"), inputs.single_steps),
        Part(N_("longer episodes"), partial(inputs.for_settled, ending="plain")),
        Part(N_("terminal steps into any state"), partial(inputs.for_settled, ending="terminal")),
        Part(N_("episodes that are cut off"), partial(inputs.for_settled, ending="cut off")),
        Part(N_("all of these together"), partial(inputs.for_settled, ending="any"), weight=2),
    ],
    shared.target_slips(right.settled_values)
    | {
        N_("Those are the mean rewards. A target also has the discounted next value."): altered(
            right.settled_values, discount=0
        ),
        N_("That leaves out the terminal steps. Each is a sample, and has a reward."): altered(
            right.settled_values, episodes=lambda given: _ongoing_only(given["episodes"])
        ),
        N_("That uses the first episode alone. Count the steps of them all."): altered(
            right.settled_values, episodes=lambda given: given["episodes"][:1]
        ),
    },
    tolerance=1e-3,
)
EXPERIMENT = Task(
    right.error_by_step_size,
    [
        Part(
            N_("one state, and data sets that are all alike"),
            partial(inputs.for_experiment, alike=True),
        ),
        Part(
            N_("the error of a table of several states"),
            partial(inputs.for_experiment, states=6, alike=True),
        ),
        Part(N_("the margin, when data sets differ"), inputs.for_experiment),
        Part(N_("several step sizes"), partial(inputs.for_experiment, steps=5, alike=True)),
        Part(
            N_("all of these together"), partial(inputs.for_experiment, states=6, steps=5), weight=2
        ),
    ],
    {
        N_("That is the mean square. Take its root, for each table."): _summary(
            lambda misses: np.mean(misses**2, axis=-1)
        ),
        N_("That is the mean size of the misses. Square them, average, and take the root."): (
            _summary(lambda misses: np.mean(abs(misses), axis=-1))
        ),
        N_("That adds the squares. Average them over the states."): _summary(
            lambda misses: np.linalg.norm(misses, axis=-1)
        ),
        N_("Errors from earlier step sizes are still in the list. Start a new one."): _pooled,
        shared.BY_COUNT: _summary(margin=lambda e: 2 * e.std(1) / np.sqrt(e.shape[1])),
        shared.SPREAD: _summary(margin=lambda e: 2 * e.std(1, ddof=1)),
        N_("That is one standard error. The margin is two of them."): _summary(
            margin=lambda e: e.std(1, ddof=1) / np.sqrt(e.shape[1])
        ),
    },
)
