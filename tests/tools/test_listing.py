"""All that follows from course.toml when a lesson is dropped, moved or added."""

import nbformat
import pytest

from kurs import contents
from kurs.command.main import main
from tests.helpers import student
from tests.helpers.specimen import Specimen
from tools import listing

THREE = "kurs_content/lesson03_three"


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Specimen(tmp_path / "checkout", monkeypatch)
    assert course.build() is None
    return course


@pytest.fixture
def bilingual(course):
    course.add_german()
    assert course.build() is None
    return course


def prose(course, name):
    cells = nbformat.read(course.root / f"lessons/{name}.ipynb", 4).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_the_start_page_the_footers_and_the_guide(course):
    assert prose(course, "00-start").startswith(
        "# Start\n\nThere are four lessons.\n\n[Begin](01-one.ipynb)\n\n"
        "## Part 1: by hand\n\nNo machine yet.\n\n"
        "| Lesson | Question | In the book |\n|:--|:--|:--|\n"
        "| [01 One](01-one.ipynb) | Why? | §1 to §2 |\n| [02 Two](02-two.ipynb) |  |  |\n\n"
        "## Part 2: by machine\n\n| Lesson"
    )
    assert prose(course, "01-one") == (
        "# 01 One\n\n**Why?**\n\nA move costs 0.04.\n\n"
        "[Course map and glossary](00-start.ipynb) · [02 Two →](02-two.ipynb)"
    )
    assert prose(course, "04-four").endswith(
        "[← 03 Three](03-three.ipynb) · [Course map and glossary](00-start.ipynb)"
    )
    assert course.read("docs/instructors.md").endswith(
        "# Guide\n\n[Hosting](hosting.md#hub).\n\n"
        "### 01 One\n\nRead [the answers](../kurs_content/lesson01_one/exercises.py).\n\n"
        "### 02 Two\n\nGo slowly.\n"
    )


def test_another_order_is_followed_everywhere(course):
    course.relist('"01-one", "02-two"', '"02-two", "01-one"')
    assert course.build("00") is None
    start, guide = prose(course, "00-start"), course.read("docs/instructors.md")
    assert "[Begin](02-two.ipynb)" in start and start.index("02 Two") < start.index("01 One")
    assert guide.index("02 Two") < guide.index("01 One")
    assert "[← 02 Two]" in prose(course, "01-one") and "[03 Three →]" in prose(course, "01-one")


@pytest.mark.parametrize("deleted", [False, True])
def test_a_dropped_lesson_is_nowhere(bilingual, tmp_path, deleted):
    course = bilingual
    course.relist(', "02-two"', "")
    course.relist('"03-three", "04-four"', "")
    for folder in ["lesson02_two", "lesson03_three", "lesson04_four"] if deleted else []:
        course.delete(folder)
    assert course.build("00") is None and main(["copy", str(tmp_path / "hers")]) == 0
    for folder in course.root / "lessons", tmp_path / "hers":
        files = student.contents(folder)
        assert sorted(files) == [
            f"{place}{name}.ipynb" for place in ("", "de/") for name in ("00-start", "01-one")
        ]
        everything = b"".join(files.values()).decode() + course.read("docs/instructors.md")
        for gone in "Two", "02-two", "Return", "Glossary: last", "by machine", "four lessons":
            assert gone not in everything
    assert "| Reward |" in prose(course, "00-start") and "one lesson." in prose(course, "00-start")


def test_a_dropped_lessons_edited_files_and_her_own_notebooks_stay(bilingual):
    course = bilingual
    student.edit(course.root / "lessons/de/04-four.ipynb")
    course.write("lessons/log.csv", "her rows")
    course.write("lessons/05-mine.ipynb", nbformat.writes(nbformat.v4.new_notebook()))
    course.write("lessons/04-four.mine.ipynb", course.read("lessons/04-four.ipynb"))
    before = student.contents(course.root / "lessons")
    course.relist(', "04-four"', "")
    _built, said = course.build().splitlines()
    assert said.startswith("lessons/de/04-four.ipynb is not in course.toml, but has edits")
    assert before.keys() - student.contents(course.root / "lessons").keys() == {"04-four.ipynb"}


