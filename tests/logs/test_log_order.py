"""No step is invented: rows are put in their true order, or refused with a row and a cause."""

import numpy as np
import pandas as pd
import pytest

import kurs
from kurs import labs
from kurs.worlds.examples import SHOP_RULE, inventory
from tests.helpers.logged_worlds import frame_of, holds, subscription
from tests.helpers.same_trace import assert_same

pytestmark = pytest.mark.filterwarnings("error", "ignore:.* is read from the bottom")


@pytest.fixture
def read(tmp_path):
    def read(frame, **columns):
        frame.to_csv(tmp_path / "log.csv", index=False)
        return kurs.read_log(tmp_path / "log.csv", columns={"terminated": None} | columns)

    return read


def log(**columns):
    """Row k pays k, so the rewards show the order that was read."""
    size = max(len(each) for each in columns.values() if isinstance(each, list))
    return pd.DataFrame(
        {"episode": 1, "state": "a", "action": "x", "reward": range(size)} | columns
    )


def episodes(trace):
    return [part.astype(int).tolist() for part in np.split(trace.rewards, trace.episode_starts[1:])]


def test_a_truncated_row_ends_a_labelled_episode_too(read):
    with pytest.raises(ValueError, match="row 4: .* already ended, since row 3 is truncated"):
        read(log(truncated=[0, 1, 0, 1]))
    assert episodes(read(log(episode=[1, 1, 2, 2], truncated=[0, 1, 0, 1]))) == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("steps", "ends", "expected"),
    [
        ([0, 1, 2, 0, 1], [], [[0, 1, 2], [3, 4]]),
        ([1, 1, 2, 1, 2, 3], [], [[0], [1, 2], [3, 4, 5]]),
        ([2, 1, 0, 1, 0], [], [[4, 3], [2, 1, 0]]),
        ([1, 0, 1, 0], [0, 2], [[3, 2], [1, 0]]),
        ([5, 3, 1, 2], [0, 1, 3], [[0], [1], [2, 3]]),
        ([5, 6, 7, 3, 4], [2], [[0, 1, 2], [3, 4]]),
        ([12, 10, 14, 11, 13], [2], [[1, 3, 0, 4, 2]]),
        ([4, 3, 2, 1], [2], [[3, 2], [1, 0]]),
    ],
)
def test_with_no_episodes_the_steps_show_them(read, steps, ends, expected):
    frame = log(step=steps, terminated=[k in ends for k in range(len(steps))])
    assert episodes(read(frame, episode=None, terminated="terminated")) == expected


@pytest.mark.parametrize("episode", ["episode", None])
@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([1, 2, 4], "row 4: a step is missing between row 3 and this one"),
        ([9, 5, 4, 2, 1], "row 4: a step is missing between row 5 and this one"),
        ([k / 10 for k in range(30) if k != 20], "row 22: a step is missing"),
        ([f"2025-{month:02}-01" for month in (1, 2, 3, 4, 5, 9, 10)], "row 7: a step is missing"),
        ([10, 20, 30, 40, 60], "row 6: a step is missing"),
        ([f"2026-01-{day}" for day in range(10, 30) if day != 20], "row 12: a step is missing"),
        ([1, 2, 2, 3], "row 4: (row 3 has the same episode and step|the step neither rises)"),
    ],
)
def test_rows_are_not_joined_across_a_gap(read, steps, message, episode):
    frame = log(Day=steps, next_state="a")
    with pytest.raises(ValueError, match=f"{message}.*columns={{'sort_by': 'Day'}}"):
        read(frame, step="Day", episode=episode)
    order = np.argsort(steps, kind="stable").tolist()
    assert episodes(read(frame, sort_by="Day", episode=episode)) == [order]


@pytest.mark.parametrize(
    "columns",
    [
        {"step": [3, 10, 12, 31.5, 40]},
        {"step": [1, 2, 3, 4, 5, 6], "episode": [1, 1, 1, 2, 2, 1]},
        {"step": list(pd.bdate_range("2026-01-01", periods=40))},
        {"step": list(pd.date_range("2026-01-01", periods=40, freq="MS"))},
        {"step": list(pd.bdate_range("2026-03-16", periods=20, tz="Europe/Berlin"))},
        {"step": [202510, 202511, 202512, 202601, 202602]},
        {"step": [20260129, 20260130, 20260131, 20260201, 20260202]},
    ],
)
def test_uneven_steps_weekends_and_other_episodes_rows_are_no_gap(read, columns):
    frame = log(**columns)
    assert episodes(read(frame)) == [list(each) for _, each in frame.groupby("episode").reward]


