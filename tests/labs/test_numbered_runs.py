"""A lab shows the run or data set that its box names, even while it has played fewer."""

import re

import pytest

import kurs
from kurs import book, labs
from tests.helpers.cliff import NAMES, marching, walked
from tests.helpers.seen import number, seen


@pytest.mark.parametrize(
    ("name", "key"),
    [
        *((name, "run") for name in ("bandits", "cliff", "dyna", "maximisation_bias")),
        ("many_data_sets", "data_set"),
    ],
)
def test_the_picture_names_the_number_in_the_box(name, key):
    lab = getattr(labs, name)()
    longest = {"exploration": 1} if "exploration" in lab.controls else {}
    for value in 1, lab.controls[key].max:
        with lab._lock:  # so that the first look is at a picture with few runs
            first = seen(lab, **longest, **{key: value})
        lab.set()
        for view in first, seen(lab):
            named = re.findall(rf"\b{key.replace('_', ' ')} (\d+)", view.text, re.I)
            assert set(named) == {str(value)}


@pytest.mark.parametrize("run", [1, 40])
def test_the_cliff_lab_plays_that_run_if_it_is_not_among_those_played(run):
    lab = labs.cliff(run=run, state=(2, 1))
    with lab._lock:
        routes, tables = seen(lab, exploration=1), seen(lab, view="Q tables")
        lab.set(exploration=0.1)  # which drops the work that would fill it in
    for place, (method, name) in enumerate(NAMES.items()):
        runs = kurs.learn_online(book.cliff(), method, exploration=1, step_size=0.5, runs=run + 1)
        tile_map = routes["The greedy route of 1 run"].tile_maps[place]
        assert tile_map.arrows == {s: ways for s, ways in walked(runs.values[run]).items() if ways}
        panel = tables[f"The Q tables of run {run}"]
        panel.assert_shows(panel.tile_maps[place], runs.values[run, :, 0], runs.counts[run, :, 0])
        rows = tables["State"].rows
        samples = rows[[row[0] for row in rows].index(name) + 1][1:]
        assert list(map(number, samples)) == runs.counts[run, 25].tolist()


def test_only_her_agent_falls_back_on_its_last_run_and_says_so():
    text = seen(labs.cliff(marching, exploration=1, run=99)).text
    assert "the route of run 99" in text
    assert re.findall("“(.*)” has fewer runs, so it shows its last, run 4", text) == ["yours"]
