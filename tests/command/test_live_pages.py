"""An instructor's own notebooks as pages with live labs."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from math import prod
from threading import Thread

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from kurs import MDP, Grid, labs, words
from kurs.command.live import stops
from kurs.command.live.labs import Live
from kurs.labs import controls
from kurs.labs.lab import Lab
from tests.helpers.course import TRANSLATIONS
from tests.helpers.live_pages import drag_by_finger, export, wait_until_it_shows

PHONE = {"width": 390, "height": 844}
LANGUAGE = "ar" if "ar" in TRANSLATIONS else "en"
MARKUP = "</script><b>&amp;"
OWN = f"""from kurs import exercises, labs
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Text
from her_module import halved
import ipywidgets
def draw(hidden, name):
    return [Text(f"{{name}} > 1/{{hidden}} is {{halved(2 / hidden)}}", [])]
name = ipywidgets.Dropdown(description={MARKUP!r}, options=["plain", {MARKUP!r}])
Lab("Own", draw, {{"hidden": controls.slider("Hidden units", 1, 0, 4), "name": name}})"""
STOPS = {"exploration": [0, 1], "step_size": [1], "sweeps": [5, 200], "data_set": []}
DASHBOARD = f"import kurs\nkurs.use_language({LANGUAGE!r})\nkurs.labs.dashboard()"
# A state is a row of the first one's Q table, and a column of the second's.
TABLES = [
    f"labs.q_table(world=MDP([[[1 / {n}] * {n}] * 2] * {n}, [[0, 1]] * {n}, 0.9, horizon=9))"
    for n in (4, 40)
]


def lab_of(source):
    return eval(source, {"labs": labs, "MDP": MDP})


def with_first_settings(source):
    names = lab_of(source).controls.keys() - {"state"}
    return new_code_cell(source, metadata={"stops": {name: [] for name in names}})


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hers")
    (folder / "her_module.py").write_text("def halved(x):\n    return x / 2\n")
    own = [OWN, "exercises.Number('Twice 3?', 6)", "labs.td(update=lambda *given: 0.0, sweeps=1)"]
    long = new_markdown_cell("A line.\n\n" * 200)
    dashboard = new_code_cell("from kurs import labs\n" + DASHBOARD, metadata={"stops": STOPS})
    tables = [new_code_cell("from kurs import MDP, labs"), *map(with_first_settings, TABLES)]
    notebooks = {"own": map(new_code_cell, own), "dashboard": [long, dashboard], "tables": tables}
    for name, cells in notebooks.items():
        notebook = new_notebook(cells=list(cells))
        NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
        nbformat.write(notebook, folder / f"{name}.ipynb")
    options = "--live", "--notebooks", "https://localhost/hers"
    assert export(folder, folder / "out", *options) == (0, "")
    return folder / "out"


@pytest.fixture
def dashboard():
    with words.speaking(LANGUAGE):
        yield labs.dashboard()


def arrive(page, address):
    page.goto(address)
    (lab := page.locator(".live-lab")).evaluate("lab => lab.scrollIntoView()")
    return lab


@pytest.mark.slow
def test_her_own_lab_and_question_are_live_and_her_words_stay_text(each_browser, out):
    with each_browser.new_page() as page:
        lab = arrive(page, (out / "own.html").as_uri())
        lab.get_by_label(MARKUP).select_option(label=MARKUP)
        lab.locator("[type=range]").press("End")
        expect(lab).to_contain_text(f"{MARKUP} > 1/4 is 0.25")
        lab.locator("[type=range]").press("Home")
        expect(lab.get_by_role("status")).to_contain_text("ZeroDivisionError")
        expect(lab.locator(".kurs-frame")).to_have_css("opacity", "0.3")
        lab.get_by_role("button", name="Reset").click()
        expect(lab).to_contain_text("plain > 1/1 is 1.0")
        expect(lab.locator(".kurs-frame")).to_have_css("opacity", "1")

        page.get_by_label("Answer").fill("6,0")
        page.get_by_role("button", name="Check").click()
        expect(page.locator(".verdict")).to_contain_text("Right.")
        link = page.locator("aside", has_text="calls your own code").locator("a")
        expect(link).to_have_attribute("href", "https://localhost/hers/own.ipynb")


@pytest.mark.slow
def test_a_finger_drags_three_sliders_and_picks_a_state_with_no_network(browser, out, dashboard):
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True, offline=True) as phone:
        lab = arrive(phone.new_page(), (out / "dashboard.html").as_uri())
        for name, start in {"exploration": 0.5, "step_size": 0, "sweeps": 0.5}.items():
            drag_by_finger(lab.locator(f"[name={name}]"), start, 1)
            dashboard.set(**{name: STOPS[name][-1]})
            wait_until_it_shows(lab, dashboard.view.html)
        lab.locator(".k-tile-map").first.evaluate("map => map.scrollIntoView({block: 'center'})")
        lab.locator(".k-tile-map").first.tap()
        dashboard.set(state=(1, 1, 1, 1, 1))
        wait_until_it_shows(lab, dashboard.view.html)
        expect(lab.locator(".k-cards")).to_be_in_viewport(ratio=0.9)
        expect(lab.locator("[name=exploration]")).to_be_in_viewport()


@pytest.mark.slow
def test_keys_walk_the_map_and_buttons_work_on_a_static_host(each_browser, out, dashboard):
    handler = partial(SimpleHTTPRequestHandler, directory=out)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host, each_browser.new_page() as page:
        Thread(target=host.serve_forever, daemon=True).start()
        lab = arrive(page, f"http://127.0.0.1:{host.server_port}/dashboard.html")
        lab.locator("[name=sweeps]").press("Home")
        lab.get_by_role("button", name="1", exact=True).press("Enter")
        dashboard.set(exploration=1)
        wait_until_it_shows(lab, dashboard.view.html)
        for key in "ArrowDown", "ArrowRight", "ArrowUp", "ArrowUp":  # the last meets the edge
            lab.locator(".kurs-frame").press(key)
        dashboard.set(state=(0, 0, 1, 1, 1))
        wait_until_it_shows(lab, dashboard.view.html)
        expect(lab).to_contain_text("0.05")  # a rate that is no stop is named as needing Python
        assert lab.get_by_role("button", name="0.05").count() == 0
        host.shutdown()


@pytest.mark.slow
def test_a_picked_state_is_outlined_as_a_row_or_a_column(browser, out):
    with browser.new_page() as page:
        page.goto((out / "tables.html").as_uri())
        for source, shown in zip(TABLES, page.locator(".live-lab").all(), strict=True):
            for key in "Home", "ArrowRight", "ArrowRight":
                shown.locator("[name=state]").press(key)
            (lab := lab_of(source)).set(state=2)
            wait_until_it_shows(shown, lab.view.html)


@pytest.mark.slow
@pytest.mark.parametrize("by", ["keys", "a click"])
def test_a_state_picked_before_the_pictures_arrive_is_kept(browser, out, by):
    with browser.new_page() as page:
        held = []
        page.route("**/pictures/*", lambda route: held.append(route))
        page.goto((out / "tables.html").as_uri(), wait_until="domcontentloaded")
        shown = page.locator(".live-lab").first
        expect(shown.get_by_role("status")).to_contain_text("Loading")
        if by == "keys":
            shown.locator("[name=state]").press("Home")
        else:
            shown.locator(".k-tile-map").first.click(position={"x": 3, "y": 3})
        for route in held:
            route.continue_()
        (lab := lab_of(TABLES[0])).set(state=0)
        wait_until_it_shows(shown, lab.view.html)


@pytest.mark.slow
def test_pictures_are_fetched_when_near_and_their_loss_is_told(browser, out, tmp_path, dashboard):
    shutil.copy(out / "dashboard.html", tmp_path)
    with browser.new_page() as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((tmp_path / "dashboard.html").as_uri())
        wait_until_it_shows(lab := page.locator(".live-lab"), dashboard.view.html)
        page.wait_for_timeout(300)
        assert [url for url in asked if url.endswith(".js")] == []
        lab.locator("[name=exploration]").press("End")
        expect(lab.get_by_role("status")).to_contain_text("could not be loaded")
        shutil.copytree(out / "pictures", tmp_path / "pictures")
        lab.locator("[name=exploration]").press("Home")
        dashboard.set(exploration=0)
        wait_until_it_shows(lab, dashboard.view.html)


@pytest.mark.slow
def test_with_no_script_there_is_a_picture_and_no_dead_slider(browser, out):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto((out / "own.html").as_uri())
        expect(page.get_by_text("plain > 1/1 is 1.0")).to_be_visible()
        expect(page.locator("[type=range]")).to_be_hidden()


def saved_with_a_lab(folder, source, **metadata):
    marks = {"kurs_still": True, "kurs_html": "<p>as saved</p>"}
    output = new_output("execute_result", {"text/plain": ""}, metadata=marks)
    cell = new_code_cell(source, outputs=[output], metadata=metadata)
    nbformat.write(
        new_notebook(cells=[cell, new_code_cell("open('late', 'x')")]), folder / "a.ipynb"
    )


def test_a_notebook_is_run_only_if_asked_only_as_far_as_needed_and_not_for_a_kept_page(tmp_path):
    saved_with_a_lab(tmp_path, "open('ran', 'x')\n1 / 0")
    assert export(tmp_path, tmp_path / "still") == (0, "")
    assert export(tmp_path, tmp_path / "still", "--live") == (0, "")
    assert not (tmp_path / "ran").exists()
    status, warnings = export(tmp_path, tmp_path / "live", "--live")
    assert (tmp_path / "ran").exists() and not (tmp_path / "late").exists()
    assert status == 0 and "a.ipynb: cell 1 failed with ZeroDivisionError" in warnings
    assert "as saved" in (tmp_path / "live/a.html").read_text("utf-8")


HABITS = """%matplotlib inline
%config InlineBackend.figure_format = "retina"
%load_ext autoreload
%autoreload 2
import asyncio, ipywidgets, matplotlib.pyplot as plt
from IPython.display import clear_output
from kurs.labs import controls, lab
await asyncio.sleep(0)
!echo noise
plt.plot([1, 2])
plt.show()
display("first", display_id=True).update("second")
clear_output(wait=True)
ipywidgets.interact(lambda n: n, n=(0, 3))
lab.Lab("Hers", lambda n: [], {"n": controls.slider("N", 0, 0, 1)})"""


def test_a_notebook_with_the_usual_habits_runs_as_in_jupyter(tmp_path):
    saved_with_a_lab(tmp_path, HABITS)
    assert export(tmp_path, tmp_path / "out", "--live") == (0, "")
    assert 'type="range"' in (tmp_path / "out/a.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("from kurs import labs\nlabs.td()", "a.ipynb, cell 1: sweeps must be"),
        ("import os\nos._exit(1)", "ended its process"),
    ],
)
def test_what_cannot_be_drawn_is_named_and_nothing_is_written(tmp_path, source, said):
    saved_with_a_lab(tmp_path, source, stops={"sweeps": [-1]})
    status, error = export(tmp_path, tmp_path / "out", "--live")
    assert status == 1 and said in error and not list(tmp_path.glob("out/*"))


def test_without_stops_sliders_share_the_pictures_along_their_tracks():
    found = stops.stops_of(labs.dashboard(), {})
    assert found["view"] == ["Q table", "Decisions"] and found["data_set"] == [0, 1, 2]
    assert found["exploration"] == [0, 0.2, 0.33, 0.67, 1] and "state" not in found
    assert found["sweeps"] == [0, 13, 40, 47, 200]
    assert prod(map(len, found.values())) < 2 * stops.USUAL_PICTURES


def test_a_large_world_gets_fewer_pictures_and_a_huge_one_only_some_states():
    def planning(rows):
        return labs.planning(world=Grid("S" + "\n".join(["." * 30] * rows)[1:-1] + "G"))

    assert "state" not in stops.stops_of(planning(30), {})
    assert len(stops.stops_of(labs.td(world=Grid("S" + "." * 898 + "G")), {})["sweeps"]) <= 3
    given = {"sweeps": [], "in_place": [], "state": [0, 5]}
    assert "only some of the states" in Live().add(planning(40), given, "")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ([1], "a list for each control"),
        ({"a": 1}, "a list for each control"),
        ({"d": [1]}, "d, which is none of a, b, c"),
        ({"a": ["0,5"]}, "a must be"),
        ({"c": ["z"]}, "c must be one of"),
        ({"a": list(range(200)), "b": list(range(200))}, "the limit is"),
    ],
)
def test_stops_that_cannot_be_are_refused_before_any_is_drawn(given, said):
    parts = {name: controls.slider(name, 0, 0, 500) for name in "ab"}
    lab = Lab("Any", lambda **_: [], parts | {"c": controls.choice("C", ["x", "y"])})
    with pytest.raises((TypeError, ValueError), match=said):
        stops.stops_of(lab, given)
