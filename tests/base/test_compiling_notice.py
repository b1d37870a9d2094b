"""Who is told that kurs is compiling."""

import subprocess
import sys
from threading import Event, Thread

import numba
import pytest
from jupyter_client.manager import run_kernel

from kurs.base.compiled import compilable, compiled
from kurs.base.waiting import hearing_of_compiling, saying_it_compiles

CELL = """
from uuid import uuid4
from kurs.base.compiled import compiled
loops = lambda: 1, lambda: 2
for loop in loops:
    loop.__qualname__ = uuid4().hex  # which the cache has not seen
print(sum(compiled(loop)() for loop in loops))
"""


def test_a_hearer_is_told_once_for_a_loop_and_also_when_it_fails():
    heard, helper = [], compilable(lambda: 1)
    loop = compiled(lambda: helper())
    with hearing_of_compiling(heard.append):
        assert loop() == loop() == numba.njit(lambda: 1)()
        assert heard == [True, False]
        with pytest.raises(numba.TypingError):
            compiled(lambda: object())()
    compiled(lambda: 2)()
    assert heard == [True, False] * 2


def test_a_hearer_is_told_of_another_thread_that_has_already_begun():
    heard, begun, may_end = [], Event(), Event()

    def compile_slowly():
        with saying_it_compiles():
            begun.set()
            may_end.wait()

    (thread := Thread(target=compile_slowly)).start()
    begun.wait()
    with hearing_of_compiling(heard.append):
        may_end.set()
        thread.join()
    assert heard == [True, False]


def test_a_script_is_told_nothing():
    done = subprocess.run([sys.executable, "-c", CELL], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("3\n", "")


def test_a_persons_cell_is_told_in_one_place_that_ends_empty_and_a_tools_is_not():
    def shown(person):
        messages = []
        client.execute_interactive(CELL, allow_stdin=person, output_hook=messages.append)
        return [
            (message["msg_type"], message["content"]["data"].get("text/plain", "")[:9])
            for message in messages
            if "data" in message["content"]
        ]

    with run_kernel() as client:
        gone = "update_display_data", ""
        told = [("display_data", "Compiling"), gone, ("update_display_data", "Compiling"), gone]
        assert [shown(True), shown(False), shown(True)] == [told, [], told]
