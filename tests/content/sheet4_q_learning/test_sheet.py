"""Sheet 4, against kurs's own learners and closed forms."""

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs.homework.notebooks import listing
from kurs_content.sheet4_q_learning import answers as model
from tests.content.sheet4_q_learning import other_answers
from tests.helpers.episode_lists import trace_of
from tests.helpers.sheets import SEEDS, assess, written_by_her
from tests.helpers.solved import drawn, solved

SHEET = "4-q-learning"


def test_the_worked_examples_of_the_learners():
    episode = [(0, 1, 5, 0, False), (0, 0, -6, 0, True)]
    cases = (episode[:1], 1), (episode, 1), (episode, 2)
    rows = [model.q_from_log([steps], 1, 2, 0.5, 0.5, sweeps, 2)[0] for steps, sweeps in cases]
    assert rows == [[2, 4], [-2, 4], [-4, 5.5]]
    ready = [[(1, 0, 8, 0, True)], [(2, 0, 16, 0, True)]]  # these set the weights to (2, 4)
    x = np.array([[1, 0.5], [1, 0], [0, 1]])
    assert model.linear_q_weights(ready, x, 2, 1, 0.25, 1).T.tolist() == [[2, 4], [0, 0]]
    moved = model.linear_q_weights([*ready, [(0, 0, 12, 0, True)]], x, 2, 1, 0.25, 1)
    assert moved.T.tolist() == [[4, 5], [0, 0]]


def test_the_other_worked_examples():
    steps = [(0, action, 0, 0, False) for action in [0] * 6 + [1] + [2] * 4]
    choices = [model.careful_policy([[-3, 9, -1]], [steps], [0], least)[0] for least in (1, 4, 7)]
    assert choices == [1, 2, 0]
    P = np.array([[[0.5, 0.5, 0]], [[0, 0, 1]], [[0, 0, 1]]])
    found = model.expected_decisions(P, [False, False, True], [0] * 3, np.c_[[9, 2, 0]], 0, 3)
    assert found == {"empty": 0, "thin": 0.75, "well sampled": 1.75}
    delivered = iter([9, 15, 27])
    audit = model.audit_promises(np.array, lambda _: next(delivered), [[[10]], [[20]], [[30]]], 0)
    assert np.round(list(audit.values()), 2).tolist() == [[20, 11.55], [17, 10.58], [3, 2.31]]


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_keys_are_what_the_lessons_own_learners_give(seed):
    names, keys, _desk = solved(SHEET, seed)
    P, R, rule, log = (names[name] for name in ("P", "R", "rule", "log"))
    trace = trace_of(log, 8, 3, 0.8)
    P = P.copy()
    P[0, :, 0] = 1
    taxi = kurs.MDP(P, R, 0.8, terminal=[0], start=7)
    first = drawn(SHEET, seed).given["seed"] + 1
    logs = [names["drive"](P, R, rule, 0.3, first + k) for k in range(100)]
    tables = [kurs.q_learning(trace_of(each, 8, 3, 0.8), 0.2, 20) for each in logs]
    gaps = [q[7].max() - kurs.exact_return(taxi, q.greedy(), unlimited=True) for q in tables]
    shift = P, names["terminal"], names["bold"], trace.counts, 7, 20
    found = {
        "promise": kurs.q_learning(trace, 0.1, 30, 50)[7].max(),
        "thin_decisions": other_answers.expected_decisions(*shift)["thin"],
        "long_job_value": kurs.linear_q_learning(trace, names["features"], 0.05, 10)[2, 2],
        "mean_gap": np.mean(gaps),
    }
    assert keys == approx(found, abs=1e-4)
    assert names["counts"].tolist() == trace.counts.tolist()
    q = kurs.q_learning(trace)
    for least in (1, 3, 5):
        careful = model.careful_policy(q.values, log, rule, least)
        assert careful[1:].tolist() == q.greedy(rule, least)[1:].tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_outputs_show_what_the_prose_and_the_written_answer_say(seed):
    names = solved(SHEET, seed).names
    rule, never, sometimes = names["score"](names["rule"]), names["audits"][0], names["audits"][0.3]
    assert never["delivered"][0] == approx(rule) and abs(never["gap"][0]) < 0.05 * rule
    assert np.subtract(*sometimes["delivered"]) > rule and np.subtract(*sometimes["gap"]) > 0
    assert names["policies"]["min_samples=50"].tolist() == names["rule"].tolist()
    assert np.flatnonzero(names["P"][2, 2]).tolist() == [0, 2]  # a tow, or no job


def test_a_table_of_one_repeated_row_is_named():
    source = listing(model.q_from_log).replace(" for _ in range(n_states)]", "] * n_states")
    verdict = assess("q_from_log", written_by_her(source, "q_from_log")).verdict
    assert verdict.headline.startswith("Every state has the same row")
