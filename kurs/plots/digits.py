"""Numbers as pictures write them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kurs.words import number

Format = Callable[[float], str]


def _typeset(text: str) -> str:
    return text.replace("-", "−").replace("inf", "∞").replace("nan", "?")


def shown(value: float, digits: int = 2) -> str:
    """With `digits` decimals, unless it is huge."""
    return _typeset(number(value, f"z,.{digits}f")) if abs(value) < 1e6 else brief(value)


def brief(value: float, figures: int = 3, sign: str = "") -> str:
    """With at most `figures` significant figures, but no power of ten for everyday sizes."""
    everyday = 10**figures <= abs(value) < 1e6
    text = number(value, f"{sign},.0f") if everyday else f"{value:{sign}z.{figures}g}"
    return _typeset(text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-"))


def term(text: str) -> str:
    """A written number, to follow an operator."""
    return f"({text})" if text.startswith("−") else text


def first_few(texts: list[str], most: int) -> list[str]:
    return [*texts[:most], "…"] if len(texts) > most else texts


def distinct(values: Any) -> list[str]:
    """As briefly as tells them apart."""
    for figures in range(3, 17):
        if len(set(texts := [brief(value, figures) for value in values])) == len(texts):
            break
    return texts


def suited_to(values: Any, digits: int = 2) -> Format:
    """A format for numbers like these: `digits` decimals, if they are of an everyday size."""
    sizes = np.abs(values, dtype=float)
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    size = np.quantile(sizes, 0.75) if sizes.size else 1
    if not 0.1 <= size < 1e6:
        return partial(brief, figures=3 if size < 0.1 else 4)
    return partial(shown, digits=0 if size >= 1000 else digits)
