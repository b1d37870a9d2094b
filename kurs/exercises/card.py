"""An exercise as it appears in a notebook."""

from dataclasses import asdict, replace
from typing import Any

import ipywidgets as widgets

from kurs.base.tracebacks import describe
from kurs.exercises import markup
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.standing import fits
from kurs.exercises.verdicts import Authored, Feedback, Verbatim
from kurs.labs.controls import button
from kurs.labs.keys import Keys
from kurs.labs.stills import Bundle, Still, when_work_comes_back
from kurs.plots.colours import BLUE
from kurs.words import _, right_to_left, said
from kurs.work.answers import Answer, Record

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
.kurs-options {{ display: grid; }}
.kurs-options :is(.widget-radio, .widget-radio-box) {{ display: contents; }}
.kurs-options .widget-radio-box label {{ font-size: 0; align-items: center; }}
.kurs-options .widget-html {{ pointer-events: none; margin-inline-start: 22px; }}
.kurs-options .widget-label {{ display: none; }}
</style>"""


def framed(*rows: Any) -> Any:
    # In a hidden box, since a card works without anywidget, and should show no error of it.
    unseen = widgets.Box([widgets.HTML(STYLE), Keys()], layout={"display": "none"})
    box = widgets.VBox([unseen, *rows]).add_class("kurs-card")
    return box.add_class("kurs-rtl") if right_to_left() else box


def _with_formulas(radio: Any) -> Any:
    """A radio button's label can only be text, so a drawn one is laid over each."""
    labels = [label for label, _option in radio.options]
    if not any("$" in label for label in labels):
        return radio
    drawn = [
        widgets.HTML(
            f"<style>.kurs-options .widget-radio-box label:nth-of-type({row}) "
            f"{{ grid-area: {row} / 1; }}</style>{markup.paragraph(Authored(label))}",
            layout={"grid_area": f"{row} / 1"},
        )
        for row, label in enumerate(labels, start=1)
    ]
    return widgets.Box([radio, *drawn]).add_class("kurs-options")


