"""An exercise on a page. Every verdict is worked out here, and questions.js picks among them."""

import json
from dataclasses import replace
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from kurs.exercises import markup, numbers
from kurs.exercises.kinds import Exercise, Number, Prediction
from kurs.exercises.verdicts import Authored, Feedback
from kurs.language import numerals
from kurs.words import _, said

STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
_SCRIPT = "".join(
    Path(file).with_suffix(".js").read_text("utf-8") for file in (numerals.__file__, __file__)
)


class _Gap(str):
    """Stays open for the script to fill, whatever format the sentence asks of it."""

    def __format__(self, _spec: str) -> str:
        return f"{{{self!s}}}"


def script() -> str:
    """For a page in the present language. It is one block, so its names are its own."""
    rules, sentences = numerals.for_a_page()
    notes = {name: sentences.pop(name) for name in ("as_decimal", "as_whole")}
    notes["changed"] = _("This question has changed since you answered “{text}”.", text="{text}")
    notes["not_kept"] = _("Your work here is not being kept.")
    sentences["not_it"] = _("{value:g} is not it. Try a hint.", value=_Gap("value"))
    sentences |= {"not_typed": _("Type a number first."), "not_chosen": _("Choose one first.")}
    html = {name: markup.feedback(Feedback(False, text)) for name, text in sentences.items()}
    html |= {name: markup.paragraph(text) for name, text in notes.items()}
    given = json.dumps([rules, html]).replace("<", r"\u003c")
    return f"{{\nconst [RULES, SENTENCES] = {given};\n{_SCRIPT}}}\n"


def _button(name: str, label: str) -> str:
    kind = "submit" if name == "check" else "button"
    return f'<button type="{kind}" name="{name}">{escape(label)}</button>'


def _fold(kind: str, title: str, html: str) -> str:
    return f'<details class="{kind}"><summary>{escape(title)}</summary>{html}</details>'


def in_a_notebook(sentence: str, notebook: str) -> str:
    label = escape(_("Open the notebook"))
    return markup.paragraph(sentence) + (notebook and f'<a href="{escape(notebook)}">{label}</a>')


def _choosing(exercise: Prediction) -> tuple[str, str, dict[str, Any]]:
    question = Authored(" ".join([_("Predict."), said(exercise.question)]))
    options = "".join(
        f'<label><input type="radio" name="answer" value="{escape(option)}">'
        f"{markup.paragraph(Authored(said(option)))}</label>"
        for option in exercise.options
    )
    verdicts = [(option, markup.feedback(exercise.judge(option))) for option in exercise.options]
    asked = f"<fieldset><legend>{markup.paragraph(question)}</legend>{options}</fieldset>"
    data = {"question": exercise.question, "options": verdicts}
    return asked, _button("check", _("Commit")), data


def _typing(exercise: Number) -> tuple[str, str, dict[str, Any]]:
    known = numbers.ranges(exercise.answer, exercise.rounding, exercise.mistakes)
    ranges = [
        (float(middle), reach, markup.feedback(exercise.when_right if verdict.right else verdict))
        for middle, reach, verdict in known
    ]
    label = escape(_("Answer"))
    box = f'<label>{label} <input name="answer" dir="ltr" spellcheck="false"></label>'
    data = {"question": exercise.question, "ranges": ranges, "whole": not exercise.digits}
    asked = markup.paragraph(Authored(said(exercise.question)))
    return asked, box + _button("check", _("Check")), data


def card(name: str, exercise: Exercise, notebook: str = "", saved: str = "") -> str:
    """With no script, it is the question, with its hints and its solution folded.

    Answers are kept under `name`. `notebook` is the address at which a code task can be done.
    `saved` is the HTML of the card in that notebook, if it was saved with a verdict.
    """
    earlier = saved and _fold("saved", _("As saved in the notebook"), saved)
    if isinstance(exercise, Prediction):  # every option is judged by one run of the experiment
        exercise = replace(exercise, outcome=cache(exercise.outcome))
        asked, controls, data = _choosing(exercise)
    elif isinstance(exercise, Number):
        asked, controls, data = _typing(exercise)
    else:
        asked = saved + in_a_notebook(_("Only a notebook can run and check your code."), notebook)
        controls, data, earlier = "", {}, ""
    controls += _button("hint", _("Hint"))
    controls += "" if isinstance(exercise, Prediction) else _button("solution", _("Show solution"))
    controls += _button("afresh", _("Start afresh"))
    folds = ""
    for number, hint in enumerate(exercise.hints, start=1):
        text = Authored(" ".join([_("Hint {number}:", number=number), said(hint)]))
        folds += _fold("hint", _("Hint"), markup.paragraph(text))
    folds += _fold("solution", _("Show solution"), markup.paragraph(exercise.solution))
    given = escape(json.dumps({"name": name, **data}, ensure_ascii=False))
    return (
        f'<aside><form data-question="{given}" method="dialog" autocomplete="off" tabindex="-1">'
        f'{asked}<div class="controls">{controls}</div><div aria-live="polite">'
        f'<div class="verdict"></div>{folds}<div class="notice"></div></div></form>'
        f"{earlier}</aside>"
    )


def progress(notebook: str = "") -> str:
    """No count: from a disk, Firefox lets no page see what another has kept."""
    note = _(
        "On these pages, your answers are kept in this browser only. "
        "Only the notebooks count your exercises, and let you download your work."
    )
    return f"<aside>{in_a_notebook(note, notebook)}</aside>"
