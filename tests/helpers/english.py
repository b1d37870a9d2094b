"""The English that is left in a picture."""

import re
from html import unescape

from kurs.labs.saving import captioned
from kurs.labs.stills import members

# Notation, file kinds, and the names that a user gave.
NOT_ENGLISH = {"max", "PNG", "SVG", "PDF", "high", "low", "search", "wait", "recharge"}


def english(text, own=NOT_ENGLISH):
    return set(re.findall("[A-Za-z]{2,}", text)) - own


def written(lab):
    """The picture's text. A parser would take longer than the drawing did."""
    assert lab.error is None, (lab.error, lab.settings)
    return unescape(re.sub("<[^>]*>", "\n", lab.view.html))


def all_words(lab):
    """What is written, what a screen reader says, and what is on the controls."""
    spoken = [unescape(label) for label in re.findall('aria-label="([^"]*)"', lab.view.html)]
    for control in [member for row in lab.rows for member in members(row)]:
        spoken += [control.description, *(label for label, _ in getattr(control, "options", ()))]
        spoken += [control.value] if "Label" in type(control).__name__ else []
    return " ".join([written(lab), repr(captioned(lab)).partition("\n\n")[0], *spoken])