FORMS = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y-%m-%d %H:%M:%S+03:00", "%d.%m.%Y",
    "%Y-%m-%d %H:%M:%S UTC", "%d.%m.%y %H:%M", "%d/%m/%Y", "%m/%d/%y", "%m/%d/%Y %I:%M:%S %p",
    "%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%Y%m%d", "Arabic digits", "%Y-%m-%d %I:%M %p",
    "%d/%b/%y %I:%M %p", "%d/%m/%Y, %H:%M", "%b %d, %Y, %I:%M %p", "%Y-%m-%d %H:%M:%S,%f",
    "%Y-%m-%d %H:%M:%S EST",
]  # fmt: skip
DAYS = pd.date_range("2025-12-28 13:05", periods=40)


def written(form):
    if form == "Arabic digits":
        return [x.translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")) for x in written("%d/%m/%Y")]
    return list(DAYS.strftime(form))


@pytest.mark.parametrize("form", FORMS)
def test_dates_order_the_rows(read, form):
    frame, expected = log(When=written(form)), [list(range(len(DAYS)))]
    assert episodes(read(frame.sample(frac=1, random_state=0), step="When")) == expected
    assert episodes(read(frame)) == expected
    for columns in {}, {"step": None}:  # even where nobody names the column
        with pytest.warns(UserWarning, match="from the bottom.*'When'") as caught:
            assert episodes(read(frame[::-1], **columns)) == expected
        assert caught[0].filename == __file__
    assert episodes(read(frame[::-1], sort_by=None)) == [expected[0][::-1]]


@pytest.mark.parametrize("days", [DAYS, DAYS.tz_localize("Europe/Istanbul"), DAYS.date])
def test_a_data_frames_own_dates(days):
    frame = log(step=list(days))[::-1]
    assert episodes(kurs.read_log(frame, columns={"terminated": None})) == [list(range(40))]


def test_plain_numbers_are_dates_only_if_their_heading_says_so(read):
    assert episodes(read(log(Event_Timestamp=[1770000009, 1770000002]))) == [[1, 0]]
    assert episodes(read(log(days_left=[9, 2], update=[9, 2]))) == [[0, 1]]
    with pytest.raises(ValueError, match="already ended.*columns={'sort_by': 'your heading'}"):
        read(log(day=[2, 1], terminated=[1, 0]), terminated="terminated")


def test_time_zones_count_and_ties_follow_the_file(read):
    assert episodes(read(log(step=["2026-01-30T09:00Z", "2026-01-30T11:00+03:00"]))) == [[1, 0]]
    frame = log(day=["2026-02-01", "2026-01-31", "2026-01-31", "2026-01-30"])
    assert episodes(read(frame)) == episodes(read(frame, sort_by="day")) == [[3, 2, 1, 0]]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["30.01", "31.01", "01.02"], "row 2: the step '30.01' looks like a date with no year"),
        ([31.12, 1.01], "row 2: .* no year"),
        (["3/1", "3/2"], "row 2: .* no year"),
        (["01/02/2026", "02/01/2026"], "row 2: the day and the month can be read either way"),
        (["2026-01-30", "2026-02-30"], "row 3: the step is not a date like the first"),
        (["2026-01-30", None], "row 3: the step is empty"),
        (["30 Ocak 2026", "1 Şubat 2026"], "row 2: .* is not a number.* year first.* oldest first"),
    ],
)
def test_dates_that_could_mislead_are_refused(read, steps, message):
    with pytest.raises(ValueError, match=message):
        read(log(step=steps))


@pytest.mark.parametrize(
    "days", [["2026-01-02", "2026-01-01", "2026-01-03"], ["01/02/2026", "02/01/2026"]]
)
def test_dates_in_another_column_that_contradict_the_order(read, days):
    with pytest.raises(ValueError, match="row 3: the date under 'Due' goes back.*'sort_by': 'Due'"):
        read(log(Due=days))
    for trace in read(log(Due=days), sort_by=None), read(log(Due=days, next_state="a")):
        assert episodes(trace) == [list(range(len(days)))]


def test_other_signs_of_the_order_outweigh_dates_that_fall(read):
    due = ["2026-03-09", "2026-03-09", "2026-03-01"]
    signs = (
        {"day": [f"2026-01-0{k}" for k in (1, 2, 3)]},
        {"state": list("abc"), "next_state": list("bcd")},
    )
    for sign in signs:
        assert episodes(read(log(due=due, **sign))) == [[0, 1, 2]]
    assert episodes(read(log(due=due, ended=[0, 0, 1]), terminated="ended")) == [[0, 1, 2]]


