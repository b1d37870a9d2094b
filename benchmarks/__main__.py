"""`python -m benchmarks [PART ...]` prints each part's measurements beside their targets."""

import platform
import sys
from importlib import import_module

import joblib

from kurs import Table
from tools.warm import warm

PARTS = (
    "computing", "online", "planning", "functions", "reading", "labs", "redrawing", "kernels",
    "classroom", "marking",
)  # fmt: skip

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark {min(unknown)!r}. Choose from {', '.join(PARTS)}.")
print(f"Python {platform.python_version()}, {platform.machine()}, {joblib.cpu_count()} cores")
warm()
missed = False
for part in sys.argv[1:] or PARTS:
    rows = list(import_module(f"benchmarks.{part}").measure())
    missed |= any(row.verdict == "MISSED" for row in rows)
    print(
        "", Table(["", "kurs", "baseline", "ratio", "target", ""], rows, part), sep="\n", flush=True
    )
sys.exit(missed)
