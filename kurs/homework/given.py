"""What a sheet's own cells define is put back after any other cell that changes it."""

import ast
import builtins
import pickle
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from IPython.display import publish_display_data

from kurs.base.waiting import notebook_shell
from kurs.exercises.verdicts import Feedback
from kurs.homework.marks import bundle
from kurs.words import _

FIRST_LINE = "homework.keep_data()"
PUT_BACK = "kurs_put_back"  # in the metadata of the notice, for the marker
DATA = int, float, str, list, tuple, dict, set


def defined_in(source: str) -> list[str]:
    """Only outside any loop or `if`, which leave behind names such as `step` and `ax`."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return []
    names = []
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            names += [each.asname or each.name.partition(".")[0] for each in statement.names]
        elif isinstance(statement, ast.Assign):
            parts = (node for target in statement.targets for node in ast.walk(target))
            found = (node for node in parts if isinstance(node, ast.Name))
            names += [node.id for node in found if isinstance(node.ctx, ast.Store)]
    return names


def _contents(value: Any) -> bytes | None:
    """None for a function or the like, which can be replaced but is not changed in place."""
    if isinstance(value, DATA) or hasattr(value, "__array__"):
        with suppress(Exception):  # it holds something that cannot be copied
            return pickle.dumps(value, protocol=5)  # which keeps an array read-only
    return None


def _tell(told: str, *advice: str) -> None:
    publish_display_data(bundle(Feedback(False, told, list(advice))), {PUT_BACK: True})


class Keeper:
    """A sheet's cell begins with `FIRST_LINE`, or is one of the `cells` that the marker lists."""

    def __init__(self, shell: Any) -> None:
        self.cells: list[str] = []
        self._shell, self._names = shell, shell.user_ns
        self._kept: dict[str, tuple[Any, bytes | None]] = {}
        shell.events.register("post_run_cell", self._after)

    def keep(self, names: Iterable[str]) -> None:
        for name in filter(self._names.__contains__, names):
            self._kept[name] = self._names[name], _contents(self._names[name])

    def _after(self, result: Any) -> None:
        source = result.info.raw_cell
        if source.startswith(FIRST_LINE) or source in self.cells:
            self.keep([*self._kept, *defined_in(self._shell.transform_cell(source))])
        elif changed := list(filter(self._has_changed, self._kept)):
            for name in changed:
                value, contents = self._kept[name]
                self._names[name] = pickle.loads(contents) if contents else value
            self.keep(changed)
            told = _("This cell changed the sheet's {names}.", names=", ".join(changed))
            _tell(told, _("That has been undone. To try things out, use a new name, or a copy."))

    def uncover_builtins(self, _result: Any) -> None:
        """Her `sum = 0` would break each later answer that calls `sum`."""
        pythons = (name for name, value in vars(builtins).items() if callable(value))
        hers = (name for name in pythons if name.isalpha() and name not in self._kept)
        if hidden := [name for name in hers if not callable(self._names.get(name, len))]:
            for name in hidden:
                del self._names[name]
            names = ", ".join(hidden)
            _tell(_("This cell hid Python's own {names}, which later cells get back.", names=names))

    def _has_changed(self, name: str) -> bool:
        (value, contents), now = self._kept[name], self._names.get(name, self)
        return _contents(now) != contents if contents else now is not value


@cache
def keeper() -> Keeper:
    return Keeper(notebook_shell())


def keep_data() -> None:
    """As a cell's first line: no other cell can change what this one defines."""
    if notebook_shell():
        keeper()
