"""Numbers as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kurs.exercises import Number
from kurs.language.numerals import read_number
from tests.helpers.cards import answer


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (
            0.84,
            ["0.84", "0,84", " .84 ", ",84", "٠٫٨٤", "۰٫۸۴", "+0.840", "0,840", "8.4e-1", "84/100"],
        ),
        (-2, ["-2", "−2", "– 2", "-2.", "\u200f-٢", "-2,0"]),
        (1458, ["1458", "1 458", "1\u202f458", "1'458", "١٬٤٥٨", "1,458.0", "1.458,0"]),
        (1.458, ["1.458", "1,4580", "١٫٤٥٨"]),
        (9.97, ["= 9.97", "=9,97", "≈ 9.97", "G = 9.97", "V(0,2)=9,97", "−2 + 6.3 + 5.67 = 9.97"]),
        (0.5, ["½", "= ½", "+½", "1⁄2", "1 / 2"]),
        (0.125, ["12.5%", "12,5 %", "%12,5", "١٢٫٥٪", "= 12.5%"]),
        (-5.5, ["-5½", "−5 ½", "-5 1/2", "-11/2"]),
        (1_000_000, ["1,000,000", "1.000.000"]),
    ],
)
def test_numbers_as_people_type_them(value, spellings):
    assert [read_number(typed) for typed in spellings] == [value] * len(spellings)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        ".",
        "1 2",
        "1,2,3",
        "1,458,1",
        "2*3",
        "nan",
        "inf",
        "1/0",
        "1_0",
        "2²",
        "3 =",
        "1.5½",
        "½½",
        "%",
        "%5%",
        "1 3/2",
        "9" * 99,
        "1,458",
        "١،٤٥٨",
    ],
)
def test_what_is_not_plainly_one_number_is_refused(typed):
    with pytest.raises(ValueError):
        read_number(typed)


@given(st.floats(-999, 999).map(lambda x: round(x, 2)))
def test_a_decimal_comma_reads_like_a_point(value):
    assert read_number(f"{value:.2f}".replace(".", ",")) == value


def test_a_count_has_one_reading_where_a_decimal_has_two():
    cells, states = Number("Cells?", 5103, digits=0), Number("States?", 81, digits=0)
    for typed in "5,103", "5.103", "٥،١٠٣", "= 5 103", "5103.000":
        assert cells.judge(typed).right
    assert states.judge("81.000").right and "81000 or 81.0000?" in states.judge("81,000").message
    assert "9970 or 9.9700?" in Number("Return?", 9.97).judge("9,970").message


def test_typed_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "&lt;b&gt;" in answer(Number("V?", 11.5), "<b>11.5</b>").feedback.value
    assert not answer(Number("V?", 11.5), "open('made', 'w')").verdict.right
    assert not list(tmp_path.iterdir())
