"""How nbgrader marks a submission. A mistake costs its own question, and no later one.

So the notebook is run with help. But help can break an answer that was written to suit her own
function or variable. A question that falls short after help is tried again without, and the better
mark stands.
"""

from contextlib import closing
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors

from kurs.homework.kernel import Kernel
from kurs.homework.plugins.internals import score
from kurs.homework.plugins.records import FINISHED
from kurs.homework.plugins.submissions import Limits, cells_as_set, is_test
from kurs.homework.sitting import Cell, Outcome, Sitting


class Marker(preprocessors.Execute, Limits):
    """Takes the place of nbgrader's own Execute, and heeds its `timeout`."""

    parent: Any

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        as_set = cells_as_set(resources["nbgrader"])
        code = [node for node in nb.cells if node.cell_type == "code"]
        cells = [_cell(node, as_set) for node in code]
        seconds = self.timeout if self.timeout and self.timeout > 0 else inf
        kernel = partial(Kernel, self.parent.supply, Path(resources["metadata"]["path"]), seconds)
        with closing(kernel()) as first:
            outcomes, doubtful = _with_help(Sitting(first, cells, helping=True), cells)
        if doubtful:
            with closing(kernel()) as second:
                _without_help(Sitting(second, cells, helping=False), cells, outcomes, doubtful)
        for count, (node, outcome) in enumerate(zip(code, outcomes, strict=True), start=1):
            node.outputs, node.execution_count = outcome.outputs, count
        with self.parent.hand_in(resources) as (hand_in, _gradebook):
            nb.metadata[FINISHED] = hand_in.fingerprint()
        return nb, resources


def _cell(node: NotebookNode, as_set: dict[str, tuple[dict[str, Any], str]]) -> Cell:
    roles, source = as_set.get(node.metadata.get("nbgrader", {}).get("grade_id"), ({}, ""))
    if is_test(roles):
        return Cell(source, hers=False, points=roles["points"])
    # By its text, since a cell that she pasted into a new notebook has lost its role.
    given = (text for roles, text in as_set.values() if not roles["solution"])
    edited = all(node.source != text for _roles, text in as_set.values())
    return Cell(node.source, hers=node.source not in given, edited=edited)


def _with_help(sitting: Sitting, cells: list[Cell]) -> tuple[list[Outcome], list[int]]:
    """Also gives the places of the tests that fell short after help, where she had tried."""
    outcomes, doubtful, tried = [], [], False
    for place, cell in enumerate(cells):
        if cell.hers:  # an answer may have several tests
            tried = cell.edited or (tried and cells[place - 1].points is None)
        may_differ = tried and sitting.helped
        outcomes.append(outcome := sitting.run(cell))
        falls_short = cell.points and score(outcome.outputs, cell.points) < cell.points
        if may_differ and falls_short and not outcome.stuck:
            doubtful.append(place)
    return outcomes, doubtful


def _without_help(
    sitting: Sitting, cells: list[Cell], outcomes: list[Outcome], doubtful: list[int]
) -> None:
    """A question that does better takes its outputs from this run."""
    question: dict[int, Outcome] = {}
    for place, cell in enumerate(cells[: doubtful[-1] + 1]):
        if outcomes[place].stuck:  # it would only take as long again
            sitting.forget(outcomes[place].culprits)
        else:
            question[place] = sitting.run(cell)
        if place in doubtful:
            alone, helped = (score(run[place].outputs, cell.points) for run in (question, outcomes))
            if alone > helped:
                for each, outcome in question.items():
                    outcomes[each] = outcome
        if cell.points is not None:
            question.clear()
