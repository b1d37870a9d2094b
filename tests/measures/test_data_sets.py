import threading

import joblib
import nbformat
import numpy as np
import pytest
from pytest import approx

import kurs
from kurs import exercises, labs
from tests.helpers.course import REFERENCE, ROOT


def score(seed):
    world = kurs.FieldVisits()
    trace = kurs.collect(world, world.hand_rule, 0.2, seed=seed)
    return kurs.exact_return(world, kurs.q_learning(trace).greedy())


@pytest.mark.parametrize("threads", [1, 3, "all"])
def test_any_number_of_threads_gives_the_same_result(threads):
    expected = [score(kurs.SEED + 2 * k) for k in range(20)]
    assert kurs.over_data_sets(score, 20, threads).tolist() == expected


@pytest.mark.parametrize("repeat", [kurs.over_data_sets, labs.repeat])
def test_by_default_the_result_is_a_plain_loops(repeat):
    def experiment(seed):
        np.random.seed(seed)  # noqa: NPY002
        score(seed)  # compiled, so another thread would get its turn
        return np.random.random(), threading.get_ident()  # noqa: NPY002

    expected = [list(experiment(kurs.data_set_seed(k))) for k in range(20)]
    assert repeat(experiment, 20).tolist() == expected


@pytest.mark.needs("10-beyond-the-table")
def test_the_challenge_lets_a_function_reuse_a_global_table(world):
    table = np.zeros((243, 6))

    def learn(trace):
        table[:] = kurs.q_learning(trace).values
        kurs.td_values(trace)
        return table.argmax(axis=1)

    traces = (kurs.collect(world, world.hand_rule, 0.2, seed=kurs.SEED + 2 * k) for k in range(40))
    alone = np.mean([kurs.exact_return(world, learn(trace)) for trace in traces])
    assert ["▶ your mean", f"{alone:.3f}"] in exercises.challenge(learn).rows


def test_all_threads_means_one_for_each_core():
    everyone = threading.Barrier(joblib.cpu_count(), timeout=60)
    places = labs.repeat(lambda seed: everyone.wait(), everyone.parties, threads="all")
    assert sorted(places) == list(range(everyone.parties))


def test_an_interrupt_drops_the_waiting_work():
    begun, release = [], threading.Event()

    def experiment(seed):
        begun.append(seed)
        if seed >= kurs.data_set_seed(3):
            release.wait()

    def progress(done):
        if done == 3:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        kurs.over_data_sets(experiment, 500, threads=2, progress=progress)
    release.set()
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert len(begun) <= 5


@pytest.mark.needs("09-coverage")
def test_lesson_09s_saved_means_are_the_reference():
    cells = nbformat.read(ROOT / "lessons/09-coverage.ipynb", 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    texts = [output.get("data", {}).get("text/plain", "") for output in outputs]
    (table,) = [text for text in texts if "mean exact return" in text]
    for line, expected in zip(table.splitlines()[1:], REFERENCE["over_500_data_sets"], strict=True):
        rate, mean, _, margin, spread, below, *_ = line.split()
        shown = float(rate), float(mean), float(spread), int(below.rstrip("%")) / 100
        assert shown == tuple(expected.values())
        assert float(margin) == approx(1.965 * expected["sd"] / 500**0.5, abs=0.006)
