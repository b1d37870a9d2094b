"""A student's answers on disk, as the cards show them after a restart."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from kurs import exercises, labs
from kurs.exercises import met
from kurs.exercises.card import Card
from kurs.exercises.kinds import Number, Prediction
from kurs.work import archive
from tests.helpers.cards import RIGHT_CODE, SPECIMENS, again, answer, progress, text
from tests.helpers.course import ROOT
from tests.helpers.seen import seen
from tests.helpers.student import contents, move_to, read_only

OPTION = list(SPECIMENS["90-predict"].options)[1]


@pytest.fixture(autouse=True)
def course(monkeypatch):
    monkeypatch.setattr(exercises, "_of_the_course", lambda: listed)
    return (listed := dict(SPECIMENS))


@pytest.mark.usefixtures("student")
def test_a_card_comes_back_as_it_was_left_until_it_is_started_afresh():
    name = "90-return"
    blank = again(name)
    for typed in "−7,5", "<b>٣</b>", f"{SPECIMENS[name].answer:.4f}":
        card = answer(name, typed)
        card.hint_button.click()
        assert again(name) == text(card.widget) and f"{{{typed}}}" in again(name)
    card.solution_button.click()
    assert again(name) == text(card.widget) and "✓ Right" in again(name)
    card.afresh_button.click()
    assert again(name) == text(card.widget) == blank and "[Start afresh]" not in blank


@pytest.mark.usefixtures("student")
def test_a_prediction_is_settled_again_only_if_it_was_committed():
    blank = again("90-predict")
    exercises.ask("90-predict").input.value = OPTION
    assert again("90-predict").split() == (
        blank.replace("{}", f"{{{OPTION}}}").replace("[Hint]", "[Hint] [Start afresh]").split()
    )
    card = exercises.ask("90-predict")
    card.submit_button.click()
    assert card.verdict.message in again("90-predict") and "[Commit]" not in again("90-predict")
    card.afresh_button.click()
    assert again("90-predict") == text(card.widget) == blank


def test_reading_and_an_unsolved_stub_write_nothing(student):
    again("90-predict"), progress(), exercises.check("90-code", lambda rewards, discount: None)
    assert list(student.iterdir()) == []


def test_a_script_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KURS_ANSWERS")
    answer("90-return", "9.97")
    assert list(tmp_path.iterdir()) == [] and "9.97" not in again("90-return")


def test_answers_can_be_switched_off(student, monkeypatch):
    answer("90-return", "9.97")
    monkeypatch.setenv("KURS_ANSWERS", "off")
    assert "9.97" not in again("90-return")


@pytest.mark.usefixtures("student")
def test_progress_counts_commitments_and_right_answers():
    assert f"done 0 of {len(SPECIMENS)} exercises" in progress()
    wrong = next(o for o, remark in SPECIMENS["90-predict"].options.items() if remark)
    answer("90-predict", wrong), answer("90-return", "1"), answer("91-update", "11,5")
    exercises.check("90-code", RIGHT_CODE)
    assert f"done 3 of {len(SPECIMENS)}" in progress()
    assert "90 ○ states ◐ return ✓ code ✓ predict 91 ✓ update" in " ".join(progress().split())
    exercises.check("90-code", lambda rewards, discount: 0)
    assert f"done 2 of {len(SPECIMENS)}" in progress()


def brought_back(packed):
    card = exercises.progress()
    card._serve({"do": "bring back", "start": 0, "size": len(packed)}, [packed])
    return text(card.widget).replace("\xa0", " ")


def test_a_dropped_lesson_leaves_the_table_and_its_answers_still_travel(
    student, course, tmp_path, monkeypatch
):
    answer("90-return", "9.97"), answer("91-update", "11.5")
    before, dropped = contents(student), course.pop("91-update")
    assert "done 1 of 4" in progress() and "91" not in progress()
    packed = archive.pack(student)
    assert contents(student) == before
    elsewhere = move_to(tmp_path / "elsewhere", monkeypatch)
    assert "done 1 of 4" in brought_back(packed) and contents(elsewhere) == before
    course["91-update"] = dropped
    assert "done 2 of 5" in progress()
    course.clear()
    assert "done 0 of 0" in progress()


def running(monkeypatch, cell, run):
    """As JupyterLab asks the kernel to run a cell of extra.ipynb."""
    request = {"msg_id": run, "metadata": {"cellId": cell}}
    monkeypatch.setattr(met, "notebook_shell", lambda: SimpleNamespace(parent_header=request))
    monkeypatch.setenv("JPY_SESSION_NAME", "/course/extra.ipynb")


def test_a_question_in_a_cell_counts_once_she_has_met_it(student, tmp_path, monkeypatch):
    weight, total = Number(r"What is $\gamma^2$?", 0.25), Number("And the sum?", 2)
    assert "done 0 of 5" in progress()
    running(monkeypatch, "a", "first")
    exercises.ask(weight), exercises.ask(total)
    running(monkeypatch, "b", "second")
    exercises.check(SPECIMENS["90-code"], RIGHT_CODE)
    row = "extra ○ And the sum? ○ What is …? ✓ discounted_return"
    assert "done 1 of 8" in progress() and row in " ".join(progress().split())
    running(monkeypatch, "a", "after its question was reworded")
    answer(weight, "0.25"), answer(replace(total, question="Their sum?"), "3")
    assert "done 2 of 8" in progress() and "◐ Their sum?" in progress()
    packed = archive.pack(student)
    move_to(tmp_path / "elsewhere", monkeypatch)
    assert "done 2 of 8" in brought_back(packed)


@pytest.mark.parametrize(
    "attempt", [{}, {"questions": 3}, {"questions": {"../x": ""}, "notebook": 1}]
)
def test_a_mistyped_list_of_met_questions_harms_nothing(student, attempt):
    (student / "my-answers/met").mkdir(parents=True)
    (student / "my-answers/met/a.json").write_text(json.dumps({"version": 1, "attempt": attempt}))
    assert "done 0 of 5" in progress()


@pytest.mark.usefixtures("student")
def test_the_start_page_is_saved_with_no_count_that_could_go_out_of_date():
    data, _metadata = exercises.progress()._repr_mimebundle_()
    for shown in data["text/plain"], BeautifulSoup(data["text/html"], "html.parser").text:
        assert shown.startswith("Run this cell") and not any(map(str.isdigit, shown))


@pytest.mark.usefixtures("student")
@pytest.mark.parametrize("change", [{"question": "Another?"}, {"options": {"Up": "", "Down": "x"}}])
def test_an_answer_to_a_reworded_question_is_shown_and_not_judged(change):
    answer("90-predict", OPTION)
    reworded = replace(SPECIMENS["90-predict"], **change)
    assert isinstance(reworded, Prediction)
    card = Card("90-predict", reworded)
    assert f"changed since you answered “{OPTION}”" in text(card.widget)
    assert card.verdict is None and "[Commit]" in text(card.widget)


VERSION_1 = """{
 "version": 1,
 "attempt": {"question": %s, "answer": "9,97"},
 "done": true,
 "hints": 1,
 "solution_shown": false
}
""" % json.dumps(SPECIMENS["90-return"].question)  # noqa: UP031


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_even_after_a_windows_editor(student, encoding):
    (student / "my-answers").mkdir()
    (student / "my-answers/90-return.json").write_text(VERSION_1, encoding, newline="\r\n")
    assert all(part in again("90-return") for part in ("{9,97}", "✓ Right", "Hint 1:"))
    assert "Hint 2:" not in again("90-return")


DAMAGE = [
    *(b"", b"\0" * 99, b"\xff\xfe{", b"[]", b"null", b"{}", b"[" * 100_000),
    *(VERSION_1[:60].encode(), VERSION_1.replace("true", '"yes"').encode()),
    *(b'{"version": "1"}', b'{"version": 1, "attempt": 3}', b'{"version": 1, "more": 3}'),
]


@pytest.mark.parametrize("content", DAMAGE, ids=range(len(DAMAGE)))
def test_a_damaged_file_is_reported_and_kept_and_harms_no_other(student, content):
    answer("90-states", "81")
    for kept in "90-return.damaged", "90-return-2.damaged":
        (student / "my-answers/90-return.json").write_bytes(content)
        assert "my-answers/90-return.json is damaged" in again("90-return")
        assert "my-answers/90-return.json is damaged" in progress() and "done 1 of" in progress()
        assert f"kept as my-answers/{kept}" in text(answer("90-return", "9.97").widget)
        assert (student / "my-answers" / kept).read_bytes() == content and kept in progress()
        assert "✓ Right" in again("90-return") and "damaged" not in again("90-return")


def test_a_newer_version_is_left_alone(student):
    (path := student / "my-answers/90-return.json").parent.mkdir()
    path.write_text('{"version": 2, "anything": 1}')
    assert "from a newer kurs" in again("90-return")
    shown = text(answer("90-return", "9.97").widget)
    assert "✓ Right" in shown and "not being kept" in shown and "from a newer kurs" in shown
    assert path.read_text() == '{"version": 2, "anything": 1}'


def test_in_a_read_only_folder_answers_go_to_her_home(student):
    answer("90-return", "1")
    with read_only(student):
        assert "kept" not in text(answer("90-return", "9.97").widget)
        assert "{9.97}" in again("90-return") and "done 1 of" in progress()
        assert '"1"' in (student / "my-answers/90-return.json").read_text()
    assert "{9.97}" in again("90-return")
    answer("90-return", "2")
    assert "{2}" in again("90-return")


def test_with_nowhere_to_write_the_card_works_and_says_so(student, tmp_path):
    with read_only(tmp_path):
        shown = text(answer("90-return", "9.97").widget)
    assert "✓ Right" in shown and "not being kept" in shown and "Permission denied" in shown


def test_a_write_that_fails_half_way_leaves_the_last_answer(student, monkeypatch):
    answer("90-return", "9.97")

    def full(_file):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        card = answer("90-return", "1")
    assert "No space left" in text(card.widget) and "{9.97}" in again("90-return")
    assert [path.name for path in (student / "my-answers").iterdir()] == ["90-return.json"]
    card.hint_button.click()  # there is room again
    assert "No space left" not in text(card.widget) and "{1}" in again("90-return")


@pytest.mark.usefixtures("student")
def test_a_hint_in_a_second_tab_keeps_the_answer_from_the_first():
    second = exercises.ask("90-return")
    answer("90-return", "9.97")
    second.hint_button.click()
    assert "{9.97}" in again("90-return") and "Hint 1:" in again("90-return")


def test_two_processes_at_once_lose_nothing_and_never_see_half_a_file(student):
    code = """if True:
        import sys
        from pathlib import Path
        from kurs.work import answers
        answers.folders = lambda _beside: [Path(sys.argv[1], "my-answers")]
        print(flush=True), input()
        for turn in range(60):
            for name in "shared", f"{sys.argv[2]}-{turn}":
                record = answers.Record(name)
                record.save(attempt={"text": f"{sys.argv[2]}{turn}" * 5000})
                assert record.load().attempt and not record.trouble, record.trouble
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT, "text": True}
    both = [subprocess.Popen([sys.executable, "-c", code, student, who], **pipes) for who in "ab"]
    for process in both:
        process.stdout.readline()
    for process in both:
        print(file=process.stdin, flush=True)
    assert [(process.communicate(), process.returncode)[1] for process in both] == [0, 0]
    assert len(list((student / "my-answers").iterdir())) == 121


@pytest.mark.usefixtures("student")
@pytest.mark.parametrize("typed", ["S . +7\r\n. # P", "S..\n.G", ""])
def test_a_typed_map_comes_back_even_half_finished(typed):
    lab, other = labs.planning(), labs.planning()
    lab.controls["my_map"].value = typed
    back = labs.planning()
    assert repr(back) == repr(lab) != repr(other) and back.settings["my_map"] == typed
    other.controls["world"].value = "3×3"
    other.buttons["reset"].click()
    assert labs.planning().settings == other.settings | {"my_map": typed}
    assert "+9" in seen(labs.planning(my_map="S +9")).text
