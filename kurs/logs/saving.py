"""The file that `Trace.save` writes. Every later release must still read it.

It has one row a step. What the rows cannot say, such as the states never met, is JSON in the
column headed `kurs`, cut into numbered parts that fit a spreadsheet's cells.
"""

import json
import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from kurs.base import checks, files
from kurs.base.board import Board
from kurs.base.layout import Layout
from kurs.logs.cells import RawLog, tidy
from kurs.logs.headings import SAVED
from kurs.words import _

if TYPE_CHECKING:
    from kurs.worlds.trace import Trace

FORMAT = 1
PART = 30_000  # Excel's cells hold 32,767 characters
_PART = re.compile(r"part (\d+) of (\d+) <(.*)>")
_OUR_HEADER = re.compile(rb"\xef\xbb\xbfepisode,state,.*,discount(,kurs(_\d+)?)+\r\n")


class Description(NamedTuple):
    layout: Layout | None = None
    terminal: np.ndarray | None = None
    reward_range: np.ndarray | None = None
    horizon: int | None = None


def _needs_escape(label: str) -> bool:
    """A spreadsheet would take it for a formula, or a reader would trim it."""
    return not tidy(label[:1]) or label[0] in "=+-@'"


def escaped(label: str) -> str:
    return f"'{label}" if _needs_escape(label) else label


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_escape(cell[1:]) else cell


def state_names(layout: Layout) -> Sequence[str]:
    return layout.state_names or list(map(layout.name, range(layout.n_states)))


def _described(trace: "Trace") -> str:
    layout = trace.layout
    facts = {
        "format": FORMAT,
        "state_shape": layout.state_shape,
        "state_names": layout.state_names,
        "coordinate_names": layout.coordinate_names,
        "action_names": layout.action_names,
        "not_allowed": np.flatnonzero(~layout.allowed),  # state × actions + action
        "terminal": np.flatnonzero(layout.terminal),
        "board": layout.board and asdict(layout.board),
        "trace_terminal": np.flatnonzero(trace.terminal),
        "reward_range": trace.reward_range,
        "horizon": trace.horizon,
    }
    return json.dumps(facts, separators=(",", ":"), default=lambda array: array.tolist())


def _restored(facts: dict[str, Any]) -> Description:
    bare = Layout(facts["state_shape"], facts["action_names"])
    refused = checks.subset("not_allowed", set(facts["not_allowed"]), bare.allowed.size)
    layout = Layout(
        bare.state_shape,
        bare.action_names,
        allowed=~refused.reshape(bare.allowed.shape),
        terminal=set(facts["terminal"]),
        board=facts["board"] and Board(**facts["board"]),
        state_names=facts["state_names"],
        coordinate_names=facts["coordinate_names"],
    )
    terminal = layout.subset("trace_terminal", set(facts["trace_terminal"]))
    return Description(layout, terminal, facts["reward_range"], facts["horizon"])


def description(raw: RawLog) -> Description:
    """What a saved file says of itself. Nothing, if it is not one or that part is damaged."""
    if not raw.saved:
        return Description()
    cells = [x for name in raw.places if name.startswith(SAVED) for x in raw.cells(name).texts]
    found = filter(None, (_PART.fullmatch(cell.strip()) for cell in cells))
    parts = sorted({(int(part[1]), int(part[2]), part[3]) for part in found})
    try:
        if [part[:2] for part in parts] != [(i + 1, len(parts)) for i in range(len(parts))]:
            raise ValueError
        facts = json.loads("".join(part[2] for part in parts))
        if facts["format"] <= FORMAT:
            return _restored(facts)
    except (ValueError, TypeError, KeyError):
        raw.warn(
            _(
                "{source}: the column {column!r} no longer holds the layout as it was saved, so "
                "it is not used. States and actions may have other numbers than before.",
                source=raw.source,
                column=SAVED,
            )
        )
        return Description()
    raise ValueError(
        _("{source} was saved by a newer kurs. Upgrade kurs to read it.", source=raw.source)
    )


def _labels(names: Sequence[str], numbers: np.ndarray) -> np.ndarray:
    if spoilt := [name for name in names if "\0" in name]:
        raise ValueError(
            _("The name {name!r} cannot be saved: it holds a null character", name=spoilt[0])
        )
    return np.array(list(map(escaped, names)), object)[numbers]


def _written(numbers: np.ndarray) -> np.ndarray:
    """As text, to the last digit. Writing each different number once saves half the time."""
    different, which = np.unique(numbers, return_inverse=True)
    return np.array(list(map(repr, different.tolist())), object)[which]


def save(trace: "Trace", path: str | os.PathLike) -> None:
    import pandas as pd

    checks.instance("path", path, str, os.PathLike)
    path, layout, steps = Path(path).expanduser().resolve(), trace.layout, len(trace)
    if path.suffix.lower() not in (".csv", ".txt", "") or path.is_dir():
        raise ValueError(
            _("path must name a CSV file, such as 'log.csv', not {file!r}", file=path.name)
        )
    if not path.parent.is_dir():
        raise FileNotFoundError(_("There is no folder {folder}", folder=path.parent))
    states = state_names(layout)
    columns = {
        "episode": np.arange(len(trace.lengths)).repeat(trace.lengths),
        "state": _labels(states, trace.states),
        "action": _labels(layout.action_names, trace.actions),
        "reward": _written(trace.rewards),
        "next_state": np.where(trace.unrecorded, "", _labels(states, trace.next_states)),
        "terminated": trace.terminated.astype(int),
        **({} if trace.probabilities is None else {"probability": _written(trace.probabilities)}),
        # A terminated row shows the usual discount, which it needs if someone edits it to go on.
        "discount": _written(np.where(trace.terminated, trace.discounts.max(), trace.discounts)),
    }
    text = _described(trace)
    parts = [text[start : start + PART] for start in range(0, len(text), PART)]
    for i, part in enumerate(parts):  # with more parts than rows, they go on in kurs_2
        heading = f"{SAVED}_{i // steps + 1}" if i >= steps else SAVED
        if heading not in columns:
            columns[heading] = np.full(steps, "", object)
        columns[heading][i % steps] = f"part {i + 1} of {len(parts)} <{part}>"
    table = pd.DataFrame(columns).to_csv(index=False, lineterminator="\r\n")
    content = table.encode("utf-8-sig")  # without the mark, Excel misreads UTF-8
    _keep_aside(path)
    files.replace(path, content)


def _keep_aside(path: Path) -> None:
    """A file that `save` did not write may hold columns that no trace has."""
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if _OUR_HEADER.match(file.readline(1000)):
                return
        kept = path.rename(files.unused(path.with_stem(f"{path.stem}-before")))
        warnings.warn(
            _("{file} held other data, which is now in {kept}.", file=path.name, kept=kept.name),
            stacklevel=4,
        )
