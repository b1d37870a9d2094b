"""One picture of a lab holds every state's: a page offers them all without drawing it again."""

import re

import pytest

import kurs
from kurs import labs
from kurs.labs.state_picker import StatePicker
from kurs.plots import web
from tests.helpers.every_lab import NAMES, corners

FEW_STATES = 10
OUTLINES = re.compile(r'(class="k-(?:halo|picked)") d="[^"]*"')


def assert_holds_every_state(lab):
    first, states = lab.picture, [state for _name, state in lab.controls["state"].options]
    assert any(panel.for_state for panel in first.panels)
    for state in [*states[:: 1 + len(states) // 6], states[-1]]:
        lab.set(state=state)
        assert lab.error is None and web.frame(lab.picture.parts) == web.frame(first.parts)
        for before, now in zip(first.panels, lab.picture.panels, strict=True):
            if before.for_state:
                assert web.inside(before.for_state(state)) == web.inside(now)
                continue
            drawn = web.inside(now)
            assert OUTLINES.sub(r"\1", drawn) == OUTLINES.sub(r"\1", web.inside(before))
            for tile_map in getattr(now, "tile_maps", ()):
                assert tile_map.picked == state


def in_each_view(lab):
    if "view" not in lab.controls:
        yield lab
        return
    for _label, view in lab.controls["view"].options:
        lab.set(view=view)
        yield lab


@pytest.mark.parametrize("name", NAMES)
def test_a_lab_of_many_states_gives_each_states_panels_and_only_moves_its_outlines(name):
    lab = getattr(labs, name)()
    picker = lab.controls.get("state")
    if not (isinstance(picker, StatePicker) and len(picker.options) > FEW_STATES):
        assert not any(panel.for_state for panel in lab.picture.panels)
        return
    for settings in [{}, *corners(lab, 3)]:
        lab.set(**settings)
        for each in in_each_view(lab):
            assert_holds_every_state(each)


def always_one(*_step):
    return 1.0


@pytest.mark.parametrize("name", ["dashboard", "td", "q_table"])
def test_so_does_one_of_her_own_world_or_log_or_update(name):
    world = kurs.Grid("S . . P\n. # . G", slip=0.1)
    given = {"world": world, "policy": world.random_policy}
    trace = kurs.collect(world, world.random_policy, episodes=3)
    own = [] if name == "dashboard" else [given | {"update": always_one, "sweeps": 2}]
    for arguments in given, {"trace": trace}, *own:
        for lab in in_each_view(getattr(labs, name)(**arguments)):
            assert_holds_every_state(lab)
