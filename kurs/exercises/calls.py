"""Questions go to the student's code, and plain JSON comes back. Only that is ever judged.

`answer` runs beside her code. The rest may run in another process, which trusts nothing it reads.
"""

import json
import sys
from array import array
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kurs.base.own_code import Printed
from kurs.exercises.borrowing import Borrowed, alone
from kurs.exercises.trials import Case, Trial, Tried, attempts, brief
from kurs.exercises.verdicts import Feedback, Verbatim
from kurs.words import _

REPLY = "application/x-kurs-reply"
LONGEST_REPLY = 5_000_000  # characters
# Exact types, since a subclass could run her code where nothing guards against borrowing.
OTHER_NUMBERS, OTHER_LISTS = (Fraction, Decimal, complex, np.longdouble), (range, deque, array)


class Question(NamedTuple):
    """Call `name` on each case, as `trials.attempts` does. With no cases, give its value."""

    name: str
    cases: Sequence[Case] | None = None
    through: Callable[..., Any] | None = None


Ask = Callable[[Question], str]


class Unanswered(ValueError):
    """Says why there is nothing to judge. A second argument is the error that Python showed."""


class Stopped(Unanswered):
    """Her code ran out of time or crashed, or was never defined."""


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
        return json.dumps({"stopped": missing})
    if cases is None:
        return json.dumps({"reply": _plain(names[name])})
    if not callable(names[name]):
        misnamed = _("{name} must be a function. Is the name used for more?", name=name)
        return json.dumps({"refusal": misnamed})
    try:
        replies = [
            [_plain(result), error, "".join(f"{line}\n" for line in out.lines), out.left_out]
            for result, error, out in attempts(alone(names[name]), cases, through)
        ]
    except Borrowed as borrowed:
        advice = _("This calls {name} from kurs, so it earns nothing.", name=borrowed.args[0])
        return json.dumps({"refusal": " ".join([advice, _("Write the steps yourself.")])})
    return json.dumps({"reply": replies})


def tried_here(function: Callable[..., Any], cases: Sequence[Case], through: Any) -> Tried:
    """For a lesson. Each result goes through JSON here too, so it is judged as on a sheet."""
    tried = []
    for case, trial in zip(cases, attempts(function, cases, through), strict=False):
        result = json.loads(json.dumps(_plain(trial.result)), object_hook=_restored)
        tried.append((case, trial._replace(result=result)))
    return tried


def _plain(value: Any, depth: int = 8) -> Any:
    """What JSON lacks goes in a dictionary whose one key says how to restore it."""
    if hasattr(value, "__array__") and not isinstance(value, type):
        value = np.asarray(value).tolist()
    if isinstance(value, int) and value.bit_length() > 1000:  # too long to be a float, or text
        return np.inf
    if isinstance(value, int | float | str | None):
        return value
    if type(value) in OTHER_NUMBERS and not value.imag:
        with suppress(OverflowError, ValueError):
            return float(value.real)
    if depth and isinstance(value, Mapping):
        return {"pairs": [_plain(list(pair), depth) for pair in value.items()]}
    if depth and (isinstance(value, list | tuple) or type(value) in OTHER_LISTS):
        items = [_plain(item, depth - 1) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    return {"other": brief(value)[:200]}


class _Other(str):
    """How a thing that is not data was shown, such as a set or a generator."""

    __repr__ = str.__str__


def _restored(found: dict[str, Any]) -> Any:
    for key, kind in ("pairs", dict), ("tuple", tuple), ("other", _Other):
        if key in found:
            return kind(found[key])
    return found


@contextmanager
def _reading(text: str) -> Iterator[Any]:
    if len(text) > LONGEST_REPLY:
        raise Unanswered(_("The result is far too large."))
    try:
        found = json.loads(text, object_hook=_restored)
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


def _trial(result: Any, error: Any, printed: Any, left_out: Any = 0) -> Trial:
    if not 0 <= left_out < 10**12:
        raise ValueError("not a count of lines")
    return Trial(None if error else result, str(error or ""), Printed(str(printed), int(left_out)))


def trials_of(ask: Ask, question: Question) -> list[Trial]:
    """One for each case, or up to the first that raised an error."""
    with _reading(ask(question)) as replies:
        tried = [_trial(*reply) for reply in replies]
        asked = len(question.cases or ())
        if len(tried) > asked or not (len(tried) == asked or tried[-1].error):
            raise ValueError("not one reply for each case")
        return tried
