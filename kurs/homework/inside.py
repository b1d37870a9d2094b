"""What the marker runs inside a student's kernel."""

import pickle
import sys
from contextlib import suppress
from traceback import walk_stack
from typing import Any

import numpy as np
from IPython.display import publish_display_data

from kurs.base.tracebacks import told_briefly
from kurs.base.waiting import notebook_shell
from kurs.exercises import calls
from kurs.homework.given import keeper
from kurs.words import speaking

_under_test: list[str] = []


def reply(pickled: bytes, language: str) -> None:
    with speaking(language), told_briefly(BaseException):
        publish_display_data({calls.REPLY: calls.in_this_notebook(pickle.loads(pickled))})


def keep_cells(sources: list[str]) -> None:
    keeper().cells = sources
    notebook_shell().events.register("post_run_cell", keeper().uncover_builtins)


def stand_in(name: str, source: str, only_on_error: bool) -> None:
    """Later cells get the model's result: always, or only where her function raises an error."""
    names, model = notebook_shell().user_ns, {"np": np}
    exec(source, model)
    right: Any = model[name]
    hers = names.get(name)

    def either(*arguments: Any, **options: Any) -> Any:
        if name in _under_test:
            return hers(*arguments, **options)
        with suppress(Exception):
            if only_on_error:
                return hers(*arguments, **options)
        return right(*arguments, **options)

    names[name] = either
    keeper().keep([name])


def under_test(names: list[str]) -> None:
    _under_test[:] = names


def forget(names: list[str]) -> None:
    for name in names:
        notebook_shell().user_ns.pop(name, None)


def sort_stderr(her_cells: list[str]) -> None:
    name_of = notebook_shell().compile.get_code_name
    sys.stderr = _Sorted(sys.stderr, {name_of(source, source, 0) for source in her_cells})


class _Sorted:
    """nbgrader fails a test that writes to stderr. So what her own cells write goes to stdout."""

    def __init__(self, stderr: Any, her_files: set[str]) -> None:
        self._stderr, self._her_files = stderr, her_files

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stderr, name)

    def write(self, text: str) -> int:
        frames, names = walk_stack(sys._getframe()), notebook_shell().user_ns
        cells = (frame.f_code.co_filename for frame, _line in frames if frame.f_globals is names)
        return (sys.stdout if next(cells, None) in self._her_files else self._stderr).write(text)
