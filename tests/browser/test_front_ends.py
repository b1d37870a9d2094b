"""Labs and cards where the browser has less than JupyterLab with anywidget gives."""

import re

from playwright.sync_api import expect

from kurs import labs
from kurs.labs.view import View
from tests.helpers import page_errors
from tests.helpers.drawn import shows
from tests.helpers.slides import PANEL, code, write
from tools.browser import command, handle, load_empty, new_page, opened, show_cell, write_notebook

LAB, CARD = "labs.dashboard()", "exercises.Number('Twice 3?', 6)"
CELLS = ["from kurs import exercises, labs", LAB, CARD, "exercises.progress()"]
# Hands the lab's script only what anywidget's specification lists.
DOCUMENTED = """from kurs.labs.view import View
View._esm = View._esm.replace("export default", "const whole =") + '''
const NAMES = ["get", "set", "on", "off", "send", "save_changes"];
const only = (model) => Object.fromEntries(NAMES.map((name) => [name, model[name].bind(model)]));
export default () => {
  const { initialize, render } = whole();
  return {
    initialize: ({ model }) => initialize({ model: only(model) }),
    render: ({ model, el }) => render({ model: only(model), el }),
  };
};'''"""

IN_A_FRAME = """async ([script, state]) => {
    const module = await import(URL.createObjectURL(new Blob([script], {type: 'text/javascript'})));
    const [widget, model] = [module.default(), {get: name => state[name], on() {}}];
    widget.initialize({model});
    widget.render({model, el: document.body});
}"""
# The server's page lists its extensions. One that lacks anywidget lacks ours too.
WITHOUT_EXTENSIONS = """document.addEventListener('readystatechange', () => {
    const node = document.getElementById('jupyter-config-data');
    const config = JSON.parse(node.textContent), gone = ['anywidget', 'kurs'];
    config.federated_extensions = config.federated_extensions.filter(e => !gone.includes(e.name));
    node.textContent = JSON.stringify(config);
}, {once: true})"""


def first_picture():
    return f"data:image/png;base64,{labs.dashboard()._repr_mimebundle_()[0]['image/png']}"


def test_with_no_anywidget_in_the_server_a_lab_shows_its_picture_and_the_remedy(browser, server):
    write_notebook(server.folder / "a.ipynb", CELLS)
    with new_page(browser) as page:
        page.add_init_script(WITHOUT_EXTENSIONS)
        load_empty(page, server)
        with opened(page, server, "a.ipynb"):
            lab = show_cell(page, LAB)
            expect(lab.get_by_text("pip install anywidget")).to_be_visible()
            expect(lab.get_by_role("img")).to_have_attribute("src", first_picture())
            expect(handle(lab, "Sweeps")).to_be_hidden()
            card = show_cell(page, CARD)
            card.get_by_label("Answer").fill("6")
            card.get_by_role("button", name="Check").click()
            expect(card).to_contain_text("Right.")
            expect(show_cell(page, "progress").get_by_text("pip install")).to_be_visible()
            expect(page.get_by_text("javascript error").locator("visible=true")).to_have_count(0)


def test_with_anywidget_there_is_no_word_of_it(tab, server):
    write_notebook(server.folder / "a.ipynb", CELLS)
    with opened(tab, server, "a.ipynb"):
        for source, text in (LAB, "V convergence"), ("progress", "Download my work"):
            expect((cell := show_cell(tab, source)).get_by_text(text).first).to_be_visible()
            expect(cell.locator(".kurs-stand-in")).to_have_css("display", "none")


def test_a_widget_that_the_browser_has_lost_shows_its_still_and_the_remedy(tab, server):
    write_notebook(server.folder / "a.ipynb", CELLS[:3])
    with opened(tab, server, "a.ipynb"):
        expect(show_cell(tab, CARD).get_by_label("Answer")).to_be_visible()
        tab.evaluate(f"""() => {{
            for (const {{outputs}} of [...{PANEL}.model.cells].slice(1)) {{
                const output = outputs.toJSON().at(-1);
                output.data['application/vnd.jupyter.widget-view+json'].model_id = 'lost';
                outputs.clear();
                outputs.add(output);
            }}
        }}""")
        expect(show_cell(tab, CARD)).to_contain_text("Run its cell again.Twice 3?")
        expect(lab := show_cell(tab, LAB)).to_contain_text("Run its cell again.")
        expect(lab.get_by_role("img")).to_have_attribute("src", first_picture())
        expect(lab).not_to_contain_text("model not found")
        command(tab, "notebook:run-cell")
        expect(handle(lab, "Sweeps")).to_be_visible()


def test_a_frame_that_follows_its_output_does_not_set_the_size_of_the_words(browser):
    view = labs.dashboard().view
    with browser.new_page(viewport=(size := {"width": 1600, "height": 1000}), screen=size) as page:
        page.set_content('<iframe width="1500" height="50" srcdoc="<!doctype html><p>"></iframe>')
        (frame := page.frames[1]).add_style_tag(content=View._css)
        frame.evaluate(IN_A_FRAME, [View._esm, view.get_state()])
        expect(frame.locator(".kurs-picture")).to_have_css("font-size", re.compile(r"^15\."))


def test_sliders_and_picking_need_only_anywidgets_documented_model(tab, server):
    write_notebook(server.folder / "a.ipynb", [DOCUMENTED, *CELLS[:2]])
    wanted = labs.dashboard()
    with opened(tab, server, "a.ipynb"):
        lab = show_cell(tab, LAB)
        lab.locator(".k-tile-map").first.click()
        handle(lab, "Sweeps").press("Home")
        lab.locator(".kurs-stage > div").first.press("ArrowDown")
        wanted.set(sweeps=0, state=(1, 2, 1, 1, 1))
        shows(lab, wanted)


def test_notebook_7_has_labs_cards_stills_and_slides(browser, server):
    cells = [code(f"cell{number}", "slide", source) for number, source in enumerate(CELLS[:3])]
    name, wanted = write(server, "a.ipynb", cells), labs.dashboard()
    with new_page(browser) as page:
        page.goto(server.address("notebooks", name))
        expect(page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")).to_be_attached()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        page.get_by_label("Answer").fill("6")
        page.get_by_role("button", name="Check", exact=True).click()
        expect(page.locator(".kurs-card")).to_contain_text("Right.")
        handle(lab := page.locator(".kurs-lab"), "Sweeps").press("Home")
        lab.locator(".k-tile-map").first.click()
        wanted.set(sweeps=0, state=(1, 1, 1, 1, 1))
        shows(lab, wanted)
        with page.expect_response(lambda got: got.request.method == "PUT" and name in got.url):
            page.keyboard.press("Control+s")
        assert "Sweeps: 0" in (server.folder / name).read_text("utf-8")
        page.locator(".jp-NotebookPanel-toolbar [data-command^=kurs]").click()
        expect(page.get_by_text(re.compile(r"Slide \d of 3"))).to_be_visible()


def test_a_kernel_that_goes_just_after_a_save_leaves_no_error(tab, server):
    write_notebook(server.folder / "a.ipynb", [CELLS[0], CARD])
    with opened(tab, server, "a.ipynb"):
        expect(tab.get_by_label("Answer")).to_be_visible()
        tab.evaluate(f"""void ({PANEL}.sessionContext.session.kernel.requestCommInfo =
            () => Promise.reject(window.dropped = new Error('Canceled')))""")
        command(tab, "docmanager:save")
        tab.wait_for_function("window.dropped")
        page_errors.require_none()
