"""`kurs html`, on the course and on the folders that instructors really have."""

from base64 import b64encode
from contextlib import redirect_stderr
from io import BytesIO, StringIO
from urllib.parse import quote, unquote

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell
from PIL import Image

from kurs import words
from kurs.command.main import main
from kurs.work.lessons import place_of
from tests.helpers import page_errors
from tests.helpers.course import EXAMPLE_LOG, LESSONS, TRANSLATIONS
from tests.helpers.prose import ENGLISH
from tests.helpers.pseudo import pseudo_language

WIDGET = {"application/vnd.jupyter.widget-view+json": {"model_id": "1", "version_major": 2}}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="20"><text>ışık</text></svg>'
BROKEN_TEX = r"kurs: first.ipynb has unknown or broken TeX: $\left( \frac$"
OTHER = "ders 2 #ışık دروس"
TOO_SMALL_OR_CUT_OFF = """() => {
    const texts = [...document.body.querySelectorAll('*')].filter(element =>
        [...element.childNodes].some(node => node.nodeType == 3 && node.data.trim()));
    const small = texts.filter(element => parseFloat(getComputedStyle(element).fontSize) < 11);
    const cut = [...document.body.querySelectorAll('*')].filter(element =>
        getComputedStyle(element).overflowY == 'hidden'
        && element.scrollHeight > element.clientHeight + 2);
    return [...small, ...cut].map(element => element.outerHTML.slice(0, 80));
}"""


def picture(kind):
    Image.new("RGB", (900, 20)).save(buffer := BytesIO(), kind)
    return buffer.getvalue()


def encoded(kind):
    return b64encode(picture(kind)).decode()


def showing(data, **metadata):
    return new_code_cell("x", outputs=[new_output("display_data", data, metadata=metadata)])


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.fixture
def folder(tmp_path):
    folder, png = tmp_path / "my lessons", {"image/png": encoded("png")}
    failure = new_output("error", ename="E", evalue="", traceback=["\x1b[31mKeyError\x1b[0m: <k>"])
    warning = new_output("stream", name="stderr", text="10%\r100% <careful>\n")
    save(
        folder / "first.ipynb",
        new_code_cell("unrun = '<b>'"),
        new_markdown_cell("[next](week%202/ders%202%20%23ışık%20دروس.ipynb#Part-two)"),
        new_markdown_cell("![a](attachment:a%20b.png)", attachments={"a b.png": png}),
        new_markdown_cell("![b](<art/my plot.png>) <img src='art/my plot.png' width=50>"),
        new_markdown_cell("$x_{a_{b_c}}$ and $\\left( \\frac$\n\n$$" + "x + " * 60 + "1$$"),
        new_markdown_cell("|a" * 40 + "|\n" + "|-" * 40 + "|\n\n" + "word" * 60),
        new_markdown_cell("<script>document.body.remove()</script><details>left open"),
        new_raw_cell("<raw>"),
        new_code_cell("long = " + "1 + " * 60, outputs=[warning, failure]),
        showing(WIDGET | {"text/plain": "IntSlider(value=3)"}),
        showing(WIDGET),
        showing(WIDGET | {"text/html": "<p>Ours?</p>"}, kurs_exercise="99-unknown"),
        showing(WIDGET | {"text/html": "<p>Return?</p>"}, kurs_exercise="01-return"),
        showing({"image/svg+xml": SVG}),
        showing({"image/jpeg": encoded("jpeg"), "text/plain": '"><b>'}),
        showing({"text/latex": "$\\displaystyle \\sqrt{2}$", "text/plain": "sqrt(2)"}),
        showing(png, kurs_html='<svg viewBox="0 0 9 1" id="live"></svg>'),
    )
    save(
        folder / f"week 2/{OTHER}.ipynb",
        new_markdown_cell("# A `<b>` title\n\n## Part two\n\n[back](../first.ipynb)"),
    )
    save(folder / "empty.ipynb")
    (folder / "never saved.ipynb").touch()
    save(folder / ".ipynb_checkpoints/first-checkpoint.ipynb")
    (folder / "art").mkdir()
    (folder / "art/my plot.png").write_bytes(picture("png"))
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def export(folder, out):
    return main(["html", str(out), "--from", str(folder)])


def test_every_notebook_gets_a_page_and_a_place_in_the_index(folder, out, capsys):
    assert export(folder, out) == 0 and capsys.readouterr().err == f"{BROKEN_TEX}\n"
    pages = {"empty.html", "first.html", "never saved.html", f"week 2/{OTHER}.html"}
    assert {path.relative_to(out).as_posix() for path in out.rglob("*.*")} == pages | {"index.html"}
    listed = {unquote(a["href"]): a.text for a in read(out / "index.html").select("li a")}
    assert listed.keys() == pages and listed[f"week 2/{OTHER}.html"] == "A <b> title"


