"""Copy or open the lessons, write them as web pages or for Colab, or make homework sheets."""

import argparse
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from os.path import expanduser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from kurs import __version__, contents, words
from kurs.base.files import write_new
from kurs.language.direction import MARKS
from kurs.words import _, languages
from kurs.work.lessons import START, copy_lessons, language_at_the_top, place_of, update


def _port(text: str) -> int:
    if not (text.strip().isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to 65535, not {text!r}")
    return int(text)


def _language(text: str) -> str:
    """Also as a system writes it: TR, tr-TR or tr_TR.UTF-8."""
    known = {code.lower(): code for code in languages()}
    typed = text.strip().lower().replace("-", "_").partition(".")[0]
    if code := known.get(typed) or known.get(typed.partition("_")[0]):
        return code
    raise argparse.ArgumentTypeError(f"must be one of {', '.join(known.values())}, not {text!r}")


def _folder_address(text: str) -> str:
    """Ready for a notebook's path to be appended, also at the end of a query."""
    if not re.match(r"https?://[^/?#\s]", text := text.strip(), re.I):
        raise argparse.ArgumentTypeError(f"must begin with https:// or http://, not {text!r}")
    return text if text.upper().endswith(("/", "%2F", "=")) else f"{text}/"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="kurs", description=__doc__)
    top.add_argument("--version", action="version", version=f"kurs {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, **folder: Any) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.add_argument("folder", metavar="DIR", **folder)
        about = "the edition; default: that of the folder, or English"
        added.add_argument("--lang", type=_language, metavar="|".join(languages()), help=about)
        return added

    default = "default: %(default)s"
    copy = command("copy", "put the lessons in a folder, keeping any file that is already there")
    about = "copy, then open JupyterLab on the start page"
    lab = command("lab", about, nargs="?", default="kurs-lessons", help=default)
    lab.add_argument("--no-browser", action="store_true", help="only print the address")
    lab.add_argument("--port", type=_port, default=8888, help=default)
    for each in copy, lab:
        about = "get the new lessons in place of out-of-date ones, which are moved aside"
        each.add_argument("--update", action="store_true", help=about)

    html = command("html", "write the course as web pages that need no network")
    about = "your own folder of saved notebooks, in place of the course"
    html.add_argument("--from", dest="source", metavar="FOLDER", help=about)
    about = "the web address of the lessons folder, or of FOLDER, for links to the notebooks"
    html.add_argument("--notebooks", type=_folder_address, metavar="URL", help=about)
    labs = html.add_mutually_exclusive_group()
    about = "leave the labs as pictures, which takes seconds; default with --from"
    labs.add_argument("--still", dest="live", action="store_false", default=None, help=about)
    about = "run the notebooks' code to make the labs live, which takes minutes; default otherwise"
    labs.add_argument("--live", action="store_true", default=None, help=about)

    colab = command("colab", "write notebooks that open in Colab, to a folder of your clone")
    about = "the address of your public copy of the course on GitHub"
    colab.add_argument("--repository", required=True, metavar="URL", help=about)
    about = "a homework course's folder, whose released sheets are to be public too"
    colab.add_argument("--sheets", metavar="FOLDER", help=about)

    about = "write an nbgrader course, with sheets that have numbers of their own"
    homework = command("homework", about)
    about = "add a short written answer to each sheet, for you to mark by its rubric"
    homework.add_argument("--written", action="store_true", help=about)
    return top


def _say(sentence: str) -> None:
    """Without marks of direction, which would spoil a command that is copied from it."""
    print(MARKS.sub("", sentence))


def _copy(folder: Path, top: str, updating: bool) -> None:
    written, kept = copy_lessons(folder, top)
    _say(_("Copied {count} files to {folder}", count=len(written), folder=folder))
    if plain := sum(not (copy.edited or copy.stale) for copy in kept):
        _say(_("Already there, untouched and up to date: {count}", count=plain))
    for copy in kept:
        name = copy.path.relative_to(folder).as_posix()
        if copy.stale and updating:
            gaps = {"name": name, "aside": update(copy).relative_to(folder).as_posix()}
            if copy.edited:
                _say(_("Updated {name}. Your edited copy is now {aside}", **gaps))
            else:
                _say(_("Updated {name}. Your untouched copy is now {aside}", **gaps))
        elif copy.stale and copy.edited:
            _say(_("Kept your {name}: edited, and out of date", name=name))
        elif copy.stale:
            _say(_("Kept your {name}: untouched, and out of date", name=name))
        elif copy.edited:
            _say(_("Kept your {name}: edited, and up to date", name=name))
    for lesson in contents.LESSONS:
        if not (folder / lesson.notebook).exists():
            print(f"kurs: {lesson.notebook} is not built. Run `make refresh`.", file=sys.stderr)
    if below := place_of(words.present().code, top):
        _say(_("The lessons in this language are in {folder}", folder=folder / below))
    if not updating and any(copy.stale for copy in kept):
        _say(_("For the new lessons, run this again with --update. It keeps all of your work."))


def _report(folder: Path, written: list[str], kept: list[str]) -> None:
    _say(_("Wrote {count} files to {folder}", count=len(written), folder=folder))
    for name in kept:
        _say(_("Kept your {name}", name=name))


def _write_pages(folder: Path, source: str | None, address: str | None, live: bool) -> None:
    from kurs.command.live.lattice import FOLDER
    from kurs.command.live.running import run_all
    from kurs.command.pages import make_pages, notebooks_in

    top = words.present().code

    def address_of(name: str) -> str:
        if source is None:  # the lessons folder has English at its top, whatever the pages have
            edition, _slash, file = name.rpartition("/")
            name = place_of(edition or top) + file
        return address + quote(name) if address else ""

    def run(jobs: dict[str, Any]) -> dict[str, Any]:
        write_new(folder, {})  # a folder that cannot be written is refused before the long wait
        new = {page: job for page, job in jobs.items() if not (folder / page).exists()}
        return run_all(new) if live else {}

    with TemporaryDirectory() as scratch:
        notebooks = Path(scratch if source is None else expanduser(source))
        if source is None:
            copy_lessons(notebooks, top)
        pages, warnings = make_pages(
            notebooks, notebooks_in(notebooks), address_of, run, strict=source is None
        )
    written, kept = write_new(folder, pages)
    kept = [name for name in kept if Path(name).parent.name != FOLDER]  # named by their content
    _report(folder, written, kept)
    if kept:
        _say(
            _("Kept pages may be out of date. Delete them and run this again, or use a new folder.")
        )
    for warning in warnings:
        print(f"kurs: {warning}", file=sys.stderr)


def _write_for_colab(folder: Path, address: str, sheets: str | None) -> None:
    from kurs.command.colab import write_for_colab
    from kurs.command.repository import place_in

    place, course = place_in(address, folder), Path(expanduser(sheets)) if sheets else None
    _report(folder, *write_for_colab(folder, place, course))
    _say(_("Commit that folder, and push it to {branch}. Then hand out:", branch=place.branch))
    print(f"    {place.address_of(place_of(words.present().code) + START)}")
    _say(_("For web pages that link there, add this to kurs html:"))
    print(f"    --notebooks {place.address_of()}")


def _write_homework(folder: Path, with_written: bool) -> None:
    from kurs.homework.course import CONFIG, SEED, write_course

    if not contents.SHEETS:
        raise ValueError("course.toml lists no sheets")
    written, kept = write_course(folder, with_written)
    _report(folder, written, kept)
    if SEED in kept:
        _say(_("The seed is the same, and so are the keys. For a new year, use a new folder."))
    if CONFIG in kept and b"kurs.homework" not in (folder / CONFIG).read_bytes():
        _say(
            _("Add these lines to your {file}, or students' code will run unguarded:", file=CONFIG)
        )
        print("    from kurs.homework.settings import configure\n    configure(c)")
    if not (find_spec("nbgrader") and find_spec("landlockpy")):
        install = 'pip install ".[homework]"'
        _say(_("To hand out and mark, install the extra. In the clone: {command}", command=install))
    begin = f"nbgrader generate_assignment {contents.SHEETS[0].name}"
    _say(_("Keep this folder private. In it, begin with: {command}", command=begin))


def _open_lab(folder: Path, start: str, port: int, browser: bool) -> None:
    from jupyterlab.labapp import LabApp

    from kurs.command import warm

    with warm.in_the_background():
        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={folder.resolve()}",
                f"--LabApp.default_url=/lab/tree/{start}",
                "--ServerApp.ip=127.0.0.1",
                f"--ServerApp.port={port}",
                "--allow-root",  # a container often has no other user; the token still applies
                *([] if browser else ["--no-browser"]),
            ]
        )


