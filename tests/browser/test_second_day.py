"""A student saves, leaves and comes back, in real JupyterLab."""

import json
import shutil
from random import Random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from kurs import labs
from kurs.exercises import EXERCISES
from kurs.work import archive
from kurs.work.lessons import copy_lessons
from tests.helpers.course import IN_ALL_EDITIONS
from tests.helpers.slides import PANEL
from tests.helpers.student import contents
from tools.browser import command, handle, open_document, opened, show_cell, write_notebook

VIEW = "application/vnd.jupyter.widget-view+json"
LESSON, MAP = "01-returns.ipynb", "S . +5\n. # P"
on_monday = pytest.mark.needs("01-returns")


def menu(page, top, item, confirm=None):
    page.get_by_role("menuitem", name=top, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()
    if confirm:
        page.locator(".jp-Dialog").get_by_text(confirm, exact=True).click()


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def save(page):
    with page.expect_response(lambda reply: reply.request.method == "PUT" and "ipynb" in reply.url):
        page.keyboard.press("Control+s")


def type_in(page, box, text):
    box.click()
    page.keyboard.press("Control+a")
    page.keyboard.type(text)


def picture_of(lab):
    return f"data:image/png;base64,{lab._repr_mimebundle_()[0]['image/png']}"


def done(count):
    return f"done {count} of {len(EXERCISES)}"


def her_answers_show(page):
    expect(show_cell(page, "01-predict")).to_contain_text("→ Not so.")
    expect(show_cell(page, '"01-return"')).to_contain_text("✓ Right. −2 + 0.9")
    expect(show_cell(page, '"01-return"')).to_contain_text("Hint 1:")


def her_work_is_live(page):
    expect(show_cell(page, "01-predict").get_by_label("Over 15")).to_be_checked()
    expect(show_cell(page, "labs.dispatch").get_by_label("Moves")).to_have_value("3H")
    expect(show_cell(page, "labs.dispatch")).to_contain_text("you, 2 periods")
    expect(show_cell(page, '"01-return"').get_by_label("Answer")).to_have_value("9,97")
    her_answers_show(page)


def lesson(tab, server, name):
    copy_lessons(server.folder)
    return opened(tab, server, name)


def go_to(page, title):
    page.get_by_role("tab", name=title).click()


@pytest.fixture(scope="module")
def monday(tab, jupyterlab):
    """Her folder, after she has worked on lesson 01 and shut its kernel down."""
    with jupyterlab.new_folder() as server, lesson(tab, server, LESSON) as page:
        card = show_cell(page, "01-predict")
        card.get_by_label("Over 15").click()
        press(card, "Commit")
        expect(card).to_contain_text("Not so.")
        card = show_cell(page, '"01-return"')
        type_in(page, card.get_by_label("Answer"), "9,97\n")
        press(card, "Hint")
        expect(card).to_contain_text("Hint 1:")
        lab = show_cell(page, "labs.dispatch")
        press(lab, "Visit A3"), press(lab, "Stay home")
        handle(lab, "Discount").press("End")
        save(page)
        expect(lab.get_by_label("Moves")).to_be_visible()  # saving leaves the lab alive
    return server.folder


@on_monday
def test_next_day_all_is_as_she_left_it(tab, server, monday):
    assert VIEW not in (monday / LESSON).read_text("utf-8")  # so any other viewer shows it too
    shutil.copytree(monday, server.folder, dirs_exist_ok=True)
    unsigned = nbformat.read(monday / LESSON, 4)
    unsigned.metadata.title = "Not as it was signed, so not trusted, as on another computer"
    nbformat.write(unsigned, server.folder / LESSON)
    with opened(tab, server, LESSON, run=False) as page:
        her_answers_show(page)
        expect(show_cell(page, "01-predict")).to_contain_text("● Over 15")
        expect(show_cell(page, "01-states")).to_contain_text("How many states")
        picture = show_cell(page, "labs.dispatch").locator("img").get_attribute("src")
        assert picture.strip() == picture_of(labs.dispatch(moves="3H", discount=1))

        menu(page, "Run", "Run All Cells")
        her_work_is_live(page)

        expect(show_cell(page, "01-code").get_by_role("button", name="Hint")).to_be_visible()
        save(page)
        page.reload()  # the kernel is still there, so the labs should be too
        expect(page.get_by_role("radio").first).to_be_attached()
        her_work_is_live(page)
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

        menu(page, "Kernel", "Restart Kernel…", confirm="Restart")
        expect(show_cell(page, '"01-return"')).to_contain_text("Your answer: 9,97")


@pytest.mark.needs("01-returns", "02-state")
def test_one_download_takes_her_to_a_new_binder(tab, jupyterlab, server, monday, tmp_path):
    old = shutil.copytree(monday, server.folder, dirs_exist_ok=True)
    (old / "big.bin").write_bytes(Random(0).randbytes(11_000_000))  # over one message's limit
    with opened(tab, server, "00-start.ipynb") as page:
        expect(show_cell(page, "progress()")).to_contain_text(done(2))
        page.get_by_role("link", name="02 State").click()
        page.locator(".cm-line", has_text="import numpy as np").click()
        page.keyboard.type("\n# not saved yet")
        go_to(page, "00-start")
        with page.expect_download() as download:
            press(page, "Download my work")
        download.value.save_as(taken := tmp_path / download.value.suggested_filename)

    with jupyterlab.new_folder() as new, lesson(tab, new, "00-start.ipynb") as page:
        page.get_by_role("link", name="02 State").click()  # open already, with none of her work
        expect(page.get_by_role("heading", name="02 State")).to_be_visible()
        go_to(page, "00-start")
        card = page.locator(".kurs-card")
        expect(card).to_contain_text(done(0))
        with page.expect_file_chooser() as chooser:
            press(card, "Bring my work back")
        chooser.value.set_files(taken)
        expect(card).to_contain_text(done(2))
        go_to(page, "02-state")
        expect(page.get_by_text("# not saved yet")).to_be_visible()
    hers = {k: v for k, v in contents(old).items() if not k.startswith((".", "00-"))}
    assert contents(new.folder).items() >= hers.items()
    assert len(hers) == IN_ALL_EDITIONS - 1 + 4  # two answers, her moves and the big file


@on_monday
def test_finished_work_wins_over_a_stray_click_in_a_lesson_that_is_running(
    tab, server, monday, tmp_path
):
    (taken := tmp_path / "kurs-work.zip").write_bytes(archive.pack(monday))
    with lesson(tab, server, LESSON) as page:
        type_in(page, show_cell(page, '"01-return"').get_by_label("Answer"), "5\n")
        show_cell(page, "01-predict").get_by_label("Under 6").click()
        press(lab := show_cell(page, "labs.dispatch"), "Visit A1")
        expect(lab).to_contain_text("you, 1 period")
        open_document(page, server, "00-start.ipynb")
        card = show_cell(page, "progress()").filter(visible=True)
        card.locator(".cm-content").press("Control+Enter")
        with page.expect_file_chooser() as chooser:
            press(card, "Bring my work back")
        chooser.value.set_files(taken)
        back = "01 “A lower discount”, 01 “A short episode's return”"
        expect(card).to_contain_text(f"is back: {back}, your moves in lesson 01.")
        go_to(page, "01-returns")
        page.get_by_role("tab", name="00-start").locator(".lm-TabBar-tabCloseIcon").click()
        her_work_is_live(page)


@pytest.mark.needs("07-temporal-difference")
def test_two_kernels_keep_a_map_and_an_answer_at_once(tab, server):
    start = "import os\nfrom kurs import exercises, labs\nos.chdir('..')\n"
    write_notebook(server.folder / "a.ipynb", [start + "labs.planning()", "exercises.progress()"])
    write_notebook(server.folder / "b.ipynb", [start + "exercises.ask('07-update')"])
    with opened(tab, server, "a.ipynb") as page:
        type_in(page, page.get_by_label("My map"), MAP)
        expect(page.locator(".kurs-picture")).to_contain_text("+5")
        open_document(page, server, "b.ipynb")
        command(page, "notebook:run-all-cells")
        type_in(page, page.get_by_label("Answer"), "11,5\n")
        expect(page.get_by_text("✓ Right")).to_be_visible()
        go_to(page, "a.ipynb")
        expect(show_cell(page, "progress()")).to_contain_text(done(1))  # with no new run
        menu(page, "Kernel", "Restart Kernel and Run All Cells…", confirm="Restart")
        page.wait_for_function(f"{PANEL}.model.cells.get(1).executionState == 'running'")
        expect(show_cell(page, "progress()").get_by_role("button").last).to_be_visible()
        lab = show_cell(page, "labs.planning").filter(visible=True)
        expect(lab.get_by_label("My map")).to_have_value(MAP)
        expect(lab.locator(".kurs-picture")).to_contain_text("+5")
        type_in(page, lab.get_by_label("My map"), "x")  # a slip, over the whole map
        page.keyboard.press("Control+z")
        expect(lab.get_by_label("My map")).to_have_value(MAP)

        go_to(page, "b.ipynb")
        press(card := page.locator(".kurs-card:visible"), "Start afresh")
        expect(card.get_by_label("Answer")).to_have_value("")
        expect(card).not_to_contain_text("Right")
        go_to(page, "a.ipynb")
        expect(show_cell(page, "progress()")).to_contain_text(done(0))
    assert len(list((server.folder / "my-answers").iterdir())) == 2


SLOW_LAB = """import os, time
from kurs.labs import controls, lab
from kurs.plots import Text
def draw(n):
    while n == 5 and not os.path.exists("go"):
        time.sleep(0.05)
    return [Text(f"n is {n}", [])]
lab.Lab("Slow", draw, {"n": controls.slider("N", 0, 0, 5)})"""


@on_monday
def test_any_change_that_a_save_would_keep_marks_the_notebook(tab, server):
    cells = ["from kurs import exercises, labs\nlabs.dispatch()", "exercises.ask('01-predict')"]
    write_notebook(path := server.folder / "c.ipynb", [*cells, SLOW_LAB])
    with opened(tab, server, "c.ipynb") as page:
        mark = page.locator(".lm-TabBar-tab.jp-mod-dirty")
        lab, card = page.locator(".kurs-lab").first, page.locator(".kurs-card")

        def saved():
            command(page, "docmanager:save")
            page.evaluate("new Promise(requestAnimationFrame)")  # the tab is drawn again
            return path.read_text("utf-8")

        expect(show_cell(page, "Slow").locator(".kurs-lab")).to_contain_text("n is 0")
        saved()
        for change, kept in [
            (lambda: press(lab, "Visit A3"), "Moves: 3"),
            (lambda: handle(lab, "Discount").press("End"), "Discount: 1"),
            (lambda: press(lab, "Reset"), "Discount: 0.9 · Episode: 0 · Moves: 3"),
            (lambda: press(card, "Commit"), "Choose one first"),
        ]:
            expect(mark).to_have_count(0)
            change()
            expect(mark).to_have_count(1)
            assert kept in saved()

        handle(page, "N").press("ArrowRight")
        expect(page.get_by_text("n is 1")).to_be_visible()
        handle(page, "N").press("End")
        expect(page.get_by_text("Working…")).to_be_visible()
        assert "n is 0" in saved() and mark.count() == 1  # too late for that save
        (server.folder / "go").touch()
        expect(page.get_by_text("n is 5")).to_be_visible()
        assert "n is 5" in saved()
        expect(mark).to_have_count(0)


def test_a_notebook_saved_by_the_first_release_opens_whole(tab, server):
    def dead(source, data, **metadata):
        view = {"model_id": f"gone{len(source)}", "version_major": 2, "version_minor": 0}
        output = new_output("display_data", data | {VIEW: view}, metadata=metadata)
        return new_code_cell(source, outputs=[output], metadata={"trusted": True})

    png = labs.planning()._repr_mimebundle_()[0]["image/png"]
    cells = [
        dead("from kurs import labs\nlabs.repeat(f, 50)", {"text/plain": "50 data sets"}),
        dead("exercises.ask('01-states')", {"text/html": "How many?"}, kurs_exercise="01-states"),
        dead("widgets.IntSlider()", {"text/plain": "IntSlider(value=0)"}),
        dead("lab", {"text/plain": "Dispatch", "image/png": png}),
    ]
    write_notebook(path := server.folder / "old.ipynb", [])
    content = nbformat.read(path, 4) | {"cells": cells}
    # Saved by the server, so it is trusted, as hers is.
    server.api(
        "PUT", f"contents/{server.path(path.name)}", {"type": "notebook", "content": content}
    )
    with opened(tab, server, path.name, run=False) as page:
        expect(show_cell(page, "IntSlider")).to_contain_text("model not found")  # not the course's
        expect(page.get_by_text("model not found")).to_have_count(1)
        expect(page.get_by_text("50 data sets")).to_be_visible()
        expect(page.get_by_text("How many?")).to_be_visible()
        expect(page.locator(".jp-OutputArea img")).to_be_visible()
        save(page)
    saved = json.loads(path.read_text("utf-8"))["cells"]
    assert [VIEW in cell["outputs"][0]["data"] for cell in saved] == [False, False, True, False]
