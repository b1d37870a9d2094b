"""The shared browsers hear of an error in any page, so that no test need ask."""

import pytest

from tests.helpers import page_errors


@pytest.mark.parametrize("fault", ["throw new Error('Oh')", "Promise.reject(new Error('Oh'))"])
def test_an_error_in_a_page_is_a_failure(each_browser, fault):
    with each_browser.new_context() as context:
        page = context.new_page()
        with context.expect_event("weberror"):
            page.set_content(f"<script>{fault}</script>")
    with pytest.raises(pytest.fail.Exception, match="Oh"):
        page_errors.require_none()
