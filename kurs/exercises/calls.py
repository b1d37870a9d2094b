"""Questions go to the student's code, and plain JSON comes back. Only that is ever judged.

`answer` runs beside her code. The rest may run in another process, which trusts nothing it reads.
"""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kurs.base.own_code import Printed
from kurs.exercises.borrowing import Borrowed, alone
from kurs.exercises.trials import Case, Trial, attempts
from kurs.exercises.verdicts import Feedback, Verbatim
from kurs.words import _

REPLY = "application/x-kurs-reply"
LONGEST_REPLY = 5_000_000  # characters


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


def _trial(result: Any, error: Any, printed: Any, left_out: Any = 0) -> Trial:
    if not 0 <= left_out < 10**12:
        raise ValueError("not a count of lines")
    return Trial(result, str(error or ""), Printed(str(printed), int(left_out)))


def trials_of(ask: Ask, question: Question) -> list[Trial]:
    """One for each case, or up to the first that raised an error."""
    with _reading(ask(question)) as replies:
        tried = [_trial(*reply) for reply in replies]
        asked = len(question.cases or ())
        if len(tried) > asked or not (len(tried) == asked or tried[-1].error):
            raise ValueError("not one reply for each case")
        return tried
