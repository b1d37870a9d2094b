"""Numbers, lists and capitals follow the edition, and what it shows can be typed back."""

import pytest

import kurs
from kurs import book, labs, words
from kurs.exercises import Number
from kurs.labs import controls
from kurs.labs.saving import save_beside_the_notebook
from kurs.language.numerals import INVISIBLE, read_number
from kurs.plots.digits import brief, shown
from kurs.plots.scales import percent_axis
from kurs.plots.tilings import action_codes
from kurs.words import N_, speaking
from tests.helpers.course import in_language

HEADER = "episode,state,action,reward,next_state,terminated\n"


@pytest.fixture
def calling(monkeypatch):
    """Fix some translations, so that a better word in the catalogue breaks no test."""

    def calling(**translations):
        monkeypatch.setattr(words.present().catalogue, "gettext", lambda x: translations.get(x, x))

    return calling


@pytest.mark.parametrize(
    ("language", "thousands", "half"),
    [
        ("en", "1,458", "50%"),
        in_language("tr", "1\u202f458", "%50"),
        in_language("ar", "1\u202f458", "50%"),
    ],
)
def test_a_pictures_numbers(language, thousands, half):
    with speaking(language):
        assert (shown(1458, 0), brief(1458), percent_axis().texts[2]) == (
            thousands,
            thousands,
            half,
        )


@pytest.mark.parametrize("language", words.languages())
def test_what_is_shown_can_be_typed_back(language):
    with speaking(language):
        for text, value in [
            (shown(-1458.25), -1458.25),
            (kurs.percent(0.95), 0.95),
            (kurs.percent(-0.125, 1), -0.125),
            ("\u200f٠٫٢٥", 0.25),
            ("0,25", 0.25),
        ]:
            assert read_number(text) == value
        slider = controls.slider("n", 0, 0, 2000)
        assert (slider.answer({"typed": kurs.grouped(1458)}), slider.value) == ("", 1458)


@pytest.mark.needs("11-bandits")
def test_the_sample_average_can_be_typed_in_arabic():
    from kurs_content.lesson11_bandits.bandits_lab import StepOrAverage

    slider = StepOrAverage(options=[("1/n", "average"), ("0.10", 0.1)], value=0.1)
    assert (slider.answer({"typed": "\u200f١/n"}), slider.value) == ("", "average")


@pytest.mark.parametrize("language", [in_language("tr"), in_language("ar")])
@pytest.mark.parametrize(
    ("typed", "digits", "value", "note"),
    [
        ("1.458", 3, 1.458, "as a decimal mark. For 1458"),
        ("1.458", 0, 1458, "was read as 1458"),
        ("1.000", 0, 1, "as a decimal mark. For 1000"),
        ("0.458", 3, 0.458, ""),
        ("1.45", 2, 1.45, ""),
    ],
)
def test_a_card_says_how_it_read_a_point(calling, language, typed, digits, value, note):
    question = Number("?", value, digits=digits)
    assert question.judge(typed).right and not question.judge(typed).details
    with speaking(language):
        calling()
        right, wrong = question.judge(typed), Number("?", 7, digits=digits).judge(typed)
    assert right.right and right.details == wrong.details
    assert note in INVISIBLE.sub("", right.message) and bool(right.details) == bool(note)


@pytest.mark.needs("tr")
def test_a_control_says_how_it_read_a_point(calling):
    with speaking("tr"):
        calling()
        whole, decimal = controls.slider("n", 0, 0, 2000), controls.slider("x", 0, 0, 2000, 0.5)
        assert "read as 1458" in whole.answer({"typed": "1.458"})
        assert "For 1500, type no point" in decimal.answer({"typed": "1.500"})
    assert (whole.value, decimal.value) == (1458, 1.5)


@pytest.mark.parametrize(
    ("language", "expected"),
    [("en", "a, b|a or b"), in_language("tr", "a, b|a veya b"), in_language("ar", "a، b|a أو b")],
)
def test_lists(language, expected):
    with speaking(language):
        assert INVISIBLE.sub("", f"{words.listed('ab')}|{words.listed('ab', 'or')}") == expected


@pytest.mark.parametrize(
    ("language", "names", "codes"),
    [
        ("en", ["idle", "buy"], "IB"),
        in_language("tr", ["ileri", "ısıt"], "İI"),
        in_language("ar", ["البيع", "الشراء", "انتظار"], "بشا"),
    ],
)
def test_an_actions_initial(language, names, codes):
    with speaking(language):
        assert action_codes(kurs.Layout((3, 3), names), 3) == list(codes)


@pytest.mark.needs("tr")
def test_translations_that_share_an_initial_give_way_to_the_names_in_code(calling):
    with speaking("tr"):
        calling(west="batı", wait="dur", south="başka")
        assert action_codes(kurs.Layout((3, 3), [N_("west"), N_("wait")]), 3) == ["B", "D"]
        assert action_codes(kurs.Layout((3, 3), [N_("west"), N_("south")]), 3) == ["W", "S"]


@pytest.mark.needs("tr")
def test_turkish_capitals_name_different_states(tmp_path):
    (path := tmp_path / "log.csv").write_text(HEADER + "1,KIR,x,1,KİR,1", "utf-8")
    layout = kurs.Layout((2,), ["x"], state_names=["kir", "kır"])
    with speaking("tr"):
        trace, picker = kurs.read_log(path, layout=layout), controls.StatePicker(layout)
        assert (trace.states[0], trace.next_states[0]) == (1, 0)
        assert (picker.answer({"typed": "KIR"}), picker.value) == ("", 1)
        assert kurs.read_log(path).layout.state_names == ("KIR", "KİR")


@pytest.mark.needs("tr")
def test_a_policy_finds_its_states_by_turkish_capitals(tmp_path):
    (path := tmp_path / "log.csv").write_text(HEADER + "1,KIR,x,1,KİR,0\n1,KİR,y,1,KIR,1", "utf-8")
    layout = kurs.Layout((2,), ["x", "y"], state_names=["kir", "kır"])
    with speaking("tr"):
        assert layout.probabilities(kurs.read_log(path).behaviour).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("typed", ["yüksek", "YÜKSEK", "high", "HIGH"])
@pytest.mark.needs("tr")
def test_a_state_of_the_course_is_taken_as_shown_and_as_in_code(calling, typed):
    with speaking("tr"):
        calling(high="yüksek", low="düşük")
        picker = controls.StatePicker(book.recycling_robot().layout, 1)
        assert [name for name, _state in picker.options] == ["yüksek", "düşük"]
        assert (picker.answer({"typed": typed}), picker.value) == ("", 0)


@pytest.mark.parametrize(
    ("language", "home", "typed"),
    [in_language("tr", "ev", "3 Ev E5h"), in_language("ar", "البيت", "٣، البيت، ب٥H")],
)
@pytest.mark.needs("01-returns")
def test_staying_home_is_taken_as_shown(calling, language, home, typed):
    from kurs_content.lesson01_returns.moves import read_moves

    with speaking(language):
        calling(home=home)
        assert read_moves(typed, 30) == [2, 5, 5, 4, 5]


def test_a_map_may_hold_invisible_marks():
    assert kurs.Grid("\u200fS . \u2066+\u200e٥\u2069").prizes.tolist() == [[0, 0, 5]]


@pytest.mark.needs("tr")
def test_a_saved_pictures_name(calling, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with speaking("tr"):
        calling(**{(lab := labs.planning()).name: "İlk Işık"})
        save_beside_the_notebook(lab, "svg")
    assert [path.name for path in tmp_path.glob("*.svg")] == ["ilk-ışık-1.svg"]
