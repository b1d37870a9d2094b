"""The built editions beside the English one, and the commands that hand them out."""

import ast
import re
from collections import Counter
from functools import cache
from io import BytesIO
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from kurs import words
from kurs.command import fragments, main
from kurs.exercises import EXERCISES, Code
from kurs.language.direction import MARKS
from kurs.work import archive
from tests.helpers.course import EXAMPLE_LOG, LESSONS, ROOT, TRANSLATIONS
from tests.helpers.student import contents, edit
from tools.browser import command, handle, jupyter, notebook, show_cell

each_language = pytest.mark.parametrize("language", TRANSLATIONS)
each_lesson = pytest.mark.parametrize("name", [path.name for path in LESSONS])
# No English sentence gets far without one of these, and none is a word of Turkish.
ENGLISH = re.compile(r"(?<![\w'’`.=\"-])(the|and|of|is|are|with|from|for|that|your|has)(?![\w`=])")
SPIBB = "safe policy improvement with baseline bootstrapping"  # a name


@cache
def cells(name, language=""):
    return nbformat.read(ROOT / "lessons" / language / name, 4).cells


def shown(cell):
    """The text of its outputs, with a listing's comments but not its code."""
    for output in cell.get("outputs", []):
        if listing := output.get("data", {}).get("text/markdown"):
            yield " ".join(re.findall(r'(?s:""".*?""")|# .*', listing))
        elif not output.get("data", {}).get("text/plain", "").startswith("<Figure"):
            yield output.get("text") or output.data["text/plain"]


def rendered(cell):
    page = BeautifulSoup(fragments.markdown(cell.source), "html.parser")
    for tag in page.select("code, math"):
        tag.clear()
    return page


