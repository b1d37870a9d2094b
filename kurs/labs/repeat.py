"""An experiment over many data sets, with a progress bar."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

import kurs
from kurs.base import checks
from kurs.base.draws import DATA_SETS
from kurs.base.tracebacks import told_briefly
from kurs.labs.stills import MARK, output_of
from kurs.words import _, ngettext


def repeat(
    experiment: Callable[[int], Any], data_sets: int = 200, *, threads: Any = None
) -> np.ndarray:
    """`kurs.over_data_sets` with a progress bar. The notebook's stop button interrupts it."""
    bar = widgets.IntProgress(max=checks.whole("data_sets", data_sets, 1, DATA_SETS))
    bar.description, bar.style.description_width = _("Data sets"), "initial"
    bar.layout.max_width = "95%"
    text = ngettext("{n} data set", "{n} data sets", data_sets)
    display(output_of(bar) | {"text/plain": text}, metadata=MARK, raw=True)
    with told_briefly(KeyboardInterrupt):
        return kurs.over_data_sets(experiment, data_sets, threads, partial(setattr, bar, "value"))
