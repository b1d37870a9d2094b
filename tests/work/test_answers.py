"""A student's answers on disk, as the cards show them after a restart."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from kurs import exercises, labs
from kurs.exercises import EXERCISES
from kurs.exercises.card import Card
from kurs.exercises.kinds import Number, Prediction
from tests.helpers.cards import GAME, RIGHT_CODE, again, answer, progress, text
from tests.helpers.course import ROOT
from tests.helpers.seen import seen
from tests.helpers.student import read_only

OPTION = list(EXERCISES["01-predict"].options)[1]


@pytest.mark.usefixtures("student")
@pytest.mark.parametrize("name", [n for n, e in EXERCISES.items() if isinstance(e, Number)])
def test_a_card_comes_back_as_it_was_left_until_it_is_started_afresh(name):
    blank = again(name)
    for typed in "−7,5", "<b>٣</b>", f"{EXERCISES[name].answer:.4f}":
        card = answer(name, typed)
        card.hint_button.click()
        assert again(name) == text(card.widget) and f"{{{typed}}}" in again(name)
    card.solution_button.click()
    assert again(name) == text(card.widget) and "✓ Right" in again(name)
    card.afresh_button.click()
    assert again(name) == text(card.widget) == blank and "[Start afresh]" not in blank


@pytest.mark.usefixtures("student")
def test_a_prediction_is_settled_again_only_if_it_was_committed():
    blank = again("01-predict")
    exercises.ask("01-predict").input.value = OPTION
    assert again("01-predict").split() == (
        blank.replace("{}", f"{{{OPTION}}}").replace("[Hint]", "[Hint] [Start afresh]").split()
    )
    card = exercises.ask("01-predict")
    card.submit_button.click()
    assert card.verdict.message in again("01-predict") and "[Commit]" not in again("01-predict")
    card.afresh_button.click()
    assert again("01-predict") == text(card.widget) == blank


def test_reading_and_an_unsolved_stub_write_nothing(student):
    again("01-predict"), progress(), exercises.check("01-code", lambda rewards, discount: None)
    assert list(student.iterdir()) == []


def test_a_script_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KURS_ANSWERS")
    answer("01-return", "9.97")
    assert list(tmp_path.iterdir()) == [] and "9.97" not in again("01-return")


def test_answers_can_be_switched_off(student, monkeypatch):
    answer("01-return", "9.97")
    monkeypatch.setenv("KURS_ANSWERS", "off")
    assert "9.97" not in again("01-return")


@pytest.mark.usefixtures("student")
def test_progress_counts_commitments_and_right_answers():
    assert f"done 0 of {len(EXERCISES)} exercises" in progress()
    wrong = next(o for o, remark in EXERCISES["01-predict"].options.items() if remark)
    answer("01-predict", wrong), answer("01-return", "1"), answer("07-update", "11,5")
    exercises.check("01-code", RIGHT_CODE)
    assert f"done 3 of {len(EXERCISES)}" in progress()
    assert "01 states ○ return ◐ code ✓ predict ✓ endless ○ 02" in " ".join(progress().split())
    exercises.check("01-code", lambda rewards, discount: 0)
    assert f"done 2 of {len(EXERCISES)}" in progress()


@pytest.mark.usefixtures("student")
def test_the_start_page_is_saved_with_no_count_that_could_go_out_of_date():
    data, _metadata = exercises.progress()._repr_mimebundle_()
    for shown in data["text/plain"], BeautifulSoup(data["text/html"], "html.parser").text:
        assert shown.startswith("Run this cell") and not any(map(str.isdigit, shown))


@pytest.mark.usefixtures("student")
@pytest.mark.parametrize("change", [{"question": "Another?"}, {"options": {"Up": "", "Down": "x"}}])
def test_an_answer_to_a_reworded_question_is_shown_and_not_judged(change):
    answer("01-predict", OPTION)
    reworded = replace(EXERCISES["01-predict"], **change)
    assert isinstance(reworded, Prediction)
    card = Card("01-predict", reworded)
    assert f"changed since you answered “{OPTION}”" in text(card.widget)
    assert card.verdict is None and "[Commit]" in text(card.widget)


VERSION_1 = """{
 "version": 1,
 "attempt": {"question": %s, "answer": "9,97"},
 "done": true,
 "hints": 1,
 "solution_shown": false
}
""" % json.dumps(EXERCISES["01-return"].question)  # noqa: UP031


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_even_after_a_windows_editor(student, encoding):
    (student / "my-answers").mkdir()
    (student / "my-answers/01-return.json").write_text(VERSION_1, encoding, newline="\r\n")
    assert all(part in again("01-return") for part in ("{9,97}", "✓ Right", "Hint 1:"))
    assert "Hint 2:" not in again("01-return")


RELEASED = json.loads((ROOT / "tests/stored/released_answers.json").read_text("utf-8"))


@pytest.mark.parametrize("name", RELEASED)
def test_a_right_answer_to_a_released_question_still_counts(student, name):
    (student / "my-answers").mkdir()
    saved = {"version": 1, "attempt": RELEASED[name], "done": True}
    (student / f"my-answers/{name}.json").write_text(json.dumps(saved))
    assert "✓ Right" in again(name) and "done 1 of" in progress()


DAMAGE = [
    *(b"", b"\0" * 99, b"\xff\xfe{", b"[]", b"null", b"{}", b"[" * 100_000),
    *(VERSION_1[:60].encode(), VERSION_1.replace("true", '"yes"').encode()),
    *(b'{"version": "1"}', b'{"version": 1, "attempt": 3}', b'{"version": 1, "more": 3}'),
]


@pytest.mark.parametrize("content", DAMAGE, ids=range(len(DAMAGE)))
def test_a_damaged_file_is_reported_and_kept_and_harms_no_other(student, content):
    answer("01-states", "81")
    for kept in "01-return.damaged", "01-return-2.damaged":
        (student / "my-answers/01-return.json").write_bytes(content)
        assert "my-answers/01-return.json is damaged" in again("01-return")
        assert "my-answers/01-return.json is damaged" in progress() and "done 1 of" in progress()
        assert f"kept as my-answers/{kept}" in text(answer("01-return", "9.97").widget)
        assert (student / "my-answers" / kept).read_bytes() == content and kept in progress()
        assert "✓ Right" in again("01-return") and "damaged" not in again("01-return")


def test_a_newer_version_is_left_alone(student):
    (path := student / "my-answers/01-return.json").parent.mkdir()
    path.write_text('{"version": 2, "anything": 1}')
    assert "from a newer kurs" in again("01-return")
    shown = text(answer("01-return", "9.97").widget)
    assert "✓ Right" in shown and "not being kept" in shown and "from a newer kurs" in shown
    assert path.read_text() == '{"version": 2, "anything": 1}'


def test_in_a_read_only_folder_answers_go_to_her_home(student):
    answer("01-return", "1")
    with read_only(student):
        assert "kept" not in text(answer("01-return", "9.97").widget)
        assert "{9.97}" in again("01-return") and "done 1 of" in progress()
        assert '"1"' in (student / "my-answers/01-return.json").read_text()
    assert "{9.97}" in again("01-return")
    answer("01-return", "2")
    assert "{2}" in again("01-return")


def test_with_nowhere_to_write_the_card_works_and_says_so(student, tmp_path):
    with read_only(tmp_path):
        shown = text(answer("01-return", "9.97").widget)
    assert "✓ Right" in shown and "not being kept" in shown and "Permission denied" in shown


def test_a_write_that_fails_half_way_leaves_the_last_answer(student, monkeypatch):
    answer("01-return", "9.97")

    def full(_file):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        card = answer("01-return", "1")
    assert "No space left" in text(card.widget) and "{9.97}" in again("01-return")
    assert [path.name for path in (student / "my-answers").iterdir()] == ["01-return.json"]
    card.hint_button.click()  # there is room again
    assert "No space left" not in text(card.widget) and "{1}" in again("01-return")


@pytest.mark.usefixtures("student")
def test_a_hint_in_a_second_tab_keeps_the_answer_from_the_first():
    second = exercises.ask("01-return")
    answer("01-return", "9.97")
    second.hint_button.click()
    assert "{9.97}" in again("01-return") and "Hint 1:" in again("01-return")


def test_two_processes_at_once_lose_nothing_and_never_see_half_a_file(student):
    code = """if True:
        import sys
        from pathlib import Path
        from kurs.work import answers
        answers.folders = lambda _beside: [Path(sys.argv[1], "my-answers")]
        print(flush=True), input()
        for turn in range(150):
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
    assert len(list((student / "my-answers").iterdir())) == 301


