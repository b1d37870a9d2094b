"""Copy the lessons, open them in JupyterLab, or write them as web pages."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from os.path import expanduser
from pathlib import Path

from kurs.command.folders import START, copy_lessons


def _port(text: str) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to 65535, not {text!r}")
    return int(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="kurs", description=__doc__)
    top.add_argument("--version", action="version", version=f"kurs {version('kurs')}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    purposes = {
        "copy": "put the lessons in a folder, keeping any file that is already there",
        "lab": "copy, then open JupyterLab on the start page",
        "html": "write the course as web pages that need no network",
    }
    for name, purpose in purposes.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == "lab":
            command.add_argument(
                "folder",
                metavar="DIR",
                nargs="?",
                default="kurs-lessons",
                help="default: %(default)s",
            )
            command.add_argument("--no-browser", action="store_true", help="only print the address")
            command.add_argument("--port", type=_port, default=8888, help="default: %(default)s")
        else:
            command.add_argument("folder", metavar="DIR")
    return top


def _report(done: str, folder: Path, written: list[str], kept: list[str]) -> None:
    print(f"{done} {len(written)} files to {folder}")
    for name in kept:
        print(f"Kept your {name}")


def _open_lab(folder: Path, port: int, browser: bool) -> None:
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{START}",
            "--ServerApp.ip=127.0.0.1",
            f"--ServerApp.port={port}",
            "--allow-root",  # a container often has no other user; the token still applies
            *([] if browser else ["--no-browser"]),
        ]
    )


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    folder = Path(expanduser(options.folder))
    # A Windows console or a pipe may be unable to spell the folder's name.
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    try:
        if options.command == "html":
            from kurs.command.pages import write_pages

            _report("Wrote", folder, *write_pages(folder))
        else:
            _report("Copied", folder, *copy_lessons(folder))
    except OSError as error:
        print(f"kurs: cannot write to {folder}: {error.strerror}", file=sys.stderr)
        return 1
    if options.command == "lab":
        _open_lab(folder, options.port, not options.no_browser)
    return 0
