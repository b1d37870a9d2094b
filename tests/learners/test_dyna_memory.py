"""What Dyna-Q remembers when it is not told."""

import numpy as np
import pytest

import kurs
from kurs import book
from kurs.base import checks

MAP = "...G\n.#.P\nS..."
FIRM, SLIPPERY = (kurs.Grid(MAP, slip=slip, discount=0.95) for slip in (0, 0.3))


def one_step(*outcomes, **options):
    """Each outcome is a reward and whether it ends the episode."""
    rows = [(0, 0, 1 / len(outcomes), 0, *outcome) for outcome in outcomes]
    return kurs.MDP.from_outcomes(1, 1, rows, horizon=5, **options)


WORLDS = {
    "slip": (SLIPPERY, "all"),
    "field visits": (kurs.FieldVisits(), "all"),
    "bandit": (kurs.Bandit([0, 1]), "all"),
    "noise": (one_step((1, True), noise=1), "all"),
    "rewards": (one_step((0, True), (1, True)), "all"),
    "endings": (one_step((1, False), (1, True)), "all"),
    "slip after a change": (kurs.Changing(FIRM, SLIPPERY, 3), "all"),
    "slip before a change": (kurs.Changing(SLIPPERY, FIRM, 8), "all"),
    "no slip": (FIRM, "last"),
    "a random start": (kurs.Grid("...G"), "last"),
    "an outcome listed twice": (
        kurs.MDP.from_outcomes(1, 2, [(0, a, 0.5, 0, a, False) for a in (0, 0, 1, 1)], horizon=9),
        "last",
    ),
    "a maze that changes": (book.blocking_maze(3), "last"),
}


@pytest.mark.parametrize("name", WORLDS)
def test_all_outcomes_are_kept_where_there_is_chance(name):
    world, wanted = WORLDS[name]
    default, *chosen = (
        kurs.learn_online(world, "dyna_q", memory=memory, episodes=10, runs=4).values
        for memory in (None, "last", "all")
    )
    same = [np.array_equal(default, values) for values in chosen]
    assert same == [wanted == "last", wanted == "all"]


def test_by_default_planning_costs_nothing_on_a_slippery_grid():
    default, last, plain = (
        kurs.learn_online(SLIPPERY, method, memory=memory).mean_return(last=100).samples
        for method, memory in [("dyna_q", None), ("dyna_q", "last"), ("q_learning", None)]
    )
    assert kurs.Estimate(plain - last).interval[0] > 0.05
    assert kurs.Estimate(plain - default).interval[1] < 0.025


@pytest.mark.parametrize(("room", "mean"), [(10_000, 0.5), (1500, 1000 / 1502), (1000, 1)])
def test_a_full_memory_forgets_its_oldest_steps(monkeypatch, room, mean):
    """A thousand steps pay 0, and then a thousand pay 1."""
    worlds = [kurs.MDP([[[1]]], [[reward]], discount=0, horizon=10) for reward in (0, 1)]
    world = kurs.Changing(*worlds, 100)
    monkeypatch.setattr(checks, "MAX_STEPS", room)
    settings = {"planning_steps": 200, "step_size": 0.01, "episodes": 200, "runs": 30}
    runs = kurs.learn_online(world, "dyna_q", memory="all", **settings)
    assert runs.values.mean() == pytest.approx(mean, abs=0.025)
