"""Every refusal names its argument."""

import pytest

from tests.helpers.bad_input import CASES, GRID, LEARNERS, RULE, TRACE, WORLD


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        pytest.param(
            function, good | {name: value}, name, id=f"{function.__name__}-{name}-{number}"
        )
        for function, good, bad in CASES
        for name, values in bad.items()
        for number, value in enumerate(values)
    ],
)
def test_refused_by_name(function, arguments, name):
    with pytest.raises((ValueError, TypeError), match=name):
        function(**arguments)


@pytest.mark.parametrize("learner", LEARNERS)
def test_zero_sweeps_leave_the_initial_value(learner):
    assert (learner(TRACE, sweeps=0, initial=4).values == 4).all()


def test_checked_arrays_cannot_be_changed_afterwards():
    for array in TRACE.states, WORLD.wear, GRID.model.next_state, RULE:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 10**6
    with pytest.raises(AttributeError):
        WORLD.horizon = -1
