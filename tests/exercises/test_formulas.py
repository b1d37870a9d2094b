"""TeX becomes MathML that means the same, or is shown as its source."""

import pytest
from bs4 import BeautifulSoup

from kurs.command import fragments
from kurs.exercises import markup
from kurs.exercises.formulas import formula, unknown_in


def drawn(tex):
    return BeautifulSoup(formula(tex, wide=True), "html.parser")


@pytest.mark.parametrize(
    ("tex", "part", "text"),
    [
        (r"\arg\max_a Q", "munder", "arg\u2009maxa"),
        (r"\operatorname*{arg\,min}_a Q", "munder", "arg\u2009mina"),
        (r"\arg z", "mo", "arg"),
        (r"\left[ \sum_{i}^n x \right]", "munderover", "∑in"),
        (r"\int_0^1 x", "msubsup", "∫01"),
        (r"\mathrm{E}", "mi[mathvariant=normal]", "E"),
        (r"\mathbb R \mathbb{1} \mathcal S \boldsymbol\theta \mathbf{Ab}", "math", "ℝ𝟙𝒮𝜽𝐀𝐛"),
        (r"\big\{ x \big\}", "math", "{x}"),
        (r"a \sim b^* := 1 + \dots + n", "math", "a∼b∗≔1+⋯+n"),
        (r"\begin{aligned} a &= b \\[2pt] &= c \end{aligned}", "mtr + mtr", "=c"),
        (r"\begin{gather*} a \\ b \end{gather*}", "mtr + mtr", "b"),
        (r"\begin{multline} a \\ + b \end{multline}", "mtr + mtr", "+b"),
        (r"\begin{eqnarray*} a &=& b \\ &=& c \end{eqnarray*}", "mtr + mtr", "=c"),
        (r"\begin{equation} a \label{first} \end{equation}", "math", "a"),
        (r"\begin{cases} 1 & \text{if $a$} \\ 0 & \text{5\%} \end{cases}", "mtd + mtd mi", "a"),
        (r"\text{5\%}", "mtext", "5%"),
        (r"\text{\$5}", "mtext", "$5"),
        (r"\textrm{if $a$}", "mi", "a"),
        (r"\mbox{if $a$}", "mi", "a"),
        (r"\begin{align} a &= b \\ &= c \end{align}", "math", "a=b=c"),
        (r"\hat Q", "mover[accent]", "Qˆ"),
        (r"\overline{AB} + 1", "[style*=border-top]", "AB"),
        (r"\boxed{x} + 1", "[style*=border]", "x"),
        (r"a - b = -1", "mo[form=prefix] + *", "1"),
        (r"\text{<b>bold</b>}", "mtext", "<b>bold</b>"),
    ],
)
def test_what_is_drawn(tex, part, text):
    assert drawn(tex).select_one(part).text == text


@pytest.mark.parametrize(
    "tex",
    [
        r"\gama + 1",
        r"x_{\nosuch}",
        r"\mathbold{xy}",
        r"\text{a \nosuch}",
        r"\left\nosuch x \right)",
        r"\begin{nosuch} a \end{nosuch}",
        r"\begin{cases} a",
        r"\frac{a}",
        r"\frac{a}{b",
        r"a}",
        r"\left( a",
        r"a & b",
        r"x^",
        r"x_1_2 <b>",
        r"\sqrt",
    ],
)
def test_unknown_or_broken_tex_is_found_in_prose_and_on_a_card(tex):
    for html in fragments.markdown(f"${tex}$"), markup.paragraph(f"$${tex}$$", with_code=True):
        assert unknown_in(html) == [tex]
        assert BeautifulSoup(html, "html.parser").text.strip() == tex


def test_dollars_that_would_be_shown_raw_are_found():
    assert unknown_in(formula(r"\textbf{if $a$}", wide=True)) == [r"\textbf{if $a$}"]


def test_tex_that_is_quoted_as_code_is_no_fault():
    assert unknown_in(fragments.markdown(r"`$\gama$` is not $\gamma$")) == []
