"""The checkers tick every right function and no wrong one."""

import ast
import pickle
import re
import subprocess
import sys
from collections import Counter, defaultdict
from functools import reduce
from itertools import groupby

import numpy as np
import pytest

from kurs.exercises import EXERCISES, trials
from kurs.exercises.kinds import Code
from tests.helpers import stock
from tests.helpers.mutants import mutants
from tools import sources

LESSONS = [name[:2] for name in stock.exercises_of(Code) if name.endswith("-code")]


def verdict(lesson, function):
    return EXERCISES[f"{lesson}-code"].judge(function)


def other_inputs(lesson, rng):
    """Valid inputs, drawn with none of the checkers' code."""
    n, discount, step_size = int(rng.integers(1, 9)), rng.choice([0, 1, rng.random()]), rng.random()

    def numbers(*shape):
        return (rng.normal(size=shape) * rng.choice([1, 50])).round(rng.choice([0, 3]))

    def below(high, *shape):
        return rng.integers(high, size=shape).tolist()

    def outcomes():
        chances = rng.dirichlet(np.ones(1 + below(4))).tolist()
        return [(p, float(numbers()), below(n), bool(below(2))) for p in chances]

    def steps():
        return [
            (*below(2, 2), float(numbers()), below(n + 1), bool(below(2))) for _ in range(below(40))
        ]

    counts = (rng.integers(9, size=n) * rng.integers(2, size=n)).tolist()
    cell = below(n), below(6)
    return {
        "01": lambda: (numbers(below(31)).tolist(), discount),
        "02": lambda: (below(20, n),),
        "03": lambda: ((numbers(n) * np.sign(counts)).tolist(), counts, below(n)),
        "04": lambda: (*numbers(2).tolist(), bool(below(2)), discount),
        "05": lambda: ([outcomes() for _ in range(1 + below(6))], numbers(n).tolist(), discount),
        "06": lambda: (["ABCDE"[s] for s in below(5, n)], numbers(n).tolist(), discount),
        "07": lambda: (*numbers(3).tolist(), discount, step_size),
        "08": lambda: (numbers(n, 6), *cell, float(numbers()), below(n), discount, step_size),
        "09": lambda: (list(map(tuple, below(3, 1 + below(50), 2))), 8 + n, 1 + below(50)),
        "10": lambda: (numbers(3 * n, n + 1), below(3, n), below(n + 1)),
        "11": lambda: (numbers(n + 1).tolist(), discount),
        "13": lambda: (*numbers(2, n).tolist(), rng.dirichlet(np.ones(n)).tolist(), discount),
        "14": lambda: (steps(), numbers(n + 1, 6), *below(2, 2), discount),
        "15": lambda: (numbers(n, 6), *cell, float(numbers()), below(n), discount, step_size,
                       rng.integers(9, size=(n, 6)) * (rng.random((n, 6)) < 0.3)),
        "17": lambda: ([(m, below(9), below(6)) for m in rng.permutation(9)[:n].repeat(1 + rng.integers(6, size=n)).tolist()],),  # noqa: E501
        "16": lambda: (numbers(3, n).tolist(), (abs(numbers(3, n)) / 7).tolist(), discount),
    }[lesson]()  # fmt: skip


def agrees(function, keys):
    """As a check judges, but with none of its care for what is printed."""
    try:
        return all(trials.same(function(*pickle.loads(case)), key) for case, key in keys)
    except Exception:
        return False


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_mutated_solution_passes_only_if_it_is_still_right(lesson):
    exercise, rng = EXERCISES[f"{lesson}-code"], np.random.default_rng(0)
    own, others = (
        [(pickle.dumps(case), exercise.reference(*case)) for case in cases]
        for cases in (exercise.inputs, [other_inputs(lesson, rng) for _ in range(300)])
    )
    caught = []
    for source in mutants(exercise.solution):
        if source.count("**") > exercise.solution.count("**") and lesson == "02":
            continue  # a tower of whole-number powers, which would never finish
        names = {"np": np, "Counter": Counter}
        exec(source, names)
        mutant = names[exercise.reference.__name__]
        if agrees(mutant, own):
            assert agrees(mutant, others), source
        else:
            caught.append(mutant)
    assert len(caught) >= 100
    assert not any(exercise.judge(mutant).right for mutant in caught[::100])


