"""Showing the code that runs."""

import inspect
from collections.abc import Callable
from typing import Any

from IPython.display import Markdown


def source(*functions: Callable[..., Any]) -> Markdown:
    """The functions' own source, highlighted."""
    code = "\n\n".join(inspect.getsource(getattr(f, "py_func", f)) for f in functions)
    return Markdown(f"```python\n{code}```")
