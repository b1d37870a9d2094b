"""One step of each kind of world, as compiled code.

The course's figures depend on the exact order of the draws made here.
"""

from typing import Any, NamedTuple

import numpy as np

from kurs.base.compiled import Index, by_kind, compilable, compiled
from kurs.base.draws import draw, draw_index, draw_normal
from kurs.base.outcomes import Model

START_WAITS = 6  # an episode starts with waits from 0 to 5
WORST = 2  # the highest condition, and the highest delay class
CLASS_WIDTH = 3  # waits in each delay class but the last


@compiled
def worn(condition: int, wear: float, stream: np.ndarray) -> int:
    """At the worst condition, no draw is taken."""
    # Drawing and then undoing it is quicker than a branch that the processor cannot foresee.
    place, can_worsen = stream[0], condition < WORST
    worsens = (draw(stream) < wear) & can_worsen
    stream[0] = stream[0] if can_worsen else place
    return condition + worsens


@compilable
def delay_class(wait: Any) -> Any:
    """Waits of 0 to 2 are class 0, 3 to 5 are class 1, and longer ones class 2."""
    return np.minimum(WORST, wait // CLASS_WIDTH)


@compiled
def state_of(waits: np.ndarray) -> int:
    """The delay classes, read as a base-3 number."""
    state = 0
    for wait in waits:
        state = 3 * state + delay_class(wait)
    return state


@compiled
def begin(wear: np.ndarray, conditions: np.ndarray, waits: np.ndarray, stream: np.ndarray) -> None:
    for i in range(len(waits)):
        conditions[i] = 0
        waits[i] = int(START_WAITS * draw(stream))
        for _ in range(waits[i]):
            conditions[i] = worn(conditions[i], wear[i], stream)


@compiled
def dispatch(
    action: int,
    wear: np.ndarray,
    pay: np.ndarray,
    conditions: np.ndarray,
    waits: np.ndarray,
    stream: np.ndarray,
) -> float:
    """Play one period and return its reward."""
    reward = 0.0
    for i in range(len(waits)):
        if i == action:
            reward = pay[conditions[i]]
            conditions[i] = waits[i] = 0
        else:
            waits[i] += 1
            conditions[i] = worn(conditions[i], wear[i], stream)
    return reward


# A simulator is a NamedTuple with these two methods. A new kind of world needs only a new one.
Step = tuple[float, int, bool]  # the reward, the next state, and whether the step is terminal


@by_kind
def reset(simulator: Any, run: int, episode: int, stream: np.ndarray) -> int:
    """Begin an episode, and give its first state."""
    return simulator.reset(run, episode, stream)


@by_kind
def step(simulator: Any, state: int, action: int, stream: np.ndarray) -> Step:
    return simulator.step(state, action, stream)


class Subscribers(NamedTuple):
    wear: np.ndarray  # per subscriber
    pay: np.ndarray  # per condition: gain minus cost
    conditions: np.ndarray
    waits: np.ndarray

    def reset(self, run: int, episode: int, stream: np.ndarray) -> int:
        begin(self.wear, self.conditions, self.waits, stream)
        return state_of(self.waits)

    def step(self, state: int, action: int, stream: np.ndarray) -> Step:
        reward = dispatch(action, self.wear, self.pay, self.conditions, self.waits, stream)
        return reward, state_of(self.waits), False


class Outcomes(NamedTuple):
    model: Model
    noise: np.ndarray  # [state, action]: the spread of a normal draw that is added to the reward
    starts: np.ndarray  # the states that an episode can start in
    start_totals: np.ndarray  # the running total of their chances
    certain: bool  # whether each state and action has one outcome, and no noise

    def reset(self, run: int, episode: int, stream: np.ndarray) -> int:
        u, low, high = draw(stream), 0, len(self.starts) - 1
        while low < high:  # np.searchsorted would be slow to compile
            middle = (low + high) >> 1
            low, high = (low, middle) if u < self.start_totals[middle] else (middle + 1, high)
        return self.starts[low]

    def step(self, state: int, action: int, stream: np.ndarray) -> Step:
        model, pair = self.model, Index(state * self.noise.shape[1] + action)
        if self.certain:
            draw(stream)  # every step takes one draw, but this one need not wait for it
            return model.reward[pair], model.next_state[pair], model.terminated[pair]
        first, last = Index(model.first[pair]), Index(model.first[pair + 1])
        outcome = Index(first + draw_index(model.probability[first:last], stream))
        reward = model.reward[outcome]
        if self.noise[state, action] > 0:
            reward += self.noise[state, action] * draw_normal(stream)
        return reward, model.next_state[outcome], model.terminated[outcome]


class Arms(NamedTuple):
    means: np.ndarray  # [problem, arm]
    noise: float
    problem: np.ndarray  # holds the number of the one in play

    def reset(self, run: int, episode: int, stream: np.ndarray) -> int:
        self.problem[0] = run if run < len(self.means) else run % len(self.means)
        return 0

    def step(self, state: int, action: int, stream: np.ndarray) -> Step:
        return (
            self.means[Index(self.problem[0]), action] + self.noise * draw_normal(stream),
            0,
            True,
        )


class Switch(NamedTuple):
    before: Any
    after: Any
    at: int
    changed: np.ndarray  # holds whether the episode in play is `at` or later

    def reset(self, run: int, episode: int, stream: np.ndarray) -> int:
        self.changed[0] = episode >= self.at
        if self.changed[0]:
            return reset(self.after, run, episode, stream)
        return reset(self.before, run, episode, stream)

    def step(self, state: int, action: int, stream: np.ndarray) -> Step:
        if self.changed[0]:
            return step(self.after, state, action, stream)
        return step(self.before, state, action, stream)
