"""Runs a command in a fork of one process, since importing nbgrader takes four seconds.

That process imports nothing of kurs, so each command loads it and its settings afresh.
"""

import atexit
import gc
import json
import os
import runpy
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

SLOW_TO_IMPORT = (
    "nbgrader.apps.nbgraderapp", "sqlalchemy.dialects.sqlite", "matplotlib.font_manager",
    "joblib", "numba", "scipy.special", "scipy.sparse.csgraph",
)  # fmt: skip


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    server = subprocess.Popen([sys.executable, "-P", __file__], **pipes)
    atexit.register(server.communicate)
    return server


def run(command, cwd, env, before=""):
    """As `subprocess.run` would run a Python script. The code `before` runs first, inside it."""
    with TemporaryDirectory() as folder:
        order = [[*map(str, command)], str(cwd), env, before, folder]
        print(json.dumps(order), file=_server().stdin, flush=True)
        status = int(_server().stdout.readline())
        printed = (Path(folder, name).read_text("utf-8") for name in "12")
        return subprocess.CompletedProcess(command, status, *printed)


def _become(command, cwd, env, before, folder):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in 1, 2:
        os.dup2(os.open(f"{folder}/{stream}", os.O_WRONLY | os.O_CREAT), stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = command
    exec(before, {})
    runpy.run_path(command[0], run_name="__main__")
    sys.exit()


if __name__ == "__main__":
    for module in SLOW_TO_IMPORT:
        import_module(module)
    gc.freeze()  # or each fork would sweep it all as it exits
    for line in sys.stdin:
        if not (child := os.fork()):
            _become(*json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
