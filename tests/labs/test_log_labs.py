"""The values that the labs show for a user's own log, at their first settings."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import kurs
from kurs import labs
from tests.helpers.click_log import clicks
from tests.helpers.every_lab import corners
from tests.helpers.seen import number, seen
from tests.helpers.updates import q_update, td_update

COLUMNS = ["episode", "state", "action", "reward", "next_state", "terminated"]


def log(rows, discount=0.9):
    return kurs.read_log(pd.DataFrame(rows, columns=COLUMNS), discount=discount)


def costs():
    """Five states, each of which never had one of the three actions."""
    random, rows = np.random.RandomState(1), []
    for episode in range(40):
        state = random.randint(5)
        for _step in range(25):
            action, after = (state + random.randint(1, 3)) % 3, random.randint(5)
            cost = 1 + state + action + random.rand()
            rows.append([episode, f"s{state}", f"a{action}", -cost, f"s{after}", False])
            state = after
    return pd.DataFrame(rows, columns=COLUMNS)


def solved(rows, discount, by):
    """Values of the groups `by`, from the best of every way to choose one group in each state."""
    rewards = rows.groupby(by).reward.mean()
    chances = pd.crosstab([rows[name] for name in by], rows.next_state, normalize="index")
    choices = pd.Series(range(len(rewards)), rewards.index).groupby(level=0).agg(list)
    values = [
        np.linalg.solve(np.eye(5) - discount * chances.iloc[[*way]], rewards.iloc[[*way]])
        for way in pd.MultiIndex.from_product(choices.tolist())
    ]
    return rewards + discount * chances @ np.max(values, axis=0)


def promise(view):
    return number(re.search(r"promises (\S+)\.", view.text)[1])


def row(view):
    """Each action's value as written, and the actions with a star."""
    lines = [line for line in view["State"].rows if line[0] != "action"]
    stars = [line[0].removesuffix(" ★") for line in lines if "★" in line[0]]
    return {line[0].removesuffix(" ★"): line[1] for line in lines}, stars


@pytest.mark.parametrize("make", [labs.dashboard, labs.q_table])
@pytest.mark.parametrize("discount", [0, 0.9, 0.99, 0.999])
def test_with_costs_the_values_and_the_star_are_those_of_the_tried_cells(make, discount):
    exact = solved(costs(), discount, ["state", "action"])
    lab = make(trace=log(costs(), discount))
    for state in range(5):
        values, stars = row(seen(lab, state=state))
        assert stars == [exact[f"s{state}"].idxmax()] and values.pop(f"a{state % 3}") == "–"
        assert list(map(number, values.values())) == approx(
            exact[f"s{state}"].tolist(), rel=1e-3, abs=0.005
        )
    chosen = seen(lab, view="Decisions")["The greedy"].tile_maps[0].texts
    assert [chosen[s] for s in range(5)] == [[exact[f"s{s}"].idxmax()] for s in range(5)]


@pytest.mark.parametrize("discount", [0.9, 0.99])
def test_the_promise_and_the_curve_are_means_over_the_logs_starts(discount):
    rows = costs()
    starts, view = rows.state[::25], seen(labs.dashboard(trace=log(rows, discount)))
    best = solved(rows, discount, ["state", "action"]).groupby(level=0).max()
    assert promise(view) == approx(best[starts].mean(), rel=1e-3)
    behaviour = solved(rows, discount, ["state"])[starts].mean()
    for shown in view, seen(labs.td(trace=log(rows, discount))):
        sweeps, values = shown["V convergence"].series("TD")
        assert (values[0], values[-1]) == approx((0, behaviour), abs=2e-3 * -behaviour)
        assert sweeps[-1] == approx(8 / (1 - discount), rel=0.01)


