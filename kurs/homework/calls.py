"""Questions go to the student's code, and plain JSON comes back. Only that is ever judged.

`answer` runs beside her code. The rest may run in another process, which trusts nothing it reads.
"""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from kurs import contents
from kurs.base.own_code import Printed
from kurs.base.tracebacks import PACKAGE, briefly, describe
from kurs.exercises import trials
from kurs.exercises.kinds import Feedback, Verbatim
from kurs.exercises.trials import Case, Trial
from kurs.words import _

SOLVERS = "learners", "engine", "measures", "logs/judging", "exercises", "labs"
NOT_HERS = (*(str(PACKAGE / part) for part in SOLVERS), str(contents.FOLDER))
ENVIRONMENT = str(PACKAGE / "measures/recording.py")  # what an agent is given to step through
REPLY = "application/x-kurs-reply"
LONGEST_REPLY = 5_000_000  # characters


class Question(NamedTuple):
    """Call `name` on each case, or with no cases, give its value.

    `through(function, *case)` makes the call, if it takes more than passing the case.
    """

    name: str
    cases: Sequence[Case] | None = None
    through: Callable[..., Any] | None = None


Ask = Callable[[Question], str]


class Unanswered(ValueError):
    """Says why there is nothing to judge. A second argument is the error that Python showed."""


class Stopped(Unanswered):
    """Her code ran out of time or crashed, or was never defined."""


class Borrowed(BaseException):
    """Not an Exception, so that it ends all the calls and not only one."""


def verdict_on(error: ValueError) -> Feedback:
    why, *shown = error.args
    return Feedback(False, why, [Verbatim(text) for text in shown if text])


def asking(names: Mapping[str, Any]) -> Ask:
    return partial(answer, names=names)


def in_this_notebook(question: Question) -> str:
    return answer(question, vars(sys.modules["__main__"]))


def answer(question: Question, names: Mapping[str, Any]) -> str:
    name, cases, through = question
    if name not in names:
        missing = _("Nothing is named {name}. Its cell may have failed.", name=name)
        return _refusal(missing, "stopped")
    if cases is None:
        return json.dumps({"reply": _plain(names[name])})
    if not callable(names[name]):
        return _refusal(_("{name} must be a function. Is the name used for more?", name=name))
    function, replies = partial(_alone, names[name]), []
    for case in cases:
        try:
            trial = trials.attempt(partial(through, function) if through else function, case)
        except Borrowed as borrowed:
            advice = _("This calls {name} from kurs, so it earns nothing.", name=borrowed.args[0])
            return _refusal(" ".join([advice, _("Write the steps yourself.")]))
        printed = "\n".join(trial.printed.lines)
        replies.append([_plain(trial.result), trial.error and describe(trial.error), printed])
        if trial.error:
            break
    return json.dumps({"reply": replies})


def _refusal(why: str, kind: str = "refusal") -> str:
    return json.dumps({kind: why})


def _alone(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call it with no help from kurs, but for any function that it is handed."""
    borrowed = []

    def watch(frame: FrameType, event: str, _value: Any) -> None:
        file = frame.f_code.co_filename
        if event == "call" and file.startswith(NOT_HERS) and file != ENVIRONMENT:
            borrowed.append(frame.f_code.co_name)
            raise Borrowed(borrowed[0])

    handed = [partial(_lent, each) if callable(each) else each for each in arguments]
    try:
        with _profiled(watch):
            return function(*handed)
    finally:
        if borrowed:  # even if she caught it
            raise Borrowed(borrowed[0])


def _lent(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    with _profiled(None):
        return function(*arguments, **options)


@contextmanager
def _profiled(watch: Any) -> Iterator[None]:
    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)


def _plain(value: Any, depth: int = 8) -> Any:
    if hasattr(value, "__array__") and not isinstance(value, type):
        value = np.asarray(value).tolist()
    if depth and isinstance(value, Mapping):
        return {"pairs": [_plain(pair, depth) for pair in value.items()]}
    if depth and isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value]
    if isinstance(value, int) and value.bit_length() > 1000:  # too long to be a float, or text
        return np.inf
    return value if isinstance(value, int | float | str | None) else repr(value)[:200]


def _from_pairs(found: dict[str, Any]) -> dict[Any, Any]:
    if "pairs" not in found:
        return found
    return {tuple(key) if isinstance(key, list) else key: item for key, item in found["pairs"]}


@contextmanager
def _reading(text: str) -> Iterator[Any]:
    if len(text) > LONGEST_REPLY:
        raise Unanswered(_("The result is far too large."))
    try:
        found = json.loads(text, object_hook=_from_pairs)
        if "refusal" in found:
            raise Unanswered(str(found["refusal"]))
        if "stopped" in found:
            raise Stopped(str(found["stopped"]))
        yield found["reply"]
    except Unanswered:
        raise
    except (ValueError, TypeError, LookupError, RecursionError):
        raise Unanswered(_("The result cannot be read.")) from None


def value_of(ask: Ask, name: str) -> Any:
    with _reading(ask(Question(name))) as value:
        return value


def trials_of(ask: Ask, question: Question) -> list[Trial]:
    """One for each case, or up to the first that raised an error."""
    with _reading(ask(question)) as replies:
        tried = []
        for result, error, text in replies:
            (printed := Printed()).write(str(text))
            tried.append(Trial(result, briefly(Exception(error)) if error else None, printed))
        asked = len(question.cases or ())
        if len(tried) > asked or not (len(tried) == asked or tried[-1].error):
            raise ValueError("not one reply for each case")
        return tried
