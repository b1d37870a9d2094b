"""A sheet in another language has the same code and keys, and a course keeps to one language."""

import ast
import json
import re
from functools import partial
from itertools import product

import nbformat
import pytest

from kurs import homework, words
from kurs.contents import SHEETS
from kurs.exercises import calls
from kurs.homework import sheets
from kurs.homework.course import language_of, write_course
from kurs.homework.marks import bundle
from kurs.language.direction import MARKS
from tests.helpers.made_up_sheets import respelt, write_made_up
from tests.helpers.sheets import SEEDS, Desk, told_of_number
from tests.helpers.solved import blank, for_each, source, tasks_of, worth
from tests.helpers.student import contents

SHEET = "1-planning"
needs_the_sheet = pytest.mark.needs(SHEET)
every_translation = for_each(
    "language sheet",
    [
        (language, sheet.name)
        for language, sheet in product(words.languages(), SHEETS)
        if (sheet.folder / f"{language}.po").exists()
    ],
)


@pytest.fixture(scope="module")
def catalogues(tmp_path_factory):
    write_made_up(folder := tmp_path_factory.mktemp("locale"), SHEET)
    return folder


@pytest.fixture
def made_up(catalogues, monkeypatch):
    monkeypatch.setattr(words, "CATALOGUES", catalogues)
    monkeypatch.setattr(sheets, "NAMES", [SHEET])
    with words.speaking("xx"):
        yield


def in_language(language, sheet):
    with words.speaking(language):
        return source(sheet, SEEDS[0], True)


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def all_but_strings(code):
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            gaps = [part for part in node.values if isinstance(part, ast.FormattedValue)]
            node.values = sorted(gaps, key=ast.unparse)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


def keys_of(notebook):
    """What each hidden test asks for, with its mistakes' numbers and without their words."""
    found = []

    class Noting:
        @staticmethod
        def mark(*given, mistakes=None, **named):
            found.append((given, named, list((mistakes or {}).values())))

        mark_number = mark

    for hidden in re.findall(r"BEGIN HIDDEN TESTS(.*?)### END", "".join(code_of(notebook)), re.S):
        exec(hidden, {"homework": Noting})
    return found


def assert_only_words_differ(language, sheet):
    english, theirs = in_language("en", sheet), in_language(language, sheet)
    assert [cell.metadata for cell in theirs.cells] == [cell.metadata for cell in english.cells]
    assert [*map(all_but_strings, code_of(theirs))] == [*map(all_but_strings, code_of(english))]
    assert keys_of(theirs) == keys_of(english) and len(keys_of(theirs)) >= len(tasks_of(sheet))
    assert "kurs" not in english.metadata and theirs.metadata.kurs.language == language
    assert f'kurs.use_language("{language}")' in code_of(theirs)[0]
    assert not re.search(rf"{MARKS.pattern}|\\u206", "".join(code_of(theirs)))
    prose = [{c.source for c in n.cells if c.cell_type == "markdown"} for n in (english, theirs)]
    assert not prose[0] & prose[1]


def assert_earns_everything(language, sheet):
    with words.speaking(language):
        assert Desk(notebook := source(sheet)).points == worth(notebook)


@every_translation
def test_only_a_sheets_words_differ_from_the_english(language, sheet):
    assert_only_words_differ(language, sheet)


@pytest.mark.slow
@every_translation
def test_a_solved_sheet_runs_and_earns_everything(language, sheet):
    assert_earns_everything(language, sheet)


@needs_the_sheet
def test_a_new_language_takes_only_catalogues(made_up):
    assert_only_words_differ("xx", SHEET)
    assert_earns_everything("xx", SHEET)


