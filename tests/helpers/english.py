"""The English that is left in a picture."""

import re

# Notation, file kinds, and the names that a user gave.
NOT_ENGLISH = {"max", "PNG", "SVG", "PDF", "high", "low", "search", "wait", "recharge"}


def english(text, own=NOT_ENGLISH):
    return set(re.findall("[A-Za-z]{2,}", text)) - own
