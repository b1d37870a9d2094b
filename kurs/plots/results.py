"""What `result.plot(ax)` draws."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from kurs.base.estimate import Estimate
from kurs.base.policy import Policy
from kurs.base.results import ActionValues, Values
from kurs.engine.runs import OnlineRuns
from kurs.measures.coverage import WELL_SAMPLED, Coverage
from kurs.measures.ladder import Ladder
from kurs.measures.search import Climb
from kurs.plots import maps, tilings
from kurs.plots.colours import BLUE, GREY, INK, SURE, UNSURE, WHITE
from kurs.plots.digits import suited_to
from kurs.plots.paper import axes, tile_maps
from kurs.plots.runs import mean_and_spread
from kurs.plots.scales import Scale
from kurs.words import N_, _, said


class _Chances(ActionValues):
    quantity = N_("chance")


def _values(ax: Axes, result: Values) -> None:
    layout, values = result.layout, result.values
    counts = getattr(result, "counts", np.where(np.isfinite(values), WELL_SAMPLED, 0))
    number = suited_to(values[counts > 0])
    if values.ndim == 2:
        tile_map = maps.table_tile_map(layout, values, counts, layout.allowed, number)
        down, across = (_("state"), _("action"))[:: 1 if tile_map.tiling.steps[0] else -1]
        ax.set(xlabel=across, ylabel=down)
    else:
        lines, best = maps.numbers(values, counts, number), getattr(result, "best", None)
        if best is not None:
            best = best & (np.isfinite(values) & layout.acting)[:, None]
        tile_map = maps.tile_map("", tilings.of_states(layout), values, lines, counts, arrows=best)
        ax.set_xlabel(" ".join(tilings.how_to_read(layout)), **axes.PLAIN)
    panel = maps.panel("", [tile_map], Scale.of(tile_map.coloured))
    assert panel.scale
    tile_maps.colour_bar(ax, panel.scale, said(getattr(result, "quantity", _("value"))))
    tile_maps.draw(ax, panel.marks(tile_map), 9)


def plot(result: Any, ax: Axes | None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=(9, 4.4))[1]
    if not isinstance(ax, Axes):
        raise TypeError(_("ax must be one matplotlib Axes, not {kind}", kind=type(ax).__name__))
    match result:
        case Values():
            _values(ax, result)
        case Policy():
            chances = np.asarray(result)
            samples = np.where(chances > 0, result.samples[:, None], 0)
            _values(ax, _Chances(result.layout, chances, samples))
        case OnlineRuns():
            band, mean = mean_and_spread(np.arange(result.returns.shape[1]) + 1, result.returns)
            # No colour is given, so that several results can share the axes.
            (line,) = ax.plot(mean.x, mean.y, label=result.name)
            ax.fill_between(band.x, band.y, band.top, color=line.get_color(), alpha=0.2, lw=0)
            ax.set(xlabel=_("episode"), ylabel=_("return: mean, and middle 80% of runs"))
            ax.legend()
        case Coverage():
            names = _("well sampled"), _("thin"), _("empty")
            counts = result.well_sampled, result.thin, result.empty
            ax.bar_label(ax.bar(names, counts, color=(SURE, UNSURE, WHITE), edgecolor=GREY))
            ax.set_ylabel(_("cells"))
        case Estimate():
            ax.hist(result.samples, 20, color=BLUE)
            ax.axvline(result.mean, color=axes.paint(INK), label=str(result))
            if not np.isnan(result.margin):
                ax.axvspan(*result.interval, color=GREY, alpha=0.4)
            ax.set(xlabel=said(result.name), ylabel=_("samples"))
            ax.legend()
        case Climb():
            ax.plot(result.scores, "-o", color=BLUE)
            ax.set(xlabel=_("pass"), ylabel=_("exact return"), xticks=range(len(result.scores)))
        case Ladder():
            rungs = [row[0] for row in result.table().rows][::-1]
            ax.bar_label(ax.barh(rungs, np.sort(result), color=GREY), fmt="%.2f", padding=3)
            ax.set_xlabel(_("exact return"))
    return ax
