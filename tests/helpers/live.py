"""Live labs and cards in JupyterLab, without a kernel for each or a whole lesson's arithmetic."""

import ast
import builtins
from contextlib import contextmanager

from tests.helpers.course import ROOT
from tests.helpers.pseudo import pseudo_language
from tests.helpers.screens import settle
from tests.helpers.slides import PANEL, code, write
from tools.browser import command, opened

START = f"""import os, sys, time
sys.path.append({str(ROOT)!r})
os.environ["KURS_ANSWERS"] = "off"  # so that each lab and card starts afresh
from kurs import exercises, labs, words
from kurs.labs import controls, crowding
from kurs.labs.lab import Lab
from kurs.plots import Text
from tests.helpers.worlds import WORLDS
crowding.PATIENCE = 1e9  # or other tests would keep it from drawing ahead
words.use("en")"""


def select(page, ids):
    page.evaluate(
        f"""ids => {{
            const cells = {PANEL}.content;
            const chosen = cells.widgets.filter(c => ids.includes(c.model.id));
            cells.deselectAll();
            cells.activeCellIndex = cells.widgets.indexOf(chosen[0]);
            if (chosen.length > 1) chosen.forEach(cell => cells.select(cell));
        }}""",
        ids,
    )


def run(page, *ids):
    select(page, ids)
    command(page, "notebook:run-cell")


@contextmanager
def workbench(tab, server, more_cells=()):
    """A running notebook, with a cell in which `shown` puts one lab or card after another."""
    with pseudo_language(server.folder):
        pass
    cells = [code("start", "slide", START), code("work", "skip", ""), code("below", "skip", "0")]
    with opened(tab, server, write(server, "bench.ipynb", [*cells, *more_cells]), run=False):
        run(tab, "start")
        yield tab


def shown(page, call, language="en"):
    """The lab or card that the call gives. The language is English, or the made-up "xx"."""
    source = f"words.use({language!r}, '.')\n{call}"
    page.evaluate(f"text => {PANEL}.model.cells.get(1).sharedModel.setSource(text)", source)
    run(page, "work")
    cell = page.locator('.jp-Cell[data-windowed-list-index="1"]')
    assert "Traceback" not in cell.inner_text()
    box = cell.locator(".kurs-lab:has(.k-head), .kurs-card:has(button)")
    box.wait_for()
    box.evaluate("box => box.scrollIntoView()")
    settle(page)
    return box


def is_a_widget(cell):
    """A lab or a card. A progress bar has the same mark, but only plain text."""
    stills = (out for out in cell.get("outputs", []) if "kurs_still" in out.get("metadata", {}))
    return any(out.data.keys() - {"text/plain"} for out in stills)


def cells_with_widgets(cells):
    """A lesson's first code cell, and each lab and card that needs no other cell's work."""
    chosen, known = [], set(dir(builtins))
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        if chosen and not is_a_widget(cell):
            continue
        used, made = set(), set()
        for node in ast.walk(ast.parse(cell.source)):
            match node:
                case ast.Name(name, ast.Load()):
                    used.add(name)
                case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                    made.add(name)
                case ast.alias(name, alias):
                    made.add(alias or name.partition(".")[0])
        if used <= known | made:
            chosen.append(cell)
            known |= made
    return chosen
