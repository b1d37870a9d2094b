"""The process that compiles in the background of `kurs lab`."""

import os
import sys
from contextlib import contextmanager

import pytest
from jupyterlab.labapp import LabApp

from kurs.command import warm
from kurs.command.main import main


def test_the_warmer_runs_while_the_server_does_and_gives_way_to_all(tmp_path, monkeypatch):
    warmers, seen, start = [], [], warm.in_the_background

    @contextmanager
    def noted():
        with start() as warmer:
            warmers.append(warmer)
            yield

    def serve(_arguments):
        seen.append((warmers[0].poll(), os.getpriority(os.PRIO_PROCESS, warmers[0].pid)))
        sys.exit(0)

    monkeypatch.setattr(warm, "in_the_background", noted)
    monkeypatch.setattr(LabApp, "launch_instance", serve)
    with pytest.raises(SystemExit):
        main(["lab", str(tmp_path / "lessons"), "--no-browser"])
    assert seen == [(None, 19)]
    assert warmers[0].returncode is not None


def test_the_warmer_ends_early_if_the_server_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(os, "setpriority", lambda *_all: None)  # or a busy machine would starve it
    monkeypatch.chdir(tmp_path)
    (tmp_path / "numpy.py").write_text("raise ImportError('her own file')")
    with warm.in_the_background() as warmer:
        warmer.stdin.close()  # as the system does for a process that is killed
        assert warmer.wait() == 0
    assert not list(tmp_path.rglob("*_go_on*"))
