"""Whose each file of a download is.

Moodle's names follow mod/assign/classes/downloader.php, and Canvas's lib/content_zipper.rb.
Blackboard and Colab are closed, so theirs follow downloads that people have published.
"""

import json
from datetime import datetime
from types import SimpleNamespace

import pytest

from kurs.homework.downloads import archives
from kurs.homework.downloads.class_list import ClassList
from kurs.homework.downloads.labels import student_named
from kurs.homework.downloads.owners import Owners
from tests.helpers.downloads import zipped

SHEET = "1-planning"
OWN = f"{SHEET}.ipynb"
MARCH = "2027-03-01-23-59-58"


def work(text="mine"):
    return json.dumps({"cells": [text]})


def answering(*names):
    roles = ({"solution": True, "grade_id": name} for name in names)
    return json.dumps({"cells": [{"metadata": {"nbgrader": each}} for each in roles]})


def student(id, first=None, last=None, email=None, number=None, marked=False):
    names = {"first_name": first, "last_name": last, "email": email, "lms_user_id": number}
    return SimpleNamespace(id=id, submissions=[SHEET] if marked else [], **names)


@pytest.fixture
def collect(tmp_path):
    def collect(files, students=()):
        for name, content in files.items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        broken = list(archives.unpack(tmp_path))
        owners = Owners(tmp_path, SHEET, ClassList(students), {"a", "b", "c"})
        owners.texts = {
            s: json.loads(f.path.read_bytes())["cells"][0] for s, f in owners.taken.items()
        }
        owners.broken = {path.name: why for path, why in broken}
        return owners

    return collect


NAMES = [
    (f"Alice Smith_4711001_assignsubmission_file/{OWN}", "Alice Smith", None),
    (f"Alice Smith_4711001_assignsubmission_file_/Copy of {OWN}", "Alice Smith", None),
    ("Ayşe Yılmaz_12_assignsubmission_file_ödev_2027_03_01.ipynb", "Ayşe Yılmaz", None),
    (f"ليلى حسن_12_assignsubmission_file/{OWN}.json", "ليلى حسن", None),
    (f"danlee_LATE_88124_9900124_{OWN}", "danlee", True),
    ("danlee_late_88124_9900124_Untitled3.ipynb", "danlee", True),
    ("yılmazayşe_88124_9900124_Copy_of_1_planning-2.ipynb", "yılmazayşe", False),
    (f"plate_88124_9900124_LATE_1_22_{OWN}", "plate", False),
    (f"Sheet 1_dlee_attempt_{MARCH}_{OWN}", "dlee", None),
    (f"Sheet 1_a_yilmaz_attempt_{MARCH}_my_work.ipynb", "a_yilmaz", None),
    (f"Ödev 1_dlee_deneme_{MARCH}_x_ada_attempt_2026-01-01-00-00-00_y.ipynb", "dlee", None),
]


@pytest.mark.parametrize(("name", "owner", "late"), NAMES)
@pytest.mark.parametrize(
    "whole", [None, "submissions.zip", "CS_101_2027_Fall-77.ZIP", f"gradebook_RL_HW1_{MARCH}.zip"]
)
def test_a_sites_file_loose_or_in_the_zip_of_the_class(collect, whole, name, owner, late):
    owners = collect({whole: zipped({name: work()})} if whole else {name: work()})
    assert owners.texts == {owner: "mine"} and owners.collected[:2] == ({}, [])
    time = datetime(2027, 3, 1, 23, 59, 58) if MARCH in name else None
    assert (owners.taken[owner].label.late, owners.taken[owner].label.time) == (late, time)


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("1-planning_Işıl (2).ipynb", "Işıl"),
        ("Yılmaz, Ays\u0327e - 1-PLANNING", "Yılmaz Ayşe"),
        ("Copy of 1-planning - ayse.ipynb", "ayse"),
        ("Copy_of_Copy_of_ayse_1_planning.ipynb", "ayse"),
        ("ayse_1_planning_ipynb_adlı_not_defterinin_kopyası.ipynb", "ayse"),
        ("ليلى نسخة من 1-planning.ipynb", "ليلى"),
        ("Copyright Kay.zip", "Copyright Kay"),
        ("=1+1.ipynb", "1+1"),
        ("star[1]", "star 1"),
        *(
            (nameless, "")
            for nameless in (
                "...",
                "Copy of 1-planning.ipynb",
                "1-planning-Copy1.ipynb",
                "1-planning.ipynb adlı dosyanın kopyası.ipynb",
                "نسخة_من_1_planning.ipynb",
            )
        ),
    ],
)
def test_a_name_that_a_person_gave(name, owner):
    assert student_named(name, SHEET) == owner