@pytest.mark.parametrize("start", ["00-start.ipynb", "Index.ipynb"])
def test_a_start_page_is_the_index_and_leads_to_every_page(folder, out, start):
    save(folder / "00-start.ipynb", new_markdown_cell("# Course"))
    save(folder / start, new_markdown_cell("# Welcome\n\n[one](first.ipynb)"))
    export(folder, out)
    index = read(out / "index.html")
    assert index.title.text == "Welcome"
    assert {out / unquote(a["href"]) for a in index.select("a")} == set(out.rglob("*.html"))


@pytest.mark.needs("01-returns")
def test_what_saved_notebooks_hold(folder, out):
    export(folder, out)
    page = read(out / "first.html")
    texts = "unrun = '<b>'", "<raw>", "KeyError: <k>", "100% <careful>", "IntSlider(value=3)"
    for text in *texts, "only in JupyterLab", "Ours?", "= 9.97", "\\left( \\frac":
        assert text in page.text
    assert "10%" not in page.text and not page.select("b, script:not([type=module]), details aside")
    assert page.select("msqrt") and len(page.select("aside")) == 2
    assert '<svg viewBox="0 0 9 1" id="live">' in (out / "first.html").read_text("utf-8")
    assert [image["src"][:14] for image in page.select("img")] == [
        *["data:image/png"] * 3, "data:image/svg", "data:image/jpe",
    ]  # fmt: skip


def test_a_tile_map_keeps_its_style_under_the_name_that_it_was_saved_with(folder, out):
    save(folder / "map.ipynb", showing({}, kurs_html='<div class="k-sheet"></div>'))
    export(folder, out)
    page = read(out / "map.html")
    assert f".{page.select_one('.wide > div')['class'][0]} {{" in page.style.text


def test_what_a_page_has_to_do_without_is_reported(folder, out, capsys):
    save(folder / "gaps.ipynb", new_markdown_cell("![](gone.png) [data](log.csv) [top](#Top)"))
    assert export(folder, out) == 0
    assert sorted({*capsys.readouterr().err.splitlines()} - {BROKEN_TEX}) == [
        f"kurs: gaps.ipynb refers to {name}, which is not in the pages"
        for name in ("gone.png", "log.csv")
    ]


def test_a_linked_log_goes_with_the_pages_and_no_other_does(folder, out, tmp_path, capsys):
    for path in folder / "art/my log.csv", folder / "marks.csv", tmp_path / "outside.csv":
        path.write_text(path.name)
    (folder / "alias.csv").symlink_to(tmp_path / "outside.csv")
    links = "../art/my%20log.csv", "../../outside.csv", "../alias.csv", tmp_path / "outside.csv"
    save(folder / "week 2/logs.ipynb", *(new_markdown_cell(f"[log](<{to}>)") for to in links))
    assert export(folder, out) == 0 and capsys.readouterr().err.count("not in the pages") == 3
    assert list(out.rglob("*.csv")) == [out / "art/my log.csv"]
    address = unquote(read(out / "week 2/logs.html").find("a", string="log")["href"])
    assert (out / "week 2" / address).read_text() == "my log.csv"


DAMAGED = b'{"cells": [', b"[]", b"{}", b"\xff\xfe", b'{"nbformat": 99}'
DAMAGED += (b'{"nbformat": 4, "metadata": {}, "cells": [{}]}',)


@pytest.mark.parametrize("content", DAMAGED)
def test_a_damaged_notebook_is_named_and_nothing_is_written(folder, out, capsys, content):
    (folder / "z broken.ipynb").write_bytes(content)
    assert export(folder, out) == 1 and not out.exists()
    (line,) = capsys.readouterr().err.splitlines()
    assert "z broken.ipynb: it is damaged" in line


@pytest.mark.parametrize(("name", "words"), [("art", "no notebooks"), ("none", "not a folder")])
def test_a_folder_with_nothing_to_export(folder, out, capsys, name, words):
    assert export(folder / name, out) == 1 and not out.exists()
    assert words in capsys.readouterr().err


def test_pages_are_kept_with_a_warning(folder, out, capsys):
    export(folder, out)
    assert "out of date" not in capsys.readouterr().out
    (out / "first.html").write_text("mine")
    assert export(folder, out) == 0 and (out / "first.html").read_text() == "mine"
    said = capsys.readouterr().out
    assert "Kept your first.html" in said and "may be out of date" in said


