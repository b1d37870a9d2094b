"""Runs a command in a fork of one process, since importing nbgrader takes four seconds."""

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

ROOT = Path(__file__).parents[2]


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    server = subprocess.Popen([sys.executable, "-m", __name__], cwd=ROOT, **pipes)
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
    first = env.get("PYTHONPATH", "").partition(os.pathsep)[0]
    if first and Path(first, "kurs_content").is_dir() and not ROOT.samefile(first):
        sys.path.insert(0, first)  # a course of her own, which kurs must load afresh
        for name in [name for name in sys.modules if name.startswith("kurs")]:
            del sys.modules[name]
    sys.argv = command
    exec(before, {})
    runpy.run_path(command[0], run_name="__main__")
    sys.exit()


if __name__ == "__main__":
    for module in "nbgrader.apps", "sqlalchemy.dialects.sqlite", "kurs.homework.settings":
        import_module(module)
    import_module("nbformat.v4").new_code_cell()  # which compiles the schema
    gc.freeze()  # or each fork would sweep it all as it exits
    for line in sys.stdin:
        if not (child := os.fork()):
            _become(*json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
