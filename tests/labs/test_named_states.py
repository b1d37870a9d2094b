"""Maps and the state picker go by a log's own names, and never by positions."""

import re

import numpy as np
import pandas as pd
import pytest

import kurs
from kurs import labs
from kurs.plots import web
from tests.helpers.click_log import clicks
from tests.helpers.screens import FAULTS
from tests.helpers.seen import number, seen, share, style

NAMES = {
    "degrees": lambda n: [f"{13.7 + k / 10:.1f}".removesuffix(".0") for k in range(n)],
    "years": lambda n: [str(1500 + k) for k in range(n)],
    "dates": lambda n: [str(day.date()) for day in pd.date_range("2024-01-01", periods=n)],
    "words": lambda n: [f"shop {k + 7}" for k in range(n)],
}


def ring(names, actions=("off", "on")):
    """Each action is taken once in each state, which leads to the next."""
    rows = [
        [action, name, action, k % 7, names[(k + 1) % len(names)], False]
        for action in actions
        for k, name in enumerate(names)
    ]
    columns = ["episode", "state", "action", "reward", "next_state", "terminated"]
    return kurs.read_log(pd.DataFrame(rows, columns=columns))


def labelled(tile_map):
    """Each label of a state, and the state that a click beside it picks."""
    (down, across), found = tile_map.steps, {}
    for label in tile_map.node.select(".k-left span") * bool(down):
        found[label.text] = int(share(label, "top") * tile_map.rows) * down
    each = number(style(tile_map.node.select_one(".k-columns"), "--each")) / 100
    for place, text in enumerate(tile_map.column_labels * across):
        found[text] = round(place * each * tile_map.columns)
    return {text: state for text, state in found.items() if text}


@pytest.mark.parametrize("kind", NAMES)
@pytest.mark.parametrize(("states", "actions"), [(12, 9), (30, 2), (130, 2), (131, 2), (900, 3)])
def test_every_label_names_the_state_beside_it(kind, states, actions):
    names = NAMES[kind](states)
    trace = ring(names, "abcdefghi"[:actions])
    for lab, title in [
        (labs.dashboard(trace=trace), "Q table"),
        (labs.q_table(trace=trace, view="Decisions"), "The greedy"),
        (labs.td(trace=trace), "V: "),
    ]:
        panel = seen(lab)[title]
        found = labelled(panel.tile_maps[-1])
        assert len(found) >= 2 and list(found) == [names[state] for state in found.values()]
        if panel.tile_maps[-1].steps[0] > 1:
            assert f"from {names[0]} to {names[-1]}." in panel.text and "plus" not in panel.text


def test_a_plot_has_the_names_too():
    ax = kurs.q_learning(ring(names := NAMES["degrees"](130))).plot()
    ticks = {
        int(at): tick.get_text()
        for at, tick in zip(ax.get_xticks(), ax.get_xticklabels(), strict=True)
    }
    assert len(ticks) > 3 and all(names[at] == text for at, text in ticks.items())


def test_long_names_that_begin_alike_are_told_apart_and_fit(browser):
    names = [f"the warehouse in the northern district {k}" for k in range(300)]
    traces = ring(names), ring(names[:60]), ring(names[:30]), kurs.read_log(clicks(150_000, 12))
    with browser.new_page() as page:
        for trace in traces:
            lab = labs.dashboard(trace=trace)
            for width in 1100, 700:
                look = f"font-family: DejaVu Sans; width: {width}px"
                page.set_content(
                    f'<style>{web.STYLE}</style><main style="{look}">{lab.picture.html()}</main>'
                )
                assert page.locator("main").evaluate(FAULTS) == []
            if trace is not traces[-1]:
                found = labelled(seen(lab)["Q table"].tile_maps[-1])
                assert len(found) > 1 and all(t.endswith(f" {s}") for t, s in found.items())


def test_an_action_that_is_a_number_is_written_as_that_number():
    for actions, states in (["9.99", "14.49"], 30), ([str(k) for k in range(101, 131)], 130):
        trace = ring(NAMES["degrees"](states), actions)
        panel = seen(labs.dashboard(trace=trace, view="Decisions"))["The greedy"]
        meanings = re.findall(r"([\d.]+): ([\d.]+)(?: ·|$)", panel.text, re.M)
        assert all(code == name for code, name in meanings)


@pytest.mark.parametrize(
    ("names", "typed", "picked"),
    [
        *((NAMES["degrees"](130), text, "20.3") for text in ("20.3", "20,3", "20.30", "٢٠٫٣")),
        (NAMES["degrees"](130), "20.0", "20"),
        (NAMES["degrees"](130), "66", None),
        (["0.5", "1.5", "2.5"], "1", None),
        (["-3", "-2", "-1"], "2", None),
        (["-3", "-2", "-1"], "−2", "-2"),
    ],
)
def test_a_typed_number_is_a_states_value(names, typed, picked):
    lab = labs.td(trace=ring(names))
    note = lab.controls["state"].answer({"typed": typed})
    assert f"State {picked or names[0]}\n" in seen(lab).text
    assert ("is not a state" in note) == (picked is None)


@pytest.mark.parametrize("actions", [2, 80])
def test_the_end_of_a_logs_episodes_takes_no_room(actions):
    trace = kurs.read_log(clicks(10_000, actions))
    assert trace.layout.state_names == ("(all)", "(end)")
    for lab, title, tiles in [
        (labs.dashboard(trace=trace), "Q table", actions),
        (labs.q_table(trace=trace, view="Decisions"), "The greedy", 1),
        (labs.td(trace=trace), "V: ", 1),
    ]:
        (tile_map,) = seen(lab)[title].tile_maps
        assert (
            tile_map.rows * tile_map.columns == len(tile_map.full) == tiles and not tile_map.crossed
        )
        assert "(end)" not in lab.view.html + str(lab.controls["state"].options)


def test_numbered_states_keep_their_columns_beside_an_end():
    trace = kurs.read_log(clicks(5000, 2, np.arange(50)))
    (tile_map,) = seen(labs.td(trace=trace))["V: "].tile_maps
    assert (tile_map.row_labels[1], tile_map.column_labels[1], tile_map.rows) == ("10", "+1", 5)
