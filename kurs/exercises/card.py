"""An exercise as it appears in a notebook."""

from html import escape
from typing import Any

import ipywidgets as widgets

from kurs.exercises.kinds import Exercise, Feedback, Number, Prediction
from kurs.labs.controls import button
from kurs.labs.lab import describe
from kurs.plots.picture import BLUE


def _paragraph(text: str, style: str = "") -> str:
    look = f"margin: 3px 0; font-size: 15px; line-height: 1.45; white-space: pre-wrap; {style}"
    return f'<p style="{look}">{escape(text)}</p>'


class Card:
    def __init__(self, name: str, exercise: Exercise, function: Any = None) -> None:
        self.name, self.exercise, self.hints_shown = name, exercise, 0
        self.verdict: Feedback | None = None
        self.feedback, self.help = widgets.HTML(), widgets.HTML()
        self.hint_button = button("Hint", self.hint)
        self.solution_button = button("Show solution", self.show_solution)
        self.submit_button = button("Check", self.submit)
        buttons = [self.submit_button, self.hint_button, self.solution_button]
        if isinstance(exercise, Prediction):
            self.text = f"Predict. {exercise.question}"
            self.input = widgets.RadioButtons(
                options=list(exercise.options), value=None, layout={"width": "auto"}
            )
            self.submit_button.description = "Commit"
            rows = [widgets.HTML(_paragraph(self.text)), self.input, widgets.HBox(buttons[:2])]
        elif isinstance(exercise, Number):
            self.text = exercise.question
            self.input = widgets.Text(
                description="Answer",
                continuous_update=False,
                style={"description_width": "initial"},
            )
            self.input.observe(lambda _: self.submit(), "value")
            rows = [widgets.HTML(_paragraph(self.text)), widgets.HBox([self.input, *buttons])]
        else:
            self.text = self._tell(exercise.judge(function))
            rows = [self.feedback, widgets.HBox(buttons[1:])]
        rows += [row for row in (self.feedback, self.help) if row not in rows]
        frame = {"border_left": f"4px solid {BLUE}", "padding": "2px 12px", "max_width": "900px"}
        self.widget = widgets.VBox(rows, layout=frame)

    def _tell(self, verdict: Feedback) -> str:
        self.verdict = verdict
        text = ("✓ " if verdict.right else "→ ") + verdict.message
        self.feedback.value = _paragraph(text, "font-weight: bold" * verdict.right)
        return text

    def submit(self) -> None:
        if self.input.value is None:
            self._tell(Feedback(False, "Choose one first."))
            return
        try:
            self._tell(self.exercise.judge(self.input.value))
        except Exception as error:
            self._tell(Feedback(False, describe(error)))
        else:  # a prediction cannot be taken back
            self.input.disabled = self.submit_button.disabled = isinstance(
                self.exercise, Prediction
            )

    def hint(self) -> None:
        if self.hints_shown < len(self.exercise.hints):
            text = self.exercise.hints[self.hints_shown]
            self.hints_shown += 1
            self.help.value += _paragraph(f"Hint {self.hints_shown}: {text}")
        self.hint_button.disabled = self.hints_shown == len(self.exercise.hints)

    def show_solution(self) -> None:
        self.help.value += _paragraph(self.exercise.solution, "font-family: monospace")
        self.solution_button.disabled = True

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        text = "\n○ ".join([self.text, *getattr(self.exercise, "options", ())])
        unrun = {"text/plain": text, "text/html": _paragraph(text)}
        return self.widget._repr_mimebundle_() | unrun, {"kurs_exercise": self.name}
