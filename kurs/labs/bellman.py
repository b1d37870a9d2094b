"""Lesson 04: V and Q on the small grid, summed forwards and backwards."""

from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.learners.bellman import ExactValues, policy_chain
from kurs.plots import equations
from kurs.plots.colours import Scale
from kurs.plots.grids import GridView
from kurs.plots.picture import Picture, shown
from kurs.worlds.examples import DOWN, RIGHT, RIGHT_THEN_DOWN, SMALL_MAP
from kurs.worlds.grid import LAST_STEPS

POLICIES = ("right, then down", "down, then right", "random", "best")
MISTAKES = ("none", "dropped cost", "valued terminal", "Q for V")
SCALE = Scale((-6, -1, 0, 0.5, 0.75, 1, 2))


def backward_values(
    grid: kurs.Grid, chances: np.ndarray, mistake: str, last_step: str
) -> tuple[ExactValues, np.ndarray]:
    """The values found by someone who makes a mistake, and what it adds to each move's backup."""
    after, ends = grid.model.next_state.reshape(chances.shape), grid.ending_chances
    # A backup averages the next square's four Qs by these weights, [state, action, next action].
    weights, extra = chances[after], 0 * ends
    if mistake == "dropped cost":  # the move into the goal is taken to be free
        extra = ends * grid.step_cost * (last_step == "added")
    elif mistake == "valued terminal":  # the goal's reward is counted again as its value
        extra = ends * grid.discount * grid.prizes.ravel()[after]
    elif mistake == "Q for V":  # where the policy steps to a new square, the same move's Q is read
        stepping = (chances > 0) & (after != np.arange(len(after))[:, None])
        weights = np.where(stepping[..., None], np.eye(4), weights)

    later = np.einsum("sat,sab->satb", np.eye(len(after))[after] * (1 - ends)[..., None], weights)
    equations = np.eye(ends.size) - grid.discount * later.reshape(ends.size, -1)
    q = np.linalg.solve(equations, (grid.expected_rewards + extra).ravel()).reshape(ends.shape)
    values = (chances * q).sum(axis=1)
    return ExactValues(grid.layout, values, q), q - kurs.action_values(grid, values)


def forward_rewards(grid: kurs.Grid, chances: np.ndarray, state: int) -> list[float]:
    """The expected reward of each move from `state`, until the episode has all but surely ended."""
    chain, pay = (
        policy_chain(grid, chances).toarray(),
        (chances * grid.expected_rewards).sum(axis=1),
    )
    where, rewards = np.eye(len(pay))[state], list[float]()
    while where.sum() > 1e-10 and len(rewards) < 1000:
        rewards.append(float(where @ pay))
        where = where @ chain
    return rewards


def draw(
    step_cost: float, discount: float, policy: str, last_step: str, mistake: str, state: int
) -> Picture:
    grid = kurs.Grid(SMALL_MAP, step_cost, discount=discount, last_step=last_step)
    best = kurs.policy_iteration(grid)
    options = RIGHT_THEN_DOWN, [DOWN] * 6 + [RIGHT] * 3, grid.random_policy, best.policy
    chances = grid.layout.probabilities(options[POLICIES.index(policy)])
    exact = kurs.evaluate_policy(grid, chances)
    worked, extra = backward_values(grid, chances, mistake, last_step)

    picture = Picture("V and Q on the grid, two ways to sum, and the four Bellman equations", 460)
    picture.title(0, 11, "V in the middle, each move's Q on its side")
    view = GridView(picture, (0, 26, 390, 390), "V", grid, worked.values, SCALE)
    view.fill(lambda cell: [shown(worked.values[cell])])
    view.action_values(worked.q)
    view.arrows(best.best if policy == "best" else chances > 0)
    view.select(state)
    picture.text(0, 430, "Triangles: the policy. Lighter squares are worth more.", 13)
    if mistake != "none":
        picture.text(0, 449, "These values include the mistake.", 13, bold=True)

    forward = equations.forward_sum(picture, 415, forward_rewards(grid, chances, state), discount)
    backward = equations.backward_sum(picture, 745, grid, chances, worked, extra, mistake, state)
    equations.verdict(picture, 415, 178, forward, backward, mistake != "none")
    equations.four_equations(picture, 415, 220, grid, chances, exact, best, state)
    return picture


def bellman(**settings: Any) -> Lab:
    parts = {
        "step_cost": controls.slider("Step cost", 0.04, 0, 0.2, 0.01),
        "discount": controls.slider("Discount", 1, 0, 1, 0.01),
        "policy": controls.choice("Policy", POLICIES),
        "last_step": controls.choice("Last step", LAST_STEPS),
        "mistake": controls.choice("Mistake", MISTAKES),
        "state": controls.state(kurs.Grid(SMALL_MAP).layout, 0, range(8)),
    }
    rows = [["step_cost", "discount"], ["policy", "last_step", "mistake", "state"]]
    return Lab("Bellman equations", draw, parts, rows, settings)