class Card:
    """Shows what is on record for `name`, and records each thing that the student does."""

    def __init__(self, name: str, exercise: Exercise, function: Any = None) -> None:
        self.name, self.exercise, self._record = name, exercise, Record(name)
        self.verdict: Feedback | None = None
        self.feedback, self.help, self.notice = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.hint_button = button(_("Hint"), self.hint)
        self.solution_button = button(_("Show solution"), self.show_solution)
        self.afresh_button = button(_("Start afresh"), self.start_afresh)
        if isinstance(exercise, Prediction):
            rows = self._choosing(exercise)
        elif isinstance(exercise, Number):
            rows = self._typing(exercise)
        else:
            rows = self._checking(exercise, function)
        self.widget = framed(*rows, self.help, self.notice)
        when_work_comes_back(self.widget, self._restore)
        self._still, self._answer = Still(self.widget, self._as_left), self._record.load()
        self._restore()

    def _restore(self) -> None:
        if (answer := self._record.load()) != self._answer:
            self._still.changed()
        self._answer, self._restoring = answer, True
        if not isinstance(self.exercise, Code) and fits(self._answer, self.exercise):
            self.input.value = self._answer.attempt["answer"]
            if isinstance(self.exercise, Prediction) and self._answer.done:
                self.submit()
        self._restoring = False
        self._show()

    def _choosing(self, exercise: Prediction) -> list[Any]:
        self.question = Authored(" ".join([_("Predict."), said(exercise.question)]))
        options = [(said(option), option) for option in exercise.options]
        self.input = widgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
        self.input.observe(lambda _change: self._keep(attempt=self._attempt(), done=False), "value")
        self.submit_button = button(_("Commit"), self.submit)
        buttons = widgets.HBox([self.submit_button, self.hint_button, self.afresh_button])
        asked = widgets.HTML(markup.paragraph(self.question))
        return [asked, _with_formulas(self.input), buttons, self.feedback]

    def _typing(self, exercise: Number) -> list[Any]:
        self.question = Authored(said(exercise.question))
        self.input = widgets.Text(
            description=_("Answer"), continuous_update=False, style={"description_width": "initial"}
        )
        self.input.observe(lambda _change: self.submit(), "value")
        self.submit_button = button(_("Check"), self.submit)
        buttons = self.submit_button, self.hint_button, self.solution_button, self.afresh_button
        row = widgets.HBox([self.input, *buttons])
        return [widgets.HTML(markup.paragraph(self.question)), row, self.feedback]

    def _checking(self, exercise: Code, function: Any) -> list[Any]:
        self._tell(verdict := exercise.judge(function))
        if verdict.right != self._record.load().done:
            self._record.save(done=verdict.right)
        buttons = self.hint_button, self.solution_button, self.afresh_button
        return [self.feedback, widgets.HBox(buttons)]

    def _tell(self, verdict: Feedback | None) -> None:
        self.verdict, self.feedback.value = verdict, markup.feedback(verdict) if verdict else ""

    def _attempt(self) -> dict[str, Any]:
        if isinstance(self.exercise, Code) or not self.input.value:
            return {}
        return {"question": self.exercise.question, "answer": self.input.value}

    def _keep(self, **changes: Any) -> None:
        if not self._restoring:
            self._answer = replace(self._answer, **changes)
            self._record.save(**changes)
            self._show()
            self._still.changed()
            self._still.send()

    def _show(self) -> None:
        """Bring the hints, the buttons and the notices into line with the answer."""
        answer, hints = self._answer, self.exercise.hints
        shown = [
            markup.paragraph(Authored(" ".join([_("Hint {number}:", number=number), said(hint)])))
            for number, hint in enumerate(hints[: answer.hints], start=1)
        ]
        shown += [markup.paragraph(self.exercise.solution)] if answer.solution_shown else []
        self.help.value = "".join(shown)
        self.hint_button.disabled = answer.hints >= len(hints)
        self.solution_button.disabled = answer.solution_shown
        self.afresh_button.layout.display = None if shown or answer.attempt else "none"
        if isinstance(self.exercise, Prediction):
            committed = answer.done and fits(answer, self.exercise)
            self.input.disabled = self.submit_button.disabled = committed

        notices = [self._record.trouble]
        if answer.attempt and not fits(answer, self.exercise):
            earlier = answer.attempt.get("answer")
            notices += [_("This question has changed since you answered “{text}”.", text=earlier)]
        self.notice.value = "".join(map(markup.paragraph, filter(None, notices)))

    def submit(self) -> None:
        if self.input.value is None:
            self._tell(Feedback(False, _("Choose one first.")))
            self._keep()
            return
        try:
            self._tell(verdict := self.exercise.judge(self.input.value))
            done = verdict.right or isinstance(self.exercise, Prediction)
        except Exception as error:
            self._tell(Feedback(False, _("The check failed."), [Verbatim(describe(error))]))
            done = False
        # An empty box changes what the card says, and leaves her answer on record.
        self._keep(**{"attempt": self._attempt(), "done": done} if self.input.value else {})

    def hint(self) -> None:
        self._keep(hints=min(self._answer.hints + 1, len(self.exercise.hints)))

    def show_solution(self) -> None:
        self._keep(solution_shown=True)

    def start_afresh(self) -> None:
        """Code is in its cell, so it stays, and so does its verdict."""
        if isinstance(self.exercise, Code):
            self._keep(hints=0, solution_shown=False)
            return
        self.input.value = None if isinstance(self.exercise, Prediction) else ""
        self._tell(None)
        self._keep(**asdict(Answer()))

    def _as_left(self) -> Bundle:
        asked: list[str] = []
        if isinstance(self.exercise, Prediction):
            marked = (
                f"{'●' if option == self.input.value else '○'} {label}"
                for label, option in self.input.options
            )
            asked = [Authored("\n".join([self.question, *marked]))]
        elif isinstance(self.exercise, Number):
            typed = _("Your answer: {text}", text=self.input.value)
            asked = [self.question, typed] if self.input.value else [self.question]
        told = [f"{markup.sign(self.verdict)} {self.verdict.message}"] if self.verdict else []
        html = [*map(markup.paragraph, asked), self.feedback.value, self.help.value]
        data = {"text/plain": "\n".join(asked + told), "text/html": "".join(html)}
        return data, {"kurs_exercise": self.name}

    def _repr_mimebundle_(self, **_options: Any) -> Bundle:
        return self._still.with_widget()
