import threading

import nbformat
import pytest
from pytest import approx

import kurs
from kurs.labs.many_data_sets import five_rows
from tests.conftest import LESSONS, REFERENCE


def test_any_number_of_threads_gives_the_same_result():
    runs = [
        kurs.over_data_sets(lambda s: five_rows(s, 0.1, 40), 8, n).tolist() for n in (1, 3, None)
    ]
    assert runs[0] == runs[1] == runs[2]
    assert runs[0][5] == five_rows(kurs.SEED + 10, 0.1, 40).tolist()


def test_an_interrupt_drops_the_waiting_work():
    begun, release = [], threading.Event()

    def experiment(seed):
        begun.append(seed)
        if len(begun) > 3:
            release.wait()

    def progress(done):
        if done == 3:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        kurs.over_data_sets(experiment, 500, threads=1, progress=progress)
    release.set()
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert len(begun) <= 4


def test_lesson_09s_saved_means_are_the_reference():
    outputs = [o for cell in nbformat.read(LESSONS[9], 4).cells for o in cell.get("outputs", [])]
    texts = [output.get("data", {}).get("text/plain", "") for output in outputs]
    (table,) = [text for text in texts if "mean exact return" in text]
    for line, expected in zip(table.splitlines()[1:], REFERENCE["over_500_data_sets"], strict=True):
        rate, mean, _, margin, spread, below, *_ = line.split()
        shown = float(rate), float(mean), float(spread), int(below.rstrip("%")) / 100
        assert shown == tuple(expected.values())
        assert float(margin) == approx(1.965 * expected["sd"] / 500**0.5, abs=0.006)
