"""What `kurs colab` writes, on Colab's package versions. Colab itself cannot be run from here.

The set-up cell runs as it stands. Git is told to find her repository on this disk.
"""

import json
import re
import subprocess
import sys
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from kurs import labs, words
from kurs.command.main import main
from tests.helpers import marking
from tests.helpers.classic import classic_notebook, drag_to_the_start, ran, with_source
from tests.helpers.course import FIRST_SHEET, LESSONS, ROOT
from tests.helpers.drawn import share_in_colour, shows
from tests.helpers.her_repository import ADDRESS, commit_the_course

pytestmark = pytest.mark.slow
UV = sys.executable, "-m", "uv", "--quiet"
VIEW = "application/vnd.jupyter.widget-view+json"


def packages(python):
    return set(subprocess.check_output([python, "-m", "pip", "freeze"], text=True).splitlines())


def run(notebook, folder):
    folder.mkdir(exist_ok=True)
    options = {"resources": {"metadata": {"path": folder}}, "coalesce_streams": True}
    return NotebookClient(notebook, **options).execute()


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    top = tmp_path_factory.mktemp("colab")
    repo, python = commit_the_course(top / "repo"), top / "env/bin/python"
    if subprocess.run([*UV, "venv", "--seed", "--python", "3.13", top / "env"]).returncode:
        pytest.skip("no Python 3.13 on PATH")
    pins = ROOT / "tests/colab/requirements.txt"
    subprocess.run([*UV, "pip", "install", "--python", python, "-r", pins], check=True)
    assert main(["colab", str(repo / "colab"), "--repository", ADDRESS]) == 0
    kernel = top / "kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps({"argv": argv, "display_name": "Colab", "language": "python"}))
    with pytest.MonkeyPatch.context() as patch:
        for name in "PYTHONPATH", "PYTHONDONTWRITEBYTECODE":
            patch.delenv(name, raising=False)
        patch.setenv("JUPYTER_PATH", str(top))
        patch.setenv("GIT_CONFIG_COUNT", "1")
        patch.setenv("GIT_CONFIG_KEY_0", f"url.{repo.as_uri()}.insteadOf")
        patch.setenv("GIT_CONFIG_VALUE_0", ADDRESS)
        before = packages(python)
        first = run(nbformat.read(repo / "colab" / LESSONS[0].name, 4), top / "content")
        yield SimpleNamespace(folder=repo / "colab", python=python, before=before, first=first)


def after_set_up(colab, folder, source, edition=""):
    notebook = nbformat.read(colab.folder / edition / LESSONS[0].name, 4)
    notebook.cells[2:] = [new_code_cell(source)]
    return run(notebook, folder).cells[-1].outputs


def printed(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output.get("text") or output.data.get("text/plain") for output in outputs]


def test_the_set_up_cell_adds_four_packages_and_changes_none(colab):
    now = packages(colab.python)
    assert "ipywidgets==7.7.1" in colab.before and colab.before <= now
    added = {re.split("[ =]", line)[0].replace("_", "-") for line in now - colab.before}
    assert added == {"kurs", "latex2mathml", "arabic-reshaper", "python-bidi"}
    assert VIEW in with_source(colab.first, "progress()").outputs[0].data


@pytest.mark.parametrize("lesson", LESSONS[1:], ids=lambda path: path.stem)
def test_a_lesson_prints_what_it_does_on_our_versions(colab, lesson, tmp_path):
    notebook = run(nbformat.read(colab.folder / lesson.name, 4), tmp_path)
    assert printed(notebook) == printed(nbformat.read(lesson, 4))


def test_labs_and_cards_ask_for_colabs_own_widget_manager(colab, tmp_path):
    """Its plain one draws no anywidget. This stands in for the module that anywidget looks for."""
    source = """import sys, types
from kurs import exercises, labs
output = sys.modules["google.colab.output"] = types.ModuleType("output")
output._widgets = types.SimpleNamespace(_installed_url="manager.js")
output.enable_custom_widget_manager = lambda: None
display(labs.dashboard(), exercises.Number("Twice 3?", 6), exercises.progress())"""
    asked = [output.metadata[VIEW] for output in after_set_up(colab, tmp_path, source)]
    assert asked == [{"colab": {"custom_widget_manager": {"url": "manager.js"}}}] * 3


