"""The lessons' own plots show what the prose says. nbval does not look at pictures."""

import numpy as np
import pytest

from tests.helpers.cells import code_cells
from tests.helpers.course import LESSONS
from tests.helpers.student_plots import plot_of


def dots(ax):
    return np.asarray(ax.collections[0].get_offsets()).T


@pytest.mark.parametrize("path", LESSONS[5:], ids=lambda path: path.stem)
def test_each_later_lesson_has_a_short_plot_with_labelled_axes(path):
    plots = [cell for cell in code_cells(path) if "xlabel=" in cell.source]
    assert plots
    for cell in plots:
        assert len(cell.source.splitlines()) <= 8 and "ylabel=" in cell.source
        assert ["image/png" in output.get("data", {}) for output in cell.outputs] == [True]


def test_the_error_stays_under_the_bound():
    bound, error = (line.get_ydata() for line in plot_of(5, '"linear"', '"log"').lines)
    assert (error < bound).all() and bound[-1] < bound[0] / 1000


def test_the_means_gather_around_the_exact_return():
    ax = plot_of(6)
    tallest = max(ax.patches, key=lambda bar: bar.get_height())
    assert sum(bar.get_height() for bar in ax.patches) == 500
    assert abs(tallest.get_x() - ax.lines[0].get_xdata()[0]) < 0.2


def test_the_extreme_values_have_few_samples():
    samples, values = dots(plot_of(7))
    assert len(values) == 103 and max(samples[[values.argmin(), values.argmax()]]) < 5


def test_every_table_delivers_less_than_it_promised():
    ax = plot_of(8)
    promised, delivered = dots(ax)
    low, high = ax.get_ylim()
    assert len(promised) == 200 and (delivered < promised).all()
    assert low < delivered.min() and delivered.max() < high


def test_a_few_cells_take_most_of_the_samples():
    for line in plot_of(9).lines[:2]:
        assert line.get_ydata().sum() == 9000 and line.get_ydata()[:30].sum() > 4500


def test_the_table_says_more_than_the_linear_function():
    table, linear = dots(plot_of(10))
    assert len(table) == 488 and np.mean(linear < table) > 0.75
    table, linear = dots(plot_of(10, ">= 1", "== 0"))
    assert not table.any() and linear.all()
