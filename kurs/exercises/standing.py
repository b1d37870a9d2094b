"""How far a student has come, from her saved answers."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from kurs import contents
from kurs.base.tables import Table
from kurs.exercises import met
from kurs.exercises.kinds import Code, Exercise, Prediction
from kurs.words import _, ngettext, said
from kurs.work import answers

# A phone has no room for a lesson's titles side by side.
STYLE = """<style>
.kurs-progress.kurs-progress table :is(th, td) { text-align: start; max-width: none; }
@media (max-width: 760px) {
  .kurs-progress.kurs-progress table { width: 100%; }
  .kurs-progress.kurs-progress table td { display: block; padding-block: 2px; }
  .kurs-progress td:first-child { font-weight: bold; }
  .kurs-progress.kurs-progress table :is(thead, td:empty, td:has(> :empty)) { display: none; }
}</style>"""


class Progress(Table):
    def _repr_html_(self) -> str:
        return f'{STYLE}<div class="kurs-progress">{super()._repr_html_()}</div>'


class Kept(NamedTuple):
    """Work that a lab keeps. A lesson's work.py lists it in `KEPT`, by the name of its record.

    `headway` takes the kept settings, and is larger for work that is further on.
    """

    title: str
    headway: Callable[[Mapping[str, Any]], tuple[int, ...]]


def kept_as(name: str) -> Kept | None:
    """A lab that was given settings has a hash of them after its record's name."""
    for lesson in contents.LESSONS:
        if lesson.has("work") and (kept := lesson.module("work").KEPT.get(name.partition("-")[0])):
            return kept
    return None


def known_as(name: str, exercise: Exercise) -> str:
    """A lesson's exercise by its lesson's number and its title, or else by its id."""
    return f"{name.partition('-')[0]} “{said(exercise.title)}”" if exercise.title else name


def fits(answer: answers.Answer, exercise: Exercise) -> bool:
    """Whether this answers the exercise as it is now, which an upgrade may have reworded."""
    if isinstance(exercise, Code):
        return True
    given = answer.attempt.get("answer")
    if answer.attempt.get("question") != exercise.question or not isinstance(given, str):
        return False
    return not isinstance(exercise, Prediction) or given in exercise.options


def headway(
    exercises: Mapping[str, Exercise], name: str, answer: answers.Answer
) -> tuple[int, ...]:
    """Larger for an answer that is further on. Its question need not be among the `exercises`."""
    if kept := kept_as(name):
        return *kept.headway(answer.attempt), bool(answer.attempt)
    exercise = exercises.get(name)
    current = exercise is None or fits(answer, exercise)
    right = answer.done and current
    if right and isinstance(exercise, Prediction):  # a wrong one is done too, and has a remark
        right = not exercise.options[answer.attempt["answer"]]
    return right, answer.done and current, answer.done, current, bool(answer.attempt)


def standing(exercises: Mapping[str, Exercise]) -> tuple[Table, list[str]]:
    """A row for each lesson or notebook with questions, and what is wrong with any saved file."""
    places = {}
    for name, exercise in exercises.items():
        lesson, key = name.split("-", 1)
        places[name] = [lesson, said(exercise.title) or key]
    numbers = {lesson.name: lesson.number for lesson in contents.LESSONS}
    for name, (notebook, title) in met.questions().items():
        places[name] = [numbers.get(notebook, notebook), title]

    lessons: dict[str, list[str]] = defaultdict(list)
    done, troubles = 0, []
    for name, (lesson, title) in places.items():
        answer = (record := answers.Record(name)).load()
        is_done = answer.done and (name not in exercises or fits(answer, exercises[name]))
        mark = "✓" if is_done else "○" if answer == answers.Answer() else "◐"
        lessons[lesson].append(f"{mark}\xa0{title}")
        done += is_done
        troubles.append(record.trouble)

    most = max(map(len, lessons.values()), default=0)
    rows = [[lesson, *cells, *[""] * (most - len(cells))] for lesson, cells in lessons.items()]
    count = ngettext(
        "You have done {n} of {all} exercises.", "You have done {n} of {all} exercises.",
        done, all=len(places),
    )  # fmt: skip
    title = " ".join([count, _("✓ is done, ◐ is begun and ○ is to do.")])
    table = Progress([_("lesson"), *range(1, most + 1)], rows, title)
    return table, [*filter(None, troubles), *answers.damaged_files()]
