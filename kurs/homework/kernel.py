"""A student's kernel. If a cell hangs or crashes it, a new one carries on without that cell."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager
from nbformat import NotebookNode
from nbformat.v4 import new_output

from kurs.homework import sandbox
from kurs.homework.calls import REPLY
from kurs.words import _

GRACE = 3  # seconds for a cell to heed an interrupt
MOST_OUTPUTS, MOST_CHARACTERS, LONGEST_TEXT = 100, 8_000_000, 20_000
SHOWN = "text/plain", "image/png"  # nothing that a marker's browser would run
# exit() would end the kernel a moment later, in the middle of the next question.
PREPARE = "get_ipython().ask_exit = __import__('sys').exit"
VARIABLES = {
    "NBGRADER_EXECUTION": "autograde",
    "KURS_ANSWERS": "off",
    "OPENBLAS_NUM_THREADS": "1",  # each thread takes memory of its own
    "JOBLIB_MULTIPROCESSING": "0",  # or it warns that the sandbox has no shared memory
}


class Manager(KernelManager):
    """Always this Python, which has kurs, whatever kernel the notebook names."""

    @property
    def kernel_spec(self) -> KernelSpec:
        start = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*start, "--HistoryManager.enabled=False"])


@dataclass
class Run:
    """What came of one cell. `trouble` is set if it ran out of time or crashed."""

    outputs: list[NotebookNode] = field(default_factory=list)
    reply: str = ""
    trouble: str = ""
    lost: bool = False
    size: int = 0

    def note(self, kind: str, content: dict[str, Any]) -> None:
        if REPLY in (data := content.get("data", {})):
            self.reply = str(data[REPLY])
        elif kind == "error":
            lines = [str(line)[:LONGEST_TEXT] for line in content["traceback"][-MOST_OUTPUTS:]]
            name, value = content["ename"], content["evalue"][:LONGEST_TEXT]
            self.outputs.append(new_output(kind, ename=name, evalue=value, traceback=lines))
        elif len(self.outputs) >= MOST_OUTPUTS or self.size > MOST_CHARACTERS:
            return
        elif kind == "stream":
            text = content["text"][:LONGEST_TEXT]
            self.outputs.append(new_output(kind, name=content["name"], text=text))
        elif kind in ("display_data", "execute_result"):
            data = {form: data[form] for form in SHOWN if form in data}
            self.size += sum(map(len, data.values()))
            self.outputs += [new_output(kind, data)] * (self.size <= MOST_CHARACTERS)

    @property
    def error(self) -> str:
        """The last error as it is shown, without its colours."""
        errors = [output for output in self.outputs if output.output_type == "error"]
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(errors[-1].traceback)) if errors else ""


class Kernel:
    """It works in a copy of `folder`, and starts when first needed."""

    def __init__(self, folder: Path, seconds: float, megabytes: int, confined: bool) -> None:
        self._folder, self._seconds = folder, seconds
        self._megabytes, self._confined = megabytes, confined
        self._cells: list[str] = []
        self._open = ExitStack()
        self._client: Any = None

    def close(self) -> None:
        self._open.close()
        self._client = None

    def run(self, source: str, *, keep: bool = True) -> Run:
        """A cell to `keep` is run again in any new kernel, since later cells may need it."""
        while not self._client:
            self._start()
            for index, earlier in enumerate(self._cells):
                if self._execute(earlier).lost:
                    del self._cells[index]
                    break
        run = self._execute(source, silent=not keep)
        if keep and not run.lost:
            self._cells.append(source)
        return run

    def _start(self) -> None:
        home = Path(self._open.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        work = home / "work"
        shutil.copytree(self._folder, work, ignore=shutil.ignore_patterns("*.ipynb"))
        self._manager = Manager(connection_file=str(home / "kernel.json"))
        options: dict[str, Any] = {"env": dict(os.environ)}
        if self._confined:
            self._manager.transport, self._manager.ip = "ipc", str(home / "k")
            confine = self._open.enter_context(sandbox.confining(home, self._megabytes))
            options = {"env": sandbox.environment(home), "preexec_fn": confine}
        options["env"] |= VARIABLES
        quiet = subprocess.DEVNULL
        self._manager.start_kernel(cwd=str(work), stdout=quiet, stderr=quiet, **options)
        self._open.callback(self._manager.shutdown_kernel, now=True)
        self._client = self._manager.blocking_client()
        self._client.start_channels(stdin=False, hb=False, control=False)
        self._open.callback(self._client.stop_channels)
        self._client.wait_for_ready(timeout=120)
        if (first := self._execute(PREPARE, silent=True)).trouble:
            raise RuntimeError(f"The marker's kernel did not start. {first.trouble}")

    def _execute(self, source: str, silent: bool = False) -> Run:
        sent = self._client.execute(
            source, store_history=not silent, allow_stdin=False, stop_on_error=False
        )
        run, deadline = Run(), monotonic() + self._seconds
        while not run.lost:
            try:
                message = self._client.get_iopub_msg(timeout=0.1)
                if message["parent_header"].get("msg_id") == sent:
                    if message["content"].get("execution_state") == "idle":
                        return run
                    run.note(message["msg_type"], message["content"])
            except Empty:
                if not self._manager.is_alive():
                    run.trouble, run.lost = _("This crashed Python."), True
            if not run.lost and monotonic() > deadline:
                run.lost = bool(run.trouble)
                run.trouble = _("This did not end in {seconds:g} seconds.", seconds=self._seconds)
                self._manager.interrupt_kernel()
                deadline = monotonic() + GRACE
        self.close()
        return run
