"""Copy the lessons, open them in JupyterLab, write them as web pages, or make homework sheets."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from os.path import expanduser
from pathlib import Path

from kurs.files import write_new
from kurs.work.lessons import START, copy_lessons, course_folder, lessons, update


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
        "homework": "write an nbgrader course, with sheets that have numbers of their own",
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
        if name == "homework":
            command.add_argument(
                "--written",
                action="store_true",
                help="add a short written answer to each sheet, for you to mark by its rubric",
            )
        elif name != "html":
            command.add_argument(
                "--update",
                action="store_true",
                help="get the new lessons in place of out-of-date ones, which are moved aside",
            )
        else:
            command.add_argument(
                "--from",
                dest="source",
                metavar="FOLDER",
                help="your own folder of saved notebooks, in place of the course",
            )
    return top


def _copy(folder: Path, updating: bool) -> None:
    written, kept = copy_lessons(folder)
    print(f"Copied {len(written)} files to {folder}")
    if plain := sum(not (copy.edited or copy.stale) for copy in kept):
        print(f"Already there, untouched and up to date: {plain}")
    for copy in kept:
        name, state = copy.path.name, "edited" if copy.edited else "untouched"
        if copy.stale and updating:
            aside = update(copy).relative_to(folder)
            print(f"Updated {name}. Your {state} copy is now {aside}")
        elif copy.stale or copy.edited:
            print(f"Kept your {name}: {state}, and {'out of date' if copy.stale else 'up to date'}")
    if not updating and any(copy.stale for copy in kept):
        print("For the new lessons, run this again with --update. It keeps all of your work.")


def _write_pages(folder: Path, source: str | None) -> None:
    from kurs.command.pages import make_pages, notebooks_in

    if source is None:
        pages, warnings = make_pages(course_folder(), lessons())
    else:
        own = Path(expanduser(source))
        pages, warnings = make_pages(own, notebooks_in(own))
    written, kept = write_new(folder, pages)
    print(f"Wrote {len(written)} files to {folder}")
    for name in kept:
        print(f"Kept your {name}")
    if kept:
        print("Kept pages may be out of date. Delete them and run this again, or use a new folder.")
    for warning in warnings:
        print(f"kurs: {warning}", file=sys.stderr)


def _write_homework(folder: Path, with_written: bool) -> None:
    from kurs.homework.course import CONFIG, SEED, write_course

    written, kept = write_course(folder, with_written)
    print(f"Wrote {len(written)} files to {folder}")
    for name in kept:
        print(f"Kept your {name}")
    if SEED in kept:
        print("The seed is the same, and so are the keys. For a new year, use a new folder.")
    if CONFIG in kept and b"kurs.homework" not in (folder / CONFIG).read_bytes():
        print(f"Add these lines to your {CONFIG}, or students' code will run unguarded:")
        print("    from kurs.homework.settings import configure\n    configure(c)")
    if not (find_spec("nbgrader") and find_spec("landlockpy")):
        print('To hand out and mark, install the extra. In the clone: pip install ".[homework]"')
    print("Keep this folder private. In it, begin with: nbgrader generate_assignment 1-planning")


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
            _write_pages(folder, options.source)
        elif options.command == "homework":
            _write_homework(folder, options.written)
        else:
            _copy(folder, options.update)
    except OSError as error:
        print(f"kurs: cannot write to {folder}: {error.strerror}", file=sys.stderr)
        return 1
    except ValueError as error:
        print(f"kurs: {error}. Nothing was written.", file=sys.stderr)
        return 1
    if options.command == "lab":
        _open_lab(folder, options.port, not options.no_browser)
    return 0