def test_names_in_a_zip_that_does_not_say_that_they_are_utf8(collect):
    name = "yılmazayşe".encode()
    packed = zipped({f"{'x' * len(name)}_1_22_{OWN}": work()}).replace(b"x" * len(name), name)
    assert collect({"submissions.zip": packed}).texts == {"yılmazayşe": "mine"}


def test_blackboards_last_attempt_counts_and_its_receipt_gives_the_username(collect):
    start = "Sheet_1_dan_lee_attempt_2027-03-0"
    files = {f"{start}{day}-10-00-00_{OWN}": work(day) for day in (1, 3, 2)}
    receipt = "\ufeffName: Dan Lee (dan_lee)\r\nAssignment: Sheet_1 (RL)\r\n"
    files |= {f"{start}{day}-10-00-00.txt": receipt for day in (1, 2, 3)}
    owners = collect({"gradebook.zip": zipped(files)})
    assert owners.texts == {"dan_lee": 3} and owners.several == ["dan_lee"]


CLASS = [
    student("s1", "Ayşe Nur", "Yılmaz", "anur@example.edu"),
    student("leedan", "Dan", "Lee", number="88124"),
    student("s3", "Dan", "Lee", number="88125"),
    student("s4", "Can", "Şen"),
    student("s5", "Can", "Sen"),
]


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        (f"AYŞE NUR YILMAZ_7_assignsubmission_file/{OWN}", "s1"),
        (f"Yilmaz, Ayse Nur_8_assignsubmission_file/{OWN}", "s1"),
        (f"yılmazayşenur_5_66_{OWN}", "s1"),
        (f"Sheet 1_anur_attempt_{MARCH}_{OWN}", "s1"),
        (f"From Drive/Ays\u0327e Nur Yılmaz/Copy of {OWN}", "s1"),
        (f"leedan_88125_66_{OWN}", "s3"),
        (f"marriedname_88124_66_{OWN}", "leedan"),
        (f"_88124_66_{OWN}", "leedan"),
        ("leedan.ipynb", "leedan"),
        ("CAN ŞEN.ipynb", "s4"),
        ("can_sen.ipynb", "s5"),
    ],
)
def test_a_name_is_matched_with_the_class_list(collect, name, owner):
    assert collect({name: work()}, CLASS).texts == {owner: "mine"}


@pytest.mark.parametrize(
    ("name", "why", "waiting"),
    [
        (f"Dan Lee_88124_assignsubmission_file/{OWN}", "fits leedan and s3", {"leedan", "s3"}),
        (f"leedan_5_66_{OWN}", "fits leedan and s3", {"leedan", "s3"}),
        (f"Ayşe Yılmaz_7_assignsubmission_file/{OWN}", "class list (is it s1?)", set()),
        (f"Copy of {OWN}", "does not say whose", set()),
        (f"LATE_anon_Xb3k9_66_{OWN}", "does not say whose", set()),
    ],
)
def test_a_file_that_fits_nobody_or_two_people_is_named(collect, name, why, waiting):
    owners = collect({name: work()}, CLASS)
    (told,) = owners.collected.files
    assert not owners.taken and why in told and told.endswith(name)
    assert owners.collected.students.keys() == waiting


def test_with_no_class_list_a_student_stays_one_student_and_others_may_join(collect):
    files = {f"ALICE SMITH_9_assignsubmission_file/{OWN}": work(), "bo.ipynb": work(), "a.txt": ""}
    owners = collect(files, [student("Alice Smith", marked=True)])
    assert owners.taken.keys() == {"Alice Smith", "bo"}
    assert owners.collected.files == ["it is no notebook: a.txt"]


