"""A page brings the font that its formulas need, and unknown TeX does not pass in silence."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from kurs.command import main as command
from kurs.exercises import EXERCISES, Number

SIZES = """async () => {
    await document.fonts.ready;
    const box = (part, n = 0) => document.querySelectorAll(part)[n].getBoundingClientRect();
    return {
        fonts: [...document.fonts].map(font => font.status),
        bracket: box('mo[fence]').height / box('mfrac').height,
        sum: box('munder > mo', 0).height / box('munder > mo', 1).height,
        aligned: box('mtd:first-child > mi', 0).right - box('mtd:first-child > mn', 0).right,
    };
}"""


def save(folder, cell):
    nbformat.write(new_notebook(cells=[cell]), folder / "01-one.ipynb")


def page_of(folder, cell):
    save(folder, cell)
    assert command.main(["html", str(folder / "out"), "--from", str(folder)]) == 0
    return folder / "out/01-one.html"


def test_unknown_tex_in_the_course_stops_it(tmp_path, monkeypatch, capsys):
    cell = new_markdown_cell("$$\n\\gama < 1\n$$")
    monkeypatch.setattr(command, "copy_lessons", lambda folder, _top: save(folder, cell))
    assert command.main(["html", str(tmp_path / "out")]) == 1 and not (tmp_path / "out").exists()
    assert r"01-one.ipynb has unknown or broken TeX: $\gama < 1$" in capsys.readouterr().err


def test_a_diagnosis_is_checked_before_anyone_sees_it(tmp_path, monkeypatch, capsys):
    question = Number("What?", 1, mistakes={r"Is $\gama < 1$, or $\gamma$?": 2})
    monkeypatch.setitem(EXERCISES, "01-own", question)
    card = new_output("display_data", {"text/html": "?"}, metadata={"kurs_exercise": "01-own"})
    page = page_of(tmp_path, new_code_cell("", outputs=[card]))
    assert capsys.readouterr().err == "kurs: 01-one.ipynb has unknown or broken TeX: $\\gama < 1$\n"
    assert "@font-face" in page.read_text("utf-8")


def test_a_page_with_no_formula_carries_no_font(tmp_path):
    assert "@font-face" not in page_of(tmp_path, new_markdown_cell("Words.")).read_text("utf-8")


@pytest.mark.slow
def test_brackets_and_sums_grow_and_lines_align(each_browser, tmp_path):
    text = r"""$$\left[ \frac{\frac ab}{\frac cd} \right] \sum_i x$$

$\sum_i x$

$$\begin{aligned} x &= 1 \\ 1000 &= y \end{aligned}$$"""
    with each_browser.new_page() as page:
        page.goto(page_of(tmp_path, new_markdown_cell(text)).as_uri())
        sizes = page.evaluate(SIZES)
    assert sizes["fonts"] == ["loaded"]
    assert sizes["bracket"] > 0.75 and sizes["sum"] > 1.2 and abs(sizes["aligned"]) < 2
