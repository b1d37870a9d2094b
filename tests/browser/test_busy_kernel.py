"""A lab in real JupyterLab, during Run All."""

from playwright.sync_api import expect

from tools.browser import handle, opened, write_notebook

UNTIL_A_SUBSHELL = """async () => {
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    for (let tries = 0; tries < 600; tries++) {
        if ((await kernel.requestListSubshell({}).done).content.subshell_id.length) return;
        await new Promise(done => setTimeout(done, 100));
    }
}"""


def test_a_lab_answers_while_a_later_cell_runs_and_says_when_it_is_busy(tab, server):
    gate = server.folder / "open"
    slow = f"""import os, time
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Text
def wait():
    while not os.path.exists({str(gate)!r}):
        time.sleep(0.05)
def draw(n):
    if n == 2:
        wait()
    return [Text(f"n is {{n}}", [])]
Lab("Slow", draw, {{"n": controls.slider("N", 0, 0, 5)}})"""
    write_notebook(server.folder / "slow.ipynb", [slow, "print('busy', flush=True)\nwait()"])
    with opened(tab, server, "slow.ipynb", run=False) as page:
        try:
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
            lab = page.locator(".kurs-lab")
            expect(lab).to_contain_text("n is 0")
            expect(page.locator(".jp-OutputArea").last).to_contain_text("busy")
            page.evaluate(UNTIL_A_SUBSHELL)
            picture = lab.locator(".kurs-stage > :first-child")
            handle(lab, "N").press("ArrowRight")
            expect(lab).to_contain_text("n is 1")
            handle(lab, "N").press("ArrowRight")
            expect(lab.get_by_role("status")).to_have_text("Working…")
            expect(picture).to_have_css("opacity", "0.3")
        finally:
            gate.touch()
        expect(lab).to_contain_text("n is 2")
        expect(lab.get_by_role("status")).to_have_count(0)
        expect(picture).to_have_css("opacity", "1")


def test_a_cell_and_a_lab_say_that_they_compile_until_it_is_done(tab, server):
    source = f"""import os, time
from numba.extending import overload
from kurs.base.compiled import compiled
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.plots import Text
def compile_until(gate):
    def held(): ...
    @overload(held)
    def while_compiling():
        while not os.path.exists({str(server.folder)!r} + "/compiled-" + gate):
            time.sleep(0.05)
        return lambda: None
    loop = lambda: held()
    loop.__qualname__ = os.urandom(8).hex()
    compiled(loop)()
def draw(n):
    if n:
        compile_until("lab")
    return [Text(f"n is {{n}}", [])]
compile_until("cell")
Lab("Slow", draw, {{"n": controls.slider("N", 0, 0, 1)}})"""
    write_notebook(server.folder / "compiling.ipynb", [source])
    with opened(tab, server, "compiling.ipynb", run=False) as page:
        output, lab = page.locator(".jp-OutputArea").first, page.locator(".kurs-lab")
        try:
            page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
            expect(output).to_contain_text("Compiling…")
        finally:
            (server.folder / "compiled-cell").touch()
        try:
            expect(lab).to_contain_text("n is 0")
            expect(output).not_to_contain_text("Compiling…")
            handle(lab, "N").press("ArrowRight")
            expect(lab.get_by_role("status")).to_contain_text("Compiling…")
        finally:
            (server.folder / "compiled-lab").touch()
        expect(lab).to_contain_text("n is 1")
        expect(output).not_to_contain_text("Compiling…")
