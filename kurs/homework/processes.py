"""A new kernel for each student. The next ones start while the last is being marked."""

import os
import shutil
import sys
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from kurs.homework import sandbox

PREPARE = [
    "__import__('kurs.homework.inside') and __import__('matplotlib.pyplot')",
    # exit() would end the kernel a moment later, in the middle of the next question.
    "get_ipython().ask_exit = __import__('sys').exit",
]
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
        first = [f"--IPKernelApp.exec_lines={line}" for line in PREPARE]
        return KernelSpec(argv=[*start, *first, "--HistoryManager.enabled=False"])


class Process:
    """One kernel, in a temporary home of its own."""

    def __init__(self, confined: bool, megabytes: int) -> None:
        with ExitStack() as stack:
            home = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            self._work, self._log = home / "work", home / "log"
            self._work.mkdir()
            self.manager = Manager(connection_file=str(home / "kernel.json"))
            options: dict[str, Any] = {"env": dict(os.environ)}
            if confined:
                self.manager.transport, self.manager.ip = "ipc", str(home / "k")
                confine = stack.enter_context(sandbox.confining(home, megabytes))
                options = {"env": sandbox.environment(home), "preexec_fn": confine}
            options["env"] |= VARIABLES
            with self._log.open("wb") as log:
                self.manager.start_kernel(cwd=str(self._work), stdout=log, stderr=log, **options)
            stack.callback(self.manager.shutdown_kernel, now=True)
            self._open = stack.pop_all()

    def connect(self, folder: Path) -> None:
        """Wait until it is ready, and give it a copy of the folder's files."""
        self.client: Any = self.manager.blocking_client()
        self.client.start_channels(stdin=False, hb=False, control=False)
        self._open.callback(self.client.stop_channels)
        # It greets a listener. Unlike wait_for_ready, this adds no pause and can say what failed.
        while not self.client.iopub_channel.socket.poll(100):
            if not self.manager.is_alive():
                raise RuntimeError(f"The kernel did not start:\n{self._log.read_text('utf-8')}")
        self.client.kernel_info(reply=True, timeout=120)
        others = shutil.ignore_patterns("*.ipynb")
        shutil.copytree(folder, self._work, ignore=others, dirs_exist_ok=True)

    def close(self) -> None:
        process = self.manager.provisioner.process  # type: ignore[union-attr]
        process.kill()
        process.wait()  # which is far quicker than the manager's polling
        self._open.close()


class Supply:
    """Starting takes longer than marking does, so `ahead` kernels are kept on the way."""

    def __init__(self, confined: bool, megabytes: int, ahead: int) -> None:
        self._settings, self._ahead = (confined, megabytes), ahead
        self._waiting: deque[Process] = deque()

    def take(self) -> Process:
        while len(self._waiting) <= self._ahead:
            self._waiting.append(Process(*self._settings))
        return self._waiting.popleft()

    def close(self) -> None:
        while self._waiting:
            self._waiting.pop().close()