def assert_fits_a_phone(browser, pages):
    with browser.new_page(viewport={"width": 390, "height": 844}) as page:
        for path in pages:
            page.goto(path.as_uri())
            page.eval_on_selector_all("details", "all => all.forEach(fold => fold.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
            assert page.evaluate(TOO_SMALL_OR_CUT_OFF) == [], path.name
            assert page.evaluate("[...document.images].every(image => image.naturalWidth)")


TOP = "ar" if "ar" in TRANSLATIONS else "en"
NOTEBOOKS = "https://localhost/lessons"


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    """The folder of each language's pages. Arabic is at the top, if it is listed."""
    out = tmp_path_factory.mktemp("pages")
    with redirect_stderr(StringIO()) as warnings:
        assert main(["html", str(out), "--still", "--lang", TOP, "--notebooks", NOTEBOOKS]) == 0
    assert warnings.getvalue() == ""
    return {language: out / place_of(language, TOP) for language in words.languages()}


def test_the_course_fits_a_phone(browser, editions):
    assert len(pages := sorted(editions["en"].glob("*.html"))) == len(LESSONS)
    assert_fits_a_phone(browser, pages)


def test_the_course_reads_with_no_network(browser, editions):
    requested = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("request", lambda request: requested.append(request.url))
        for path in editions["en"].glob("*.html"):
            page.goto(path.as_uri())
            links = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
            local = [unquote(link.partition("#")[0]) for link in links if ":" not in link]
            assert local and all((path.parent / link).exists() for link in local)
            assert "$$" not in page.inner_text("body") and "\\gamma" not in page.inner_text("body")
            if (lesson := LESSONS[0].with_name(f"{path.stem}.ipynb")).exists():
                saved = lesson.read_text("utf-8").count('"image/png": "')
                assert page.locator("img, .kurs-picture").count() >= saved
    assert all(url.startswith(("file:", "data:")) for url in requested)


@pytest.mark.slow
@pytest.mark.needs("ar", "tr", "04-bellman", "11-bandits", "17-your-own-problem")
def test_each_page_is_in_its_notebooks_language(editions):
    printed = read(editions["ar"] / "11-bandits.html").select("pre > [dir=rtl]")
    assert "-14.240\u2069" in "".join(line.text for line in printed)
    for language, direction in ("ar", "rtl"), ("tr", "ltr"), ("en", "ltr"):
        page = read(editions[language] / "04-bellman.html")
        assert (page.html["lang"], page.html["dir"]) == (language, direction)
        assert len(page.select("math")) >= 5
        home = editions[language] / page.a["href"]
        assert f'<html lang="{language}"' in home.read_text("utf-8")
        ours = " ".join(tag.text for tag in page.select("small, details > p:not(:has(code))"))
        assert bool(ENGLISH.search(ours)) == (language == "en")
        assert (editions[language] / EXAMPLE_LOG.name).read_bytes() == EXAMPLE_LOG.read_bytes()


def test_an_instructors_pages_fit_a_phone_in_either_direction(browser, folder, out, tmp_path):
    export(folder, out / "en")
    with pseudo_language(tmp_path):
        export(folder, out / "xx")
    assert read(out / "xx/first.html").html["dir"] == "rtl"
    assert_fits_a_phone(browser, out.rglob("*.html"))


def test_no_script_or_handler_of_a_notebooks_own_runs(each_browser, folder, out):
    run = "document.title = 'ran'"
    html = f'<script>{run}</script><img src="data:," onerror="{run}">'
    html += f'<a href="javascript:void({run})" onclick="{run}">press</a>'
    cells = new_markdown_cell(html), showing({"text/html": html}), showing({}, kurs_html=html)
    save(folder / "own.ipynb", *cells)
    export(folder, out)
    with each_browser.new_page() as page:
        page.goto((out / "own.html").as_uri())
        for link in page.get_by_text("press").all():
            link.click()
        assert page.get_by_text("press").count() == 3 and page.title() == "own"
    page_errors.require_none(but="Content-Security-Policy")  # Firefox reports what it blocks


@pytest.mark.needs("01-returns")
@pytest.mark.parametrize("end", ["/lessons", "/lessons/", "?path=", "?a=1&path=lessons%2F"])
def test_a_code_task_links_to_its_notebook_if_there_is_an_address(folder, out, end):
    save(folder / f"week 2/{OTHER}.ipynb", showing({}, kurs_exercise="01-code"))
    address = f"https://localhost{end}"
    main(["html", str(out), "--from", str(folder), "--notebooks", address])
    link = read(out / f"week 2/{OTHER}.html").select_one("aside a")["href"]
    assert link == address + "/" * (end == "/lessons") + quote(f"week 2/{OTHER}.ipynb")
    export(folder, out / "plain")
    assert not read(out / f"plain/week 2/{OTHER}.html").select("aside a")


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "lessons/", "https://", "file:///a", ""]
)
def test_the_notebooks_address_must_be_on_the_web(out, capsys, address):
    with pytest.raises(SystemExit):
        main(["html", str(out), "--notebooks", address])
    assert "must begin with https://" in capsys.readouterr().err and not out.exists()


def test_each_edition_links_to_its_own_place_in_the_lessons_folder(editions):
    for language, folder in editions.items():
        start = "index.html" if language == TOP else "00-start.html"
        link = read(folder / start).select_one("aside a")["href"]
        assert link == f"{NOTEBOOKS}/{place_of(language)}00-start.ipynb"


def test_links_lead_between_the_pages(browser, folder, out):
    export(folder, out)
    with browser.new_page() as page:
        page.goto((out / "first.html").as_uri())
        page.get_by_role("link", name="next").click()
        assert page.inner_text(":target") == "Part two"
        for link, title in ("Contents", "Contents"), ("A <b> title",) * 2, ("back", "first"):
            page.get_by_role("link", name=link).click()
            page.wait_for_load_state()
            assert page.title() == title
