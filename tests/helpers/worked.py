"""Checking a worked line as a student would, from the text alone.

Each number stands for the range that rounds to it, and a range is an array of its two ends.
"""

import ast
import re

import numpy as np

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
