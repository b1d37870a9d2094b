"""A student's agent plays as many runs and episodes as fit in its steps."""

import numpy as np
import pytest

import kurs
from kurs.labs.own_agent import run_agent
from tests.helpers.cliff import counting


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
