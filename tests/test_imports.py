"""What is loaded when. `lint-imports` holds the layers."""

import subprocess
import sys

import grimp
import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import kurs

JUDGING = """
import sys
import kurs

def loaded(*names):
    print([name for name in names if name in sys.modules])

loaded("gymnasium", "pandas", "kurs.logs", "kurs.plots", "kurs.exercises")
import kurs.command.main
from kurs.exercises import EXERCISES, Code, Number, ask

question = Number("1 + 1?", 2, "1 + 1", {}, [])
assert question.judge("2").right
for exercise in EXERCISES.values():
    assert not isinstance(exercise, Code) or not exercise.judge(lambda *_: 1 / 0).right
loaded("ipywidgets", "kurs.labs", "matplotlib")
ask(question)
loaded("ipywidgets")
"""


def test_nothing_heavy_is_loaded_until_it_is_asked_for():
    done = subprocess.run([sys.executable, "-c", JUDGING], capture_output=True, text=True)
    assert done.stdout == "[]\n[]\n['ipywidgets']\n", done.stderr


def test_every_public_name_is_listed_and_can_be_imported():
    found = {}
    exec("from kurs import *", found)
    assert {"read_log", *kurs.__all__} <= set(found) & set(dir(kurs))
    with pytest.raises(AttributeError, match="read_logs"):
        kurs.read_logs  # noqa: B018


def test_no_files_import_one_another_in_a_circle():
    graph = grimp.build_graph("kurs", cache_dir=None, exclude_type_checking_imports=True)
    names = sorted(graph.modules)
    links = [[graph.direct_import_exists(importer=a, imported=b) for b in names] for a in names]
    groups = connected_components(np.array(links), connection="strong")[1].tolist()
    assert [
        name for name, group in zip(names, groups, strict=True) if groups.count(group) > 1
    ] == []
