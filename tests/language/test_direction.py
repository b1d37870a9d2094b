"""Python and the extension mark right-to-left text alike."""

import re
import tomllib
from html import unescape
from pathlib import Path
from urllib.parse import quote

import pytest

from kurs.language.direction import code_as_html, rest_in_order

HERE = Path(__file__).parent
CASES = tomllib.loads((HERE / "direction_cases.toml").read_text("utf-8"))
MARKS = str.maketrans("⟦⟪⟨⟧⟫⟩", "\u2066\u2067\u2068\u2069\u2069\u2069")
IN_THE_EXTENSION = """async ([address, kind, texts]) => {
    const {printed, stretchesOfCode, withMarks} = await import(address);
    const mark = {
        lines: line => printed(line).slice(1),  // the first mark turns the whole line
        code: code => withMarks(code, stretchesOfCode(code)),
    };
    return texts.map(mark[kind]);
}"""


def plain(kind):
    return [re.sub("[⟦⟧⟪⟫]", "", case).translate(MARKS) for case in CASES[kind]]


def marked(kind):
    return [case.translate(MARKS) for case in CASES[kind]]


def code_with_marks(code):
    html = code_as_html(code)
    return unescape(html.replace('<bdi dir="rtl">', "\u2067").replace("</bdi>", "\u2069"))


@pytest.mark.parametrize(("kind", "mark"), [("lines", rest_in_order), ("code", code_with_marks)])
def test_in_python(kind, mark):
    assert list(map(mark, plain(kind))) == marked(kind)


@pytest.mark.parametrize("kind", CASES)
def test_in_the_extension(browser, kind):
    source = (HERE.parents[1] / "extension/direction-text.js").read_text("utf-8")
    address = f"data:text/javascript;charset=utf-8,{quote(source)}"
    with browser.new_page() as page:
        assert page.evaluate(IN_THE_EXTENSION, [address, kind, plain(kind)]) == marked(kind)
