"""On a page, bookkeeping code is folded away, and results are as large as the prose."""

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

import kurs
from kurs import words
from kurs.command.main import main

LABELS = {"en": "Code", "tr": "Kod", "ar": "الشيفرة"}


def written(folder, language="en"):
    tables = kurs.Table(["ours"], [[1]]), pd.DataFrame({"frame": [1]})
    outputs = [new_output("display_data", {"text/html": t._repr_html_()}) for t in tables]
    outputs.append(new_output("stream", text="printed"))
    cells = [
        new_markdown_cell("Prose"),
        new_code_cell("bookkeeping", outputs=outputs, metadata={"tags": ["hide-input"]}),
        new_code_cell("teaching", metadata={"tags": ["other"]}),
    ]
    (folder / "hers").mkdir()
    notebook = new_notebook(cells=cells, metadata={"kurs": {"language": language}})
    nbformat.write(notebook, folder / "hers/index.ipynb")
    assert main(["html", str(folder / "out"), "--from", str(folder / "hers")]) == 0
    return (folder / "out/index.html").as_uri()


@pytest.mark.parametrize("language", [code for code in words.languages() if code in LABELS])
def test_folded_code_opens_by_a_click_and_by_a_key(each_browser, tmp_path, language):
    with each_browser.new_page() as page:
        page.goto(written(tmp_path, language))
        code = page.get_by_text("bookkeeping")
        expect(page.get_by_text("teaching")).to_be_visible()
        expect(page.get_by_text("printed")).to_be_visible()
        expect(code).to_be_hidden()
        page.get_by_text(LABELS[language], exact=True).click()
        expect(code).to_be_visible()
        page.keyboard.press("Enter")
        expect(code).to_be_hidden()


def test_results_are_as_large_as_the_prose(browser, tmp_path):
    with browser.new_page() as page:
        page.goto(written(tmp_path))
        sizes = {
            page.get_by_text(text, exact=True).evaluate("x => getComputedStyle(x).fontSize")
            for text in ("Prose", "ours", "frame", "printed")
        }
        assert len(sizes) == 1
