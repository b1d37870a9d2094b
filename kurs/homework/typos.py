"""Two slips in an answer's cell: a decimal comma, and an error that leaves the old answer."""

import ast
import re
from typing import Any

from kurs.exercises.numbers import NO_COMMA
from kurs.exercises.verdicts import Feedback
from kurs.homework import sheets
from kurs.homework.marks import Paper
from kurs.language.numerals import read_number
from kurs.words import _, said

TYPED = re.compile(r"(?P<name>\w+) *= *(?P<text>[^=#]+?)\s*(#.*\s*)?")
SETS = re.compile(r"^(?:def +|(?=\w+ *=[^=]))(\w+)", re.M)

_before: dict[str, Any] = {}  # what the running cell is to replace
_left_over: dict[str, Any] = {}  # what a cell failed to replace


def watch(shell: Any) -> None:
    def before(info: Any) -> None:
        _before.clear()
        _before.update({name: shell.user_ns.get(name) for name in SETS.findall(info.raw_cell)})

    def after(result: Any) -> None:
        for name, value in _before.items():
            _left_over.pop(name, None)
            if not result.success and value is not None and shell.user_ns.get(name) is value:
                _left_over[name] = value
        # Python blames 0,05 on octal numbers.
        if re.search(r"\d,0\d", getattr(result.error_before_exec, "text", None) or ""):
            Paper().show(Feedback(False, said(NO_COMMA)))

    shell.input_transformers_cleanup.append(lambda lines: list(map(as_python, lines)))
    shell.events.register("pre_run_cell", before)
    shell.events.register("post_run_cell", after)


def left_over(answer: Any) -> Feedback | None:
    """A check must not pass judgement on an answer that she has since tried to replace."""
    for name, value in _left_over.items():
        if value is answer:
            why = _("The cell that sets {name} failed. Mend it, and run it again.", name=name)
            return Feedback(False, why)
    return None


def as_python(line: str) -> str:
    """`rule_value = 79,08` as she meant it. Only for an answer: `shape = 3,4` is good Python."""
    typed = TYPED.fullmatch(line)
    if not typed or typed["name"] not in sheets.numbers():
        return line
    name, text = typed["name"], typed["text"]
    with_comma = re.fullmatch(r"-?[\d.]+,[\d,.]+", text)
    if not with_comma and _is_python(text):
        return line
    try:
        return f"{name} = {read_number(text)}\n"
    except ValueError:  # as text, its check will say why it cannot be read
        return f"{name} = {text!r}\n" if with_comma else line


def _is_python(text: str) -> bool:
    try:
        return bool(ast.parse(text))
    except SyntaxError:
        return False
