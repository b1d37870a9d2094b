"""A saved trace reads back whole, and is a file that a spreadsheet or pandas can use."""

import csv
import random

import gymnasium
import numpy as np
import pandas as pd
import pytest

import kurs
from kurs import book
from kurs.worlds import examples
from tests.helpers.same_trace import LOGS, assert_same

pytestmark = pytest.mark.filterwarnings("error")


def by_hand():
    layout = kurs.Layout(
        (2, 2),
        ("=A1", "bekle", "'quoted"),
        state_names=("düşük", "مرتفع", "-3", "never met"),
        coordinate_names=("x", "y"),
        allowed=[[1, 1, 0], [1, 1, 1], [1, 1, 1], [0, 1, 1]],
    )
    return kurs.Trace(
        layout, [0, 1, 1, 0], [0, 2, 1, 1], [-1.5, 0.1 + 0.2, 1458, 1e-300], [1, 2, 0, 0],
        [0.9, 0, 0.5, 0.25], [0, 2], terminal={2}, reward_range=(-2, 2000), horizon=7,
        probabilities=[1 / 3, 1, 0.5, 0.125],
    )  # fmt: skip


def played(world):
    return kurs.collect(world, world.layout.random_policy, episodes=4)


TRACES = {
    "field visits": lambda: played(kurs.FieldVisits()),
    "grid": lambda: played(kurs.Grid(examples.SLIPPERY_MAP, slip=0.1)),
    "cliff": lambda: played(book.cliff()),
    "gambler": lambda: played(book.gambler()),
    "lake": lambda: played(kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"))),
    "inventory": lambda: played(examples.inventory()),
    "by hand": by_hand,
    "discount 0": lambda: kurs.Trace(kurs.Layout((2,), ("a",)), [0], [0], [1], [1], 0, [0]),
    "no last state": lambda: kurs.read_log(
        pd.DataFrame({"episode": [1, 1, 1, 2, 2], "state": list("abaab"), "action": 0, "r": 2}),
        columns={"terminated": None, "reward": "r"},
    ),
    "read": lambda: kurs.read_log(
        pd.DataFrame(
            {"episode": 1, "state": [3, 7], "action": [1, 4], "reward": 2, "terminated": [0, 1]}
        )
    ),
}  # fmt: skip


@pytest.fixture
def path(tmp_path):
    return tmp_path / "log.csv"


@pytest.mark.parametrize("name", TRACES)
def test_a_trace_reads_back_whole(name, path):
    trace = TRACES[name]()
    trace.save(path)
    assert_same(kurs.read_log(path), trace)
    assert len(pd.read_csv(path)) == len(trace)


def test_files_of_the_first_format_still_read():
    """Students keep such files. Never change these two: add others for a new format."""
    assert_same(kurs.read_log(LOGS / "saved-1.csv"), by_hand())
    layout = kurs.Grid("S #\n. G").layout
    walk = kurs.Trace(layout, [0, 2], [2, 1], [0, 1], [2, 3], 0.9, [0])
    assert_same(kurs.read_log(LOGS / "saved-1-grid.csv"), walk)


def test_the_first_format_is_still_what_is_written(path):
    by_hand().save(path)
    assert path.read_bytes() == (LOGS / "saved-1.csv").read_bytes()


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def rewrite(path, rows, **style):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **style).writerows(rows)


def test_pandas_alone_reads_the_steps(path):
    by_hand().save(str(path))
    log = pd.read_csv(path)
    assert log.episode.tolist() == [0, 0, 1, 1] and log.terminated.tolist() == [0, 1, 0, 0]
    assert log.state[0] == "düşük" and log.reward[0] == -1.5
    assert kurs.read_log(log).layout == by_hand().layout


PIECES = [
    *"=+-@'\"\t\r\n ,;|#<>\\\xa0\u200f\ufeff\x1a", "", "A1", "a1", "NA", "nan", "None", "TRUE",
    "007", "3", "3.0", "1,458", "ı", "İ", "é", "e\u0301", "مرتفع", "state", "(end)", "😀",
]  # fmt: skip


def awkward_trace(seed):
    words, rng = random.Random(seed), np.random.default_rng(seed)
    states, actions = (
        sorted({"".join(words.choices(PIECES, k=words.randint(1, 3))) for _ in range(count)})
        for count in (8, 4)
    )
    layout = kurs.Layout((len(states),), actions, state_names=states)
    steps = int(rng.integers(1, 15))
    walk, ends = rng.integers(len(states), size=steps + 1), rng.random(steps) < 0.3
    return kurs.Trace(
        layout, walk[:-1], rng.integers(len(actions), size=steps),
        rng.normal(size=steps) * 10.0 ** rng.integers(-200 if seed % 2 else 0, 11, steps), walk[1:],
        rng.random(steps if seed % 3 else None), np.flatnonzero(np.append(True, ends[:-1])),
        terminated=ends, probabilities=1 - rng.random(steps) if seed % 5 else None,
    )  # fmt: skip


def test_awkward_labels_come_back_unchanged_and_are_never_formulas(path):
    for seed in range(75):
        trace = awkward_trace(seed)
        trace.save(path)
        assert_same(kurs.read_log(path), trace)
        header, *rows = cells(path)
        assert [float(row.pop(header.index("reward"))) for row in rows] == trace.rewards.tolist()
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@\t\r"))]


