"""All of a student's work in one file, and back again."""

import json
from functools import partial
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
import pytest

from kurs import exercises, labs
from kurs.labs.planning import FIRST_MAP
from kurs.work import archive, lessons
from kurs.work.lessons import copy_lessons
from tests.helpers.cards import GAME, RIGHT_CODE, again, answer, progress, text
from tests.helpers.course import ROOT, TRANSLATIONS
from tests.helpers.student import contents, edit, move_to, read_only

pytestmark = pytest.mark.needs("01-returns", "05-dynamic-programming")


@pytest.fixture(autouse=True)
def a_short_course(monkeypatch):
    """Zipping every lesson would take most of the time."""
    whole = lessons.lessons
    monkeypatch.setattr(
        lessons,
        "lessons",
        lambda *code: [p for p in whole(*code) if p.name[:2] in ("00", "01", "05")],
    )


def zipped(files):
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return packed.getvalue()


def bring_back(content):
    card = exercises.progress()
    asked = {"do": "bring back", "start": 0, "size": len(content)}
    card.transfer._handle_custom_msg(asked, [content])
    return text(card.message)


@pytest.fixture
def monday(student):
    copy_lessons(student)
    edit(student / "01-returns.ipynb")
    (student / "ödev").mkdir()
    (student / "ödev/ملاحظات.txt").write_text("mine")
    answer("01-return", "9,97")
    exercises.check("01-code", RIGHT_CODE)
    return student


@pytest.fixture
def download(monday):
    return archive.pack(monday)


@pytest.fixture
def tuesday(download, tmp_path, monkeypatch):
    copy_lessons(folder := move_to(tmp_path / "new binder", monkeypatch))
    return folder


def test_a_fresh_course_becomes_the_folder_that_she_left(monday, download, tuesday):
    back = "01 “Coding the return”, 01 “A short episode's return”"
    assert bring_back(download) == f"This work is back: {back}. 2 files are back."
    assert contents(tuesday) == contents(monday) and "done 2 of" in progress()
    assert "here already" in bring_back(download) and contents(tuesday) == contents(monday)


def test_zipped_again_inside_a_folder_as_a_mac_does(monday, tuesday):
    files = {f"kurs-work/{name}": content for name, content in contents(monday).items()}
    bring_back(zipped(files | {"__MACOSX/kurs-work/._a": "", "kurs-work/.DS_Store": ""}))
    assert contents(tuesday) == contents(monday)


def test_work_done_since_is_never_overwritten(monday, download, tuesday):
    edit(tuesday / "01-returns.ipynb", "newer = 2")
    edit(tuesday / "05-dynamic-programming.ipynb")
    answer("01-return", "9.97")
    before = contents(tuesday)
    said = bring_back(download)
    assert contents(tuesday).items() >= before.items() and "{9.97}" in again("01-return")
    assert "so it stays: 01 “A short episode's return”." in said
    for name, kept in [
        ("01-returns.ipynb", "01-returns.brought-back.ipynb"),
        ("my-answers/01-return.json", "my-answers/earlier/01-return.json"),
    ]:
        assert kept in said and contents(tuesday)[kept] == contents(monday)[name]
    assert not list(tuesday.glob("05-*.b*"))  # her old copy of that had nothing of hers
    before = contents(tuesday)
    assert "here already" in bring_back(download) and contents(tuesday) == before


@pytest.mark.needs("17-your-own-problem")
def test_her_own_log_and_her_edits_to_ours_come_back(monday, tmp_path, monkeypatch):
    for name in "my orders.csv", "shop-log.csv":
        (monday / name).write_text(f"her {name}")
    download = archive.pack(monday)
    copy_lessons(tuesday := move_to(tmp_path / "new binder", monkeypatch))
    bring_back(download)
    assert contents(tuesday) == contents(monday)
    (tuesday / "shop-log.csv").write_text("newer rows")
    assert "shop-log.brought-back.csv" in bring_back(download)
    assert (tuesday / "shop-log.csv").read_text() == "newer rows"
    assert (tuesday / "shop-log.brought-back.csv").read_text() == "her shop-log.csv"


