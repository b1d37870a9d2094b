"""Showing the code that runs."""

import inspect
from collections.abc import Callable
from typing import Any

from IPython.display import Markdown

from kurs import texts


def source(*functions: Callable[..., Any]) -> Markdown:
    """The functions' own source, highlighted. Its comments are in the present language."""
    code = "\n\n".join(inspect.getsource(getattr(f, "py_func", f)) for f in functions)
    return Markdown(f"```python\n{texts.code(code, texts.from_catalogue())}```")