def test_episodes_of_one_day_each_newest_first(read):
    frame = log(episode=[2, 2, 1, 1], day=["2026-01-02"] * 2 + ["2026-01-01"] * 2)
    with pytest.raises(ValueError, match="row 4: the date under 'day' goes back"):
        read(frame)
    assert episodes(read(frame, sort_by="day")) == [[3, 2], [1, 0]]


@pytest.mark.parametrize("days", [["01.02", "31.01"], ["1 Şubat 2026", "31 Ocak 2026"]])
def test_dates_that_cannot_be_read_are_pointed_out(read, days):
    with pytest.warns(UserWarning, match="under 'Date' cannot be read"):
        assert episodes(read(log(Date=days))) == [[0, 1]]


def test_a_data_frames_index_of_dates():
    frame = log(state=["a"] * 3).set_axis(DAYS[2::-1])
    assert episodes(kurs.read_log(frame, columns={"terminated": None})) == [[2, 1, 0]]


def test_no_advice_shuffles_unlabelled_episodes_together(read):
    with pytest.raises(ValueError, match="row 4: a step is missing.*{'step': None}") as refusal:
        read(log(step=[0, 1, 3, 0, 1, 2]), episode=None)
    assert "sort_by" not in str(refusal.value)
    frame = log(day=[0, 1, 3, 0, 1, 2], ended=[0, 0, 1] * 2)
    with pytest.raises(ValueError, match="row 5: .* label of its own"):
        read(frame, episode=None, sort_by="day")
    trace = read(frame, episode=None, sort_by="day", terminated="ended")
    assert episodes(trace) == [[0, 1, 2], [3, 4, 5]]


def test_a_leading_zero_makes_another_episode(read):
    assert episodes(read(log(episode=["01", "01", "1", "1.0"]))) == [[0, 1], [2, 3]]


@pytest.mark.parametrize("name", ["episode", "state", "action"])
@pytest.mark.parametrize("label", ["1.23457E+15", "1,23457E+11", 1.23457e15, 2.0**53 + 2])
def test_ids_that_were_rounded_are_refused(read, name, label):
    with pytest.raises(ValueError, match=f"row 2: the {name} .* rounded.*as text"):
        read(log(**{name: [label] * 2}))


@pytest.mark.parametrize("labels", [["1e+05", "1e+06"], [1e15, 1e15 + 1], [10**15, 2 * 10**15]])
def test_long_ids_that_are_whole_are_read(read, labels):
    assert len(episodes(read(log(episode=labels * 2)))) == 2


@pytest.mark.parametrize("seed", range(12))
def test_any_export_of_a_trace_gives_that_trace(read, seed):
    world = subscription(2 + seed % 4)
    frame = frame_of(kurs.collect(world, world.random_policy, 0, 30, seed))
    frame = frame.drop(columns="next_state")
    expected, count = read(frame, terminated="terminated"), frame.groupby("episode").cumcount()
    moments = pd.Timestamp("2026-01-30") + pd.to_timedelta(frame.index * 7, "min")
    exports = [
        (frame.assign(step=count).sample(frac=1, random_state=seed), {}),
        (frame.assign(step=count), {"episode": None}),
        (frame.assign(step=count)[::-1], {"episode": None}),
        (frame.assign(logged_at=moments)[::-1], {}),
    ]
    for rows, columns in exports:
        assert_same(read(rows, terminated="terminated", **columns), expected)


def test_a_newest_first_export_with_dates_goes_through_the_five_lines(tmp_path):
    shop, held = inventory(), []
    for seed in range(10):
        frame = frame_of(kurs.collect(shop, SHOP_RULE, 0.5, 100, seed)).drop(columns="next_state")
        frame["action"] = np.take(shop.layout.action_names, frame.action)
        frame["Date"] = pd.date_range("2018-01-01", periods=len(frame)).strftime("%d.%m.%Y")
        frame[::-1].to_csv(tmp_path / "export.csv", sep=";", decimal=",")
        trace = kurs.read_log(tmp_path / "export.csv", discount=0.9)
        assert seed or "safe policy" in repr(labs.dashboard(trace=trace))
        learning, judging = trace.split()
        policy = kurs.safe_policy(learning)
        result = kurs.logged_return(judging, policy, held_out=True)
        held.append(result.horizon == 30 and holds(result, kurs.exact_return(shop, policy)))
    assert np.mean(held) >= 0.9
