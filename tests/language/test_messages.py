"""Babel finds every message, so that none is missing from a translation."""

import ast

from babel.messages.extract import extract_from_file

from kurs import contents
from tests.helpers.pseudo import PACKAGE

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
    """From its own file, since another file's goes to another catalogue. F-strings can hide one."""
    paths, unseen = [*PACKAGE.rglob("*.py"), *contents.FOLDER.rglob("*.py")], []
    for path in set(paths) - {PACKAGE / "words.py"}:
        extracted = {text for _line, text, *_more in extract_from_file("python", path) if text}
        calls = written(path.read_text("utf-8"))
        unseen += [f"{path}:{line}" for line, text in calls if text not in extracted]
    assert len(paths) > 50 and not unseen, "\n".join(unseen)
