"""Time and peak memory of real kernels, held to one core as on Binder. Needs Linux."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import nbformat
from nbclient import NotebookClient

from benchmarks.rows import Row, under
from benchmarks.timing import one_core
from kurs.work.lessons import course_folder, lessons

DASHBOARD = "from kurs import labs\nlab = labs.dashboard()\nlab"
MOVES = """
for move in range(1000):
    name = ("exploration", "step_size", "sweeps")[move % 3]
    lab.controls[name].value = move * 7 % 201 if name == "sweeps" else (1 + move * 7 % 100) / 100
    assert lab.error is None
"""
PEAK = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
PROCESSOR = "import time; print(time.process_time())"


class Cost(NamedTuple):
    clock: float  # seconds from starting the kernel to the end of the last cell
    processor: float  # seconds, in all the kernel's threads
    peak: float  # megabytes


def cells_of(path: Path) -> list[str]:
    cells = nbformat.read(path, as_version=4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


def run(sources: list[str], **environment: str) -> Cost:
    cells = [nbformat.v4.new_code_cell(source) for source in [*sources, f"{PROCESSOR}\n{PEAK}"]]
    finished: list[float] = []
    client = NotebookClient(
        nbformat.v4.new_notebook(cells=cells),
        resources={"metadata": {"path": course_folder()}},
        store_widget_state=False,
        extra_arguments=["--log-level=ERROR"],
        on_cell_executed=lambda **_: finished.append(perf_counter()),
    )
    start = perf_counter()
    result = client.execute(env=os.environ | environment)
    processor, peak = map(float, "".join(each.text for each in result.cells[-1].outputs).split())
    return Cost(finished[-2] - start, processor, peak * 1024 / 1e6)


def measure() -> Iterator[Row]:
    with one_core():
        with TemporaryDirectory() as cache:
            for kind in "cold", "warm":
                time, _processor, peak = run([DASHBOARD], NUMBA_CACHE_DIR=cache)
                yield Row(
                    f"kernel start to first picture, {kind} cache", f"{time:.1f} s, {peak:.0f} MB"
                )
        yield under("peak after 1,000 slider moves", run([DASHBOARD, MOVES]).peak, 400, "MB")
        for path in lessons()[1:]:
            time, _processor, peak = run(cells_of(path))
            yield under(f"{path.stem}: time", time, 20, "s")
            yield under(f"{path.stem}: peak", peak, 450, "MB")
