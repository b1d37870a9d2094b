"""No error that a student can meet is in English, in another language."""

import ast
import re
import warnings

import pytest

import kurs
from kurs import contents
from tests.helpers import bad_logs
from tests.helpers.bad_input import CASES
from tests.helpers.course import TRANSLATIONS
from tests.helpers.pseudo import PACKAGE, pseudo_language

QUOTED = re.compile(r"'[^']*'|“[^”]*”|<[^>]*>")  # what the student gave
TWO_WORDS = re.compile(r"\b[A-Za-z]{2,} [a-z]{2,}\b")
# These speak to instructors, write CSS, are what formats numbers, or catch their own errors.
LEFT_OUT = "command", "homework", "language", "plots/web", "contents.py", "words.py"
LEFT_OUT += ("exercises/calls.py",)
SOURCES = [
    p for p in PACKAGE.rglob("*.py") if not any(p.is_relative_to(PACKAGE / x) for x in LEFT_OUT)
]
if TRANSLATIONS:
    SOURCES += [path for lesson in contents.LESSONS for path in lesson.folder.glob("*.py")]
# Only someone who writes a question meets an error about these.
FOR_AUTHORS = re.compile(r"\b(a Code|reference|outcome|cases|options|each of)\b|^ must be ")
TELLING = re.compile(r".*Error|Diverged|_?refuse|_refusal|error|warn|whole|rate|option|instance")


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    with pseudo_language(tmp_path_factory.mktemp("language")):
        yield


def english(message):
    """Names of arguments stay, but each in a gap of its own, so no two stand side by side."""
    assert re.search("[\u05d0-\u05ea]", str(message))
    return TWO_WORDS.findall(QUOTED.sub("", str(message)))


@pytest.mark.parametrize(("function", "good", "bad"), CASES, ids=[c[0].__name__ for c in CASES])
def test_a_bad_argument(made_up, function, good, bad):
    for name, values in bad.items():
        for value in values:
            with pytest.raises((ValueError, TypeError)) as refusal:
                function(**good | {name: value})
            assert english(refusal.value) == []


def test_a_mistake_in_a_log(made_up, tmp_path):
    cases = [(bad_logs.CLEAN.replace(old, new), {}) for old, new, _message in bad_logs.MISTAKES]
    for text, options, *_message in [*cases, *bad_logs.UNREADABLE]:
        (tmp_path / "log.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        with pytest.raises((ValueError, TypeError)) as refusal:
            kurs.read_log(tmp_path / "log.csv", **options)
        assert english(refusal.value) == []


def test_a_logs_warnings(made_up, tmp_path):
    (path := tmp_path / "log.csv").write_text(
        bad_logs.SHORT + "".join(f"{i},a,x,1,0\n{i},a,x,1,1\n" for i in range(9))
    )
    with warnings.catch_warnings(record=True, action="always") as given:
        kurs.read_log(path).save(path)
    assert [english(each.message) for each in given] == [[], []]


def called(node):
    function = getattr(node, "func", None)
    return getattr(function, "id", getattr(function, "attr", ""))


def literals(node):
    """The texts that are in no message."""
    if isinstance(node, ast.Constant | ast.JoinedStr):
        parts = getattr(node, "values", [node])
        yield "".join(str(part.value) for part in parts if isinstance(part, ast.Constant))
    elif called(node) not in ("_", "N_", "ngettext"):
        for child in ast.iter_child_nodes(node):
            yield from literals(child)


def untranslated(source):
    return {
        text
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Raise) or TELLING.fullmatch(called(node))
        for text in literals(node)
        if re.search(r"[A-Za-z]{2} +[a-z]{2}", text)
    }


def formatted_by_hand(source):
    """The lines that group thousands or write a percentage, other than through `words`."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FormattedValue) and node.format_spec:
            wrong = re.search("[,%]", "".join(literals(node.format_spec)))
        elif isinstance(node, ast.JoinedStr):
            wrong = re.search(r"\}%|%\{", ast.unparse(node))
        elif called(node) == "format":
            wrong = re.search(
                r"\{\w*:[^}]*[,%]|^[^ {]*[,%][^ }]*$", "\n".join(literals(node)), re.M
            )
        else:
            wrong = None
        if wrong:
            lines.append(node.lineno)
    return lines


def test_the_source_has_no_error_in_english_alone():
    assert len(SOURCES) > 50
    assert [
        (path, text)
        for path in SOURCES
        for text in untranslated(path.read_text("utf-8"))
        if not (path.parent == PACKAGE / "exercises" and FOR_AUTHORS.search(text))
    ] == []


def test_the_source_formats_no_number_in_english_alone():
    found = {path: formatted_by_hand(path.read_text("utf-8")) for path in SOURCES}
    assert {path: lines for path, lines in found.items() if lines} == {}
