"""Each of nbgrader's steps speaks the course's language, whatever a submission says."""

from pathlib import Path
from typing import Any, NoReturn

from nbconvert.exporters import Exporter, NotebookExporter
from nbgrader.converters import NbGraderException
from traitlets.config import Config

from kurs import words
from kurs.homework.course import language_of
from kurs.homework.wording import for_code
from kurs.words import _


def refuse(step: Any, why: str) -> NoReturn:
    """nbgrader ends on this error with no traceback, and without showing it."""
    step.log.error("%s", why)
    raise NbGraderException(why) from None


def language_for(step: Any) -> str:
    try:
        return language_of(Path(step.coursedir.root)) or words.ENGLISH
    except ValueError as error:
        refuse(step, str(error))


class Speaking(Exporter):
    """nbgrader makes a step's exporter once, before it touches any notebook."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.language = language_for(options["parent"])

    def from_notebook_node(self, *arguments: Any, **options: Any) -> Any:
        with words.speaking(self.language):
            return super().from_notebook_node(*arguments, **options)


class Handout(NotebookExporter):
    """Words what stands in the place of each model answer, unless the course's settings do."""

    def __init__(self, config: Config, parent: Any) -> None:
        with words.speaking(language_for(parent)):
            code, text = map(for_code, [_("Your code goes here."), _("YOUR ANSWER HERE")])
        stubs = {"code_stub": {"python": f"# {code}\npass"}, "text_stub": text}
        settings = Config({"ClearSolutions": stubs})
        settings.merge(config)
        super().__init__(config=settings, parent=parent)
