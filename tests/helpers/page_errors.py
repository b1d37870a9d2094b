"""An error that a page's script throws, or a promise that it drops, fails the test at hand."""

import re
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import Error

# Faults of others that no test can avoid. Each passes by its words and the file that throws it.
KNOWN = [
    # ipywidgets, on opening any notebook that has no kernel
    r"Cannot read properties of null \(reading 'kernel'\)\n.*/jupyterlab-manager/static/",
    # Notebook 7, as it loads its own shortcuts
    r"Cannot read properties of undefined \(reading 'schema'\)\n.*/notebook_core\.",
    # JupyterLab, when it draws only the cells in view and one goes before the next frame
    r"Cannot read properties of null \(reading 'id'\)\n.*/jlab_core\..*$",
]
_browsers, _errors = [], []


@contextmanager
def watched(browser):
    """Every page that it opens, in whatever way."""

    def note(report):
        error = report.error
        if not any(re.match(f"TypeError: {known}", error.stack or "") for known in KNOWN):
            _errors.append(f"{error.message}\n{error.stack or ''}"[:1500])

    browser.on("context", lambda context: context.on("weberror", note))
    _browsers.append(browser)
    try:
        yield browser
    finally:
        _browsers.remove(browser)


def require_none(but=None):
    """`but` is text in the errors that a test has brought about on purpose."""
    for page in (p for each in _browsers for context in each.contexts for p in context.pages):
        with suppress(Error):  # it is closing, or on its way to another address
            page.evaluate("0")  # Playwright hears of events only while it waits for an answer
    found = [error for error in dict.fromkeys(_errors) if not (but and but in error)]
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
