"""Running notebooks, each in a process of its own, for the labs and questions that they show."""

import os
import signal
import sys
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from joblib import cpu_count
from tqdm import tqdm
from traitlets.config import Config

from kurs import exercises, words
from kurs.command.live.labs import Live
from kurs.command.outputs import question
from kurs.exercises.card import Card
from kurs.exercises.kinds import Asked
from kurs.labs.lab import Lab

MOST_PROCESSES = 8  # each takes about 400 MB
LARGE = 6_000_000  # bytes of pictures for one page


class Job(NamedTuple):
    path: Path
    cells: list[Any]
    language: str
    address: str


def _is_a_lab(output: Any) -> bool:
    return {"kurs_still", "kurs_html"} <= output.get("metadata", {}).keys()


def _is_her_question(output: Any) -> bool:
    name = output.get("metadata", {}).get("kurs_exercise")
    return bool(name) and name not in exercises.EXERCISES


def _needed(cells: list[Any]) -> int:
    """How many cells to run: up to the last that was saved with a lab, or with her own question."""
    outputs = ((n, output) for n, cell in enumerate(cells) for output in cell.get("outputs", []))
    return max(
        (n + 1 for n, each in outputs if _is_a_lab(each) or _is_her_question(each)), default=0
    )


class _Collector(DisplayFormatter):
    """Keeps what a cell shows, and draws none of it."""

    shown: list[Any]

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> tuple[dict, dict]:
        self.shown.append(exercises.ask(obj) if isinstance(obj, Asked) else obj)  # type: ignore[arg-type]
        return {}, {}


class _Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """`%matplotlib` asks for an event loop, and no window needs one."""


def _stops_in(metadata: Any) -> Any:
    """A notebook's keys are sorted when it is saved, so a built lesson lists their order."""
    stops = metadata.get("stops", {})
    first = {name: stops[name] for name in metadata.get("stops_order", ()) if name in stops}
    return first | stops if first else stops


def _take(live: Live, number: int, cell: Any, shown: list[Any], address: str) -> None:
    labs = [each for each in shown if isinstance(each, Lab)]
    cards = {each.name: each.exercise for each in shown if isinstance(each, Card)}
    for place, output in enumerate(cell.outputs):
        if _is_a_lab(output) and labs:
            first = (lab := labs.pop(0)).settings
            live.outputs[number, place] = live.add(lab, _stops_in(cell.metadata), address)
            lab.set(**first)  # for the cells below
        elif _is_a_lab(output):
            live.warnings.append(f"cell {number + 1} showed no lab, so its picture is a still one")
        elif _is_her_question(output) and (name := output.metadata.kurs_exercise) in cards:
            live.outputs[number, place] = question(output, cards[name], address)


def _run(job: Job) -> Live:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # IPython would go on to the next cell
    os.environ |= {"KURS_ANSWERS": "off", "MPLBACKEND": "agg"}
    sys.stdout = sys.stderr = StringIO()
    os.chdir(job.path.parent)
    sys.path.append("")
    words.use(job.language)
    live, shell = Live(), _Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.display_formatter = collector = _Collector()
    for number, cell in enumerate(job.cells):
        if cell.cell_type == "code":
            collector.shown = []
            result = shell.run_cell(cell.source)
            if error := result.error_before_exec or result.error_in_exec:
                live.warnings.append(f"cell {number + 1} failed with {error!r:.200}")
            try:
                _take(live, number, cell, collector.shown, job.address)
            except (TypeError, ValueError) as error:
                raise ValueError(f"{job.path.name}, cell {number + 1}: {error}") from None
    if (size := sum(map(len, live.files.values()))) > LARGE:
        live.warnings.append(f"its pictures take {size / 1e6:.0f} MB, so give its labs fewer stops")
    return live


def run_all(jobs: Mapping[str, Job]) -> dict[str, Live]:
    """Those that have anything to gain by it. A terminal shows a progress bar."""
    cut = {name: job._replace(cells=job.cells[: _needed(job.cells)]) for name, job in jobs.items()}
    pool = ProcessPoolExecutor(min(cpu_count(), MOST_PROCESSES), max_tasks_per_child=1)
    names = {pool.submit(_run, job): name for name, job in cut.items() if job.cells}
    try:
        done = tqdm(
            as_completed(names), total=len(names), unit="notebook", disable=None, smoothing=0
        )
        return {names[future]: future.result() for future in done}
    except BrokenProcessPool:
        raise ValueError("a notebook's code ended its process") from None
    finally:
        pool.shutdown(cancel_futures=True)
