"""The shared browsers hear of an error in any page, so that no test need ask."""

import pytest

from tests.helpers import page_errors
from tools.browser import ABRUPTLY


@pytest.mark.parametrize("fault", ["throw new Error('Oh')", "Promise.reject(new Error('Oh'))"])
def test_an_error_in_a_page_is_a_failure(each_browser, fault):
    with each_browser.new_context() as context:
        page = context.new_page()
        with context.expect_event("weberror"):
            page.set_content(f"<script>{fault}</script>")
    with pytest.raises(pytest.fail.Exception, match="Oh"):
        page_errors.require_none()


def test_after_a_notebook_is_closed_only_our_own_errors_count(browser):
    def throw_in(script):
        for code in "setTimeout(() => { throw Error('x') })", "void Promise.reject(Error('y'))":
            page.add_script_tag(content=f"{code}\n//# sourceURL={script}")
        page.evaluate("new Promise(done => setTimeout(done, 100))")

    with browser.new_page() as page:
        page.evaluate(ABRUPTLY)
        throw_in("lab/jlab_core.js")
        page_errors.require_none()
        throw_in("kurs/stills.js")
        with pytest.raises(pytest.fail.Exception, match="(?s)(Error: [xy].*){2}"):
            page_errors.require_none()
