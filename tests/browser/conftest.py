"""One server for the slide tests."""

import pytest

from tools.browser import jupyter


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("slides")) as running:
        yield running
