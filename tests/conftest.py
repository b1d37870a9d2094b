import pytest
from playwright.sync_api import expect

import kurs
from tools.browser import chromium, find_chromium
from tools.firefox import find_firefox, firefox

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def world():
    return kurs.FieldVisits()


@pytest.fixture(scope="session")
def trace(world):
    return kurs.collect(world, world.hand_rule)


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("no Chromium on PATH or in KURS_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def each_browser(request):
    """One at a time, so a module that uses this cannot use `browser` too."""
    find, launch = {"chromium": (find_chromium, chromium), "firefox": (find_firefox, firefox)}[
        request.param
    ]
    if not find():
        pytest.skip(f"no {request.param} on PATH or in KURS_{request.param.upper()}")
    with launch() as launched:
        yield launched
