"""The lessons' own plots show what the prose says. nbval does not look at pictures."""

import pytest

from tests.helpers.cells import code_cells
from tests.helpers.course import LESSONS


@pytest.mark.parametrize("path", LESSONS[5:], ids=lambda path: path.stem)
def test_each_later_lesson_has_a_short_plot_with_labelled_axes(path):
    plots = [cell for cell in code_cells(path) if "xlabel=" in cell.source]
    assert plots
    for cell in plots:
        assert len(cell.source.splitlines()) <= 8 and "ylabel=" in cell.source
        assert ["image/png" in output.get("data", {}) for output in cell.outputs] == [True]
