"""The plot that a lesson's own cell draws."""

import symtable

import matplotlib.pyplot as plt
import numpy as np

from tests.helpers.cells import names_read, names_set
from tests.helpers.claims import code_of


def plot_of(lesson, old="", new=""):
    """The axes of the lesson's plot, after a change to its cell. Runs only the cells it needs."""
    sources = code_of(lesson)
    (plot,) = [source for source in sources if "plt.show()" in source and "subplots" in source]
    assert old in plot
    needed, wanted = [plot.replace(old, new).replace("plt.show()", "")], set()
    for source in reversed(sources[: sources.index(plot)]):
        wanted |= names_read(symtable.symtable(needed[0], "cell", "exec")) - names_set(needed[0])
        if wanted & names_set(source):
            needed.insert(0, source)
    exec("\n".join(needed), names := {})
    plt.close(names["fig"])
    return names["ax"]


def dots(ax):
    return np.asarray(ax.collections[0].get_offsets()).T
