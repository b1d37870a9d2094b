"""The first courses' nbgrader_config.py imports `configure` from here."""

from typing import Any

from kurs.homework import settings


def configure(c: Any) -> None:
    """Those courses give the limits to `c.Marker`."""
    settings.configure(c)
    c.Marker = c.Limits
