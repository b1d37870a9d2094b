"""When a log cannot tell, the first reason names the likely cause."""

import numpy as np
import pandas as pd
import pytest

import kurs
from tests.helpers.logged_worlds import frame_of, holds, subscription

NO_ENDS = {"terminated": None}


@pytest.mark.parametrize("form", ["next state", "closing row", "last row with an action"])
def test_tickets_that_stop_in_closed(form):
    world = subscription(100)
    frame = frame_of(kurs.collect(world, world.random_policy, 0, 200))
    if form != "next state":
        closed = frame[frame.terminated].assign(state=2, action=np.nan, reward=np.nan)
        closed = closed if form == "closing row" else closed.assign(action=0, reward=0)
        frame = pd.concat([frame, closed]).drop(columns="next_state")
    names = {name: {0: "New", 1: "Open", 2: "Closed"} for name in ("state", "next_state")}
    trace = kurs.read_log(frame.replace(names), columns=NO_ENDS)
    result = kurs.logged_return(trace, trace.behaviour)
    assert not result.can_tell and "log never tried" not in repr(result)
    for text in result.doubts[0], repr(kurs.safe_policy(trace)):
        assert "stop in the state 'Closed'" in text and "as terminated" in text


def test_a_state_that_only_the_horizon_reaches_is_no_dead_end():
    days = pd.DataFrame({"state": [0, 1] * 50, "next_state": [1, 2] * 50, "action": 0, "reward": 1})
    trace = kurs.read_log(days.assign(episode=days.index // 2), columns=NO_ENDS)
    assert "stop in" not in repr(kurs.safe_policy(trace))


def room(size):
    """A heated room, with its temperature read to the nearest `size` degrees."""
    rng, heat, rows = np.random.RandomState(0), np.random.RandomState(1).uniform(14, 26, 300), []
    for _hour in range(12):
        heater = rng.randint(2, size=300)
        row = {"episode": range(300), "state": np.round(heat / size) * size, "action": heater}
        rows.append(pd.DataFrame(row | {"reward": -((heat - 21) ** 2) / 4 - heater}))
        heat = heat + 2 * heater - 1 + rng.normal(0, 0.3, 300) + 0.1 * (20 - heat)
    return kurs.read_log(pd.concat(rows).round(4), columns=NO_ENDS)


@pytest.mark.parametrize(
    ("size", "cause"), [(0.001, "few ranges"), (0.01, "few ranges"), (8, "too coarsely")]
)
def test_a_measurement_that_is_too_fine_or_too_coarse(size, cause):
    trace = room(size)
    heats = [float(name) < 21 for name in trace.layout.state_names or range(trace.layout.n_states)]
    result = kurs.logged_return(trace, np.array(heats) * 1, held_out=True)
    assert not result.can_tell and cause in result.doubts[0]


def test_an_action_that_was_avoided_is_still_called_untried():
    world = subscription(10)
    trace = kurs.collect(world, [0, 0, 0])
    assert "never tried" in kurs.logged_return(trace, [1, 1, 0]).doubts[0]
    assert holds(kurs.logged_return(trace, [0, 0, 0]), kurs.exact_return(world, [0, 0, 0]))
