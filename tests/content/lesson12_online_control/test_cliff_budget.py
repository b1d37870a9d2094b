"""The cliff lab limits a student's agent by the steps that it really takes."""

import re

import numpy as np
import pytest

import kurs
from kurs import labs
from kurs.labs.own_agent import run_agent
from tests.helpers.agents import written
from tests.helpers.seen import seen

BUDGET, HORIZON = 60_000, 1000


def counting(agent, steps):
    def counted(env, *settings):
        step = env.step
        env.step = lambda action: steps.append(action) or step(action)
        return agent(env, *settings)

    return counted


def bumping(*lengths):
    """In "SG", each run's episodes take its number of steps. It swallows any error."""
    left = list(lengths)

    def agent(env, episodes, *_settings):
        length = left.pop(0)
        for _ in range(episodes):
            env.reset()
            print("begun")
            for action in [0] * (length - 1) + [1]:
                try:
                    env.step(action)
                except Exception:
                    continue
        return np.full((2, 4), episodes)

    return agent


def test_an_agent_that_forgets_to_move_on_is_cut_short():
    steps = []
    view = seen(labs.cliff(counting(written({"state = after": "pass"}), steps)))
    played = int(re.search(r"played only the first (\d+)", view.text)[1])
    assert BUDGET / HORIZON <= played < 500
    assert len(steps) <= 2 * (BUDGET + HORIZON)  # once to find how many episodes fit, once to draw
    assert view["Return while"].series("yours")[0].max() <= played


def test_a_right_agent_plays_five_whole_runs_within_the_budget():
    steps = []
    view = seen(labs.cliff(counting(written({}), steps)))
    assert view["At the end"].rows[1][-1] == "5" and "only the first" not in view.text
    assert len(steps) <= BUDGET


@pytest.mark.parametrize(
    ("lengths", "shape", "taken"),
    [
        ((2, 2, 2), (3, 10), 60),
        ((4, 4, 4), (2, 10), 80),  # a third run is not begun
        ((10, 1), (1, 10), 100),
        ((11, 1), (1, 10), 110),  # it passes the limit only in its last episode
        ((30, 30), (1, 4), 240),
        ((500, 500), (1, 1), 1000),
        ((2, 50, 2), (1, 10), 120),  # a later run that proves too long is dropped
    ],
)
def test_runs_and_episodes_are_as_many_as_fit(lengths, shape, taken):
    steps = []
    agent = counting(bumping(*lengths), steps)
    runs = run_agent(agent, kurs.Grid("SG"), 0.1, 0.5, 10, 3, most_steps=100)
    assert (runs.returns.shape, len(steps)) == (shape, taken)
    assert runs.values.shape[0] == shape[0] and (runs.values == shape[1]).all()
    assert runs.counts.sum() == shape[1] * sum(lengths[: shape[0]])


def test_what_a_run_printed_before_it_was_begun_again_is_not_shown():
    runs = run_agent(bumping(60, 60), kurs.Grid("SG"), 0.1, 0.5, 10, 3, most_steps=100)
    assert [line.text for line in runs.printed[0].lines] == ["begun"] * 2
