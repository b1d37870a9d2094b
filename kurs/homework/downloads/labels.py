"""What the name of a downloaded file says: whose it is, and when it was handed in."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import NamedTuple

# The number is hers on this sheet alone. Her file's name follows, unless this is a folder.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_(?P<file>.*)")
# The word before the time is "attempt", in the site's language. The .txt is a receipt.
BLACKBOARD = re.compile(
    r"(?P<attempt>[^_]+_(?P<name>.+?)_[^_]+_(?P<time>20\d\d(?:-\d\d){5}))(?:_(?P<file>.+)|\.txt)"
)
# The first number is hers for good, and the second is the file's. Typed text has no second.
CANVAS = re.compile(
    r"(?P<name>[^ ]*?)(?P<late>_LATE|_late)?_(?P<number>\d+)_(?:\d\d+_(?P<file>.+)|\w+\.html)"
)
ANONYMOUS = re.compile(r"(LATE_)?anon_\w{5}_.+")  # Canvas, while it hides the names
# What Colab, a browser or a file manager adds to a name.
ADDED = re.compile(
    r"(\.ipynb|\.zip|\.json|\.txt)+$|\(\d+\)|(?<![^\W_])"
    r"(ipynb|copy[ _]of|copy\d*|adlı[ _]\w+?([ _]\w+?)?[ _]kopyası|نسخة[ _]من)(?![^\W_])",
    re.I,
)


class Label(NamedTuple):
    """`site` is empty for a name that a person gave. `number` tells namesakes apart."""

    name: str
    file: str
    site: str = ""
    number: str = ""
    time: datetime | None = None
    late: bool | None = None


def from_a_site(top: Path, path: Path) -> Label | None:
    """The outermost label counts, since a student chooses the names inside it."""
    parts = path.relative_to(top).parts
    tries = list(product(range(len(parts)), [MOODLE, BLACKBOARD, ANONYMOUS, CANVAS]))
    # But a whole class's zip may have a name like Canvas's, such as CS_101_2027_Fall.zip.
    for depth, pattern in sorted(tries, key=lambda each: each == (0, CANVAS)):
        if found := pattern.fullmatch(_composed(parts[depth])):
            own = found.groupdict().get("file") if depth == len(parts) - 1 else path.name
            with suppress(ValueError):  # no such date
                return _label(found, own or "", top.joinpath(*parts[:depth]))
    return None


def _label(found: re.Match[str], file: str, folder: Path) -> Label:
    if found.re is MOODLE:
        return Label(_safe(found["name"]), file, "Moodle", found["number"])
    if found.re is CANVAS:
        return Label(
            _safe(found["name"]), file, "Canvas", found["number"], late=bool(found["late"])
        )
    if found.re is ANONYMOUS:
        return Label("", file, "Canvas")
    # Both the title and a username may hold underscores. The receipt's first line has it whole.
    receipt = folder / f"{found['attempt']}.txt"
    text = receipt.read_text("utf-8", "replace") if receipt.is_file() else ""
    whole = re.match(r".*\((.+)\) *\n", text)
    time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
    return Label(_safe(whole[1] if whole else found["name"]), file, "Blackboard", time=time)


def student_named(name: str, sheet: str) -> str:
    """What comes before the sheet's name, or else what comes after it."""
    pieces = sheet_pattern(sheet).split(ADDED.sub("", _composed(name)))
    return next(filter(None, map(_safe, pieces)), "")


def sheet_pattern(sheet: str) -> re.Pattern[str]:
    """Colab saves a hyphen as an underscore."""
    return re.compile(r"(?<!\d)" + r"[\W_]?".join(re.findall(r"[^\W_]+", sheet)), re.I)


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # a Mac takes ş apart


def _safe(name: str) -> str:
    """nbgrader makes a folder of the name, and puts it into a file pattern."""
    return " ".join(re.sub(r'[][*?,;"/\\]', " ", name).split()).strip(" _.=+-@")