def without_its_strings(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            gaps = (part for part in node.values if isinstance(part, ast.FormattedValue))
            node.values = sorted(gaps, key=ast.dump)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


@each_language
@each_lesson
def test_the_same_code_slides_and_results(name, language):
    def figures(cell, thousands):
        text = re.sub(rf"(?<=\d){thousands}(?=\d{{3}}\b)", "", " ".join(shown(cell)))
        # A language may spell out "1 step" or "2 steps".
        return Counter(n for n in re.findall(r"\d+(?:\.\d+)?", text) if n not in ("0", "1", "2"))

    for english, cell in zip(cells(name), cells(name, language), strict=True):
        assert (cell.cell_type, cell.metadata) == (english.cell_type, english.metadata)
        if cell.cell_type == "code":
            assert without_its_strings(cell.source) == without_its_strings(english.source)
            assert not MARKS.search(cell.source)
            assert figures(cell, "\u202f") == figures(english, ","), cell.source
            kinds = [[list(o.get("data", ())) for o in c.outputs] for c in (cell, english)]
            assert kinds[0] == kinds[1]


@each_language
@each_lesson
def test_no_english_sentence_and_one_way_of_writing_numbers(name, language):
    with words.speaking(language) as spoken:
        other_percentage = r"\d%" if spoken.percentage.startswith("%") else r"%\d"
    for cell in cells(name, language):
        # A listing would show a message's English.
        assert not any(
            "_(" in o.get("data", {}).get("text/markdown", "") for o in cell.get("outputs", [])
        )
        if cell.cell_type == "markdown":
            page = rendered(cell)
            for term in page.select("td em, strong" if name == LESSONS[0].name else "strong"):
                term.clear()  # the glossary's English terms, and JupyterLab's menus
            text = page.get_text()
        else:
            text = " ".join([*shown(cell), *re.findall("# .*", cell.source)])
        assert not ENGLISH.search(text.replace(SPIBB, "")), text
        assert not re.search(rf"(?<![(\d,])\d+,\d{{3}}\b|{other_percentage}|[٠-٩]", text), text


@pytest.mark.parametrize("name", [path.name for path in LESSONS[1:3]])
def test_those_checks_find_the_english_edition_wanting(name):
    prose = [rendered(cell).get_text() for cell in cells(name) if cell.cell_type == "markdown"]
    assert sum(bool(ENGLISH.search(text)) for text in prose) > 0.8 * len(prose)


@each_language
@each_lesson
def test_the_markdown_renders_as_the_english_does(name, language):
    def shape(cell):
        page = rendered(cell)
        tags = Counter(tag.name for tag in page.select("h1, h2, h3, tr, li, a, math, blockquote"))
        return tags, "**" in page.get_text()

    for english, cell in zip(cells(name), cells(name, language), strict=True):
        if cell.cell_type == "markdown":
            assert shape(cell) == shape(english), cell.source
            for link in rendered(cell).select("a"):
                assert (ROOT / "lessons" / language / link["href"]).is_file()


@each_language
def test_the_glossary_has_each_english_term(language):
    def terms(edition):
        glossary = [c for c in cells(LESSONS[0].name, edition) if c.cell_type == "markdown"][-7:]
        return [
            td.get_text().lower() for c in glossary for td in rendered(c).select("td:first-child")
        ]

    theirs = [MARKS.sub("", term).replace("،", ",") for term in terms(language)]
    assert len(theirs) > 80
    assert [term for term in terms("") if not any(f"({term})" in each for each in theirs)] == []


@each_language
def test_a_solutions_comments_are_translated(language):
    codes = [exercise for exercise in EXERCISES.values() if isinstance(exercise, Code)]
    english = [exercise.solution for exercise in codes]
    with words.speaking(language):
        shown = [exercise.solution for exercise in codes]
    assert list(map(without_its_strings, shown)) == list(map(without_its_strings, english))
    assert any("overwrites" in text for text in english)
    assert not any("overwrites" in text or "add nothing" in text for text in shown)


@each_language
def test_each_edition_has_the_example_log(language):
    assert (ROOT / "lessons" / language / EXAMPLE_LOG.name).read_bytes() == EXAMPLE_LOG.read_bytes()


def title(path):
    return nbformat.read(path, 4).cells[0].source


@pytest.mark.parametrize(("typed", "language"), [("tr", "tr"), (" TR", "tr"), ("ar-JO", "ar")])
def test_a_new_folder_has_the_language_at_its_top_and_links_to_the_rest(
    tmp_path, capsys, typed, language
):
    assert main.main(["copy", str(tmp_path), "--lang", typed]) == 0
    said = capsys.readouterr().out.replace(str(tmp_path), "")
    assert not re.search("Copied|files", said) and not MARKS.search(said)
    assert title(tmp_path / LESSONS[4].name) == cells(LESSONS[4].name, language)[0].source
    assert title(tmp_path / "en" / LESSONS[4].name) == cells(LESSONS[4].name)[0].source
    starts = {path.resolve() for path in tmp_path.rglob("00-start.ipynb")}
    for start in starts:
        links = re.findall(r"\(([^()]*00-start.ipynb)\)", title(start))
        assert {(start.parent / link).resolve() for link in links} == starts - {start}
    before = contents(tmp_path)
    assert main.main(["copy", str(tmp_path), "--update"]) == 0 and contents(tmp_path) == before


def test_a_folder_in_use_keeps_its_language_and_opens_the_other_below(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(main, "_open_lab", lambda _folder, start, *_: opened.append(start))
    (tmp_path / "00-start.ipynb").write_bytes(
        (ROOT / "tests/stored/released_start.json").read_bytes()
    )
    edit(tmp_path / "00-start.ipynb")
    before = contents(tmp_path)
    for language in "ar", "en":
        main.main(["lab", str(tmp_path), "--lang", language])
    main.main(["lab", str(tmp_path / "new"), "--lang", "ar"])
    assert opened == ["ar/00-start.ipynb", "00-start.ipynb", "00-start.ipynb"]
    assert contents(tmp_path).items() >= before.items()
    assert title(tmp_path / "ar" / LESSONS[4].name) == cells(LESSONS[4].name, "ar")[0].source


def test_an_unknown_language_is_refused_before_anything_is_written(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main.main(["copy", str(tmp_path / "new"), "--lang", "turkish"])
    assert "must be one of en, ar, tr" in capsys.readouterr().err and not contents(tmp_path)


@pytest.mark.parametrize("work", ["01-returns.ipynb", "shop-log.csv", "my-answers/01-return.json"])
def test_the_download_holds_another_edition_only_if_she_has_worked_in_it(tmp_path, work):
    main.main(["copy", str(tmp_path)])
    (path := tmp_path / "tr" / work).parent.mkdir(exist_ok=True)
    edit(path) if path.suffix == ".ipynb" else path.write_text("{}")
    names = ZipFile(BytesIO(archive.pack(tmp_path))).namelist()
    assert f"tr/{work}" in names and not any(name.startswith("ar/") for name in names)


@pytest.mark.slow
def test_each_web_page_is_in_its_notebooks_language(tmp_path, capsys):
    assert main.main(["html", str(tmp_path), "--lang", "ar"]) == 0 and not capsys.readouterr().err
    printed = BeautifulSoup((tmp_path / "11-bandits.html").read_bytes(), "html.parser")
    assert "-14.240\u2069" in "".join(line.text for line in printed.select("pre > [dir=rtl]"))
    for place, language, direction in ("", "ar", "rtl"), ("tr", "tr", "ltr"), ("en", "en", "ltr"):
        page = BeautifulSoup((tmp_path / place / "04-bellman.html").read_bytes(), "html.parser")
        assert (page.html["lang"], page.html["dir"]) == (language, direction)
        home = tmp_path / place / page.a["href"]
        assert f'<html lang="{language}"' in home.read_text("utf-8")
        words_of_ours = " ".join(
            tag.get_text() for tag in page.select("small, details > p:not(:has(code))")
        )
        assert bool(ENGLISH.search(words_of_ours)) == (language == "en")


def test_two_editions_side_by_side_from_the_start_pages_links(browser, tmp_path):
    def tab(title):
        page.get_by_role("tab", name=title).last.click()

    def follow(link, heading):
        page.locator(".jp-NotebookPanel:visible").get_by_role("link", name=link).first.click()
        expect(page.get_by_role("heading", name=heading).locator("visible=true")).to_be_visible()

    def answer(typed):
        page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus == 'idle'"
        )
        command(page, "notebook:run-all-cells")
        card = show_cell(page, "04-mixture").locator(".kurs-card").locator("visible=true")
        card.get_by_role("textbox").fill(typed)
        card.get_by_role("textbox").press("Enter")
        return card

    with jupyter(tmp_path) as server, notebook(browser, server, "00-start.ipynb", False) as page:
        follow("Türkçe", "Değerler")
        follow("04 Bellman", "04 Bellman")
        expect(answer("4,00")).to_contain_text("✓ Doğru.")
        tab("00-start")
        follow("العربية", "القيم")
        follow("04 معادلات", "04 معادلات")
        expect(answer("٤")).to_contain_text("✓ صحيح.")
        tab("04-bellman")  # the Turkish one
        lab = show_cell(page, "labs.bellman").locator(".kurs-lab").locator("visible=true")
        handle(lab, "Adım maliyeti").press("ArrowRight")
        expect(lab).to_contain_text("hamle 1: 1 × (−0.05)")
    for language in "tr", "ar":
        assert (tmp_path / language / "my-answers/04-mixture.json").is_file()


def test_an_unrun_arabic_lesson_has_its_questions_at_the_right(browser, tmp_path):
    with (
        jupyter(tmp_path) as server,
        notebook(browser, server, "ar/04-bellman.ipynb", False) as page,
    ):
        option = show_cell(page, "04-predict").locator(".jp-OutputArea p", has_text="○").first
        gap = """p => { const range = new Range(); range.selectNodeContents(p);
            return p.getBoundingClientRect().right - range.getBoundingClientRect().right }"""
        assert option.evaluate(gap) < 2
