import pytest
from playwright.sync_api import expect, sync_playwright

import kurs
from tests.helpers import page_errors
from tools.browser import find_chromium, jupyter, launch_chromium, load_empty, new_page
from tools.firefox import find_firefox, launch_firefox

expect.set_options(timeout=60_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    with page_errors.refused(item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    with page_errors.refused(item):
        return (yield)


@pytest.fixture(scope="session")
def world():
    return kurs.FieldVisits()


@pytest.fixture(scope="session")
def trace(world):
    return kurs.collect(world, world.hand_rule)


@pytest.fixture(scope="session")
def playwright():
    """A thread can run only one, so every browser is launched from this."""
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    """The worker's Chromium. Close the pages that you open."""
    if not find_chromium():
        pytest.skip("no Chromium on PATH or in KURS_CHROMIUM")
    with launch_chromium(playwright, "--disable-gpu") as launched, page_errors.watched(launched):
        yield launched


@pytest.fixture(scope="module")
def firefox(playwright):
    if not find_firefox():
        pytest.skip("no Firefox on PATH or in KURS_FIREFOX")
    with launch_firefox(playwright) as launched, page_errors.watched(launched):
        yield launched


@pytest.fixture(scope="module", params=["browser", "firefox"], ids=["chromium", "firefox"])
def each_browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def jupyterlab(tmp_path_factory):
    """The worker's `kurs lab`. A module's fixture takes a `new_folder()` of it."""
    with jupyter(tmp_path_factory.mktemp("jupyterlab")) as running:
        yield running


@pytest.fixture
def server(jupyterlab):
    """The worker's JupyterLab, at an empty folder of this test's own."""
    with jupyterlab.new_folder() as apart:
        yield apart


@pytest.fixture(scope="session")
def tab(browser, jupyterlab):
    """The worker's page of JupyterLab, for one notebook at a time: `opened(tab, server, name)`."""
    with new_page(browser) as page:
        load_empty(page, jupyterlab)
        yield page
