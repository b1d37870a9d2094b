"""Markdown, code and numbers in another language."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kurs
from kurs import words
from kurs.language import texts
from kurs.language.direction import code_as_html, in_order
from kurs.language.numerals import read_number
from tests.helpers.course import in_language


def shouting(_context, english):
    return english.upper()


def test_code_changes_only_in_its_marked_strings_comments_and_docstrings():
    source = (
        'def f(x):\n    """One.\n\n    Two "quoted".\n    """\n'
        '    ### BEGIN SOLUTION\n    return g(_("a # b"), "id # c", \'#\', my_("d"))  # why\n'
    )
    assert texts.code(source, shouting) == (
        'def f(x):\n    """ONE.\n\n    TWO "QUOTED".\n    """\n'
        '    ### BEGIN SOLUTION\n    return g("A # B", "id # c", \'#\', my_("d"))  # WHY\n'
    )


def test_markdown_is_taken_a_paragraph_at_a_time():
    asked = []
    text = "# a\n\nb\nc\n{% if x %}\n- d\n- e\n\n\n$$f$$\n\n<!-- g -->\n```python\nh\n\ni\n```\n"
    assert texts.markdown(text, lambda _, english: asked.append(english) or english) == text
    assert asked == ["# a", "b\nc", "- d\n- e"]


@pytest.mark.parametrize(
    "marked",
    [
        "فالعائد ⟦4 × (−0.04) + 1 = **0.84**⟧.",
        "**قيمة ⟦V⟧** ⟦(0,0)⟧ هي ⟦−2⟧، ويكسب ⟦SARSA⟧ 20.5 (أي ⟦95%⟧).",
        "1. اختر **⟦Run ▸ Run All Cells⟧**. ثم ⟦`a: b|c`⟧ و⟦$x_1$⟧.",
        "## 1. قيمة **⟦V(s)⟧**",
        "[→ 03 المكافأة](03-a.ipynb) · [05 ⟦Dyna⟧ ←](x.ipynb)",
        "| ⟦V\\*, Q\\*⟧ | القيم ⟦(TD)⟧ | ⟦§3.1⟧ |\n|:--|:--|:--|",
        "والعائد = ⟦3 + 4⟧ في ⟦(2, 2, 0)⟧",
        "<details><summary>تلميح</summary>",
        "$$a = b$$",
        "المكافآت ⟦[-2.   7.  1.]⟧ فقط",
        "خوارزمية ⟦Dyna-Q+⟧ و⟦ε⟧-الجشعة",
    ],
)
def test_what_must_keep_its_order_is_set_apart(marked):
    plain = re.sub("[⟦⟧]", "", marked)
    assert in_order(plain, markdown=True) == marked.translate({ord("⟦"): 0x2066, ord("⟧"): 0x2069})


@pytest.mark.parametrize("code", ["    x = f(-1)\n    x", "```\nx = f(-1)\n```"])
@pytest.mark.needs("ar")
def test_code_to_copy_gets_no_marks_which_python_would_refuse(code):
    with words.speaking("ar"):
        assert f'<div dir="ltr">\n\n{code}\n\n</div>' in texts.directed(f"نص\n\n{code}\n\nنص")


def test_in_code_only_the_words_run_from_the_right():
    def marked(code):
        return code_as_html(code).replace('<bdi dir="rtl">', "⟪").replace("</bdi>", "⟫")

    assert (
        marked('["أ", "ب <", 3]  # جـ د\nx')
        == "[&quot;⟪أ⟫&quot;, &quot;⟪ب &lt;⟫&quot;, 3]  # ⟪جـ د⟫\nx"
    )
    assert (
        marked("E: \u2068'a'\u2069 في \u20683\u2069:")
        == "E: ⟪\u2068&#x27;a&#x27;\u2069 في \u20683\u2069:⟫"
    )


@given(st.text("عب aV1.,−=()[]*`${}|\n", max_size=30), st.booleans())
def test_setting_apart_adds_only_pairs_of_marks(text, markdown):
    marked = in_order(text, markdown=markdown)
    assert re.sub("\u2066([^\u2066\u2069]+)\u2069", r"\1", marked) == text


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["1,458", "-12,000", "95%", "1,458.000", "1.458"]),
        in_language("tr", ["1\u202f458", "-12\u202f000", "%95", "1\u202f458.000", "1.458"]),
        in_language("ar", ["1\u202f458", "-12\u202f000", "95%", "1\u202f458.000", "1.458"]),
    ],
)
def test_numbers_are_written_so_that_they_read_back(language, expected):
    with words.speaking(language):
        written = [kurs.grouped(1458), kurs.grouped(-12e3), kurs.percent(0.95)]
        written += kurs.Table(["a", "b"], [[1458.0, 1.458]]).rows[0]
    assert [text.strip("\u2066\u2069") for text in written] == expected
    if language != "en":
        assert list(map(read_number, written)) == [1458, -12000, 0.95, 1458, 1.458]


def test_an_unknown_language_is_refused_and_changes_nothing():
    with pytest.raises(ValueError, match=f"one of {', '.join(words.languages())}, not 'qq'"):
        kurs.use_language("qq")
    assert words.present().code == "en"
