"""Holding a lesson to what it says in general."""

from functools import wraps

import kurs
from tests.helpers.course import LESSONS
from tests.helpers.prose import prose


def claim(lesson, *sentences):
    def checked(test):
        @wraps(test)
        def both():
            assert [s for s in sentences if s not in prose(LESSONS[lesson])] == []
            test()

        return both

    return checked


def clearly_above(samples, level=0):
    return kurs.Estimate(samples).interval[0] > level
