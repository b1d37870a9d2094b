"""An error, told as briefly as a student needs it."""

import traceback
from pathlib import Path

from kurs.words import _

PACKAGE = Path(__file__).parent


def describe(error: BaseException) -> str:
    """The error, with the last lines of its traceback that lie in the student's own code."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(PACKAGE)]
    if isinstance(error, ValueError) and not outside:  # kurs's own words about what was typed
        return str(error)
    lines = []
    for frame in outside[-3:]:
        place = _("In {function}, line {line}:", function=frame.name, line=frame.lineno)
        lines += [place, f"    {frame.line}"]
    return "\n".join([*lines, f"{type(error).__name__}: {error}"])
