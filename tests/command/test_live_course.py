"""Every lab of the course on its page, with two stops for each control."""

import random

import nbformat
import pytest

from kurs import labs
from kurs.command.live.stops import has_every_state, stops_of
from kurs.labs.settings import label_of
from tests.helpers.course import LESSONS
from tests.helpers.live_pages import export, wait_until_it_shows

pytestmark = pytest.mark.slow
PHONE = {"width": 390, "height": 844}


def lab_cells(notebook):
    marks = {"kurs_html", "kurs_still"}
    outputs = ((cell, output) for cell in notebook.cells for output in cell.get("outputs", []))
    return [cell for cell, output in outputs if marks <= output.get("metadata", {}).keys()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for path in LESSONS[0].parent.glob("*.*"):
        (folder / path.name).write_bytes(path.read_bytes())
    for path in folder.glob("*.ipynb"):
        for cell in lab_cells(notebook := nbformat.read(path, 4)):
            stops = cell.metadata.get("stops", {})
            cell.metadata.stops = {name: values[1:2] for name, values in stops.items()}
        nbformat.write(notebook, path)
    status, warnings = export(folder, folder / "out", "--live")
    assert status == 0 and [w for w in warnings.splitlines() if "refers to" not in w] == []
    return folder


def choose(field, place):
    """By the keyboard."""
    kind = field.first.evaluate("field => field.type")
    if kind == "checkbox":
        if field.is_checked() != bool(place):
            field.press("Space")
    elif kind == "radio":
        field.nth(place).press("Space")
    else:
        for key in ["Home", *["ArrowRight" if kind == "range" else "ArrowDown"] * place]:
            field.press(key)


def assert_it_follows_its_controls(shown, lab, given):
    stops, draws = stops_of(lab, given), random.Random(lab.name)
    for _ in range(4):
        settings = {name: draws.choice(values) for name, values in stops.items()}
        for name, value in settings.items():
            choose(shown.locator(f"[name={name}]"), stops[name].index(value))
        lab.set(**settings)
        if has_every_state(lab):
            place = draws.randrange(4)
            choose(shown.locator("[name=state]"), place)
            lab.set(state=lab.controls["state"].options[place][1])
        lab.finish()
        wait_until_it_shows(shown, lab.view.html)
        for slider in shown.locator(".slider").all():
            control = lab.controls[slider.locator("input").get_attribute("name")]
            assert slider.locator("bdi").text_content() == label_of(control, control.value)


@pytest.mark.parametrize("lesson", LESSONS[1:], ids=lambda path: path.stem)
def test_each_lab_follows_its_controls_or_says_that_it_needs_python(each_browser, folder, lesson):
    cells = lab_cells(nbformat.read(folder / lesson.name, 4))
    hers = [cell for cell in cells if "update=" in cell.source or "agent=" in cell.source]
    with each_browser.new_page(viewport=PHONE) as page:
        errors = []
        page.on("pageerror", errors.append)
        page.goto((folder / "out" / f"{lesson.stem}.html").as_uri())
        assert page.get_by_text("This lab calls your own code").count() == len(hers)
        live = [cell for cell in cells if cell not in hers]
        for cell, shown in zip(live, page.locator(".live-lab").all(), strict=True):
            try:
                lab = eval(cell.source, {"labs": labs})
            except (NameError, SyntaxError):  # it rests on earlier cells
                before = shown.locator(".kurs-frame").inner_html()
                shown.locator("[type=range]").last.press("End")
                shown.locator("[type=range]").first.press("End")
                changed = "([lab, before]) => lab.querySelector('.kurs-frame').innerHTML != before"
                page.wait_for_function(changed, arg=[shown.element_handle(), before])
            else:
                assert_it_follows_its_controls(shown, lab, cell.metadata.stops)
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert errors == []
