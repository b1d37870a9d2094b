"""Lesson 04: V and Q on the small grid, summed forwards and backwards."""

from typing import Any

import numpy as np

import kurs
from kurs.base.results import ExactValues
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.learners.bellman import policy_chain
from kurs.plots import Column, Phrase, Scale, maps, tilings
from kurs.plots.digits import shown
from kurs.words import N_, _
from kurs.worlds.examples import DOWN, RIGHT, RIGHT_THEN_DOWN, SMALL_MAP
from kurs_content.lesson04_bellman import equations

POLICIES = {
    "right, then down": N_("right, then down"),
    "down, then right": N_("down, then right"),
    "random": N_("random"),
    "best": N_("best"),
}
MISTAKES = {
    "none": N_("none"),
    "dropped cost": N_("dropped cost"),
    "valued terminal": N_("valued terminal"),
    "Q for V": N_("Q for V"),
}
LAST_STEPS = {"added": N_("added"), "replaced": N_("replaced")}


def backups(
    grid: kurs.Grid, chances: np.ndarray, mistake: str, last_step: str
) -> tuple[np.ndarray, np.ndarray]:
    """The reward and the next value that someone who makes a mistake uses, [state, action]."""
    after, ends = grid.model.next_state.reshape(chances.shape), grid.ending_chances
    arrives = ends * ~grid.terminal[:, None]
    # A backup averages the next square's four Qs by these weights, [state, action, next action].
    rewards, weights, goal = grid.expected_rewards, chances[after], 0 * ends
    if mistake == "dropped cost" and last_step == "added":  # the last move is taken to be free
        rewards = rewards + arrives * grid.step_cost
    elif mistake == "valued terminal":  # the goal's reward is counted again as its value
        goal = arrives * grid.prizes.ravel()[after]
    elif mistake == "Q for V":  # where the policy steps to a new square, the same move's Q is read
        stepping = (chances > 0) & (after != np.arange(len(after))[:, None])
        weights = np.where(stepping[..., None], np.eye(4), weights)

    reads = np.einsum("sat,sab->satb", np.eye(len(after))[after] * (1 - ends)[..., None], weights)
    reads = reads.reshape(ends.size, -1)
    known = (rewards + grid.discount * goal).ravel()
    q = np.linalg.solve(np.eye(ends.size) - grid.discount * reads, known)
    return rewards, goal + (reads @ q).reshape(ends.shape)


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
) -> list:
    grid = kurs.Grid(SMALL_MAP, step_cost, discount=discount, last_step=last_step)
    best, free = kurs.policy_iteration(grid), ~grid.terminal
    fixed = RIGHT_THEN_DOWN, [DOWN] * 6 + [RIGHT] * 3, grid.random_policy
    chances = grid.layout.probabilities(
        best.policy if policy == "best" else fixed[list(POLICIES).index(policy)]
    )
    exact = kurs.evaluate_policy(grid, chances)
    rewards, later = backups(grid, chances, mistake, last_step)
    q = rewards + discount * later
    worked = ExactValues(grid.layout, (chances * q).sum(axis=1), q)

    tile_map = maps.tile_map(
        "", tilings.of_states(grid.layout), worked.values, lambda s: [shown(worked.values[s])],
        sides={s: list(map(shown, worked.q[s])) for s in np.flatnonzero(free).tolist()},
        arrows=(best.best if policy == "best" else chances > 0) & free[:, None], picked=state,
    )  # fmt: skip
    notes: list[Any] = [_("Triangles show the policy.")]
    if mistake != "none":
        notes.append(Phrase(_("These values include the mistake."), strong=True))
    title, scale = _("V in the middle, each move's Q on its side"), Scale.of(worked.values[free])

    forwards, total = equations.forward_sum(forward_rewards(grid, chances, state), discount)
    sums = Column(
        forwards,
        equations.backward_sum(grid, chances, worked, rewards, later, state),
        equations.verdict(total, worked[state], mistake != "none"),
        share=0.9,
    )
    return [
        Column(maps.panel(title, [tile_map], scale, notes, False, height=27), share=1.25),
        sums,
        Column(equations.four_equations(grid, chances, exact, best, state), share=1.1),
    ]


def bellman(**settings: Any) -> Lab:
    parts = {
        "step_cost": controls.slider(_("Step cost"), 0.04, 0, 0.2, 0.01),
        "discount": controls.discount(1),
        "state": controls.StatePicker(kurs.Grid(SMALL_MAP).layout, 0, range(8)),
        "policy": controls.choice(_("Policy"), POLICIES),
        "last_step": controls.choice(_("Last step"), LAST_STEPS),
        "mistake": controls.choice(_("Mistake"), MISTAKES),
    }
    rows = [["step_cost", "discount", "state"], ["policy", "last_step", "mistake"]]
    return Lab(N_("Bellman equations"), draw, parts, rows, settings)