def from_0(means, counts, fallback):
    best, action = 0, fallback
    for a, mean in enumerate(means):
        if counts[a] and mean > best:
            best, action = mean, a
    return action


def filtered(means, counts, fallback):
    tried = [mean for mean, count in zip(means, counts, strict=True) if count]
    return tried.index(max(tried)) if tried else fallback


def looked_up(means, counts, fallback):
    tried = [mean for mean, count in zip(means, counts, strict=True) if count]
    return means.index(max(tried)) if tried else fallback


def in_runs(steps, n, sweeps):
    runs = [len(list(run)) for _, run in groupby(steps)]
    return len(runs), n - len(runs), sum(length < 5 for length in runs)


def remembering(states, rewards, discount, found={}):  # noqa: B006
    for t, state in reversed(list(enumerate(states))):
        found[state] = sum(discount**k * r for k, r in enumerate(rewards[t:]))
    return found


WRONG = [
    ("01", lambda r, d: sum(d ** r.index(x) * x for x in r), "Not yet"),
    ("01", lambda r, d: sum(d**t * x for t, x in enumerate(r[:30])), "Not yet"),
    ("02", lambda w: reduce(lambda s, x: 3 * s + (x > 2) + (x > 6), w, 0), "Not yet"),
    ("02", lambda w: sum(min(2, x // 3) * 3 ** (len(w) - 1 - w.index(x)) for x in w), "Not yet"),
    ("03", from_0, "The best so far started at 0"),
    ("03", filtered, "place in your list"),
    ("03", looked_up, "Not yet"),
    ("04", lambda r, v, end, d: r if end or v < 0 else r + d * v, "Not yet"),
    ("05", lambda acts, v, d: max(sum(p * (r + d * v[s] * (not o[0][3])) for p, r, s, _ in o) for o in acts), "Not yet"),  # noqa: E501
    ("06", lambda s, r, d: {x: r[s.index(x)] + d * sum(r[s.index(x) + 1 :]) for x in s}, "same weight"),  # noqa: E501
    ("06", remembering, "just these keys"),
    ("07", lambda v, r, after, d, a: v + a * (r + d * max(0, after) - v), "Not yet"),
    ("07", lambda v, r, after, d, a: a * v + (1 - a) * (r + d * after), "swapped"),
    ("08", lambda q, s, a, r, t, d, k: k * q[s, a] + (1 - k) * (r + d * q[t].max()), "swapped"),
    ("08", lambda q, s, a, r, t, d, k: q[s, a] + k * (r + d * max(q[t, :2]) - q[s, a]), "Not yet"),
    ("07", lambda v, r, after, d, a: (1 - a) * v + a * (r + 0.9 * after), "terminal"),
    ("08", lambda q, s, a, r, t, d, k: q[s, a] + k * (r + d * q[t, a] - q[s, a]), "taken action"),
    ("09", in_runs, "runs of equal steps"),
    ("10", lambda w, classes, a: sum(w[3 * classes.index(c) + c, a] for c in classes), "enumerate"),
]  # fmt: skip


@pytest.mark.parametrize(("lesson", "function", "words"), stock.listed(WRONG))
def test_plausible_wrong_functions(lesson, function, words):
    found = verdict(lesson, function)
    assert not found.right and words in found.headline


def changing_the_table(q, s, a, r, after, discount, alpha):
    q[s][a] += alpha * (r + discount * np.max(q[after, :]) - q[s][a])
    return q[s][a]


def using_up_its_input(rewards, discount):
    return rewards.pop(0) + discount * using_up_its_input(rewards, discount) if rewards else 0


def with_a_sentinel(means, counts, fallback):
    best = -1e9
    for action in range(len(means)):
        if counts[action] and means[action] > best:
            best, fallback = means[action], action
    return fallback


def with_a_default(states, rewards, discount):
    found = defaultdict(float)
    for state in sorted(set(states)):
        found[state] += np.polyval(rewards[states.index(state) :][::-1], discount)
    return found


def with_unique(steps, n_cells, sweeps):
    counts = np.unique(steps, axis=0, return_counts=True)[1]
    return np.array([len(counts), n_cells - len(counts), (counts <= 4).sum()])


RIGHT = [
    ("01", lambda r, d: np.dot(r, d ** np.arange(len(r)))),
    ("01", using_up_its_input),
    ("02", lambda w: int("".join(str((x >= 3) + (x >= 6)) for x in w), 3)),
    ("02", lambda w: np.ravel_multi_index(np.minimum(np.array(w) // 3, 2), [3] * len(w))),
    ("03", lambda v, n, other: np.where(n, v, -np.inf).argmax() if sum(n) else other),
    ("03", with_a_sentinel),
    ("04", lambda r, v, end, d: r + d * v * (1 - end)),
    ("05", lambda acts, v, d: np.max([sum(p * r + p * d * v[s] * (not e) for p, r, s, e in o) for o in acts])),  # noqa: E501
    ("06", with_a_default),
    ("07", lambda v, r, after, d, a: (1 - a) * v + a * r + a * d * after),
    ("08", changing_the_table),
    ("09", with_unique),
    ("09", lambda s, n, _: [len({*s}), n - len({*s}), sum(s.count(c) < 5 for c in {*s})]),
    ("10", lambda w, classes, a: np.eye(3)[classes].ravel() @ w[:, a]),
]  # fmt: skip


@pytest.mark.parametrize(("lesson", "function"), stock.listed(RIGHT))
def test_right_functions_in_other_styles(lesson, function):
    assert verdict(lesson, function).right


def cells_and_stub(name):
    cells = [c.source for c in sources.read(stock.LESSONS[name[:2]]).cells if c.cell_type == "code"]
    (stub,) = [cell + "\n" for cell in cells if f'exercises.check("{name}"' in cell]
    return cells, stub


def test_formatting_leaves_the_stubs_alone(tmp_path):
    for name in stock.exercises_of(Code):
        (tmp_path / f"{name}.py").write_text(cells_and_stub(name)[1], "utf-8")
    ruff = [sys.executable, "-m", "ruff", "format", "--check", "--line-length=100", tmp_path]
    assert subprocess.run(ruff).returncode == 0


@pytest.mark.parametrize("name", stock.exercises_of(Code))
def test_a_stub_can_be_filled_in_as_it_says(name):
    cells, stub = cells_and_stub(name)

    def run(cell):
        exec(cells[0], names := {})
        exec(cell.replace("exercises.check", "card = exercises.check"), names)
        return names["card"].verdict

    solution = ast.parse(EXERCISES[name].solution).body[0]
    typed = "\n".join(map(ast.unparse, solution.body)).replace("\n", "\n    ")
    told = re.search(r"# Replace the next line with your code.\n    (.+)", stub)
    unsolved, wrong, right = (
        run(stub[: told.start(1)] + body + stub[told.end(1) :])
        for body in (told[1], "return -77777", typed)
    )
    assert right.right and not unsolved.right and not wrong.right
    # The call that failed is one that she could type.
    function, parameters = re.search(r"^def (\w+)(\(.*\)):", stub, re.M).groups()
    assert wrong.details[0].startswith(f"{function}(")
    assert set(re.findall(r"(\w+)=", wrong.details[0])) <= set(re.findall(r"\w+", parameters))