def _language_in(folder: Path, command: str) -> str | None:
    if command != "homework":
        return language_at_the_top(folder)
    from kurs.homework.course import language_of

    with suppress(OSError, ValueError):  # writing the course reports it
        return language_of(folder)
    return None


def _run(options: argparse.Namespace, folder: Path, top: str) -> int:
    try:
        if options.command == "html":
            live = options.source is None if options.live is None else options.live
            _write_pages(folder, options.source, options.notebooks, live)
        elif options.command == "colab":
            _write_for_colab(folder, options.repository, options.sheets)
        elif options.command == "homework":
            _write_homework(folder, options.written)
        else:
            _copy(folder, top, options.update)
    except OSError as error:
        refusal = _("cannot write to {folder}: {why}", folder=folder, why=error.strerror)
    except ValueError as error:
        refusal = _("{error}. Nothing was written.", error=error)
    else:
        return 0
    print(f"kurs: {MARKS.sub('', refusal)}", file=sys.stderr)
    return 1


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    folder = Path(expanduser(options.folder))
    # A Windows console or a pipe may be unable to spell the folder's name.
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    there = _language_in(folder, options.command)
    language = options.lang or there or words.present().code
    with words.speaking(language):
        status = _run(options, folder, top := there or language)
    if options.command == "lab" and status == 0:
        _open_lab(folder, place_of(language, top) + START, options.port, not options.no_browser)
    return status
