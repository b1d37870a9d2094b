"""Settings for the tests and for nbval's runs of the lessons."""

import os
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

# A fresh cache, which workers and kernels inherit, so that no stale machine code is tested.
# It is set here, before anything imports Numba.
if "PYTEST_XDIST_WORKER" not in os.environ:
    CACHE = TemporaryDirectory()
    os.environ["NUMBA_CACHE_DIR"] = CACHE.name
os.environ["KURS_ANSWERS"] = "off"  # or your own answers in lessons/ would change the outputs

pytest_plugins = ["tests.helpers.again", "tests.helpers.student"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_ignore_collect(collection_path):
    """A lesson or a sheet that is not in course.toml takes its tests with it."""
    from kurs import contents

    listed = [unit.folder.name for unit in [contents.START, *contents.LESSONS, *contents.SHEETS]]
    of_a_unit = collection_path.is_dir() and collection_path.match("tests/content/*")
    return (of_a_unit and collection_path.name not in listed) or None


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


SLOW_FILES = [
    "lessons/*/*.ipynb",
    "test_sheet*.py",
    *(f"test_{name}.py" for name in ("installed", "hosting", "marking", "running_again")),
    "test_lab_languages.py",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    from kurs import contents, words

    listed = {unit.name for unit in contents.LESSONS + contents.SHEETS} | {*words.languages()}
    items[:] = [
        item
        for item in items
        if all(listed.issuperset(mark.args) for mark in item.iter_markers("needs"))
    ]
    for item in items:
        in_a_browser = {"browser", "each_browser"} & set(getattr(item, "fixturenames", ()))
        if in_a_browser or any(map(item.path.match, SLOW_FILES)):
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"No skips are allowed: {report.longrepr}"
    return report
