"""In another language, labs, figures and printed tables show no English, and the same numbers."""

import re

import pytest

import kurs
from kurs import labs
from kurs.labs.lab import _members
from kurs.plots import figures
from tests.helpers.english import english
from tests.helpers.every_lab import NAMES, corners
from tests.helpers.paper import results
from tests.helpers.pseudo import pseudo_language
from tests.helpers.seen import Seen, seen
from tests.helpers.worlds import WORLDS, robot


def all_words(lab):
    page = seen(lab).page
    spoken = [node["aria-label"] for node in page.select("[aria-label]")]
    for control in _members(lab.widget)[:-1]:
        spoken += [control.description, *(label for label, _ in getattr(control, "options", ()))]
        spoken += [control.value] if "Label" in type(control).__name__ else []
    return " ".join([page.get_text(" "), repr(lab).partition("\n\n")[0], *spoken])


def marks(lab):
    view = seen(lab)
    numbers = re.findall(r"\d[\d.,]*\d", view.text.replace("\u202f", ","))
    return [path["d"] for path in view.page.select("path")], numbers


@pytest.mark.parametrize("name", NAMES)
def test_a_lessons_lab(name, tmp_path):
    lab = getattr(labs, name)()
    trials, expected = [{}, *corners(lab, 8)], []
    for settings in trials:
        lab.set(**settings)
        expected.append(marks(lab))
    with pseudo_language(tmp_path):
        lab = getattr(labs, name)()
        for settings, same in zip(trials, expected, strict=True):
            lab.set(**settings)
            assert english(all_words(lab), {"max", "PNG", "SVG", "PDF"}) == set(), settings
            assert marks(lab) == same


@pytest.mark.parametrize(
    "make", [labs.dashboard, labs.td, labs.q_table, labs.monte_carlo, labs.planning]
)
def test_labs_of_other_worlds(make, tmp_path):
    with pseudo_language(tmp_path):
        for name in "robot", "gambler", "lake", "taxi":
            assert english(all_words(make(world=WORLDS[name]()))) == set()


def test_a_trace_a_students_update_and_messages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pseudo_language(tmp_path):
        made = [labs.dashboard(trace=kurs.collect(robot(), [0, 0]))]
        made += [make(update=lambda *_: 1e999, sweeps=1) for make in (labs.td, labs.q_table)]
        assert english(" ".join(map(all_words, made))) == set()
        made[0].buttons["svg"].click()
        assert english(made[0].view.message) == {"role", "status", "dir", "auto", "svg"}
        for lab in (
            labs.dispatch(moves="9"),
            labs.planning(my_map="S.\n."),
            labs.planning(my_map="S?"),
        ):
            assert lab.error and english(lab.error) == set()


def test_still_figures_and_printed_tables(tmp_path, world, trace):
    grid = kurs.Grid("S.G")
    with pseudo_language(tmp_path):
        pictures = [
            figures.subscribers(world, reveal=True),
            figures.first_ladder(),
            figures.steps(trace, 30),
            figures.delay_classes(world, 2),
            figures.cell_samples(trace, (0, 0, 1, 1, 0)),
            figures.grid_values(grid, {"1": [1, 2, 0]}),
            figures.nudge(1, 2, 0.5),
            figures.two_rows([0] * 6, 1, 2, [0] * 6),
            figures.coverage_by_rate({0: kurs.coverage(trace)}),
            figures.weight_sum(kurs.linear_q_learning(trace), (0,) * 5, 5),
        ]
        assert english(" ".join(Seen(p.html()).text + repr(p) for p in pictures), set()) == set()
        assert english(" ".join(map(repr, [world, trace, grid, *results()]))) == set()
