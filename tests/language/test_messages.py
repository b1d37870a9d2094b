"""Babel finds every message, so that none is missing from a translation."""

import ast

from kurs import contents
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
        (f"{path}:{line}", text)
        for path in [*PACKAGE.rglob("*.py"), *contents.FOLDER.rglob("*.py")]
        if path != PACKAGE / "words.py"
        for line, text in written(path.read_text("utf-8"))
    ]
    assert len(calls) > 300
    assert [place for place, text in calls if text not in extracted] == []
