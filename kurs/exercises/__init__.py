"""Exercises that name the mistake. The answers lie in each lesson's folder."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from kurs import contents
from kurs.base.tracebacks import briefly
from kurs.exercises.kinds import Asked, Code, Exercise, Number, Prediction
from kurs.words import _, listed, said

if TYPE_CHECKING:
    from kurs.exercises.card import Card
    from kurs.exercises.progress_card import ProgressCard

EXERCISES: dict[str, Exercise]


@cache
def _of_the_course() -> dict[str, Exercise]:
    return {
        f"{lesson.number}-{name}": exercise
        for lesson in contents.LESSONS
        if lesson.has("exercises")
        for name, exercise in lesson.module("exercises").EXERCISES.items()
    }


def __getattr__(name: str) -> Any:
    """The lessons' answers are worked out on first use. A homework sheet needs none of them."""
    return _of_the_course() if name == "EXERCISES" else contents.find("exercise", name)


def ask(name: str | Prediction | Number) -> "Card":
    """Show a prediction or a question with a number for its answer: the course's, or your own."""
    return _card(*_find(name, code=False))


Asked._repr_mimebundle_ = lambda question, **options: ask(question)._repr_mimebundle_(**options)


def check(name: str | Code, function: Callable[..., Any]) -> "Card":
    """Try your function on small inputs, and say what is wrong with it."""
    if not callable(function):
        slip = _("function must be the function itself: its name, with no brackets after it")
        raise briefly(TypeError(slip))
    return _card(*_find(name, code=True), function)


def progress() -> "ProgressCard":
    """Show what you have done, with buttons to download all your work and to bring it back."""
    from kurs.exercises.progress_card import ProgressCard

    return ProgressCard(_of_the_course())


def _card(name: str, exercise: Exercise, function: Any = None) -> "Card":
    from kurs.exercises.card import Card  # only now, so that judging loads no widgets

    return Card(name, exercise, function)


def _find(name: str | Exercise, code: bool) -> tuple[str, Exercise]:
    """The name that its answer is saved under, and the exercise."""
    if isinstance(name, Exercise):
        from kurs.exercises import met  # which loads IPython

        if isinstance(name, Code) != code:
            raise TypeError("use check(question, function) for a Code, and ask(question) otherwise")
        if isinstance(name, Code):
            name.require_sound()
        asked = repr(name) if isinstance(name, Code) else name.question
        own = f"own-{sha256(asked.encode()).hexdigest()[:12]}"
        opening = met.first_words(name.reference.__name__ if isinstance(name, Code) else asked)
        met.note(own, said(name.title) or opening)
        return own, name
    known = _of_the_course()
    names = [key for key, exercise in known.items() if isinstance(exercise, Code) == code]
    if name not in names:
        raise ValueError(
            _(
                "{name} must be one of {choices}, not {value!r}",
                name="name",
                choices=listed(names),
                value=name,
            )
        )
    return name, known[name]


__all__ = ["EXERCISES", "Code", "Number", "Prediction", "ask", "check", "progress"]
