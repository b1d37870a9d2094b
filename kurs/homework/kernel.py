"""A student's kernel. If a cell hangs or crashes it, a new one carries on without that cell."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from time import monotonic
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

from kurs.exercises.calls import REPLY
from kurs.homework.given import PUT_BACK
from kurs.homework.processes import Supply
from kurs.words import _

GRACE = 3  # seconds for a cell to heed an interrupt
MOST_OUTPUTS, MOST_CHARACTERS, LONGEST_TEXT = 100, 8_000_000, 20_000
SHOWN = "text/plain", "image/png"  # nothing that a marker's browser would run


@dataclass
class Run:
    """What came of one cell. `trouble` is set if it ran out of time or crashed."""

    outputs: list[NotebookNode] = field(default_factory=list)
    reply: str = ""
    trouble: str = ""
    lost: bool = False
    put_back: bool = False
    size: int = 0

    def note(self, kind: str, content: dict[str, Any]) -> None:
        self.put_back |= PUT_BACK in content.get("metadata", {})
        if REPLY in (data := content.get("data", {})):
            self.reply = str(data[REPLY])
        elif kind == "error":
            lines = [str(line)[:LONGEST_TEXT] for line in content["traceback"][-MOST_OUTPUTS:]]
            name, value = content["ename"], content["evalue"][:LONGEST_TEXT]
            self.outputs.append(new_output(kind, ename=name, evalue=value, traceback=lines))
        elif self._is_full(content.get("name")):
            return
        elif kind == "stream":
            text = content["text"][:LONGEST_TEXT]
            self.outputs.append(new_output(kind, name=content["name"], text=text))
        elif kind in ("display_data", "execute_result"):
            data = {form: data[form] for form in SHOWN if form in data}
            self.size += sum(map(len, data.values()))
            if self.size <= MOST_CHARACTERS:
                self.outputs.append(new_output(kind, data))

    def _is_full(self, stream: str | None) -> bool:
        """There is always room for some stderr, on which a test may report its failure."""
        if stream == "stderr" and all(output.get("name") != stream for output in self.outputs):
            return False
        return len(self.outputs) >= MOST_OUTPUTS or self.size > MOST_CHARACTERS

    @property
    def error(self) -> str:
        """The last error as it is shown, without its colours."""
        errors = [output for output in self.outputs if output.output_type == "error"]
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(errors[-1].traceback)) if errors else ""


class Kernel:
    """It works in a copy of `folder`, and starts when first needed."""

    def __init__(self, supply: Supply, folder: Path, seconds: float) -> None:
        self._supply, self._folder, self._seconds = supply, folder, seconds
        self._cells: list[tuple[str, bool]] = []
        self._process: Any = None

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def run(self, source: str, *, keep: bool = True, counted: bool = True) -> Run:
        """A cell to `keep` is run again in any new kernel, since later cells may need it.

        The marker's own calls are not `counted` as cells of the notebook.
        """
        while not self._process:
            self._process = self._supply.take()
            self._process.connect(self._folder)
            for index, earlier in enumerate(self._cells):
                if self._execute(*earlier).lost:
                    del self._cells[index]
                    break
        run = self._execute(source, counted)
        if keep and not run.lost:
            self._cells.append((source, counted))
        return run

    def _execute(self, source: str, counted: bool) -> Run:
        client, manager = self._process.client, self._process.manager
        sent = client.execute(source, store_history=counted, allow_stdin=False, stop_on_error=False)
        run, deadline = Run(), monotonic() + self._seconds
        while not run.lost:
            try:
                message = client.get_iopub_msg(timeout=0.1)
                if message["parent_header"].get("msg_id") == sent:
                    if message["content"].get("execution_state") == "idle":
                        return run
                    run.note(message["msg_type"], message["content"])
            except Empty:
                if not manager.is_alive():
                    run.trouble, run.lost = _("This crashed Python."), True
            if not run.lost and monotonic() > deadline:
                run.lost = bool(run.trouble)
                run.trouble = _("This did not end in {seconds:g} seconds.", seconds=self._seconds)
                manager.interrupt_kernel()
                deadline = monotonic() + GRACE
        self.close()
        return run
