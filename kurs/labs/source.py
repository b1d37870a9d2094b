"""Showing the code that runs."""

from collections.abc import Callable
from typing import Any

from IPython.display import Markdown

from kurs.language import texts


def source(*functions: Callable[..., Any]) -> Markdown:
    """The functions' own source, highlighted. Its comments are in the present language."""
    code = "\n\n".join(map(texts.source_of, functions))
    return Markdown(f"```python\n{code}```")