@pytest.mark.needs("ar")
def test_arabic_in_a_plot_is_joined_and_in_order(colab, tmp_path):
    """The second title has the joined forms, typed from left to right. No shaping touches it."""
    source = """import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

def ink(words, plain=False):
    figure = Figure((3, 1))
    label = figure.text(0.1, 0.5, words)
    if plain:
        label._preprocess_math = lambda line: (line, False)
    FigureCanvasAgg(figure).draw()
    return np.array(figure.canvas.buffer_rgba())

wanted = ink("(0, 2) \\ufe94\\ufee4\\ufef4\\ufed7", plain=True)
print((ink("قيمة \\u2066(0, 2)\\u2069") == wanted).all(), (ink("") == wanted).all())"""
    assert after_set_up(colab, tmp_path, source, "ar")[0].text == "True False\n"


@pytest.mark.needs(FIRST_SHEET)
def test_a_solved_sheet_passes_its_checks(colab, tmp_path):
    course = marking.write_only(tmp_path / "course", FIRST_SHEET)
    course.run("nbgrader", "generate_assignment", FIRST_SHEET)
    options = "--repository", ADDRESS, "--sheets", str(course.folder)
    assert main(["colab", str(folder := colab.folder.with_name("more")), *options]) == 0
    notebook = nbformat.read(folder / f"sheets/{FIRST_SHEET}/{FIRST_SHEET}.ipynb", 4)
    notebook.cells[2:] = course.solved(FIRST_SHEET).cells
    checks = [c for c in run(notebook, tmp_path / "content").cells if "homework.check(" in c.source]
    assert checks and all("✓" in cell.outputs[0].data["text/html"] for cell in checks)


@pytest.fixture(scope="module")
def classic(colab):
    with classic_notebook(colab.python, colab.folder) as address:
        yield address


@pytest.mark.needs("01-returns")
def test_cards_and_buttons_in_the_classic_notebook(browser, classic):
    with ran(browser, classic, "01-returns.ipynb") as cell:
        (card := cell("01-predict")).get_by_label("Over 15").check()
        card.get_by_role("button", name="Commit").click()
        expect(card).to_contain_text("Not so.")
        (card := cell('"01-return"')).get_by_label("Answer").fill("9,97")
        card.get_by_label("Answer").press("Enter")
        expect(card).to_contain_text("✓ Right.")
        (lab := cell("labs.dispatch")).get_by_label("Moves").press_sequentially("3H")
        expect(lab).to_contain_text("you, 2 periods")


@pytest.mark.needs("09-coverage")
def test_sliders_typing_and_picking_in_the_classic_notebook(browser, classic):
    with ran(browser, classic, "09-coverage.ipynb") as cell:
        lab, wanted = cell("labs.dashboard()"), labs.dashboard()
        shows(lab, wanted)
        assert share_in_colour(lab.locator(".k-tile-map").first) > 0.1
        drag_to_the_start(lab, "Exploration")
        wanted.set(exploration=0)
        shows(lab, wanted)
        lab.locator(".widget-slider", has_text="Step size").locator(".widget-readout").click()
        lab.page.keyboard.type("0,5\n")
        wanted.set(step_size=0.5)
        shows(lab, wanted)
        lab.locator(".widget-slider", has_text="Sweeps").locator(".slider-container").click()
        for key in "Home", "ArrowRight", "ArrowRight":
            lab.page.keyboard.press(key)
        lab.locator(".k-tile-map").first.click()
        lab.page.keyboard.press("ArrowDown")
        wanted.set(sweeps=2, state=(1, 2, 1, 1, 1))
        shows(lab, wanted)
        lab.page.keyboard.type("dd")  # which would delete the cell
        lab.get_by_role("button", name="Reset").click()
        shows(lab, labs.dashboard())


@pytest.mark.needs("05-dynamic-programming", "ar")
def test_menus_and_a_typed_map_in_arabic_in_the_classic_notebook(browser, classic):
    with ran(browser, classic, "ar/05-dynamic-programming.ipynb") as cell, words.speaking("ar"):
        lab, wanted = cell("labs.planning("), labs.planning()
        shows(lab, wanted)
        assert share_in_colour(lab.locator(".k-tile-map").first) > 0.3
        lab.locator("select").select_option(label="3×3")
        wanted.set(world="3×3")
        shows(lab, wanted)
        lab.locator("textarea").fill("S . .\n. # G")
        wanted.set(world="my map", my_map="S . .\n. # G")
        shows(lab, wanted)
