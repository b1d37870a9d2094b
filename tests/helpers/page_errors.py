"""An error that a page's script throws, or a promise that it drops, fails the test at hand."""

import re
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import Error

# The one error that is let pass. ipywidgets throws it on opening any notebook with no kernel.
NO_KERNEL = re.compile(
    r"TypeError: Cannot read properties of null \(reading 'kernel'\)\n.*/jupyterlab-manager/static/"
)
_browsers, _errors = [], []


@contextmanager
def watched(browser):
    """Every page that it opens, in whatever way."""

    def note(report):
        error = report.error
        if not NO_KERNEL.match(error.stack or ""):
            _errors.append(f"{error.message}\n{error.stack or ''}"[:1500])

    browser.on("context", lambda context: context.on("weberror", note))
    _browsers.append(browser)
    try:
        yield browser
    finally:
        _browsers.remove(browser)


def require_none():
    for page in (p for each in _browsers for context in each.contexts for p in context.pages):
        with suppress(Error):  # it is closing, or on its way to another address
            page.evaluate("0")  # Playwright hears of events only while it waits for an answer
    found = list(dict.fromkeys(_errors))
    _errors.clear()
    if found:
        pytest.fail("\n\n".join(["The page had an error:", *found]), pytrace=False)


@contextmanager
def refused(test):
    """Also when the test fails by itself, since the error may be the cause."""
    try:
        yield
    finally:
        if {"browser", "each_browser", "firefox"} & set(getattr(test, "fixturenames", ())):
            require_none()