@pytest.fixture
def meeting(student, tmp_path, monkeypatch):
    """Do one thing and download. Do another in a new folder, and bring the download back."""

    def meet(first, second):
        copy_lessons(student)
        first(student)
        download = archive.pack(student)
        copy_lessons(folder := move_to(tmp_path / "new binder", monkeypatch))
        second(folder)
        said, after = bring_back(download), contents(folder)
        assert "here already" in bring_back(download) and contents(folder) == after
        return said, folder

    return meet


def typing(control):
    return lambda typed: setattr(control(), "value", typed)


def moves_box():
    return labs.dispatch().controls["moves"]


def map_box():
    return labs.planning().controls["my_map"]


def answer_box(name):
    return partial(answer, name), lambda: exercises.ask(name).input.value


OWN = exercises.Number("Is 1 < <b>2</b>?", 1)
MOVES = typing(moves_box), lambda: moves_box().value
MAP = typing(map_box), lambda: map_box().value
FURTHER_AND_STRAY = [
    ("01-return", answer_box("01-return"), "9,97", "5"),
    ("01-predict", answer_box("01-predict"), "Under 6", "Over 15"),
    (f"“{OWN.question}”", answer_box(OWN), "1", "2"),
    ("your moves in lesson 01", MOVES, GAME, "1"),
    ("your moves in lesson 01", MOVES, "3512", "A3, home"),
    ("your map in lesson 05", MAP, "S . +5\n. # P", FIRST_MAP + "x"),
    ("your map in lesson 05", MAP, "S . +5\n. # P", FIRST_MAP.replace("P", ".")),
    ("your map in lesson 05", MAP, "S . +5\n. #", FIRST_MAP + " "),
    ("your map in lesson 05", MAP, FIRST_MAP.replace("P", "."), ""),
]


@pytest.mark.parametrize("in_the_file", [True, False])
@pytest.mark.parametrize(("name", "box", "further", "stray"), FURTHER_AND_STRAY)
def test_the_work_that_is_further_on_wins_and_is_named(
    meeting, name, box, further, stray, in_the_file
):
    give, shown = box
    first, second = (further, stray) if in_the_file else (stray, further)
    said, folder = meeting(lambda _: give(first), lambda _: give(second))
    assert shown() == further
    if name in exercises.EXERCISES:
        name = f"01 “{exercises.EXERCISES[name].title}”"
    assert f"{'is back' if in_the_file else 'it stays'}: {name}." in said and "0 files" not in said
    (copy,) = folder.glob("my-answers/earlier/*")
    assert copy.name in said and json.dumps(stray) in copy.read_text()


@pytest.mark.needs("tr")
def test_so_it_does_in_another_editions_folder(meeting, monkeypatch):
    def answering(typed, folder):
        move_to(folder / "tr", monkeypatch)
        answer("01-return", typed)
        move_to(folder, monkeypatch)

    said, folder = meeting(partial(answering, "9,97"), partial(answering, "5"))
    assert "is back: 01 “A short episode's return” (tr)." in said and "{}" in again("01-return")
    move_to(folder / "tr", monkeypatch)
    assert "{9,97}" in again("01-return")


def test_names_that_differ_in_case_or_share_a_start_stay_apart(student):
    (student / "a.csv").write_text("here")
    (student / "all.csv").write_text("3")
    bring_back(zipped({"Q.csv": "1", "q.csv": "2", "a.csv": "3"}))
    assert sorted(contents(student).values()) == [b"1", b"2", b"3", b"3", b"here"]


def saving(picture, folder, edited=False, name="01-returns.ipynb"):
    notebook = nbformat.read(folder / name, 4)
    cell = next(cell for cell in notebook.cells if cell.source == "labs.dispatch()")
    cell.outputs[0].data["text/plain"] = picture
    nbformat.write(notebook, folder / name)
    if edited:
        edit(folder / name)


