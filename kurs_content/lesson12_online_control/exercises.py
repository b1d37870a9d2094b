"""Online control."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import kurs
from kurs.exercises.agent import AgentJudge, Case, Outing
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.verdicts import Feedback
from kurs.words import N_, _
from kurs_content.shared.agents import SLIPS, TIED, my_agent

RUNS, MUCH = 100, 10
SHORT = 50  # episodes


def whole_steps(seed: int = kurs.SEED) -> tuple[int, str]:
    def change(method: str) -> kurs.Estimate:
        half, whole = (
            kurs.learn_online(kurs.book.cliff(), method, step_size=size, runs=RUNS, seed=seed)
            for size in (0.5, 1)
        )
        return kurs.Estimate(whole.mean_return(100).samples - half.mean_return(100).samples)

    changes = {method: change(method) for method in ("sarsa", "expected_sarsa", "q_learning")}
    measured = _(
        "Over {runs} runs, the return changes by {sarsa} for SARSA, {expected_sarsa} for "
        "Expected SARSA and {q_learning} for Q-learning.",
        runs=RUNS,
        **{method: str(estimate).replace("-", "−") for method, estimate in changes.items()},
    )
    # The options count the methods that suffer, so each must be the one that its option names.
    harmed = [method for method, estimate in changes.items() if estimate.mean < -MUCH]
    return [list(changes)[:count] for count in range(4)].index(harmed), measured


ROW = np.array([-4, -4, -20, -12])


def _moved(next_value: float, discount: float = 0.9) -> float:
    return -6 + 0.5 * (-1 + discount * next_value + 6)


EXPECTED = 0.8 * ROW.max() + 0.2 * ROW.mean()
FIRST, SECOND = np.array([3, 8, 5]), np.array([6, 2, 7])


def _doubled(next_value: float, old: float = 4) -> float:
    return old + 0.1 * (1 + 0.9 * next_value - old)


@dataclass(frozen=True, repr=False)
class Agent(AgentJudge, Code):
    def judge(self, function: Callable[..., Any]) -> Feedback:
        """Most slips show in the short outings' tables, and she need not wait for the rest."""
        short = [Outing(case, seed) for case, seed, _watch in self.cases if case.episodes <= SHORT]
        verdict = Code.judge(replace(self, cases=short), function)
        return super().judge(function) if verdict.right else verdict


MIXED = (1, -2, 3), (-8, -6, -9), (2, 5, -3)  # rewards, [state, action]
WIDE = (2, -1, 4, 7.5, 1), (-9, -12, -7.5, -10, -14), (6, 1.5, -2, 3, -4)
GREEDY = Case(MIXED, 0.25, None, 0.8, 40, 0.0, 0.25)
EXPLORING = GREEDY._replace(exploration=0.5)
ENDINGS = Case(WIDE, 0.2, 4, 0.6, 50, 0.5, 0.7)
AGENT = Agent(
    my_agent,
    [
        *(
            Outing(case._replace(episodes=episodes), 0)
            for case in (GREEDY, EXPLORING, ENDINGS)
            for episodes in (1, 2, 3)
        ),
        Outing(GREEDY, 0, "greedy"),
        Outing(EXPLORING, 0),
        Outing(ENDINGS, 0),
        Outing(Case(WIDE, 0.02, 20, 0.7, 200, 0.4, 0.2), 0, "mixed"),
        Outing(Case(WIDE, 0.02, 20, 0.5, 100, 1.0, 0.4), 0, "wild"),
        Outing(Case(TIED, 0.02, 20, 1.0, 100, 0.0, 1.0), 0, "tied"),
    ],
    hints=[
        N_(
            "Make a table of zeros, with `env.observation_space.n` rows and `env.action_space.n` "
            "columns. Then write a loop over episodes, and inside it a loop over steps."
        ),
        N_(
            "Each step has four parts: choose an action, call `env.step(action)`, update one "
            "cell, and move on to the next state."
        ),
        N_(
            "`np.flatnonzero(q[state] == q[state].max())` lists the best actions, and "
            "`rng.choice` picks one of them."
        ),
        N_(
            "Either `terminated` or `truncated` ends the loop over steps. Only `terminated` makes "
            "the target the reward alone."
        ),
    ],
    method=N_("Q-learning"),
    ahead=lambda q, step, **_more: max(q[step.next_state]),
    slips=SLIPS,
    when_exploring=N_(
        "Your table is right only while the agent never explores. Update the action that was "
        "taken, at every step. Use the next row's largest value, not that of a next action, as "
        "SARSA does."
    ),
    title=N_("Your own agent"),
)