@pytest.mark.usefixtures("student")
def test_moves_come_back_with_their_episode_even_after_reset():
    lab, blank = labs.dispatch(), seen(labs.dispatch()).text
    lab.controls["episode"].value = 7
    for name in "3", "H", "5", "undo":
        lab.buttons[name].click()
    labs.dispatch().set(moves="1111")  # a cell of her own
    assert seen(labs.dispatch()).text == seen(lab).text != blank
    assert labs.dispatch(moves="2").settings["moves"] == "2"
    played = seen(lab).text
    lab.controls["discount"].value = 0.5
    lab.buttons["reset"].click()
    assert seen(labs.dispatch()).text == seen(lab).text == played


def played(moves=GAME):
    lab = labs.dispatch()
    for letter in moves:
        lab.buttons[letter].click()
    return lab


def after_undo(lab):
    lab.buttons["undo"].click()
    return lab.controls["moves"].value


@pytest.mark.usefixtures("student")
@pytest.mark.parametrize("typed", ["", "x", "3", GAME[:9], GAME[1:], "1" * 30])
def test_undo_brings_back_moves_that_were_typed_over_even_after_a_restart(typed):
    played().controls["moves"].value = typed
    assert labs.dispatch().controls["moves"].value == typed
    assert after_undo(labs.dispatch()) == GAME
    assert "you, 30 periods" in seen(labs.dispatch()).text
    assert after_undo(labs.dispatch()) == GAME[:-1]


