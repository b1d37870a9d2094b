"""What a notebook's set-up cell calls on Colab, which opens the notebook and nothing beside it."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.request import urlopen

from kurs import words
from kurs.base.files import write_new
from kurs.base.waiting import notebook_shell
from kurs.plots.shaping import shape_all_text
from kurs.work.lessons import data_files, place_of

DRIVE = Path("/content/drive")


def set_up(
    language: str, *, keep_in_drive: bool = False, files: Mapping[str, str] | None = None
) -> None:
    """Bring the lessons' files, or else a sheet's `files`, which have a web address each.

    A file that is there already stays as it is.
    """
    words.use(language)
    shape_all_text()
    if keep_in_drive and "google.colab" in sys.modules:  # not where her work is marked
        from google.colab import drive

        drive.mount(str(DRIVE))
        folder = DRIVE / "MyDrive/kurs" / place_of(language)
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
        notebook_shell().starting_dir = str(folder)  # where answers are kept
    if files is None:
        files = {name: path.as_uri() for name, path in data_files().items()}
    for name, address in files.items():
        if not Path(name).exists():
            with urlopen(address, timeout=60) as reply:
                write_new(Path(), {name: reply.read()})
