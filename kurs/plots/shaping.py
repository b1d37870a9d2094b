"""Before 3.11, matplotlib draws Arabic backwards, with its letters apart. Colab has 3.10."""

from functools import cache
from typing import Any

import matplotlib
from matplotlib.text import Text

from kurs.language.direction import MARKS, RIGHT_TO_LEFT


def as_drawn(line: str) -> str:
    """Its letters in their joined forms, from left to right."""
    from arabic_reshaper import reshape  # Colab's set-up cell brings these two
    from bidi import get_display

    return MARKS.sub("", get_display(reshape(line)))


@cache
def shape_all_text() -> None:
    """Also in a student's own plots. Every line that is measured or drawn passes through here."""
    if matplotlib.__version_info__ >= (3, 11):
        return
    prepare = Text._preprocess_math  # type: ignore[attr-defined]

    def shaped(text: Text, line: str) -> tuple[str, Any]:
        line, is_formula = prepare(text, line)
        left_to_a_browser = matplotlib.rcParams["svg.fonttype"] == "none"
        if (
            is_formula
            or left_to_a_browser
            or not (RIGHT_TO_LEFT.search(line) or MARKS.search(line))
        ):
            return line, is_formula
        return as_drawn(line), is_formula

    Text._preprocess_math = shaped  # type: ignore[attr-defined]
