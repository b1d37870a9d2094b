"""A card as a student reads and answers it."""

import pytest
from bs4 import BeautifulSoup

from kurs import exercises
from kurs.exercises import Code, Number, Prediction


def discounted_return(rewards, discount):
    return sum(reward * discount**period for period, reward in enumerate(rewards))


RIGHT_CODE = discounted_return
# The exercises of two lessons that no course has.
SPECIMENS = {
    "90-states": Number("How many states?", 81, digits=0),
    "90-return": Number(
        "What is the return?", 9.97, "−2 + 6.3 + 5.67", {"Weigh them.": 12}, ["Weigh.", "Add."]
    ),
    "90-code": Code(discounted_return, [([1, 7], 0.5), ([7], 0.9)]),
    "90-predict": Prediction(
        "Which is it?", {"Under 6": "", "Over 6": "Look again."}, lambda: (0, "It is 4."), ["Sum."]
    ),
    "91-update": Number("What is V?", 11.5),
}


def text(widget):
    """All that is on a card, with its buttons in brackets and its boxes in braces."""
    if widget.layout.display == "none":
        return ""
    kind = type(widget).__name__
    if kind == "HTML":
        return BeautifulSoup(widget.value, "html.parser").get_text(" ")
    if kind == "Button":
        return "" if widget.disabled else f"[{widget.description}]"
    if kind in ("Text", "RadioButtons"):
        return f"{{{widget.value or ''}}}"
    return " ".join(map(text, getattr(widget, "children", ())))


def again(name):
    return text(exercises.ask(name).widget)


def progress():
    return text(exercises.progress().widget).replace("\xa0", " ")


def answer(name, given):
    card = exercises.ask(name)
    card.input.value = given
    card.submit_button.click()
    return card


GAME = "35H124" * 5


def in_a_notebook(call):
    """What a cell shows of the error that `call` raises."""
    with pytest.raises((Exception, KeyboardInterrupt)) as caught:
        call()
    return "\n".join(caught.value._render_traceback_())
