"""Checking a worked line as a student would, from the text alone.

Each number stands for the range that rounds to it, and a range is an array of its two ends.
"""

import ast
import re

import numpy as np

from tests.helpers.seen import Panel, seen

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
SUM = re.compile(rf"(?:max|{NUMBER}|[¼+−×/(), ])+$")


def decimals(text):
    return max((len(digits) for digits in re.findall(r"\.(\d+)", text)), default=0)


def worth(text, places, exact=()):
    """The least and most that it can be, if all but the `exact` factors are rounded to `places`."""

    def span(node):
        match node:
            case ast.Constant(value):
                return value + np.array([-0.5, 0.5]) * 10.0**-places
            case ast.UnaryOp(ast.USub(), inner):
                return -span(inner)[::-1]
            case ast.BinOp(left, ast.Add(), right):
                return span(left) + span(right)
            case ast.BinOp(left, ast.Sub(), right):
                return span(left) - span(right)[::-1]
            case ast.BinOp(left, ast.Mult(), right):
                known = isinstance(left, ast.Constant) and left.value in (0.25, *exact)
                ends = np.outer([left.value] if known else span(left), span(right))
                return np.array([ends.min(), ends.max()])
            case ast.Call(ast.Name("max"), each):
                return np.max([span(one) for one in each], axis=0)
        raise AssertionError(f"Cannot read {text}")

    code = re.sub(r",(?=\d{3})", "", text).translate(
        str.maketrans({"−": "-", "×": "*", "¼": ".25"})
    )
    return span(ast.parse(code.strip(), mode="eval").body)


def agree(left, right, places, exact=()):
    (low, high), (least, most) = (worth(side, places, exact) for side in (left, right))
    return low <= most + 1e-9 and least <= high + 1e-9


def equations(text):
    """Each sum that stands before an equals sign, with its result. A name is not a sum."""
    for line in text.splitlines():
        for left, right in re.findall(rf"([^=:]*) = (?=(−?{NUMBER}))", line):
            if re.search(r"\d\)? [+−×] |max\(|¼", left) and SUM.match(left.strip()):
                yield left.strip(), right


ARITHMETIC = re.compile(r"\d\)? [+−×/] [^=\n]*= −?\d|max\(.*= −?\d")


def checked(text, exact=()):
    """How many sums it has. Zeros at the end may be dropped, so the finest number sets the unit."""
    found = list(equations(text))
    assert len(found) == len(ARITHMETIC.findall(text)), f"A sum was not read in\n{text}"
    for left, right in found:
        assert agree(left, right, max(2, decimals(text)), exact), f"{left} = {right}"
    return len(found)


def checked_in(lab, view=None):
    view, settings = view or seen(lab), lab.settings
    exact = [settings[name] for name in ("discount", "step_size") if name in settings]
    panels = [Panel(head.parent).text for head in view.page.select(".k-head")]
    count = sum(checked(text, exact) for text in panels)
    assert count == len(ARITHMETIC.findall(view.text))
    return count


def anywhere(control, rng):
    if hasattr(control, "options"):
        return control.options[rng.integers(len(control.options))][1]
    offered = control.offered()
    return offered[rng.choice([0, -1, *rng.integers(len(offered), size=4)])]
