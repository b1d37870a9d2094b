"""What the labs that learn a table have in common."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import kurs
from kurs.base.results import ActionValues
from kurs.labs.study import Study
from kurs.plots import Scale, maps
from kurs.plots.tiles import Maps


def in_rows(parts: Mapping[str, Any], *sliders: str) -> list[list[Any]]:
    """Those of the sliders that the study has, and then the other controls."""
    return [[s for s in sliders if s in parts], [name for name in parts if name not in sliders]]


def choices(q: ActionValues) -> np.ndarray:
    """The greedy actions, with -1 in a log's states that have no samples to choose by."""
    policy = q.greedy()
    chosen = np.arange(len(policy)), policy
    return np.where((q.counts[chosen] == 0) & (q.values[chosen] == -np.inf), -1, policy)


def view_of(
    study: Study,
    view: str,
    title: str,
    table: ActionValues,
    policy: np.ndarray,
    trace: kurs.Trace,
    scale: Scale,
    state: int,
    height: float,
) -> Maps:
    if view == "Decisions":
        return maps.of_decisions(study.layout, policy, table.counts, trace.possible, state, height)
    cells = table.values, table.counts, trace.possible
    return maps.of_actions(title, study.layout, *cells, scale, study.number, state, height)
