"""A folder of saved notebooks as web pages. Each holds all that it shows at first."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import sha256
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from bs4 import BeautifulSoup

from kurs import words
from kurs.command import fragments, questions
from kurs.command.links import Links
from kurs.command.live import labs
from kurs.command.live.labs import Live
from kurs.command.live.running import Job
from kurs.command.outputs import output
from kurs.exercises.formulas import unknown_in
from kurs.plots import web
from kurs.words import _
from kurs.work.folds import is_folded
from kurs.work.lessons import START, built_from, language_of

INDEX = "index.html"
STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
STYLE += fragments.CODE_STYLE + web.STYLE + questions.STYLE + labs.STYLE


def notebooks_in(folder: Path) -> list[Path]:
    """At any depth. Hidden files and folders, such as checkpoints, are left out."""
    if not folder.is_dir():
        raise ValueError(f"cannot read {folder}: it is not a folder")
    found = [
        path
        for path in sorted(folder.rglob("*.ipynb"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise ValueError(f"there are no notebooks in {folder}")
    return found


def _page_names(notebooks: Iterable[Path]) -> dict[str, str]:
    pages = {path.as_posix(): path.with_suffix(".html").as_posix() for path in notebooks}
    # Where file names ignore case, Index.html is index.html.
    start = next((name for name in pages if name.lower() == "index.ipynb"), START)
    return pages | {start: INDEX} if start in pages else pages


def _read(path: Path) -> Any:
    text = path.read_text(encoding="utf-8-sig")
    # Not `nbformat.read`, which complains of small faults that Jupyter itself lets pass.
    return nbformat.convert(nbformat.reader.reads(text), 4) if text else nbformat.v4.new_notebook()


Pieces = dict[tuple[int, int], str]  # by cell and output. A cell's own text is output -1.


def _pieces(cell: Any, links: Links, address: str) -> Iterator[tuple[int, str]]:
    if cell.cell_type == "markdown":
        yield -1, links.mend(fragments.markdown(cell.source), cell.get("attachments", {}))
    elif cell.source.strip():
        code = fragments.folded if is_folded(cell) else fragments.code
        yield -1, (code if cell.cell_type == "code" else fragments.printed)(cell.source)
    for place, saved in enumerate(cell.get("outputs", [])):
        piece = output(saved, address)
        yield place, piece if "kurs_html" in saved.get("metadata", {}) else links.mend(piece, {})


def _as_saved(path: Path, links: Links, address: str) -> tuple[Pieces, Job]:
    """An English lesson names no language, and nor does a notebook of her own."""
    try:
        notebook = _read(path)
        ours = words.ENGLISH if built_from(notebook) else words.present().code
        with words.speaking(language_of(notebook) or ours) as language:
            pieces = {
                (number, place): piece
                for number, cell in enumerate(notebook.cells)
                for place, piece in _pieces(cell, links, address)
            }
            return pieces, Job(path.absolute(), notebook.cells, language.code, address)
    except OSError as error:
        raise ValueError(f"cannot read {error.filename}: {error.strerror}") from error
    except (ValueError, LookupError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"cannot read {path}: it is damaged, or is not a notebook") from error


def _title(name: str, body: str) -> str:
    heading = re.search(r"<h1\b.*?</h1>", body, re.S)  # parsing all of a page's pictures is slow
    text = BeautifulSoup(heading[0], "html.parser").get_text() if heading else ""
    return text.strip() or PurePosixPath(name).stem


def _contents(titles: Mapping[str, str], pages: Mapping[str, str], links: Links) -> str:
    items = "".join(
        f'<li><a href="{links.to(pages[name])}">{escape(title)}</a></li>'
        for name, title in titles.items()
    )
    heading = escape(_("Contents"))
    return f"<h2>{heading}</h2><ul>{items}</ul>"


def _only_script(script: str) -> str:
    """It runs once the page is read, and may load others. No script or handler in the body runs."""
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"script-src 'sha256-{digest}' 'strict-dynamic'; base-uri 'none'"
    return (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'<script type="module">{script}</script>\n'
    )


def _page(title: str, body: str, index: str, live: Live | None) -> bytes:
    notice = _("This copy has still pictures. To move the sliders, run the lessons in JupyterLab.")
    if live:
        notice = _("The sliders here have fewer stops than in JupyterLab, and no cell can be run.")
    script = questions.script() + (live.script() if live else "")
    home, language = escape(_("Contents")), words.present().code.replace("_", "-")
    direction = "rtl" if words.right_to_left() else "ltr"
    font = fragments.MATH_STYLE if re.search("(<|&lt;)math[ >]", body) else ""
    return (
        f'<!doctype html>\n<html lang="{language}" dir="{direction}">\n'
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">\n'
        f"{_only_script(script)}"
        f"<title>{escape(title)}</title>\n<style>{STYLE}{font}</style>\n"
        f'<p><small><a href="{index}">{home}</a> · {escape(notice)}</small></p>\n{body}</html>\n'
    ).encode(errors="replace")


def make_pages(
    folder: Path,
    notebooks: Iterable[Path],
    address_of: Callable[[str], str],
    run: Callable[[dict[str, Job]], dict[str, Live]],
    *,
    strict: bool,
) -> tuple[dict[str, bytes], list[str]]:
    """The pages and their files by name, and a warning for each thing that a page must do without.

    `address_of` takes a notebook's name, and gives where a reader can open it, or "".
    `run` takes the notebooks by their pages, and gives what it adds to those that are to be live.
    With `strict`, a formula that cannot be drawn is an error.
    """
    pages = _page_names(path.relative_to(folder) for path in notebooks)
    links = {name: Links(folder, name, pages) for name in pages}
    pieces, jobs = {}, {}
    for name, page in pages.items():
        pieces[name], jobs[page] = _as_saved(folder / name, links[name], address_of(name))
    warnings = [
        f"{name} has unknown or broken TeX: ${tex}$"
        for name in pages
        for tex in unknown_in("".join(pieces[name].values()))
    ]
    if strict and warnings:
        raise ValueError("\n".join(warnings))
    warnings += [
        f"{name} refers to {lost}, which is not in the pages"
        for name in pages
        for lost in dict.fromkeys(links[name].missing)
    ]
    lives, bodies, made = run(jobs), {}, dict[str, bytes]()
    for name, page in pages.items():
        live = lives.get(page, Live())
        bodies[name] = "\n".join((pieces[name] | live.outputs).values())
        warnings += [f"{name}: {warning}" for warning in live.warnings]
        beside = live.files.items()
        made |= {posixpath.join(posixpath.dirname(page), file): data for file, data in beside}
    titles = {name: _title(name, body) for name, body in bodies.items()}
    start = next((name for name, page in pages.items() if page == INDEX), None)
    if start is None:
        start = INDEX
        pages[start], links[start], bodies[start] = INDEX, Links(folder, start, pages), ""
    others = {name: title for name, title in titles.items() if name != start}
    editions = [name for name in links[start].reached if posixpath.basename(name) == START]
    listed = others.keys() <= links[start].reached.union(*(links[e].reached for e in editions))
    made |= {name: log for each in links.values() for name, log in each.logs.items()}
    for name, page in pages.items():
        own_start = posixpath.join(posixpath.dirname(name), START)
        index = links[name].to(pages[own_start] if own_start in editions else INDEX)
        with words.speaking(jobs[page].language if page in jobs else words.present().code):
            if name == start and not listed:
                bodies[name] += _contents(others, pages, links[name])
            title = titles.get(name) or _("Contents")
            made[page] = _page(
                title, bodies[name], index, lives.get(page, Live() if lives else None)
            )
    return made, warnings
