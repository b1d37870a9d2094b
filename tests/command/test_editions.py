"""The built editions beside the English one, and the commands that hand them out."""

import ast
import re
import shutil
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
from tests.helpers.course import LESSONS, ROOT, TRANSLATIONS, in_language
from tests.helpers.prose import ENGLISH
from tests.helpers.specimen import Specimen
from tests.helpers.student import contents, edit
from tools.browser import command, handle, opened, show_cell

# An empty list of parameters would count as a skipped test.
EDITIONS = [in_language(language) for language in TRANSLATIONS or ["none"]]
each_language = pytest.mark.parametrize("language", EDITIONS)
each_lesson = pytest.mark.parametrize("name", [path.name for path in LESSONS])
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


@cache
def html(markdown):
    return fragments.markdown(markdown)


def rendered(cell):
    page = BeautifulSoup(html(cell.source), "html.parser")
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
        glossary = [
            cell
            for cell, english in zip(
                cells(LESSONS[0].name, edition), cells(LESSONS[0].name), strict=True
            )
            if english.source.startswith("## Glossary")
        ]
        return [
            td.get_text().lower() for c in glossary for td in rendered(c).select("td:first-child")
        ]

    theirs = [MARKS.sub("", term).replace("،", ",") for term in terms(language)]
    assert len(theirs) == len(terms("")) > 0
    assert [term for term in terms("") if not any(f"({term})" in each for each in theirs)] == []


@each_language
def test_a_solutions_comments_are_translated(language):
    codes = [exercise for exercise in EXERCISES.values() if isinstance(exercise, Code)]
    english = [exercise.solution for exercise in codes]
    with words.speaking(language):
        shown = [exercise.solution for exercise in codes]
    assert list(map(without_its_strings, shown)) == list(map(without_its_strings, english))
    assert not ENGLISH.search(" ".join(re.findall(r'(?s:""".*?""")|# .*', "\n".join(shown))))


def title(path):
    return nbformat.read(path, 4).cells[0].source


@pytest.mark.needs("ar", "tr")
@pytest.mark.parametrize(("typed", "language"), [(" TR", "tr"), ("ar-JO", "ar")])
def test_a_new_folder_has_the_language_at_its_top_and_links_to_the_rest(
    tmp_path, capsys, typed, language
):
    assert main.main(["copy", str(tmp_path), "--lang", typed]) == 0
    said = capsys.readouterr().out.replace(str(tmp_path), "")
    assert not re.search("Copied|files", said) and not MARKS.search(said)
    assert title(tmp_path / LESSONS[1].name) == cells(LESSONS[1].name, language)[0].source
    assert title(tmp_path / "en" / LESSONS[1].name) == cells(LESSONS[1].name)[0].source
    starts = {path.resolve() for path in tmp_path.rglob("00-start.ipynb")}
    for start in starts:
        links = re.findall(r"\(([^()]*00-start.ipynb)\)", title(start))
        assert {(start.parent / link).resolve() for link in links} == starts - {start}
    before = contents(tmp_path)
    assert main.main(["copy", str(tmp_path), "--update"]) == 0 and contents(tmp_path) == before


@pytest.mark.needs("ar")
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
    assert title(tmp_path / "ar" / LESSONS[1].name) == cells(LESSONS[1].name, "ar")[0].source


def test_an_unknown_language_is_refused_before_anything_is_written(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main.main(["copy", str(tmp_path / "new"), "--lang", "turkish"])
    assert (
        f"must be one of {', '.join(words.languages())}," in capsys.readouterr().err
        and not contents(tmp_path)
    )


@pytest.mark.parametrize("work", ["01-one.ipynb", "log.csv", "my-answers/01-sum.json"])
def test_the_download_holds_another_edition_only_if_she_has_worked_in_it(
    tmp_path, monkeypatch, work
):
    def downloaded():
        return ZipFile(BytesIO(archive.pack(hers))).namelist()

    course, hers = Specimen(tmp_path / "checkout", monkeypatch), tmp_path / "hers"
    course.add_german()
    course.build()
    main.main(["copy", str(hers)])
    assert "log.csv" in downloaded() and not any(name.startswith("de/") for name in downloaded())
    (path := hers / "de" / work).parent.mkdir(exist_ok=True)
    edit(path) if path.suffix == ".ipynb" else path.write_text("{}")
    assert f"de/{work}" in downloaded()


@pytest.mark.needs("ar", "tr", "04-bellman")
def test_two_editions_side_by_side_from_the_start_pages_links(tab, server):
    def switch_to(title):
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

    main.main(["copy", str(server.folder)])
    with opened(tab, server, "00-start.ipynb", kernel=False) as page:
        follow("Türkçe", "Değerler")
        follow("04 Bellman", "04 Bellman")
        expect(answer("4,00")).to_contain_text("✓ Doğru.")
        switch_to("00-start")
        follow("العربية", "القيم")
        follow("04 معادلات", "04 معادلات")
        expect(answer("٤")).to_contain_text("✓ صحيح.")
        switch_to("04-bellman")  # the Turkish one
        lab = show_cell(page, "labs.bellman").locator(".kurs-lab").locator("visible=true")
        handle(lab, "Adım maliyeti").press("ArrowRight")
        expect(lab).to_contain_text("hamle 1: 1 × (−0.05)")
    for language in "tr", "ar":
        assert (server.folder / language / "my-answers/04-mixture.json").is_file()


@pytest.mark.needs("ar", "04-bellman")
def test_an_unrun_arabic_lesson_has_its_questions_at_the_right(tab, server):
    shutil.copy(ROOT / "lessons/ar/04-bellman.ipynb", server.folder)
    with opened(tab, server, "04-bellman.ipynb", kernel=False) as page:
        option = show_cell(page, "04-predict").locator(".jp-OutputArea p", has_text="○").first
        gap = """p => { const range = new Range(); range.selectNodeContents(p);
            return p.getBoundingClientRect().right - range.getBoundingClientRect().right }"""
        assert option.evaluate(gap) < 2