@pytest.mark.usefixtures("student")
def test_undo_goes_back_through_a_second_game_to_the_first():
    played().buttons["afresh"].click()
    played("12").buttons["afresh"].click()
    lab = played("4")
    assert [after_undo(lab) for _ in range(6)] == ["", "12", "1", "", GAME, GAME[:-1]]


@pytest.mark.usefixtures("student")
def test_a_move_in_a_tab_that_is_behind_can_be_undone():
    behind, other = labs.dispatch(), labs.dispatch()
    played("12").buttons["afresh"].click()
    played()
    assert after_undo(other) == GAME
    behind.buttons["1"].click()
    assert after_undo(labs.dispatch()) == GAME


@pytest.mark.parametrize("edits", [3, [3], ["abc"], None])
def test_moves_open_whatever_was_typed_beside_them(student, edits):
    (student / "my-answers").mkdir()
    saved = {"version": 1, "attempt": {"moves": "35", "edits": edits}}
    (student / "my-answers/dispatch.json").write_text(json.dumps(saved))
    assert after_undo(labs.dispatch()) == "3"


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


@pytest.mark.parametrize(
    ("content", "told"),
    [("{", "is damaged"), ('{"version": 1, "attempt": {"episode": -1}}', "does not fit")],
)
def test_a_lab_opens_and_says_when_its_work_cannot_be_read(student, content, told):
    (student / "my-answers").mkdir()
    (student / "my-answers/dispatch.json").write_text(content)
    lab = labs.dispatch()
    assert told in lab.view.html and "Period 0" in seen(lab).text