def test_a_dropped_language_is_nowhere_and_is_not_asked_for(bilingual, tmp_path, capsys):
    course = bilingual
    assert "**English** · [Deutsch](de/00-start.ipynb)" in prose(course, "00-start")
    assert (course.root / "docs/students.de.md").is_file()
    course.relist(', "de"', "")
    assert course.build("00") is None and main(["copy", str(tmp_path / "hers")]) == 0
    assert prose(course, "00-start").startswith("# Start\n\nThere are")
    for gone in "checkout/lessons/de", "checkout/docs/students.de.md", "hers/de":
        assert not (tmp_path / gone).exists()
    with pytest.raises(SystemExit):
        main(["copy", str(tmp_path / "hers"), "--lang", "de"])
    assert "must be one of en, not 'de'" in capsys.readouterr().err


def test_a_lesson_that_was_listed_and_not_built_is_named(course, tmp_path, capsys):
    course.write("kurs_content/lesson05_five/lesson.md", "# 05 Five\n")
    course.relist('"04-four"', '"04-four", "05-five"')
    main(["copy", str(tmp_path / "hers")])
    assert capsys.readouterr().err == "kurs: 05-five.ipynb is not built. Run `make refresh`.\n"


@pytest.mark.parametrize(
    ("name", "text", "quoted"),
    [
        ("lesson.md", "Lesson 02's sum.", "Lesson 02"),
        ("lesson.md", "As in lesson\n2.", "lesson 2"),
        ("lesson.md", "See [that](02-two.ipynb#Top).", "02-two.ipynb"),
        ("lesson.md", 'exercises.ask("02-sum")', "exercises.ask( 02-"),
        ("guide.md", "After lessons 01 to 03.", "lessons 01 to 03"),
        ("guide.md", "After lessons 01, 03, and 02.", "lessons 01, 03, and 02"),
        ("guide.md", "[key](../lesson02_two/exercises.py)", "lesson02_two"),
        ("guide.md", "Set sheet 1.", "sheet 1"),
        ("hints.py", 'N_("Recall lesson "\n    "02.")', "lesson 02"),
    ],
)
def test_a_passage_about_what_is_dropped_is_named(course, name, text, quoted):
    course.write(f"{THREE}/{name}", f"# 03 Three\n\n{text}\n")
    course.relist(', "02-two"', "")
    assert course.build("00").splitlines()[1:] == [
        f"{THREE}/{name}:3: “{quoted}” refers to what course.toml does not list."
    ]


def test_other_numbers_are_not_taken_for_a_lesson(course):
    text = "Lessons 01 and 03, lesson 1, lesson 03, 2 at most, a lesson 2.5 hours long, lesson 200"
    course.write(f"{THREE}/guide.md", text)
    course.relist(', "02-two"', "")
    assert list(listing.passages()) == []


@pytest.mark.parametrize(
    ("english", "german"), [("As in lesson 02.", "Wie in der 02."), ("Text.", "Wie in Lektion 02.")]
)
def test_a_passage_in_a_translation_is_named(bilingual, english, german):
    course = bilingual
    course.edit(f"{THREE}/lesson.md", "Text.", english)
    course.make_messages({english: german})
    course.relist(', "02-two"', "")
    (named,) = [line for line in listing.passages() if line.startswith(f"{THREE}/de.po:")]
    line = course.read(f"{THREE}/de.po").splitlines()[int(named.split(":")[1]) - 1]
    assert line == f'msgid "{english}"'


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("02-two", "02-too", "there is no kurs_content/lesson02_too/lesson.md"),
        ("02-two", "Two", "'Two' must be a number and small words"),
        ("02-two", "01-one", "2 lessons have the number 01"),
        ('"en"', '"en", "fr"', "fr has no catalogues. Run `make messages`"),
        ('title = "by machine"', "", "each [[part]] needs a title"),
    ],
)
def test_a_fault_in_the_list_is_named_and_nothing_is_removed(course, old, new, said):
    before = student.contents(course.root / "lessons")
    course.relist(old, new)
    assert said in course.build() and student.contents(course.root / "lessons") == before


def test_a_course_with_no_sheets_has_no_homework(course, tmp_path, capsys):
    assert contents.SHEETS == [] and main(["homework", str(tmp_path / "class")]) == 1
    assert "lists no sheets" in capsys.readouterr().err and not (tmp_path / "class").exists()
