"""What the extension needs of JupyterLab, and what the user sees when something is not there."""

import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from nbformat.v4 import new_output
from playwright.sync_api import expect

from tests.helpers.slides import PANEL, cell, code, present, write
from tools.browser import command, load_empty, new_page, open_document, opened

VIEW = "application/vnd.jupyter.widget-view+json"
SLIDES, STILLS, DIRECTION = "present slides", "save pictures", "set out right-to-left text"
# Takes a module out of those that JupyterLab hands to the extension, and to no other.
WITHHOLD = """
let kurs;
Object.defineProperty(window._JUPYTERLAB ??= {}, 'kurs', {
    set: given => kurs = given,
    get: () => ({...kurs, init: shared => kurs.init({...shared, 'MODULE': undefined})}),
});"""
# Each uses one function of extension/private.js, and gives whether JupyterLab went along with it.
PRIVATE = {
    "context.save": """
        const slowly = () => new Promise(done => setTimeout(done, 200));
        const before = () => slowly().then(() => model.setMetadata('late', true));
        fence.aroundSaving(context, before, () => {});
        return (await saved()).late;""",
    "model.toJSON": """
        fence.changeWhatIsSaved(model, all => ({...all, metadata: {changed: true}}));
        return (await saved()).changed && !model.getMetadata('changed');""",
    "renderer.renderModel": """
        const {rendermime} = panel.content, factory = rendermime.getFactory('text/plain');
        let heard = false;
        rendermime.addFactory({...factory, createRenderer(options) {
            const renderer = factory.createRenderer(options);
            fence.aroundDrawing(renderer, (draw, output) => (heard = true, draw(output)));
            return renderer;
        }});
        printed.add({output_type: 'display_data', data: {'text/plain': 'new'}, metadata: {}});
        return heard;""",
    "sharedModel.ydoc": """
        const order = [];
        fence.beforeAChangeIsDrawn(panel, () => order.push('ours'));
        model.cells.changed.connect(() => order.push('cells'));
        await context.revert();
        return order[0] == 'ours' && order.includes('cells');""",
}


def specimen(server, **about):
    """A right-to-left notebook, with a lab whose kernel has gone."""
    data = {"text/plain": "A still", VIEW: {"model_id": "gone", "version_major": 2}}
    lab = code("lab", None, "lab")
    lab.outputs = [new_output("display_data", data, metadata={"kurs_still": True})]
    cells = [cell("prose", source="# نص"), lab]
    return write(server, "specimen.ipynb", cells, kurs={"direction": "rtl"} | about)


def saved_after_an_edit(page, server):
    """The data of the lab's output, in the file."""
    page.locator(".jp-CodeCell .cm-content").fill("edited")
    command(page, "docmanager:save")
    lab = json.loads((server.folder / "specimen.ipynb").read_bytes())["cells"][1]
    assert lab["source"] == ["edited"]
    return lab["outputs"][0]["data"]


def notice(page):
    return page.get_by_role("alert").filter(has_text="kurs")


def failures(page):
    expect(notice(page)).to_be_visible()
    return [each for each in (SLIDES, STILLS, DIRECTION) if each in notice(page).inner_text()]


@pytest.mark.parametrize("interface", PRIVATE)
def test_jupyterlab_still_has(tab, server, interface):
    script = f"""async () => {{
        const fence = await import('/lab/extensions/kurs/private.js');
        const panel = {PANEL}, {{context, model}} = panel, printed = model.cells.get(1).outputs;
        async function saved() {{
            await jupyterapp.commands.execute('docmanager:save');
            return (await jupyterapp.serviceManager.contents.get(context.path)).content.metadata;
        }}
        {PRIVATE[interface]}
    }}"""
    with opened(tab, server, specimen(server), kernel=False) as page:
        expect(page.get_by_text("A still")).to_be_visible()
        assert page.evaluate(script), f"JupyterLab no longer uses {interface} as it did"
        assert notice(page).count() == 0


def without(module, browser, server):
    page = new_page(browser)
    page.add_init_script(WITHHOLD.replace("MODULE", module))
    load_empty(page, server)
    return page


def test_with_no_editor_module_only_the_direction_is_lost(browser, server):
    with without("@codemirror/view", browser, server) as page:
        assert failures(page) == [DIRECTION]
        expect(notice(page)).to_contain_text("JupyterLab has no @codemirror/view")
        notice(page).get_by_role("button", name="Close").click()
        open_document(page, server, specimen(server), kernel=False)
        assert VIEW not in saved_after_an_edit(page, server)
        assert notice(page).count() == 0
        present(page)
        page.keyboard.press("Escape")

        # A fault in the middle of a save.
        page.evaluate("window.structuredClone = () => { throw new Error('No copies') }; null")
        (server.folder / "specimen.ipynb").unlink()
        assert "text/plain" in saved_after_an_edit(page, server)
        assert failures(page) == [STILLS, DIRECTION]


def test_with_no_notebook_module_it_is_set_out_and_saved_and_says_so_in_its_words(browser, server):
    with without("@jupyterlab/notebook", browser, server) as page:
        assert failures(page) == [SLIDES, STILLS]
        hers = {"kurs cannot present slides in this JupyterLab.": "<b>لا شرائح</b>"}
        open_document(page, server, specimen(server, words=hers), kernel=False)
        expect(notice(page)).to_contain_text("<b>لا شرائح</b>")
        expect(page.get_by_role("heading", name="نص")).to_have_css("direction", "rtl")
        assert VIEW in saved_after_an_edit(page, server)


def test_the_server_wants_its_token_and_listens_on_loopback(server):
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(f"{server.url}api/contents")
    sockets = psutil.Process(server.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