@pytest.mark.parametrize(
    ("hers", "why"),
    [
        ({"ada_1_11_a.pdf": "%PDF"}, "no notebook"),
        ({"ada_LATE_1_text.html": "Sorry"}, "no notebook"),
        ({"ada_1_11_a.zip": "cut short"}, "no notebook"),
        ({f"ada_1_11_{OWN}": "{ cut short"}, "cannot be read"),
        ({f"ada_1_11_{OWN}": "[1]"}, "cannot be read"),
        ({f"ada_1_11_{OWN}": answering("a", "x", "y")}, "another sheet's"),
        ({"ada_1_11_a.ipynb": work(1), "ada_1_12_b.ipynb": work(2)}, "more than one notebook"),
        ({f"ada_1_11_{OWN}": work(), f"ada_2_12_{OWN}": work()}, "two people"),
    ],
)
def test_one_students_trouble_is_named_and_stops_nobody_else(collect, hers, why):
    owners = collect({"submissions.zip": zipped(hers | {f"bo_5_55_{OWN}": work()})})
    assert owners.taken.keys() == {"bo"} and why in owners.collected.students["ada"]


def test_names_inside_her_own_zip_claim_nobody_elses_place(collect):
    inner = {f"bo_9_assignsubmission_file/{OWN}": work("ada's"), "01-returns.ipynb": work()}
    inner |= {f"__MACOSX/._{OWN}": "", "../../1-planning.txt": ""}
    files = {"ada_1_11_all.zip": zipped(inner), f"bo_5_55_{OWN}": work()}
    assert collect({"submissions.zip": zipped(files)}).texts == {"ada": "ada's", "bo": "mine"}


def test_a_name_like_another_sites_claims_nobody_elses_place(collect):
    files = {f"ada_1_11_{OWN}": work(), f"cem_3_13_x_ada_attempt_{MARCH}_{OWN}": work("cem's")}
    assert collect(files, [student("ada")]).texts == {"ada": "mine"}


def test_the_instructors_file_takes_the_place_of_the_downloads_and_stays_late(collect):
    files = {"ada_LATE_1_11_a.ipynb": work(1), "ada_LATE_1_12_b.ipynb": work(2)}
    owners = collect({"submissions.zip": zipped(files), "Ada.ipynb": work(3)})
    assert owners.texts == {"ada": 3} and owners.taken["ada"].label.late
    assert owners.several == ["ada"] and owners.collected[:2] == ({}, [])


@pytest.mark.parametrize(
    ("downloaded", "replaced"), [([work(1), work(3)], []), (["{ cut"], []), ([work(2)], ["ada"])]
)
def test_the_instructors_file_hides_no_new_work_in_silence(collect, downloaded, replaced):
    files = {f"ada_1_1{n}_{n}.ipynb": text for n, text in enumerate(downloaded)}
    assert collect(files | {"ada.ipynb": work(3)}).collected.replaced == replaced


def test_a_cell_from_another_sheet_does_not_make_it_that_sheet(collect):
    assert collect({"ada.ipynb": answering("a", "b", "x")}).taken.keys() == {"ada"}


def test_a_stray_file_is_not_named_after_the_download(collect):
    owners = collect({"submissions.zip": zipped({f"ada_1_11_{OWN}": work(), OWN: work()})})
    assert owners.taken.keys() == {"ada"}
    assert owners.collected.files == [f"the name does not say whose it is: submissions.zip/{OWN}"]


def test_the_same_download_twice_is_no_trouble(collect):
    packed = zipped({f"ada_1_11_{OWN}": work()})
    assert collect({"submissions.zip": packed, "submissions (1).zip": packed}).texts == {
        "ada": "mine"
    }


def test_a_zip_that_is_far_too_large_is_not_unpacked(collect):
    huge = zipped({OWN: bytes(201 * 10**6)})
    owners = collect({"submissions.zip": zipped({"ada_1_11_a.zip": huge})})
    assert owners.broken == {"ada_1_11_a.zip": "it holds over 200 MB"}
