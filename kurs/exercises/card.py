"""An exercise as it appears in a notebook."""

from typing import Any

import ipywidgets as widgets

from kurs.exercises import markup
from kurs.exercises.kinds import Exercise, Feedback, Number, Prediction, Verbatim
from kurs.labs.controls import button
from kurs.plots.colours import BLUE
from kurs.tracebacks import describe
from kurs.words import _, right_to_left, said

# Widgets have fixed heights and cut long labels short. Here they wrap and grow instead.
STYLE = f"""<style>
.kurs-card {{ border-inline-start: 4px solid {BLUE}; padding: 2px 12px; max-width: 900px; }}
.kurs-card.kurs-rtl {{ direction: rtl; }}
.kurs-card .widget-hbox {{ flex-flow: row wrap; }}
.kurs-card .widget-html-content {{ min-width: 0; }}
.kurs-card :is(.widget-button, .widget-label, .widget-radio-box label) {{ height: auto;
  white-space: normal; overflow-wrap: anywhere; text-align: start; }}
.kurs-card .widget-radio-box input {{ float: none; vertical-align: middle; margin-inline: 0 4px; }}
.kurs-card .widget-radio-box label {{ display: flex; flex-direction: row-reverse;
  justify-content: flex-end; }}
.kurs-card .widget-text {{ height: auto; max-width: calc(100% - 4px); }}
.kurs-card .widget-text label {{ margin-inline: 0 8px; }}
.kurs-card .widget-text input {{ direction: ltr; }}
</style>"""


class Card:
    def __init__(self, name: str, exercise: Exercise, function: Any = None) -> None:
        self.name, self.exercise, self.hints_shown = name, exercise, 0
        self.verdict: Feedback | None = None
        self.feedback, self.help = widgets.HTML(), widgets.HTML()
        self.hint_button = button(_("Hint"), self.hint)
        self.solution_button = button(_("Show solution"), self.show_solution)
        if isinstance(exercise, Prediction):
            rows = self._choosing(exercise)
        elif isinstance(exercise, Number):
            rows = self._typing(exercise)
        else:
            self._tell(verdict := exercise.judge(function))
            self.text = f"{markup.sign(verdict)} {verdict.message}"
            self.html = self.feedback.value
            rows = [self.feedback, widgets.HBox([self.hint_button, self.solution_button])]
        style = widgets.HTML(STYLE, layout={"display": "none"})
        self.widget = widgets.VBox([style, *rows, self.help]).add_class("kurs-card")
        if right_to_left():
            self.widget.add_class("kurs-rtl")

    def _choosing(self, exercise: Prediction) -> list[Any]:
        question = " ".join([_("Predict."), said(exercise.question)])
        options = [(said(option), option) for option in exercise.options]
        self.text = "\n○ ".join([question, *(label for label, option in options)])
        self.html = markup.paragraph(self.text)
        self.input = widgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
        self.submit_button = button(_("Commit"), self.submit)
        buttons = widgets.HBox([self.submit_button, self.hint_button])
        return [widgets.HTML(markup.paragraph(question)), self.input, buttons, self.feedback]

    def _typing(self, exercise: Number) -> list[Any]:
        self.text = said(exercise.question)
        self.html = markup.paragraph(self.text)
        self.input = widgets.Text(
            description=_("Answer"), continuous_update=False, style={"description_width": "initial"}
        )
        self.input.observe(lambda change: self.submit(), "value")
        self.submit_button = button(_("Check"), self.submit)
        row = [self.input, self.submit_button, self.hint_button, self.solution_button]
        return [widgets.HTML(self.html), widgets.HBox(row), self.feedback]

    def _tell(self, verdict: Feedback) -> None:
        self.verdict, self.feedback.value = verdict, markup.feedback(verdict)

    def submit(self) -> None:
        if self.input.value is None:
            self._tell(Feedback(False, _("Choose one first.")))
            return
        try:
            self._tell(self.exercise.judge(self.input.value))
        except Exception as error:
            self._tell(Feedback(False, _("The check failed."), [Verbatim(describe(error))]))
        else:  # a prediction cannot be taken back
            self.input.disabled = self.submit_button.disabled = isinstance(
                self.exercise, Prediction
            )

    def hint(self) -> None:
        if self.hints_shown < len(self.exercise.hints):
            hint = said(self.exercise.hints[self.hints_shown])
            self.hints_shown += 1
            heading = _("Hint {number}:", number=self.hints_shown)
            self.help.value += markup.paragraph(f"{heading} {hint}", with_code=True)
        self.hint_button.disabled = self.hints_shown == len(self.exercise.hints)

    def show_solution(self) -> None:
        self.help.value += markup.paragraph(self.exercise.solution)
        self.solution_button.disabled = True

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        unrun = {"text/plain": self.text, "text/html": self.html}
        return self.widget._repr_mimebundle_() | unrun, {"kurs_exercise": self.name}
