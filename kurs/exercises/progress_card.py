"""The start page's card: what is done, and all of the work in one download."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from kurs.exercises import markup
from kurs.exercises.card import framed
from kurs.exercises.kinds import Exercise
from kurs.exercises.standing import headway, kept_as, known_as, standing
from kurs.labs.stand_in import StandIn
from kurs.labs.stills import Bundle, Still
from kurs.words import _, listed, ngettext, said
from kurs.work import answers, archive, merging


class Transfer(anywidget.AnyWidget):
    """The two buttons. Only the browser can hand a student a file, or take one from her."""

    _esm = Path(__file__).with_name("progress_card.js").read_text("utf-8")
    labels = traitlets.List(traitlets.Unicode()).tag(sync=True)
    most_bytes = traitlets.Int(archive.MOST_BYTES).tag(sync=True)


class ProgressCard:
    def __init__(self, exercises: Mapping[str, Exercise]) -> None:
        self._exercises, self._received = exercises, bytearray()
        self.table, self.message = widgets.HTML(), widgets.HTML()
        self.transfer = Transfer(labels=[_("Download my work"), _("Bring my work back")])
        self.transfer.on_msg(lambda _widget, asked, buffers: self._serve(asked, buffers))
        self.table.add_class("jp-RenderedHTMLCommon")  # a table's look in a notebook
        self.widget = framed(self.transfer, StandIn(), self.message, self.table)
        self._still = Still(self.widget, self._as_left)
        self._count()

    def _count(self) -> None:
        table, troubles = standing(self._exercises)
        self.table.value = table._repr_html_() + "".join(map(markup.paragraph, troubles))

    def _serve(self, asked: Mapping[str, Any], buffers: Sequence[bytes]) -> None:
        try:
            if asked["do"] == "download":
                self._say(self._download())
            elif asked["do"] == "bring back":
                self._say(*self._receive(asked["start"], asked["size"], buffers[0]))
        except ValueError as error:
            self._say(str(error), _("Nothing was changed."))
        except OSError as error:
            self._say(_("{file} cannot be used: {why}.", file=error.filename, why=error.strerror))
        self._count()

    def _say(self, *sentences: str) -> None:
        self.message.value = f'<div role="status">{"".join(map(markup.paragraph, sentences))}</div>'

    def _download(self) -> str:
        name = f"{archive.NAME}.zip"
        self.transfer.send({"file": name}, [archive.pack(answers.notebook_folder())])
        return _("Your browser is saving {file}. It holds all of this folder.", file=name)

    def _receive(self, start: int, size: int, piece: bytes) -> list[str]:
        archive.require_within_limits(size)
        self._received[start:] = piece
        if len(self._received) < size:
            return [_("Working…")]
        content, self._received = bytes(self._received), bytearray()
        folder = answers.notebook_folder()
        done = merging.merge(archive.unpack(content, folder), partial(headway, self._exercises))
        self.transfer.send({"reload": [_place(path) for path in done.restored]})
        return self._report(done) or [_("All the work in that file is here already.")]

    def _titles(self, paths: Sequence[Path]) -> str:
        """What a student knows each answer by."""

        def title(path: Path) -> str:
            name, folder = path.stem, path.parents[1]
            if kept := kept_as(name):
                name = said(kept.title)
            elif name in self._exercises:
                name = known_as(name, self._exercises[name])
            else:
                question = answers.Record(name, folder).load().attempt.get("question")
                name = f"“{question}”" if question else name
            return name if folder == answers.notebook_folder() else f"{name} ({_place(folder)})"

        return listed(dict.fromkeys(map(title, paths)))

    def _report(self, done: merging.Merged) -> list[str]:
        back, stayed = self._titles(done.back), self._titles(done.stayed)
        restored, earlier = len(done.restored), listed(map(_place, done.earlier))
        sentences = [
            back and _("This work is back: {names}.", names=back),
            restored and ngettext("{n} file is back.", "{n} files are back.", restored),
            stayed
            and _("Your work here is at least as far on, so it stays: {names}.", names=stayed),
            *(
                _("Different work had its name, so one came back as {file}.", file=_place(path))
                for path in done.beside
            ),
            earlier and _("The other copies are kept: {files}.", files=earlier),
        ]
        return [sentence for sentence in sentences if sentence]

    def _as_left(self) -> Bundle:
        """No count, which would be out of date by the time that it was read."""
        note = _("Run this cell to see what you have done, and to get the buttons.")
        return {"text/plain": note, "text/html": markup.paragraph(note)}, {}

    def _repr_mimebundle_(self, **_options: Any) -> Bundle:
        return self._still.with_widget()


def _place(path: Path) -> str:
    folder = answers.notebook_folder()
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
