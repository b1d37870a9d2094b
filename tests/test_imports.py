"""What is loaded when, and that the import contracts notice a breach."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers.course import ROOT

HEAVY = "ipywidgets", "kurs.labs", "matplotlib"
JUDGING = f"""
import sys
import kurs.command.main
from kurs.exercises import EXERCISES, ask, challenge, check

assert EXERCISES["01-return"].judge("9.97").right and EXERCISES["04-predict"].solution
assert not EXERCISES["01-code"].judge(lambda rewards, discount: 1 / 0).right
print([name for name in {HEAVY} if name in sys.modules])
ask("01-return")
print("ipywidgets" in sys.modules)
"""


def test_judging_loads_no_widgets_until_a_card_is_asked_for():
    done = subprocess.run([sys.executable, "-c", JUDGING], capture_output=True, text=True)
    assert done.stdout == "[]\nTrue\n", done.stderr


@pytest.mark.parametrize(
    ("module", "imported", "contract"),
    [
        ("worlds/grid", "kurs.learners.td", "Imports point down the layers"),
        ("base/tables", "kurs.worlds.grid", "Imports point down the layers"),
        ("exercises/lesson01", "kurs.labs", "Judging imports no widgets"),
        ("language/numerals", "matplotlib", "Judging imports no widgets"),
        ("exercises/kinds", "kurs.exercises.card", "Judging imports no card"),
        ("plots/colours", "ipywidgets", "Plots import no widgets"),
    ],
)
def test_a_planted_import_breaks_its_contract(tmp_path, module, imported, contract):
    shutil.copytree(ROOT / "kurs", tmp_path / "kurs", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / f"kurs/{module}.py").open("a") as file:
        file.write(f"import {imported}\n")
    linter = Path(sys.executable).with_name("lint-imports")
    done = subprocess.run([linter, "--no-cache"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and f"{contract} BROKEN" in done.stdout
    assert f"kurs.{module.replace('/', '.')} -> {imported}" in done.stdout
