"""The lessons that come with kurs. An instructor's own need not follow their conventions."""

import nbformat
import pytest

from kurs import contents
from kurs.exercises import EXERCISES
from tools import sources

NAMES = """
01-returns 02-state 03-immediate-reward 04-bellman 05-dynamic-programming 06-monte-carlo
07-temporal-difference 08-action-values 09-coverage 10-beyond-the-table 11-bandits
12-online-control 13-n-step 14-dyna 15-safe-improvement 16-off-policy-evaluation
17-your-own-problem
""".split()  # noqa: SIM905
LESSONS = {lesson.number: lesson for lesson in contents.LESSONS if lesson.name in NAMES}


def needs(name):
    """The mark for a test of the lesson, or the exercise, whose name begins with this number."""
    return pytest.mark.needs(NAMES[int(name[:2]) - 1])


def listed(cases):
    """The cases whose first item is of a lesson that is in the course."""
    return [case for case in cases if case[0][:2] in LESSONS]


def exercises_of(kind):
    return [n for n, each in EXERCISES.items() if n[:2] in LESSONS and isinstance(each, kind)]


def built_cells(name):
    return nbformat.read(sources.notebook_of(LESSONS[name[:2]]), 4).cells
