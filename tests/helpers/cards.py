"""A card as a student reads and answers it."""

from bs4 import BeautifulSoup

from kurs import exercises
from kurs.exercises import EXERCISES

RIGHT_CODE = EXERCISES["01-code"].reference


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
