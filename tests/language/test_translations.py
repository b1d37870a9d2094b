"""The catalogues are whole, current and faithful, and a new language needs nothing else."""

import shutil

import nbformat
import pytest

from kurs import words
from kurs.command.main import main
from kurs.work import lessons
from tests.helpers.course import ROOT, TRANSLATIONS
from tools import refresh, templates, translate
from tools.faithful import faults


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_nothing_is_missing_stale_or_unfaithful(language):
    if found := list(translate.problems(language)):
        pytest.fail("\n".join(found), pytrace=False)


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_the_students_page_is_up_to_date(language):
    path, text = refresh.students_page(language)
    assert path.read_text("utf-8") == text, "Run `make refresh`."


@pytest.mark.parametrize(
    ("english", "right", "wrong", "named"),
    [
        ("It is 0.84.", "0.84 olur.", "0.48 olur.", "lacks ['0.84'] and adds ['0.48']"),
        ("It is 0.84.", "0.84 olur.", "0,84 olur.", "adds ['0,84']"),
        ("It is 0.84.", "0.84 olur.", "٠.٨٤ olur.", "figures"),
        ("It pays −2.", "−2 öder.", "2 öder.", "lacks ['−2']"),
        ("1,458 cells", "1\u202f458 hücre", "1.458 hücre", "adds ['1.458']"),
        ("1,458 cells", "1\u202f458 hücre", "1,458 hücre", "adds ['1,458']"),
        ("In 95% of runs", "Koşuların %95'inde", "Koşuların 95%'inde", "lacks ['%95']"),
        ("Pay 3, then 3.", "3, sonra 3.", "3, sonra yine.", "lacks ['3']"),
        ("At (0,2)", "(0,2) karesinde", "(2,0) karesinde", "figures"),
        ("{a:.2f} of {b}", "{b} içinde {a:.2f}", "{b} içinde {a}", "gaps"),
        ("Call `step`.", "`step` çağırın.", "`adım` çağırın.", "code"),
        (r"$$\text{gap} = a$$", r"$$\text{fark} = a$$", r"$$\text{fark} = b$$", "formulas"),
        ("[Next](a.ipynb)", "[Sonraki](a.ipynb)", "[Sonraki](b.ipynb)", "links"),
        ("## Summary", "## Özet", "Özet", "headings"),
        ("- one\n- two", "- bir\n- iki", "- bir", "list items"),
        ("Read it from the top.", "Baştan okuyun.", "Read it from the top.", "still in English"),
    ],
)
def test_what_a_translation_may_not_change(english, right, wrong, named):
    with words.speaking("tr") as turkish:
        assert list(faults(english, right, turkish)) == []
        assert named in " ".join(faults(english, wrong, turkish))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy of the course with one small lesson, and no language but English."""
    for name in "authoring", "lessons", "locale":
        (tmp_path / name).mkdir()
    shutil.copy(ROOT / "lessons/shop-log.csv", tmp_path / "lessons")
    source = tmp_path / "authoring/00-start.md"
    source.write_text(
        "# Start\n\n<!-- editions -->\n\nA move costs 0.04.\n\n```python\nimport kurs\n\n"
        'kurs.use_language("en")\nprint(_(f"{kurs.grouped(6 * 243)} cells"))  # all of them\n```\n'
    )
    messages = templates.templates()["kurs"]

    def of_this_course():
        lesson = templates.Catalog()
        templates.texts.markdown(source.read_text(), templates.noting_in(lesson, source.name))
        return {"kurs": messages, "lessons/00-start": lesson}

    monkeypatch.setattr(translate, "templates", of_this_course)
    monkeypatch.setattr(words, "CATALOGUES", tmp_path / "locale")
    monkeypatch.setattr(lessons, "course_folder", lambda: tmp_path / "lessons")
    # The kernel is another process, and must find the same catalogues.
    (startup := tmp_path / "startup.py").write_text(
        f"import kurs.words\nkurs.words.CATALOGUES = kurs.words.Path({str(words.CATALOGUES)!r})"
    )
    monkeypatch.setenv("PYTHONSTARTUP", str(startup))
    return source


GERMAN = {
    "# Start": "# Anfang",
    "A move costs 0.04.": "Ein Zug kostet 0.04.",
    "{kurs.grouped(6 * 243)} cells": "{kurs.grouped(6 * 243)} Zellen",
    "all of them": "alle",
    "English": "Deutsch",
    ",": "\u202f",
}


def write_german():
    translate.update("de")
    for name in "kurs", "lessons/00-start":
        catalogue = translate.read("de", name)
        for message in catalogue:
            message.string = GERMAN.get(message.id, message.string)
        translate.write("de", name, catalogue)


def test_a_new_language_takes_only_catalogues(course, tmp_path):
    write_german()
    refresh.main([str(course)])
    assert main(["copy", str(tmp_path / "hers"), "--lang", "de"]) == 0
    prose, code = nbformat.read(tmp_path / "hers/00-start.ipynb", 4).cells
    assert prose.source == (
        "# Anfang\n\n[English](en/00-start.ipynb) · **Deutsch**\n\nEin Zug kostet 0.04."
    )
    assert code.source.endswith("# alle") and code.outputs[0].text == "1\u202f458 Zellen\n"


def test_a_changed_or_added_paragraph_is_named_until_it_is_mended(course):
    def problems():
        return "\n".join(translate.problems("de", "lessons/00-start"))

    write_german()
    assert problems() == ""
    course.write_text(course.read_text().replace("costs 0.04.", "costs just 0.04.\n\nWhy?"))
    assert "de/lessons/00-start.po: “Why?” in 00-start.md: it has no translation" in problems()
    assert "“A move costs 0.04.” is no longer in the English" in problems()
    translate.update("de")
    assert "“A move costs just 0.04.” in 00-start.md: its English has changed" in problems()
    assert "Ein Zug kostet" in translate.path_of("de", "lessons/00-start").read_text("utf-8")
