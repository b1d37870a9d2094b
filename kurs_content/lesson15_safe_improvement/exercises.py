"""Safe improvement."""

from collections.abc import Callable
from functools import cache, lru_cache
from random import Random
from typing import Any

import numpy as np

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case, amount, any_discount, fraction
from kurs.measures.routes import route_lengths
from kurs.words import N_, _
from kurs_content.shared.experiments import DATA_SETS


@cache
def _cliff() -> kurs.MDP:
    return kurs.book.cliff(discount=0.99)


@lru_cache(DATA_SETS)  # random walks are long, and a student may ask again
def _from_random_walks(seed: int) -> tuple[bool, int]:
    log = kurs.collect(cliff := _cliff(), cliff.layout.random_policy, episodes=50, seed=seed)
    return bool(route_lengths(cliff, kurs.q_learning(log)) < np.inf), kurs.coverage(log).empty


def random_walks() -> tuple[int, str]:
    arrives, empty = kurs.over_data_sets(_from_random_walks, DATA_SETS, "all").mean(axis=0)
    measured = _(
        "It reaches the goal for {share:.0%} of {logs} logs. On average, a log leaves {empty:.2f} "
        "cells empty.",
        share=arrives, logs=DATA_SETS, empty=empty,
    )  # fmt: skip
    return int(np.digitize(arrives, [0.25, 0.75])), measured


def tried_update(
    q: np.ndarray, state: int, action: int, reward: float, next_state: int, discount: float,
    step_size: float, counts: np.ndarray,
) -> float:  # fmt: skip
    tried = [value for value, n in zip(q[next_state], counts[next_state], strict=True) if n > 0]
    target = reward + discount * max(tried, default=0)
    return q[state, action] + step_size * (target - q[state, action])


def _best(cells: Any) -> float:
    return max(cells, default=0)


def _slip(later: Callable[[np.ndarray, np.ndarray, np.ndarray], float]) -> Callable[..., float]:
    """`tried_update` with another next value, from the next row, its counts and this row's."""

    def slipped(
        q: Any, s: int, a: int, r: float, to: int, d: float, step_size: float, counts: Any
    ) -> float:
        return q[s, a] + step_size * (r + d * later(q[to], counts[to], counts[s]) - q[s, a])

    return slipped