@needs_the_sheet
def test_a_written_answer_runs_from_right_to_left_and_its_model_is_not_handed_out(made_up):
    whole, out = (
        next(cell.source for cell in notebook.cells if cell.metadata.nbgrader.grade_id == "advice")
        for notebook in (in_language("xx", SHEET), blank(SHEET, written=True))
    )
    assert out == '<div dir="rtl" lang="xx">\n\nYOUR ANSWER HERE\n\n</div>'
    assert whole.startswith('<div dir="rtl"') and respelt("Expect less than the promise") in whole


def with_one_changed(english, translation):
    def translate(_context, text):
        return translation if text.startswith(english) else text

    return source(SHEET, SEEDS[0], True, lambda _name: translate)


@pytest.mark.parametrize(
    ("english", "translation"),
    [
        ("In general", "{% if false %}"),
        ("In general", "a {# b #}"),
        ("In general", "{{ seed }}"),
        ("In general", "a\n# b"),
        ("With {{ few }} tries, what do", "no number"),
        ("true V*", 'a "b" c'),
        ("and those moves pay", 'a", "b'),
        ("Each plan, from", "{sizes[1]}"),
        ("Each plan, from", "{sizes[0]} }"),
        ("Try each action so many", 'ends in a "quote"'),
    ],
)
@needs_the_sheet
def test_a_translation_that_would_change_more_than_words_is_refused(made_up, english, translation):
    with pytest.raises(ValueError, match="the xx translation at “"):
        with_one_changed(english, translation)


@pytest.mark.parametrize(
    ("english", "translation"),
    [("In general", '"a" {b} %95 it\'s'), ("true V*", r"it's {a} \"b\"")],
)
@needs_the_sheet
def test_other_quotes_and_braces_stay_as_they_are(made_up, english, translation):
    cells = with_one_changed(english, translation).cells
    assert any(translation in MARKS.sub("", cell.source) for cell in cells)


def test_a_diagnosis_from_a_hidden_test_is_put_in_order_when_it_is_shown():
    judge = partial(told_of_number, 1, 2)
    assert judge({"اقسم على N − 1 هنا.": 1}).headline == "اقسم على \u2066N − 1\u2069 هنا."
    assert judge({"Divide by N − 1.": 1}).headline == "Divide by N − 1."
    assert homework.in_order("تكسب [0 1 2]") == "تكسب \u2066[0 1 2]\u2069"


@needs_the_sheet
def test_the_line_where_her_code_was_stopped_runs_from_left_to_right(made_up):
    def hung(_question):
        raise calls.Stopped(respelt("Too slow."), "while f(x):")

    html = bundle(sheets.task("look_ahead").assess(hung, "look_ahead", 0).verdict)["text/html"]
    assert re.findall(r'<p dir="(\w+)"', html) == ["rtl", "ltr"] and "<code>while f(x):" in html


@pytest.mark.parametrize(("first", "second"), [("en", "xx"), ("xx", "en")])
@needs_the_sheet
def test_a_folder_is_never_given_a_second_language(made_up, tmp_path, first, second):
    assert language_of(tmp_path) is None
    with words.speaking(first):
        write_course(tmp_path)
    whole, sheet = contents(tmp_path), tmp_path / f"source/{SHEET}/{SHEET}.ipynb"
    for lost in sheet, tmp_path / "seed.txt":
        lost.unlink()
        before = contents(tmp_path)
        with words.speaking(second), pytest.raises(ValueError, match=f"--lang {first}"):
            write_course(tmp_path)
        assert contents(tmp_path) == before
        with words.speaking(first):
            write_course(tmp_path)
        assert (contents(tmp_path) == whole) == (lost == sheet)
    nbformat.validate(json.loads(sheet.read_bytes()))


@pytest.mark.needs(SHEET, "2-monte-carlo")
def test_nothing_is_written_if_a_sheet_has_no_translation(made_up, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "NAMES", [SHEET, "2-monte-carlo"])
    with pytest.raises(ValueError, match="no translation of sheets/2-monte-carlo"):
        write_course(tmp_path / "course")
    assert not (tmp_path / "course").exists()
