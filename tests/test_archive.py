"""All of a student's work in one file, and back again."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from kurs import exercises
from kurs.work import archive
from kurs.work.lessons import copy_lessons
from tests.conftest import ROOT, TRANSLATIONS
from tests.student import contents, edit, move_to, read_only
from tests.test_answers import RIGHT_CODE, again, answer, progress, text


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
    assert bring_back(download) == "4 files are back."
    assert contents(tuesday) == contents(monday) and "done 2 of" in progress()
    assert "here already" in bring_back(download) and contents(tuesday) == contents(monday)


def test_zipped_again_inside_a_folder_as_a_mac_does(monday, tuesday):
    files = {f"kurs-work/{name}": content for name, content in contents(monday).items()}
    bring_back(zipped(files | {"__MACOSX/kurs-work/._a": "", "kurs-work/.DS_Store": ""}))
    assert contents(tuesday) == contents(monday)


def test_work_done_since_is_never_overwritten(monday, download, tuesday):
    edit(tuesday / "01-returns.ipynb", "newer = 2")
    edit(tuesday / "02-state.ipynb")
    answer("01-return", "5")
    before = contents(tuesday)
    said = bring_back(download)
    assert contents(tuesday).items() >= before.items() and "{5}" in again("01-return")
    for name in "01-returns.ipynb", "my-answers/01-return.json":
        beside = name.replace(".", ".brought-back.")
        assert beside in said and contents(tuesday)[beside] == contents(monday)[name]
    assert not list(tuesday.glob("02-state.b*"))  # her old copy of that had nothing of hers
    before = contents(tuesday)
    assert "here already" in bring_back(download) and contents(tuesday) == before


def test_her_own_log_and_her_edits_to_ours_come_back(monday, tmp_path, monkeypatch):
    for name in "my orders.csv", "shop-log.csv":
        (monday / name).write_text(f"her {name}")
    download = archive.pack(monday)
    copy_lessons(tuesday := move_to(tmp_path / "new binder", monkeypatch))
    assert "shop-log.brought-back.csv" in bring_back(download)
    assert (tuesday / "my orders.csv").read_text() == "her my orders.csv"
    assert (tuesday / "shop-log.brought-back.csv").read_text() == "her shop-log.csv"


def test_a_hint_taken_since_does_not_hide_her_answer(download, tuesday):
    exercises.ask("01-return").hint_button.click()
    bring_back(download)
    assert all(part in again("01-return") for part in ("{9,97}", "Hint 1:"))


def test_an_edited_copy_of_an_earlier_lesson_comes_back_beside_the_new_one(tuesday, tmp_path):
    (old := tmp_path / "old").write_bytes((ROOT / "tests/released_start.json").read_bytes())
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
