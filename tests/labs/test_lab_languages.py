"""In another language, labs, figures and printed tables show no English."""

import pytest

import kurs
from kurs import labs
from kurs.plots import figures
from tests.helpers.english import all_words, english
from tests.helpers.paper import results
from tests.helpers.pseudo import pseudo_language
from tests.helpers.seen import Seen
from tests.helpers.worlds import WORLDS, robot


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
        for lab in labs.planning(my_map="S.\n."), labs.planning(my_map="S?"):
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
