"""Marking a class of 80 on one sheet, beside nbgrader's own way of running the same notebooks."""

import csv
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

from benchmarks.rows import Row, judged, left_out, under
from kurs import contents
from kurs.homework.course import CONFIG, write_course

SHEET, CLASS = "1-planning", 80
NOTEBOOK = f"{SHEET}/{SHEET}.ipynb"
BUG = "discount / (1 - discount)", "1"


def nbgrader(course: Path, *words: str) -> float:
    start = perf_counter()
    command = [str(Path(sys.executable).with_name("nbgrader")), *words]
    subprocess.run(command, cwd=course, check=True, capture_output=True)
    return perf_counter() - start


def hand_in(course: Path) -> None:
    """In every ten, six are right, three have a bug and one is blank."""
    for student in range(CLASS):
        sheet = nbformat.read(course / ("source" if student % 10 else "release") / NOTEBOOK, 4)
        for cell in sheet.cells:
            if student % 10 > 6 and cell.metadata.nbgrader.grade_id == "iterate_values":
                cell.source = cell.source.replace(*BUG)
        (path := course / f"submitted/{student:02}" / NOTEBOOK).parent.mkdir(parents=True)
        nbformat.write(sheet, path)


def marked(course: Path) -> tuple[float, list[str]]:
    seconds = nbgrader(course, "autograde", SHEET) + nbgrader(course, "export")
    with (course / "grades.csv").open(encoding="utf-8-sig") as file:
        return seconds, [row["score"] for row in csv.DictReader(file)]


def measure() -> Iterator[Row]:
    if SHEET not in [sheet.name for sheet in contents.SHEETS]:
        yield left_out(SHEET)
        return
    with TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        write_course(ours)
        nbgrader(ours, "generate_assignment", SHEET)
        hand_in(ours)
        shutil.copytree(ours, theirs)
        with (theirs / CONFIG).open("a", encoding="utf-8") as config:
            config.write("del c['Autograde'], c['ExportApp']\n")
        (theirs / CONFIG).with_suffix(".json").unlink()  # it would stop marking with no sandbox
        (seconds, scores), (baseline, same) = marked(ours), marked(theirs)
    if scores != same or len(set(scores)) != 3:
        raise RuntimeError(f"The two should agree on three different scores: {scores}, {same}")
    row = Row(f"{CLASS} submissions", f"{seconds:.0f} s", f"{baseline:.0f} s")
    yield judged(row._replace(ratio=f"{baseline / seconds:.1f}×"), "≥ 2×", baseline >= 2 * seconds)
    yield under("each submission", seconds / CLASS, 5, "s")