@pytest.mark.parametrize("order", ["episode", "reward"])
@pytest.mark.parametrize(
    ("size", "actions", "states"),
    [(10_000, 2, ["(all)"]), (10_000, 80, ["(all)"]), (200_000, 80, ["desk", "phone"])],
)
def test_on_clicks_each_cell_holds_its_mean(size, actions, states, order):
    rows = clicks(size, actions, states).sort_values(order).assign(episode=range(size))
    means, trace = rows.groupby(["state", "action"]).reward.mean(), kurs.read_log(rows)
    view = seen(labs.dashboard(trace=trace, state=states[0]))
    assert promise(view) == approx(means.groupby(level=0).max()[rows.state].mean(), rel=5e-3)
    assert view["V convergence"].series("TD")[1][-1] == approx(rows.reward.mean(), rel=5e-3)
    for shown in view, seen(labs.q_table(trace=trace, state=states[0])):
        values, stars = row(shown)
        assert list(map(number, values.values())) == approx(means[states[0]].tolist(), rel=5e-3)
        assert stars == [str(means[states[0]].idxmax())]
    (_name, value), _samples = seen(labs.td(trace=trace, state=states[0]))["State"].rows
    assert number(value) == approx(rows.reward[rows.state == states[0]].mean(), rel=5e-3)


def test_a_state_with_no_samples_is_no_way_out_of_costs_and_has_no_choice():
    rows = [[1, "here", "stay", -1, "here", False]] * 9 + [[1, "here", "go", -2, "new", False]]
    rows += [[2, "other", "stay", -0.1, "other", False]]
    lab = labs.dashboard(trace=log(rows))
    assert row(seen(lab)) == ({"go": "−11.00", "stay": "−10.00"}, ["stay"])
    assert row(seen(lab, state=1)) == ({"go": "–", "stay": "–"}, [])
    assert seen(lab, view="Decisions")["The greedy"].tile_maps[0].texts == {
        0: ["stay"],
        2: ["stay"],
    }
    view = seen(labs.td(trace=log(rows), state="new"))
    assert view["State"].rows[0] == ["V", "–"] and "initial" not in view.text


def test_nor_at_discount_one_where_the_values_stay_finite():
    rows = [[1, "a", "pay", -5, "done", True], [2, "a", "go", -1, "b", False]]
    lab = labs.dashboard(trace=log([*rows, [2, "b", "go", -1, "new", False]], 1), state="a")
    for sweeps in 40, 200:
        assert row(seen(lab, sweeps=sweeps)) == ({"go": "−7.00", "pay": "−5.00"}, ["pay"])


def test_long_undiscounted_episodes_are_counted_to_their_end():
    rows = [[1, day, "work", 2, day + 1, day == 299] for day in range(300)]
    assert promise(seen(labs.dashboard(trace=log(rows, 1)))) == 600


def test_a_sweep_moves_a_cell_by_the_step_size_from_the_initial_value():
    rows = [[k, "s", "a", reward, "end", True] for k, reward in enumerate([9, 1, 2])]
    view = seen(labs.q_table(trace=log(rows)), initial=2, step_size=0.5, sweeps=2)
    assert row(view)[0] == {"a": "3.50"}  # from 2 towards 4, halfway and halfway again


def test_a_students_update_is_run_as_ours_is():
    trace = log(costs())
    view = seen(labs.q_table(q_update, trace=trace))
    assert "Largest gap between the tables: 0.00" in view.text and "overflowed" not in view.text
    assert view["State"].rows[1 + view["Each state"].tile_maps[0].picked[0] % 3][1:3] == ["–", "–"]
    ours, yours, _samples = seen(labs.td(td_update, trace=trace))["State"].rows
    assert ours[1] == yours[1]
    assert "tables: 0.00" not in seen(labs.q_table(lambda *_: 1.0, trace=trace)).text
    assert seen(labs.td(lambda *_: 3.0, trace=trace))["State"].rows[1] == ["yours", "3.00"]


@pytest.mark.parametrize("make", [labs.dashboard, labs.td, labs.q_table])
@pytest.mark.filterwarnings("error")
def test_an_untried_cell_never_shows_as_a_number_at_the_ends_of_the_controls(make):
    unseen = [[99, "s0", "a1", -1, "s9", False]]
    for trace in log([*costs().to_numpy(), *unseen]), kurs.read_log(clicks(100, 80)):
        lab = make(trace=trace)
        for settings in corners(lab, 8):
            lab.set(**settings)
            assert not re.search(r"\bnan\b|∞|\?|overflow|\(0", seen(lab).text), settings
