"""A plot that a lesson's own code draws has both axes labelled, and is saved as a picture."""

import pytest

from tests.helpers.cells import code_cells
from tests.helpers.course import LESSONS


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_plot_has_labelled_axes_and_is_saved(path):
    for cell in code_cells(path):
        if "xlabel=" in cell.source:
            assert "ylabel=" in cell.source
            assert ["image/png" in output.get("data", {}) for output in cell.outputs] == [True]