EXERCISES: dict[str, Exercise] = {
    "expected": Number(
        N_(
            "A cell holds −6. Its action pays −1, and the next state's row is (−4, −4, −20, −12). "
            "With ε = 0.2, α = 0.5 and γ = 0.9, what does Expected SARSA make of the cell?"
        ),
        _moved(EXPECTED),
        "−6 + 0.5 × (−1 + 0.9 × (0.8 × (−4) + 0.2 × (−10)) + 6)",
        {
            N_("That is Q-learning's update. The agent does not always take the best action."): (
                _moved(ROW.max())
            ),
            N_("That gives each action the same chance. Most choices are greedy."): (
                _moved(ROW.mean())
            ),
            N_("A random action can be any of the four, the best ones included."): (
                _moved(0.8 * ROW.max() + 0.2 * ROW[2:].mean())
            ),
            N_("You forgot γ. The next value needs the step's discount."): _moved(EXPECTED, 1),
            N_("That is the bare target. Move only a fraction α of the way to it."): (
                -1 + 0.9 * EXPECTED
            ),
        },
        [
            N_("The two best actions share the greedy choice, and each gets a quarter of ε too."),
            N_("Their chances are 0.45 each. The other two have 0.05 each."),
        ],
        title=N_("An Expected SARSA update"),
    ),
    "predict": Prediction(
        N_(
            "On the cliff, keep exploration at 0.1 and raise the step size from 0.5 to 1. Whose "
            "mean return in the last 100 of 500 episodes falls by more than 10?"
        ),
        {
            N_("Nobody's"): N_(
                "At step size 1 a cell is its last target, and one method's target is a draw."
            ),
            N_("SARSA's alone"): "",
            N_("SARSA's and Expected SARSA's"): N_(
                "Expected SARSA averages over the draw, so here its target has no noise."
            ),
            N_("All three methods'"): N_(
                "The cliff itself has no chance in it. Only a drawn next action adds noise."
            ),
        },
        whole_steps,
        [
            N_("At step size 1, what does a cell hold after an update?"),
            N_("Repeat one step with the same table. Whose target can come out differently?"),
        ],
        title=N_("Step size on the cliff"),
    ),
    "double": Number(
        N_(
            "A step pays 1. Its cell holds 4 in the first table and 9 in the second. The next "
            "state's row is (3, 8, 5) in the first and (6, 2, 7) in the second. The coin picks the "
            "first table. With α = 0.1 and γ = 0.9, what does double Q-learning make of its cell?"
        ),
        _doubled(SECOND[FIRST.argmax()]),
        "4 + 0.1 × (1 + 0.9 × 2 − 4)",
        {
            N_("That lets the first table both pick and judge, as Q-learning does."): (
                _doubled(FIRST.max())
            ),
            N_("That lets the second table both pick and judge. The first one picks."): (
                _doubled(SECOND.max())
            ),
            N_("The parts are swapped. The table that is updated picks, and the other judges."): (
                _doubled(FIRST[SECOND.argmax()])
            ),
            N_("That moves the second table's cell. Only the first table is updated."): (
                _doubled(SECOND[FIRST.argmax()], 9)
            ),
        },
        [
            N_("Which next action looks best to the first table?"),
            N_("Read that action's value in the second table."),
        ],
        title=N_("An update with two tables"),
    ),
    "agent": AGENT,
}