@pytest.mark.parametrize(
    ("edited_first", "edited_second", "shown", "kept"),
    [
        (False, False, "newer", "older"),
        (True, False, "older", "newer"),
        (False, True, "newer", "older"),
    ],
)
def test_no_saved_pictures_are_dropped(meeting, edited_first, edited_second, shown, kept):
    said, folder = meeting(
        partial(saving, "older one", edited=edited_first),
        partial(saving, "newer one", edited=edited_second),
    )
    assert f"{shown} one" in (folder / "01-returns.ipynb").read_text("utf-8")
    assert f"{kept} one" in (folder / "earlier/01-returns.ipynb").read_text("utf-8")
    assert "kept: earlier/01-returns.ipynb." in said


@pytest.mark.parametrize(
    "name", ["01-returns.ipynb", pytest.param("tr/01-returns.ipynb", marks=pytest.mark.needs("tr"))]
)
def test_pictures_take_the_place_of_an_untouched_lesson(student, meeting, name):
    said, folder = meeting(partial(saving, "hers", name=name), lambda _: None)
    assert said == "1 file is back." and contents(folder) == contents(student)


def test_pictures_in_an_earlier_text_of_a_lesson_are_kept(tuesday):
    notebook = json.loads((ROOT / "tests/stored/released_start.json").read_bytes())
    notebook["cells"][0]["outputs"] = [{"data": {}, "metadata": {"kurs_widget": "a1"}}]
    before, old = contents(tuesday), json.dumps(notebook).encode()
    bring_back(zipped({"01-returns.ipynb": old}))
    assert contents(tuesday) == before | {"earlier/01-returns.ipynb": old}


def test_a_hint_taken_since_does_not_hide_her_answer(download, tuesday):
    exercises.ask("01-return").hint_button.click()
    bring_back(download)
    assert all(part in again("01-return") for part in ("{9,97}", "Hint 1:"))


def test_an_edited_copy_of_an_earlier_lesson_comes_back_beside_the_new_one(tuesday, tmp_path):
    (old := tmp_path / "old").write_bytes((ROOT / "tests/stored/released_start.json").read_bytes())
    before = contents(tuesday)
    assert "here already" in bring_back(zipped({"01-returns.ipynb": old.read_bytes()}))
    edit(old)
    bring_back(zipped({"01-returns.ipynb": old.read_bytes()}))
    assert contents(tuesday) == before | {"01-returns.brought-back.ipynb": old.read_bytes()}


def test_a_download_has_answers_from_a_read_only_folder_and_nothing_private(monday, tmp_path):
    (tmp_path / "secret").write_text("x")
    (monday / "link").symlink_to(tmp_path / "secret")
    for name in ".env", "kurs-work (1).zip":
        (monday / name).write_text("x")
    with read_only(monday):
        answer("01-return", "7"), answer("01-states", "81")
    file = ZipFile(BytesIO(archive.pack(monday)))
    assert b'"7"' in file.read("my-answers/01-return.json")
    hers = {name for name in contents(monday) if name.partition("/")[0] not in TRANSLATIONS}
    assert set(file.namelist()) ^ hers == {
        "my-answers/01-states.json", "link", ".env", "kurs-work (1).zip"
    }  # fmt: skip


@pytest.mark.parametrize("name", ["../a.txt", "a/../../a.txt", "/a.txt", "..\\a.txt", "C:\\a.txt"])
def test_a_name_outside_the_folder_is_refused(tuesday, tmp_path, name):
    before = contents(tmp_path)
    assert "outside this folder" in bring_back(zipped({"fine.txt": "1", name: "2"}))
    assert contents(tmp_path) == before


def test_a_wrong_or_broken_file_changes_nothing(download, tuesday):
    before, middle = contents(tuesday), len(download) // 2
    flipped = download[:middle] + bytes(50) + download[middle + 50 :]
    for content in b"", b"{}", download[:middle], flipped:
        assert bring_back(content).startswith("That is not a zip file")
    assert contents(tuesday) == before


def test_too_much_is_refused_both_ways(student):
    assert "limit is 100 MB" in bring_back(zipped({"a": bytes(archive.MOST_BYTES + 1)}))
    assert "5,000 files" in bring_back(zipped({str(n): "" for n in range(5001)}))
    assert contents(student) == {}
    with (student / "film").open("wb") as file:
        file.truncate(archive.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 100 MB"):
        archive.pack(student)
