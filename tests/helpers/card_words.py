"""The words that a card shows."""

import re

from bs4 import BeautifulSoup

ENGLISH = re.compile("[A-Za-z]{2,}")


def opened(card):
    for button in *[card.hint_button] * len(card.exercise.hints), card.solution_button:
        button.click()
    return card


def prose(html):
    soup = BeautifulSoup(html, "html.parser")
    for tag in soup.select("code, style"):
        tag.extract()
    return soup.get_text(" ")


def words_in(widget):
    yield getattr(widget, "description", "")
    yield from (label for label, value in getattr(widget, "options", ()))
    if type(widget).__name__ == "HTML":
        yield prose(widget.value)
    for child in getattr(widget, "children", ()):
        yield from words_in(child)
