"""`python -m benchmarks [PART ...]` prints each part's measurements beside their targets."""

import platform
import sys
from importlib import import_module

import joblib

from kurs import Table
from kurs.command.warm import warm

PARTS = (
    "computing", "online", "peer", "planning", "functions", "reading", "labs", "redrawing",
    "distance", "pages", "kernels", "first_run", "classroom", "marking",
)  # fmt: skip
COLUMNS = "", "kurs", "baseline", "ratio", "target", ""


def main(parts: list[str]) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"There is no benchmark {min(unknown)!r}. Choose from {', '.join(PARTS)}.")
    print(f"Python {platform.python_version()}, {platform.machine()}, {joblib.cpu_count()} cores")
    warm()
    missed = False
    for part in parts or PARTS:
        rows = list(import_module(f"benchmarks.{part}").measure())
        missed |= any(row.verdict == "MISSED" for row in rows)
        print("", Table(COLUMNS, rows, part), sep="\n", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main(sys.argv[1:])