def inputs(rng: Random, size: int) -> Case:
    states, actions = rng.randint(2, 2 + size // 2), rng.randint(2, 2 + size)
    q = np.array([[amount(rng, size) for _ in range(actions)] for _ in range(states)], float)
    counts = np.array([rng.choices([0, 0, 1, 2, 3 + size], k=actions) for _ in range(states)])
    cell = rng.randrange(states), rng.randrange(actions)
    counts[cell] += 1  # this step is one of its samples
    step = amount(rng, size), rng.randrange(states), any_discount(rng, size), fraction(rng, size)
    return q, *cell, *step, counts


TABLE = np.array([[-2.0, -1.0], [0.0, -4.0]])

EXERCISES: dict[str, Exercise] = {
    "worst": Number(
        N_(
            "A method is tried on 100 logs. Its policy earns 22 for 97 of them, and 1.5 for the "
            "other 3. What is its worst 5%? Give one decimal."
        ),
        (3 * 1.5 + 2 * 22) / 5,
        "(3 × 1.5 + 2 × 22) / 5",
        {
            N_("That is the single worst log. Take the mean of the lowest five."): 1.5,
            N_("That is the fifth lowest score. Take the mean of the lowest five."): 22,
            N_("That is the mean of all the logs."): 0.97 * 22 + 0.03 * 1.5,
            N_("The two scores do not count equally. How many of the five has each?"): 11.75,
        },
        [N_("How many logs are 5% of 100?"), N_("Write down the lowest five scores.")],
        digits=1,
        title=N_("The worst logs"),
    ),
    "code": Code(
        tried_update,
        [
            (TABLE, 0, 0, -1, 1, 0.5, 1, np.array([[3, 0], [0, 7]])),
            (TABLE, 0, 1, -1, 1, 0.5, 0.5, np.array([[0, 2], [1, 7]])),
            (TABLE, 1, 1, -1, 0, 0.5, 1, np.array([[0, 0], [0, 7]])),
        ],
        {
            N_("That is plain Q-learning. Untried cells still take part in the max."): _slip(
                lambda row, n, own: row.max()
            ),
            N_("An untried cell was set to 0, and 0 beats any cost. Leave it out."): _slip(
                lambda row, n, own: (row * (n > 0)).max()
            ),
            N_("The best so far started at 0, and 0 beats any cost."): _slip(
                lambda row, n, own: max(0, _best(row[n > 0]))
            ),
            N_("A tried cell can hold 0 too. Ask `counts` which cells were tried."): _slip(
                lambda row, n, own: _best(row[row != 0])
            ),
            N_("Those are this state's counts. The max is over the next state's row."): _slip(
                lambda row, n, own: _best(row[own > 0])
            ),
            N_("One sample is enough to make a cell tried."): _slip(
                lambda row, n, own: _best(row[n > 1])
            ),
            N_("If the next row has no tried cell, its value is 0."): _slip(
                lambda row, n, own: max(row[n > 0], default=row.max())
            ),
            N_("That is the target. Move the cell only `step_size` of the way to it."): (
                lambda *step: tried_update(*step[:6], 1, step[7])  # type: ignore[call-arg]
            ),
        },
        [
            N_("Start from lesson 08's update. Only the max changes."),
            N_("`q[next_state][counts[next_state] > 0]` holds the tried cells. It may be empty."),
        ],
        generate=inputs,
        title=N_("Only actions tried"),
    ),
    "predict": Prediction(
        N_(
            "On the cliff, take a log of 50 episodes in which every move is random. For how many "
            "such logs does plain Q-learning's greedy policy reach the goal?"
        ),
        {
            N_("Under a quarter"): N_(
                "The walker is poor, but it tries nearly every cell. That leaves no 0 to chase."
            ),
            N_("Between a quarter and three quarters"): N_(
                "A random walk is long, so even 50 of them leave hardly a cell untried."
            ),
            N_("Over three quarters"): "",
        },
        random_walks,
        [
            N_("What led the greedy policy astray on the cliff?"),
            N_("How many steps does a random walk take, and where does it go?"),
        ],
        title=N_("A random log of the cliff"),
    ),
    "charge": Number(
        N_(
            "Two actions each end the episode. One has a mean reward of 9 from 4 samples. The "
            "other has 5 from 100 samples. The spread of the log's rewards is 4. At what strength "
            "of pessimism do they tie?"
        ),
        (9 - 5) / (4 / 2 - 4 / 10),
        "(9 − 5) / (4 / 2 − 4 / 10)",
        {
            N_("The well-sampled cell pays a charge too."): (9 - 5) / (4 / 2),
            N_("Divide by the square root of the samples, and not by their number."): (
                (9 - 5) / (4 / 4 - 4 / 100)
            ),
            N_("The charge is also multiplied by the spread."): (9 - 5) / (1 / 2 - 1 / 10),
        },
        [
            N_("What does each cell pay at strength 1?"),
            N_("The difference between the two charges must use up the lead."),
        ],
        title=N_("How much pessimism"),
    ),
    "hand": Number(
        N_(
            "A state has 100 samples, and each action's chance is its share of them. A has 50 "
            "samples and a value of 10. B has 30 and 12, C has 15 and 11.5, and D has 5 and 15. "
            "Every standard error is 1. What is the leader's chance after one hand-over?"
        ),
        (30 + 15) / 100,
        "(30 + 15) / 100",
        {
            N_("A is not rare, and a lead of 2 is under two standard errors of the gap."): 0.95,
            N_("C is rare beside the leader, so any lead over it is enough."): 0.3,
            N_("D cannot lead, but the leader does not beat it. It keeps its chance."): 0.5,
            N_("That is a greedy choice. Only the beaten actions give up their chance."): 1,
        },
        [
            N_("Which actions have enough samples to lead? Which of those leads?"),
            N_("For each other action, ask whether it is rare, and then whether it is beaten."),
        ],
        title=N_("One hand-over"),
    ),
}
