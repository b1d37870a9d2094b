"""Logs as people save them give the clean log's trace, or a message with the row and the cause."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import kurs
from kurs import book
from kurs.base import checks
from kurs.logs import csv_file
from kurs.worlds import examples
from tests.helpers.bad_logs import CLEAN, HEADER, MISTAKES, SHORT, UNREADABLE, rewarded
from tests.helpers.same_trace import LOGS, assert_same

pytestmark = pytest.mark.filterwarnings("error")
LINES = CLEAN.splitlines()
EXPECTED = kurs.Trace(
    kurs.Layout((3,), ("order", "wait"), state_names=("düşük", "high", "مرتفع")),
    [0, 1, 1, 0, 0], [0, 1, 0, 1, 1], [-4.5, 1458.25, -2000, 0.125, 3], [1, 2, 0, 1, 0],
    [0.9, 0, 0.9, 0.9, 0], [0, 2, 4],
)  # fmt: skip
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, *args, **options):
        (tmp_path / "log.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return kurs.read_log(tmp_path / "log.csv", *args, **options)

    return read


def lines(*numbers):
    return "\n".join(LINES[number] for number in numbers)


def names(trace, states):
    return [trace.layout.name(state) for state in states]


FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "semicolons, points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs, commas": SEMICOLONS.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "quoted decimal commas": '"' + SEMICOLONS.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands": CLEAN.replace("1458.25", '"1,458.25"').replace("-2000", '"-2,000"'),
    "thousands by points": SEMICOLONS.replace("-2000", "-2.000"),
    "money": CLEAN.replace("-4.5", "($4.50)").replace(",3,", ",3 ₺,").replace("-2000", "−2 000"),
    "Arabic digits": CLEAN.replace("-4.5", "-٤٫٥").replace("\n2,high", "\n٢,high"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": "Title\r\r" + CLEAN.replace("\n", "\r"),
    "doubled line ends": f"\nTitle\n\n{CLEAN}".replace("\n", "\r\r\n"),
    "a plain title": f"Shop\n\n{CLEAN}",
    "headings": CLEAN.replace(HEADER, " EPİSODE ,State,ACTION,reward ,Next State,termınated\n"),
    "title": f'\ufeff"Shop, state\nand reward",,\n\n5" nails; 2026\n{CLEAN}',
    "separator line": f"sep=;\n{SEMICOLONS}",
    "blank rows": CLEAN.replace("\n", "\n\n").replace("\n\n2", "\n,,,,,\n  \n2") + ", ,\t,,,\n",
    "spaces": CLEAN.replace(",", " , ").replace("high", "\xa0high\u200f", 1),
    "spare separators": HEADER + CLEAN[len(HEADER) :].replace("\n", ",,\n"),
    "other columns": "\n".join(f",{x},discount" for x in LINES),
    "a column of courses": "\n".join(f"{x},Kurs" for x in LINES),
    "a comma in a heading": "\n".join(f"{x};Price, net, EUR" for x in SEMICOLONS.splitlines()),
    "yes and no": CLEAN.replace("true", "Yes").replace("false", "NO"),
    "1 and 0": CLEAN.replace("true", "1").replace("false", "0.0"),
    "Turkish truth": CLEAN.replace("true", "DOĞRU").replace("false", "YANLIŞ"),
    "only the ends marked": CLEAN.replace("false", ""),
    "interleaved": lines(0, 5, 3, 1, 4, 2),
    "named episodes": lines(0, 5, 3, 1, 4, 2).replace("\n", "\nweek "),
    "episodes of any name": lines(0, 5, 3, 1, 4, 2)
    .replace("\n1,", "\nA,")
    .replace("\n2,", "\nb2,")
    .replace("\n10,", "\nb10,"),
    "episodes as floats": CLEAN.replace("\n2,high", "\n2.0,high"),
    "next states only at ends": CLEAN.replace("-4.5,high", "-4.5,").replace("0,düşük,f", "0,,f"),
    "decomposed letters": CLEAN.replace("ü", "u\u0308", 1),
    "a step column": "\n".join(
        f"{LINES[i]},{step}" for i, step in [(0, "Step"), (2, 10), (4, 1), (1, 9), (3, 0), (5, 0)]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_trace(read, form):
    assert_same(read(FORMS[form]), EXPECTED)


def test_a_file_with_many_of_these_at_once():
    columns = {"state": "STOK DÜZEYİ", "reward": "Kâr"}
    assert_same(kurs.read_log(str(LOGS / "spreadsheet.csv"), columns=columns), EXPECTED)


@pytest.mark.parametrize("kind", [None, str, "category", "nullable"])
def test_a_data_frame_is_read_and_left_alone(kind):
    frame = pd.read_csv(io.StringIO(FORMS["interleaved"] + "\n,,,,,"))
    frame = frame.convert_dtypes() if kind == "nullable" else frame
    frame = frame.astype(kind).where(frame.notna()) if kind in (str, "category") else frame
    before = frame.copy()
    assert_same(kurs.read_log(frame), EXPECTED)
    pd.testing.assert_frame_equal(frame, before)


def test_a_data_frames_rows_go_by_its_index():
    frame = pd.read_csv(io.StringIO(CLEAN)).set_axis(list("abcde"))
    frame.loc["d", "reward"] = np.nan
    with pytest.raises(ValueError, match="row d: the reward is empty"):
        kurs.read_log(frame)


@pytest.mark.parametrize("columns", [{"state": "Step"}, {"step ": "state", "Act": "action"}])
def test_other_headings_either_way_round(read, columns):
    text = CLEAN.replace(",state,", ",Step,").replace(
        "action", "Act" if len(columns) > 1 else "action"
    )
    assert_same(read(text, columns=columns), EXPECTED)


def test_no_episodes_and_no_ends(read):
    text = "state,action,reward,terminated\na,x,1,0\nb,x,2,1\nb,x,3,0\na,,,\n"
    trace = read(text, 0.5, columns={"episode": None})
    assert trace.episode_starts.tolist() == [0, 2] and trace.discounts.tolist() == [0.5, 0, 0.5]
    trace = read(text, columns={"episode": None, "terminated": None})
    assert names(trace, trace.next_states) == ["b", "b", "a"] and trace.cut_off.tolist() == [True]


def test_the_next_row_gives_the_next_state(read):
    trace = read(SHORT + "1,a,x,1,0\n2,b,x,5,0\n1,b,y,2,1\n2,a,,,\n3,a,x,7,0\n3,c,,,1")
    assert names(trace, trace.next_states) == ["b", "(end)", "a", "c"]
    assert trace.terminated.tolist() == [False, True, False, True]
    assert trace.rewards.tolist() == [1, 2, 5, 7] and trace.episode_starts.tolist() == [0, 2, 3]
    assert names(trace, np.flatnonzero(trace.end_states)) == ["c", "(end)"]


def test_a_last_step_that_leads_nowhere_is_not_taken_for_an_end(read):
    trace = read(SHORT + "1,a,x,1,0\n1,a,x,1,0\n1,a,x,1,0\n2,a,x,1,0")
    assert [row[-1] for row in trace.table().rows] == ["a", "a", "?", "?"]
    values = kurs.q_learning(trace, step_size=1, sweeps=200)
    assert values[0][0] == pytest.approx(1 / (1 - 0.9))


def test_probabilities(read):
    def with_chances(*cells):
        return "\n".join(map(",".join, zip(LINES, ["Probability", *cells], strict=True)))

    trace = read(with_chances("0.5", "25%", "1", "1/8", ".1"))
    assert trace.probabilities.tolist() == [0.5, 0.25, 1, 0.125, 0.1]
    assert read(with_chances(*[""] * 5)).probabilities is None
    for cell, cause in ("", "is empty"), ("0", "is 0"), ("80", "must be from 0 to 1, not 80"):
        with pytest.raises(ValueError, match=f"row 4: the probability {cause}"):
            read(text := with_chances("1", "1", cell, "1", "1"))
        assert_same(read(text, columns={"probability": None}), EXPECTED)


def one_step_each(states, separator=","):
    rows = [f"{i};{state};go;0,5;{state};1" for i, state in enumerate(states)]
    text = "\n".join([HEADER.replace(",", ";").strip(), *rows])
    return text if separator == ";" else text.replace("0,5", "0.5").replace(";", ",")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["NA", "None", "nan", "TRUE", "007", "null", " 7 "], "007 7 NA nan None null TRUE"),
        (["s10", "s2", "S1"], "S1 s2 s10"),
        (["10", "-1", "2.50", "2.5", "-0.0", "0", "10.0"], "-1 0 2.5 10"),
        (["2026", "2025"], "2025 2026"),
        (["9007199254740993", "9007199254740992"], "9007199254740992 9007199254740993"),
        (['"1,1"', '"1,10"', '"1,0"'], "1,0 1,1 1,10"),
        (["kır", "kir"], "kir kır"),
    ],
)
def test_labels_become_names_whatever_the_order_of_rows(read, typed, expected):
    for states in typed, typed[::-1]:
        assert read(one_step_each(states)).layout.state_names == tuple(expected.split())


def test_whole_numbers_keep_their_numbers(read):
    assert read(one_step_each(["3", "3,0", "1"], ";")).states.tolist() == [3, 3, 1]
    trace = read(HEADER + "1,14,3,1,2.0,0\n1,2,0,1,won,1")
    assert trace.states.tolist() == [14, 2] and trace.actions.tolist() == [3, 0]
    assert trace.layout.index("won") == 15 and trace.layout.index("14") == 14
    assert np.argwhere(trace.possible).tolist() == [[2, 0], [2, 3], [14, 0], [14, 3]]
    assert kurs.coverage(trace).empty == 2


@pytest.mark.parametrize("world", [book.cliff, book.gambler, examples.inventory, kurs.FieldVisits])
@pytest.mark.parametrize("by_name", [True, False])
def test_a_worlds_layout_numbers_the_labels(world, by_name):
    layout = (world := world()).layout
    played = kurs.collect(world, layout.random_policy, episodes=3)
    log = {
        "episode": np.arange(3).repeat(played.lengths),
        "state": played.states,
        "action": played.actions,
        "reward": played.rewards,
        "next_state": played.next_states * 1.0,
        "terminated": played.terminated,
    }
    if by_name or layout.action_names[-1].isdecimal() or layout.action_names[0].isdecimal():
        log["action"] = [layout.action_names[action].upper() for action in played.actions]
        log["state"] = [name.replace(",", ", ") for name in names(played, played.states)]
    trace = kurs.read_log(pd.DataFrame(log), world.discount, layout=layout)
    assert trace.layout is layout
    np.testing.assert_array_equal(trace.steps, played.steps)


def test_what_a_layout_refuses(read):
    robot, shop = book.recycling_robot().layout, examples.inventory().layout
    with pytest.raises(ValueError, match="row 3: the state 'flat' is not in the layout.*'high'"):
        read(SHORT + "1,low,wait,1,0\n1,flat,wait,1,1", layout=robot)
    with pytest.raises(ValueError, match="row 2: .* not allow the action '5' in the state '8'"):
        read(HEADER + "1,8,5,1,8,0", layout=shop)
    ending = kurs.Layout((2,), ("1", "2"), terminal={1})
    with pytest.raises(ValueError, match="row 2: the action '0' is not in"):
        read(SHORT + "1,0,0,1,1", layout=ending)
    with pytest.raises(ValueError, match="row 3: .* row 2 leads to a terminal state"):
        read(HEADER + "1,0,1,1,1,0\n1,1,1,1,0,0", layout=ending)
    assert read(SHORT + "1,0,1,1,1", layout=ending).next_states.tolist() == [1]


@pytest.mark.parametrize(
    ("separator", "first", "other", "decimal", "expected"),
    [
        (",", "1.458", "2", None, 1.458),
        (",", "1.458", "$2", None, 1.458),
        (",", "1,458", "2.5", None, 1458),
        (",", "1,458", "2,5", None, 1.458),
        (",", "1.458", "2,5", None, 1458),
        (";", "1,458", "0,125", None, 1.458),
        (";", "1.458", "2,5", None, 1458),
        (";", "1.458", "2.5", None, 1.458),
        (";", "1,458", "2", ",", 1.458),
        (";", "1,458", "2", ".", 1458),
        (",", "1.458", "2", ",", 1458),
        (",", "1,458", "2", None, None),
        (";", "1,458", "2", None, None),
        (";", "1.458", "2", None, None),
        ("\t", "-1,458", "2.000", None, None),
    ],
)
def test_the_whole_file_settles_the_decimal_mark(read, separator, first, other, decimal, expected):
    text = rewarded(separator, first, *["7"] * 150, other)
    if expected is not None:
        assert read(text, decimal=decimal).rewards[0] == expected
        return
    with pytest.raises(ValueError, match=f"row 2: the reward “{first}” can be .*decimal=','"):
        read(text)


def test_a_file_with_both_marks_settles_nothing(read):
    assert read(rewarded(",", "0,5", "0.25")).rewards.tolist() == [0.5, 0.25]
    with pytest.raises(ValueError, match="row 4: the reward “1.458” can be 1458 or 1.458"):
        read(rewarded(",", "0,5", "0.25", "1.458"))


@pytest.mark.parametrize(("old", "new", "message"), MISTAKES)
def test_a_mistake_is_named_with_its_row_in_the_spreadsheet(read, old, new, message):
    text = '"A title on\ntwo lines"\n\n' + CLEAN.replace(HEADER, HEADER + "\n")
    with pytest.raises(ValueError, match=message):
        read(text.replace(old, new))


@pytest.mark.parametrize(
    ("last", "message"),
    [("a,x,1,5,0", "more cells"), ("a,x,,1", "reward is empty"), ("a,x,1,2", "terminated must")],
)
@pytest.mark.parametrize("title", ["Title", '"Two\nlines"'])
def test_a_mistake_far_down(read, title, last, message):
    rows = "".join(f'{i},"two\nlines",x,1,1\n\n' for i in range(200))
    with pytest.raises(ValueError, match=f"row 403: .*{message}"):
        read(f"{title}\n{SHORT}{rows}200,{last}")


@pytest.mark.parametrize("late", [["007"], ["warehouse 1", "warehouse 2"], ["düşüşü"]])
def test_labels_far_down_that_are_unlike_the_first(read, late):
    trace = read(one_step_each(["7"] * 150 + late))
    assert names(trace, trace.states[149:]) == ["7", *late]


def test_episodes_far_down_that_are_not_whole_numbers(read):
    rows = "".join(f"{i},a,x,1,1\n" for i in [*range(150), "150.1", "150.10", 2**53, 2**53 + 1])
    assert len(read(SHORT + rows).episode_starts) == 154


@pytest.mark.parametrize(
    ("text", "options", "message"),
    UNREADABLE,
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read(read, text, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        read(text, **options)


def test_a_named_encoding(read):
    assert_same(read(FORMS["tabs"].encode("utf-16"), encoding="utf-16"), EXPECTED)


def test_sources_that_are_not_csv_files(tmp_path):
    with pytest.raises(ValueError, match="workbook.*read_excel"):
        kurs.read_log(tmp_path / "log.xlsx")
    (tmp_path / "log.csv").write_bytes(CLEAN.encode())
    for source in tmp_path, tmp_path / "other.csv", (tmp_path / "log.csv").as_uri():
        with pytest.raises(FileNotFoundError, match="There is no file"):
            kurs.read_log(source)
    with pytest.raises(TypeError, match="a path or a pandas DataFrame, not list"):
        kurs.read_log([])


def test_the_limit_counts_steps_and_cuts_no_log_short(read, monkeypatch):
    monkeypatch.setattr(checks, "MAX_STEPS", 5)
    monkeypatch.setattr(csv_file, "MAX_LINES", 10)
    assert len(read(CLEAN + "\n2,high,,,,\n")) == 5
    for more in "11,high,wait,1,high,1", "\n" * 2000 + "11,high,wait,1,high,1":
        with pytest.raises(ValueError, match="too long: a trace holds at most 5 steps"):
            read(CLEAN + more)


def test_a_measurement_is_refused_as_a_state():
    measured = np.arange(1500) / 7
    log = {"episode": 1, "state": measured, "action": measured, "reward": 0, "terminated": 0}
    with pytest.raises(ValueError, match="1,500 states and 1,500 actions.*group it"):
        kurs.read_log(pd.DataFrame(log))


def test_importing_kurs_loads_no_pandas():
    subprocess.run(
        [sys.executable, "-c", "import sys, kurs; assert 'pandas' not in sys.modules"], check=True
    )


def test_ditto_marks_swallow_no_rows(read):
    header = SHORT.replace("\n", ",note\n")
    with pytest.raises(ValueError, match="row 2: a . opens a cell that swallows"):
        read(header + '1,a,x,1,0,"\n1,b,x,2,0,"\n1,c,x,4,1,\n')
    assert len(read(header + '1,a,x,1,0,"wet,\nthen dry"\n1,c,x,4,1,\n')) == 2


def test_without_episodes_a_truncated_row_ends_one(read):
    text = "state,action,reward,next_state,terminated,truncated\na,x,1,b,0,1\na,x,1,b,1,0\n"
    assert read(text, columns={"episode": None}).cut_off.tolist() == [True, False]


@pytest.mark.parametrize("mark", ".,")
def test_a_repeated_mark_shows_that_it_groups_thousands(read, mark):
    rows = '1,a,x,"1_250",1\n2,a,x,"1_250_000",1\n'.replace("_", mark)
    assert read(SHORT + rows).rewards.tolist() == [1250, 1_250_000]
