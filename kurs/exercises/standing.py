"""How far a student has come, from her saved answers."""

from collections import defaultdict
from collections.abc import Mapping

from kurs.base.tables import Table
from kurs.exercises.kinds import Code, Exercise, Prediction
from kurs.words import _, ngettext
from kurs.work import answers


def fits(answer: answers.Answer, exercise: Exercise) -> bool:
    """Whether this answers the exercise as it is now, which an upgrade may have reworded."""
    if isinstance(exercise, Code):
        return True
    given = answer.attempt.get("answer")
    if answer.attempt.get("question") != exercise.question or not isinstance(given, str):
        return False
    return not isinstance(exercise, Prediction) or given in exercise.options


def headway(answer: answers.Answer, exercise: Exercise | None) -> tuple[int, ...]:
    """Larger for an answer that is further on. A question of her teacher's is not known here."""
    current = exercise is None or fits(answer, exercise)
    right = answer.done and current
    if right and isinstance(exercise, Prediction):  # a wrong one is done too, and has a remark
        right = not exercise.options[answer.attempt["answer"]]
    return right, answer.done and current, answer.done, current, bool(answer.attempt)


def standing(exercises: Mapping[str, Exercise]) -> tuple[Table, list[str]]:
    """A row for each lesson, and what is wrong with any saved file."""
    marks, records = {}, {name: answers.Record(name) for name in exercises}
    for name, record in records.items():
        answer = record.load()
        done = answer.done and fits(answer, exercises[name])
        marks[name] = "✓" if done else "○" if answer == answers.Answer() else "◐"

    lessons: dict[str, list[str]] = defaultdict(list)
    for name, mark in marks.items():
        lesson, _dash, short = name.partition("-")
        lessons[lesson].append(f"{short}\xa0{mark}")
    most = max(map(len, lessons.values()))
    rows = [[lesson, *cells, *[""] * (most - len(cells))] for lesson, cells in lessons.items()]
    title = ngettext(
        "You have done {n} of {all} exercises.", "You have done {n} of {all} exercises.",
        list(marks.values()).count("✓"), all=len(marks),
    )  # fmt: skip
    title = " ".join([title, _("✓ is done, ◐ is begun and ○ is to do.")])
    header = [_("lesson"), *range(1, most + 1)]
    troubles = [record.trouble for record in records.values() if record.trouble]
    return Table(header, rows, title), troubles + answers.damaged_files()
