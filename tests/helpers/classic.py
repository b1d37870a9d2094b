"""The classic notebook, with ipywidgets 7's controls and none of JupyterLab."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.browser import new_page

IS_UP = "window.Jupyter?.notebook?.kernel?.info_reply.status == 'ok'"
HAS_WIDGETS = "'jupyter.widget' in Jupyter.notebook.kernel.comm_manager.targets"
ALL_RAN = """Jupyter.notebook.get_cells().every(
    cell => cell.cell_type != 'code' || Number.isInteger(cell.input_prompt_number))"""


def with_source(notebook, source):
    return next(c for c in notebook.cells if c.cell_type == "code" and source in c.source)


@contextmanager
def classic_notebook(python, folder):
    """Gives the address of a notebook, with a gap for its name."""
    with TemporaryDirectory() as home:
        places = {f"JUPYTER_{kind}_DIR": home for kind in ("CONFIG", "DATA", "RUNTIME")}
        options = "--no-browser", "--allow-root", "--ip=127.0.0.1", "--log-level=ERROR"
        process = subprocess.Popen(
            [python, "-m", "notebook", *options], cwd=folder, env=os.environ | places
        )
        try:
            note, deadline = Path(home, f"nbserver-{process.pid}.json"), time.monotonic() + 120
            while not (note.exists() and note.read_text().endswith("}")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            yield "{url}notebooks/{{}}?token={token}".format_map(json.loads(note.read_text()))
        finally:
            process.terminate()
            process.wait()


@contextmanager
def ran(browser, address, name):
    """Gives a function that scrolls to the first cell with some code, and returns its output."""

    def cell(source):
        found = page.locator(".code_cell", has=page.locator(".input", has_text=source)).first
        found.evaluate("cell => cell.scrollIntoView()")
        return found.locator(".output")

    with new_page(browser) as page:
        page.goto(address.format(name))
        page.wait_for_function(f"{IS_UP} && {HAS_WIDGETS}", polling=100)
        page.get_by_role("link", name="Cell", exact=True).click()
        page.get_by_role("menuitem", name="Run All", exact=True).click()
        page.wait_for_function(ALL_RAN, polling=100)
        assert page.locator(".output_error").count() == 0
        yield cell


def drag_to_the_start(lab, description):
    slider = lab.locator(".widget-slider", has_text=description)
    slider.locator(".ui-slider-handle").drag_to(slider.locator(".widget-label"))
