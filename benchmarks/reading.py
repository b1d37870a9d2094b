"""Reading a log of a million rows."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import kurs
from benchmarks.rows import Row, tenfold, under
from benchmarks.timing import by_turns, least
from kurs.base import checks

ROWS, LENGTH, ACTIONS = 1_000_000, 25, 5
AT_MOST = 6  # seconds


def simulated(rows: int, length: int = LENGTH) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    states = rng.geometric(0.05, size=rows + 1)  # some are rare, as in a real log
    columns = {
        "episode": np.arange(rows) // length,
        "state": states[:-1],
        "action": rng.integers(ACTIONS, size=rows),
        "reward": rng.integers(-20, 50, size=rows),
        "next_state": states[1:],
        "terminated": (np.arange(rows) % length == length - 1) & (rng.random(rows) < 0.5),
    }
    return pd.DataFrame(columns)


def files(path: Path) -> Iterator[str]:
    """Write each kind of file in turn."""
    log = simulated(ROWS)
    log.to_csv(path, index=False)
    yield "numbers as labels"
    labels = {
        "state": "düşük stok",
        "next_state": "düşük stok",
        "action": "order",
        "episode": "week",
    }
    named = {name: f"{word} " + log[name].astype(str) for name, word in labels.items()}
    log.assign(**named).to_csv(path, index=False)
    yield "text as labels"
    measured = log.assign(reward=np.random.default_rng(1).normal(0, 100, ROWS))
    measured.to_csv(path, index=False, sep=";", decimal=",")
    yield "semicolons, decimal commas, all rewards different"
    by_day = np.argsort(np.arange(ROWS) % LENGTH, kind="stable")
    log.iloc[by_day].drop(columns="next_state").to_csv(path, index=False)
    yield "interleaved, no next_state"
    simulated(ROWS, length=1).to_csv(path, index=False)
    yield "a million episodes"
    days = pd.date_range("1990-01-01", periods=ROWS, freq="10min").strftime("%d.%m.%Y %H:%M")
    log.assign(step=days).drop(columns="next_state")[::-1].to_csv(path, index=False)
    yield "newest first, with dates and no next_state"
    path.unlink()
    kurs.read_log(measured.assign(probability=1 / ACTIONS)).save(path)
    yield "from trace.save"


def refused(path: Path) -> None:
    with suppress(ValueError):
        kurs.read_log(path)
        raise AssertionError(f"{path} is past the limit, but was read")


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        path, short = Path(folder, "log.csv"), Path(folder, "short.csv")
        read = partial(kurs.read_log, path)
        for kind in files(path):
            assert len(read()) == ROWS
            yield under(f"read_log: {kind}", least(read, 3), AT_MOST, "s")
        simulated(checks.MAX_STEPS).to_csv(path, index=False)
        simulated(checks.MAX_STEPS // 10).to_csv(short, index=False)
        yield tenfold(
            "read_log: ten times the rows", *by_turns(3, read, partial(kurs.read_log, short))
        )
        header, _, rows = path.read_bytes().partition(b"\n")
        path.write_bytes(header + b"\n" + rows * 5)
        yield under("read_log: refusing ten million rows", least(partial(refused, path), 3), 3, "s")
