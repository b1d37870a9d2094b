"""What nbval does not check: how the notebooks are saved, and the numbers in their prose."""

import re
from functools import cache

import nbformat
import pytest

from kurs.exercises import EXERCISES, Number
from tests.helpers.course import LESSONS, ROOT, TRANSLATIONS
from tests.helpers.prose import cells, prose
from tests.helpers.seen import Seen
from tools.sources import METADATA

every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
TERM = rf"\(*−?{NUMBER}\)*"
SUM = re.compile(rf"({TERM}(?: [-+−×/] {TERM})+) = \**(−?{NUMBER})")

# Figures that the prose states with neither an output nor a written-out sum beside them.
STATED = {
    "00": {"1.458": 1458 / 1000},
    "05": {"0.09": 0.9 * 0.1},
    "09": {"3,500": 7 * 500},
}


def value(text):
    return eval(text.replace("−", "-").replace("×", "*").replace(",", ""), {})


def decimals(text):
    return len(text.partition(".")[2])


@every_lesson
def test_saved_run_in_order_with_pictures_and_no_widgets(path):
    notebook, code = nbformat.read(path, 4), cells(path, "code")
    nbformat.validate(notebook)
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert {k: v for k, v in notebook.metadata.items() if k != "kurs"} == METADATA
    assert "jupyter.widget" not in path.read_text(encoding="utf-8")
    for cell in code:
        assert "NBVAL" not in cell.source and set(cell.metadata.get("tags", ())) <= {"hide-input"}
        assert all(o.output_type != "error" and o.get("name") != "stderr" for o in cell.outputs)
        if re.fullmatch(r"labs\.(?!source)\w+\(.*\)", cell.source):
            assert "image/png" in cell.outputs[0].data
    assert {cell.metadata.slideshow.slide_type for cell in notebook.cells} <= {"slide", "fragment"}


@every_lesson
def test_links(path):
    links, index = set(re.findall(r"\]\((?!\w+:)([^)#]+)", prose(path))), LESSONS.index(path)
    near = LESSONS if index == 0 else [LESSONS[0], *LESSONS[index - 1 : index + 2]]
    editions = {f"{language}/{path.name}" for language in TRANSLATIONS if index == 0}
    assert links >= editions | {lesson.name for lesson in near if lesson != path}
    assert [link for link in links if not (path.parent / link).is_file()] == []


def number(path):
    return int(re.match(r"\d+", path.name)[0])


# A lesson may quote a figure that an earlier one computes, so none of those may be missing.
UNBROKEN = [path for path in LESSONS if {*range(number(path))} <= {*map(number, LESSONS)}]


@cache
def computed_in(lesson):
    cells_shown = (
        [cell.source, *(o.get("text") or o.data["text/plain"] for o in cell.outputs)]
        for cell in cells(lesson, "code")
    )
    text = " ".join(part for parts in cells_shown for part in parts)
    return {float(n.replace(",", "")) for n in re.findall(NUMBER, text)}


@pytest.mark.parametrize("path", UNBROKEN[1:], ids=lambda path: path.stem)
def test_every_figure_in_the_prose_is_computed(path):
    """A figure is a number with decimals or three digits. Outputs or written-out sums back it."""
    earlier = [computed_in(lesson) for lesson in LESSONS if number(lesson) <= number(path)]
    assert_backed(path, set(STATED.get(path.name[:2], {}).values()).union(*earlier))


@pytest.mark.needs("01-returns", "02-state", "03-immediate-reward", "09-coverage", "11-bandits")
def test_so_is_every_figure_of_the_start_page():
    assert_backed(LESSONS[0], set(STATED["00"].values()).union(*map(computed_in, LESSONS)))


def assert_backed(path, known):
    for left, right in SUM.findall(prose(path)):
        left = left.removeprefix("(" * (left.count("(") - left.count(")")))
        assert round(value(left), decimals(right)) == value(right), f"{left} = {right}"
        known.add(abs(value(right)))
    without_states_and_sections = re.sub(r"\(\d(,\d)+\)|§[\d.]+", "", prose(path))
    figures = {n for n in re.findall(NUMBER, without_states_and_sections) if len(n) > 2}
    assert not {n for n in figures if all(round(k, decimals(n)) != value(n) for k in known)}


@pytest.mark.needs("09-coverage")
def test_the_still_that_lesson_09_asks_about_has_its_blue_dots():
    path = ROOT / "lessons/09-coverage.ipynb"
    (cell,) = [c for c in cells(path, "code") if "many_data_sets" in c.source]
    promised = int(re.search(r"ready=(\d+)", cell.source)[1])
    still = Seen(cell.outputs[0].metadata.kurs_html)["Exact return"]
    assert len(still.series(f"{promised} of")[1]) == 5 * promised


def test_worked_solutions_add_up():
    workings = {name: e.solution for name, e in EXERCISES.items() if isinstance(e, Number)}
    sums = [found for working in workings.values() for found in SUM.findall(working)]
    assert len(sums) >= len(workings) // 5
    for left, right in sums:
        assert round(value(left), decimals(right)) == value(right), f"{left} = {right}"