@pytest.mark.parametrize("steps", [1, 2, 9])
def test_a_large_layout_is_cut_into_cells_that_excel_can_hold(path, steps):
    names = [f"durum şu {state}" for state in range(5000)]
    layout = kurs.Layout((5000,), ("go",), state_names=names)
    trace = kurs.Trace(layout, range(steps), [0] * steps, [1] * steps, range(1, steps + 1), 1, [0])
    trace.save(path)
    rows = cells(path)
    assert len(rows) == steps + 1 and max(len(cell) for row in rows for cell in row) <= 32_767
    assert_same(kurs.read_log(path), trace)


def test_saved_again_by_a_turkish_spreadsheet(path):
    by_hand().save(path)
    header, *rows = cells(path)
    rows = [[cell.replace(".", ",") for cell in row[:-1]] + row[-1:] for row in rows]
    rewrite(path, [header, *rows[2:], *rows[:2]], delimiter=";")
    assert_same(kurs.read_log(path), by_hand())


def test_a_discount_that_is_given_wins(path):
    by_hand().save(path)
    assert kurs.read_log(path, 0.7).discounts.tolist() == [0.7, 0, 0.7, 0.7]


@pytest.fixture
def rows(path):
    layout = kurs.Layout((3,), ("=go", "stay"), state_names=("z", "unmet", "a"))
    kurs.Trace(layout, [0, 2], [0, 1], [1, 2], [2, 0], [0.5, 0], [0]).save(path)
    return cells(path)


def test_rows_that_are_edited_or_added_keep_the_layout_and_the_discount(path, rows):
    rows[2][5] = "no"
    rewrite(path, [*rows, [0, "Z", "=go", 5, "unmet", "no"]])
    trace = kurs.read_log(path)
    assert trace.next_states.tolist() == [2, 0, 1] and trace.discounts.tolist() == [0.5] * 3


def test_a_new_label_is_kept_and_pointed_out(path, rows):
    rewrite(path, [*rows, [1, "new", "stay", 5, "a", 0]])
    with pytest.warns(UserWarning, match="row 4: the state 'new' is not in the layout.*afresh"):
        trace = kurs.read_log(path)
    assert trace.layout.state_names == ("a", "new", "z") and trace.rewards.tolist() == [1, 2, 5]
    assert trace.layout.action_names == ("=go", "stay")


@pytest.mark.parametrize("left", ["", "part 1 of 2 <{}>", 'part 1 of 1 <{"format":1}>', "a note"])
def test_the_steps_outlive_a_damaged_description(path, rows, left):
    rows[1][-1] = left
    rewrite(path, rows)
    with pytest.warns(UserWarning, match="no longer holds the layout"):
        trace = kurs.read_log(path)
    assert trace.layout.state_names == ("a", "z") and trace.discounts.tolist() == [0.5, 0]


def test_a_later_format_is_refused(path, rows):
    rows[1][-1] = rows[1][-1].replace('"format":1', '"format":2')
    rewrite(path, rows)
    with pytest.raises(ValueError, match="newer kurs"):
        kurs.read_log(path)


@pytest.mark.parametrize(("discount", "cause"), [("", "is empty"), ("0", "is 0")])
def test_a_discount_that_cannot_be_known(path, discount, cause):
    by_hand().save(path)
    rows = cells(path)
    rows[3][7] = discount
    rewrite(path, rows)
    with pytest.raises(ValueError, match=f"row 4: the discount {cause}"):
        kurs.read_log(path)


@pytest.mark.parametrize("name", ["half a letter \ud83d", "null \0"])
@pytest.mark.parametrize("hers", [False, True])
def test_a_save_that_fails_leaves_the_old_file(path, name, hers):
    by_hand().save(path)
    if hers:
        rewrite(path, cells(path), delimiter=";")
    with pytest.raises(ValueError):
        kurs.Trace(kurs.Layout((1,), (name,)), [0], [0], [1], [0], 1, [0]).save(path)
    assert list(path.parent.iterdir()) == [path]
    assert_same(kurs.read_log(path), by_hand())


def test_bad_paths(tmp_path):
    for name in "log.xlsx", "lesson.ipynb", ".":
        with pytest.raises(ValueError, match="must name a CSV file"):
            by_hand().save(tmp_path / name)
    with pytest.raises(FileNotFoundError, match="no folder"):
        by_hand().save(tmp_path / "nowhere/log.csv")
    with pytest.raises(TypeError, match="path"):
        by_hand().save(None)


def test_a_file_of_her_own_is_kept_when_a_trace_takes_its_name(path):
    hers = "episode,state,action,reward,next_state,terminated,note\n1,a,b,2,a,0,rain\n"
    path.write_text(hers)
    trace = kurs.read_log(path)
    with pytest.warns(UserWarning, match=f"now in {path.stem}-before.csv") as warned:
        trace.save(path)
    assert warned[0].filename == __file__
    trace.save(path)  # the same cell, run again
    assert_same(kurs.read_log(path), trace)
    assert [p.read_text() for p in path.parent.iterdir() if p != path] == [hers]


def test_a_notebook_shows_a_refusal_without_its_traceback(path):
    path.write_text("episode,state,action,reward,terminated\n1,a,b,,1\n")
    with pytest.raises(ValueError) as refusal:
        kurs.read_log(path)
    (shown,) = refusal.value._render_traceback_()
    assert shown.endswith("type 0.") and len(shown.splitlines()) <= 3
