"""The catalogues are whole, current and faithful, and a new language needs nothing else."""

import pickle

import nbformat
import pytest

from kurs import words
from kurs.command.main import main
from kurs.language import catalogues, texts
from tests.helpers.course import TRANSLATIONS
from tests.helpers.specimen import Specimen
from tools import translate
from tools.faithful import faults

ONE = "kurs_content/lesson01_one"


def test_nothing_is_missing_stale_or_unfaithful():
    if found := [problem for language in TRANSLATIONS for problem in translate.problems(language)]:
        pytest.fail("\n".join(found), pytrace=False)


@pytest.mark.needs("tr")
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
    course = Specimen(tmp_path / "checkout", monkeypatch)
    course.add_german()
    return course


def test_a_new_language_takes_only_catalogues(course, tmp_path):
    assert course.build() is None and main(["copy", str(tmp_path / "hers"), "--lang", "de"]) == 0
    start, lesson = (
        "\n".join(cell.source for cell in nbformat.read(tmp_path / "hers" / name, 4).cells)
        for name in ("00-start.ipynb", "01-one.ipynb")
    )
    assert start.startswith("# Anfang\n\n[English](en/00-start.ipynb) · **Deutsch**\n\n")
    assert "## Teil 1: von Hand" in start
    assert "| [01 Eins](01-one.ipynb) | Warum? | §1 bis §2 |" in start
    assert 'Ein Zug kostet 0.04.\nprint("Zellen", 6 * 7)  # alle\n[Übersicht]' in lesson
    assert (tmp_path / "hers/log.csv").is_file() and (tmp_path / "hers/en/log.csv").is_file()


def test_a_changed_or_added_paragraph_is_named_until_it_is_mended(course):
    assert f"{ONE}/de.po" not in course.problems()
    course.edit(f"{ONE}/lesson.md", "costs 0.04.", "costs just 0.04.\n\nHow?")
    said = course.problems()
    assert f"{ONE}/de.po: “How?” in lesson.md: it has no translation" in said
    assert "“A move costs 0.04.” is no longer in the English" in said
    course.make_messages()
    assert "“A move costs just 0.04.” in lesson.md: its English has changed" in course.problems()
    assert "Ein Zug kostet" in course.read(f"{ONE}/de.po")


LAB = """from kurs.words import N_, _, ngettext

KEPT = N_("sum")

def shown():
    return _("gap"), ngettext("{n} gap", "{n} gaps", 2)
"""
WORDS = {"sum": "Summe", "gap": "Lücke", ("{n} gap", "{n} gaps"): ("{n} Lücke", "{n} Lücken")}


def lab_in(folder):
    exec(LAB, names := {"__name__": f"kurs_content.{folder}.lab"})
    return names


def test_a_folders_catalogue_is_read_when_its_code_first_speaks(course, monkeypatch):
    course.write(f"{ONE}/lab.py", LAB)
    course.make_messages(WORDS)
    assert "Lücke" not in course.read("locale/de/kurs.po")
    read, entries = [], catalogues.entries
    monkeypatch.setattr(catalogues, "entries", lambda p: read.append(p.parent.name) or entries(p))
    with words.speaking("de"):
        lab = lab_in("lesson01_one")
        assert read == ["de"]
        assert lab["shown"]() == ("Lücke", "2 Lücken")
        assert words.said(pickle.loads(pickle.dumps(lab["KEPT"]))) == "Summe"
        assert read == ["de", "lesson01_one"]
        assert lab_in("lesson02_two")["shown"]() == ("gap", "2 gaps")


def test_a_message_that_moves_takes_its_translation_along(course):
    course.write(f"{ONE}/lab.py", LAB)
    course.make_messages(WORDS)
    (course.root / ONE / "lab.py").rename(course.root / "kurs_content/shared/lab.py")
    course.make_messages()
    assert "Lücke" not in course.read(f"{ONE}/de.po") and "shared/de.po" not in course.problems()
    with words.speaking("de"):
        assert lab_in("shared")["shown"]() == ("Lücke", "2 Lücken")


def test_the_comments_of_a_function_that_a_lesson_lists_are_asked_for(course):
    listing = "from kurs.language import texts\nlabs.source(texts.markdown)\n%time 1\n"
    course.edit(f"{ONE}/lesson.md", "```python\n", f"```python\n{listing}")
    assert f"locale/de/kurs.po: “{texts.markdown.__doc__[:20]}" in course.problems()
