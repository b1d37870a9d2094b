"""Babel finds every message, so that none is missing from a translation."""

import ast

import pytest

from tests.helpers.pseudo import PACKAGE, messages

MESSAGES_TAKEN = {"_": 1, "N_": 1, "ngettext": 2}


def written(source):
    """The line and the message of each call. What is not a literal counts as None."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", getattr(node.func, "attr", None))
            if count := MESSAGES_TAKEN.get(name):
                texts = [a.value if isinstance(a, ast.Constant) else None for a in node.args]
                yield node.lineno, tuple(texts[:count]) if count > 1 else texts[0]


def test_every_message_is_a_literal_that_babel_extracts():
    extracted = {text for text, context in messages() if text}
    calls = [
        (f"{path.relative_to(PACKAGE)}:{line}", text)
        for path in PACKAGE.rglob("*.py")
        if path != PACKAGE / "words.py"
        for line, text in written(path.read_text("utf-8"))
    ]
    assert len(calls) > 300
    assert [place for place, text in calls if text not in extracted] == []


@pytest.mark.parametrize("call", ['_(f"{x} cells")', 'N_("a" + b)', "words._(text)"])
def test_that_check_finds_a_message_that_is_not_a_literal(call):
    assert list(written(call)) == [(1, None)]
