"""Reading a file that is meant to be a notebook, and may be anything."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any


def read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text("utf-8-sig")))
    except (ValueError, TypeError, RecursionError):
        return {}


def is_notebook(path: Path) -> bool:
    return isinstance(read(path).get("cells"), list)


def answers_in(path: Path) -> set[str]:
    """The ids of a notebook's answer cells, if it has kept them."""
    with suppress(KeyError, TypeError, AttributeError):
        roles = (cell["metadata"].get("nbgrader", {}) for cell in read(path)["cells"])
        return {each["grade_id"] for each in roles if each.get("solution")}
    return set()
