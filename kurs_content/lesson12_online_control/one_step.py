"""One step of an online run: what the learner knew before it, and what it made of it."""

from dataclasses import dataclass

import numpy as np

from kurs.base.results import ActionValues
from kurs.engine.online import learn_online
from kurs.learners.control import expected_value
from kurs.worlds.world import World


@dataclass(frozen=True, eq=False)
class Moment:
    """`states`, `actions` and `rewards` run from the episode's start up to this step."""

    method: str
    step_size: float
    states: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    next_state: int
    next_action: int | None  # None if the episode ends here
    discount: float  # 0 after a terminal step
    greedy: bool  # an exploring draw that lands on a best action counts as greedy
    next_greedy: bool
    before: ActionValues
    after: float  # the cell, as the learner left it
    next_values: dict[str, float]  # what each method would take the next state to be worth

    state = property(lambda self: int(self.states[-1]))
    action = property(lambda self: int(self.actions[-1]))
    reward = property(lambda self: float(self.rewards[-1]))

    def target(self, method: str) -> float:
        return self.reward + self.discount * self.next_values[method]


class Watched:
    """One episode, counted from 1, of a run of SARSA, Expected SARSA or Q-learning."""

    def __init__(
        self, world: World, method: str, exploration: float, step_size: float, episode: int
    ) -> None:
        self.method, self.exploration, self.step_size = method, exploration, step_size
        self._runs = learn_online(
            world, method, exploration=exploration, step_size=step_size, episodes=episode, runs=1
        )
        self._trace = self._runs.trace()
        self._first = int(self._trace.episode_starts[-1])
        self.length = len(self._trace) - self._first

    def at(self, step: int) -> Moment:
        """Steps count from 1."""
        trace, now = self._trace, self._first + step - 1
        state, action, next_state = trace.states[now], trace.actions[now], trace.next_states[now]
        before, learned = self._runs.values_after(now), self._runs.values_after(now + 1)
        after = learned[state, action]
        counts = self._runs.counts[0].copy()
        np.subtract.at(counts, (trace.states[now:], trace.actions[now:]), 1)

        # SARSA chose this action before its last update, which may have been in the same row.
        chosen_early = self.method == "sarsa" and step > 1 and trace.states[now - 1] == state
        choice = (self._runs.values_after(now - 1) if chosen_early else before)[state]
        row, discount = before[next_state], float(trace.discounts[now])
        next_action = int(trace.actions[now + 1]) if step < self.length else None
        next_choice = row if self.method == "sarsa" else learned[next_state]
        next_values = {
            "expected_sarsa": expected_value(
                row, trace.layout.allowed[next_state], self.exploration
            ),
            "q_learning": row.max(),
        }
        if next_action is not None or not discount:
            next_values["sarsa"] = row[next_action or 0]
        elif self.method == "sarsa":
            # It chose an action that the cut-off kept out of the trace. Its update shows the value.
            old = before[state, action]
            updates = old + self.step_size * (trace.rewards[now] + discount * row - old)
            next_values["sarsa"] = row[np.abs(updates - after).argmin()]
        so_far = slice(self._first, now + 1)
        return Moment(
            self.method, self.step_size, trace.states[so_far], trace.actions[so_far],
            trace.rewards[so_far], int(next_state), next_action, discount,
            bool(choice[action] == choice.max()),
            bool(next_choice[next_action or 0] == next_choice.max()),
            ActionValues(trace.layout, before, counts), float(after), next_values,
        )  # fmt: skip
