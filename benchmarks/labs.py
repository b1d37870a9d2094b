"""What a redraw costs the kernel: each lesson's lab against the dashboard, and other worlds."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np

import kurs
from benchmarks.functions import scattered
from benchmarks.rows import Row, judged
from kurs import labs
from kurs.labs.lab import Lab

MOVES = 9


def _values(control: Any) -> list[Any]:
    """Spread over a slider's whole range."""
    if hasattr(control, "options"):
        every = [value for _, value in control.options]
    else:
        every = (
            np.arange(control.min, control.max + control.step / 2, control.step).round(6).tolist()
        )
    return [every[k] for k in np.unique(np.linspace(0, len(every) - 1, MOVES).astype(int))]


def redraws(lab: Lab) -> dict[str, list[float]]:
    """For each slider, the seconds of each move along it, with the others as they start."""
    times: dict[str, list[float]] = {}
    for name, control in lab.controls.items():
        if "Slider" in type(control).__name__:
            for value in _values(control):
                if value != control.value:
                    start = perf_counter()
                    control.value = value
                    times.setdefault(name, []).append(perf_counter() - start)
                    assert lab.error is None, lab.error
            lab.buttons["reset"].click()
    return times


def _cost(lab: Lab) -> tuple[float, str]:
    """The median move of the slowest slider."""
    times = redraws(lab)
    slowest = max(times, key=lambda name: median(times[name]))
    middle, worst = median(times[slowest]), max(map(max, times.values()))
    return middle, f"{1000 * middle:.1f} ms ({slowest}), worst {1000 * worst:.0f} ms"


def measure() -> Iterator[Row]:
    for name in sorted(set(labs.__all__) - {"repeat", "source"}):
        (ours, text), (dashboard, _) = _cost(getattr(labs, name)()), _cost(labs.dashboard())
        row = Row(name, text, f"{1000 * dashboard:.1f} ms", f"{ours / dashboard:.1f}×")
        yield judged(row, "≤ 10×", ours <= 10 * dashboard)

    squares = "S" + "\n".join(["." * 100] * 100)[1:-1] + "G"
    yield Row("planning, a typed map of 10,000 squares", _cost(labs.planning(my_map=squares))[1])
    worlds = {
        "12 states × 3": scattered(12, 3)(),
        "1,000 states × 25": scattered(1000, 25)(),
        "100×100 grid": kurs.Grid(squares, slip=0.2, discount=0.99),
    }
    for make in labs.dashboard, labs.td, labs.q_table, labs.monte_carlo, labs.planning:
        for size, world in worlds.items():
            start = perf_counter()
            lab = make(world=world)
            opening = perf_counter() - start
            yield Row(f"{make.__name__}, {size}", f"opens in {opening:.2f} s; {_cost(lab)[1]}")
    for size, world in worlds.items():
        trace = kurs.collect(world, world.random_policy, episodes=100_000 // world.horizon)
        start = perf_counter()
        lab = labs.dashboard(trace=trace)
        opening = perf_counter() - start
        name = f"dashboard, a log of {len(trace):,} steps, {size}"
        yield Row(name, f"opens in {opening:.2f} s; {_cost(lab)[1]}")
