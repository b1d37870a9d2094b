"""Lesson 17: its shop and its log, its claims on other seeds, and the cells that she edits."""

from functools import cache, partial
from io import StringIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import kurs
from kurs import labs
from kurs.exercises import EXERCISES
from kurs.logs.judging.modelled import MEMORY, UNTRIED
from kurs.worlds.examples import DEMAND, SHOP_RULE, inventory
from kurs_content.lesson17_your_own_problem.exercises import gain_from_small_steps
from tests.helpers.claims import code_of, lesson_says
from tests.helpers.course import EXAMPLE_LOG
from tests.helpers.seen import seen
from tests.helpers.student import contents
from tools.shop_log import shop_log

SHOP, FRESH = inventory(), range(170_000, 170_060)
CODE = code_of(17)


says = partial(lesson_says, 17)


def cell_with(mark):
    return next(cell for cell in CODE if mark in cell)


def run(*marks, edits=()):
    """The first cell, then the first with each mark, after her edits. Gives their names."""
    code = "\n".join([CODE[0], *map(cell_with, marks)])
    for old, new in edits:
        assert old in code
        code = code.replace(old, new)
    exec(code, names := {})
    return names


@pytest.fixture(autouse=True)
def her_folder(tmp_path, monkeypatch):
    (tmp_path / EXAMPLE_LOG.name).write_bytes(EXAMPLE_LOG.read_bytes())
    monkeypatch.chdir(tmp_path)


@cache
def shop_rows(seed):
    return pd.read_csv(StringIO(shop_log(seed)))


@cache
def five_lines(seed):
    trace = kurs.read_log(shop_rows(seed), discount=0.9)
    learning, judging = trace.split()
    policy = kurs.safe_policy(learning)
    return trace, policy, kurs.logged_return(judging, policy, held_out=True)


def test_the_shipped_log_is_what_its_tool_makes():
    assert EXAMPLE_LOG.read_text("utf-8") == shop_log(), "Run `python -m tools.shop_log`."


def test_the_log_keeps_the_books_of_the_shop_in_the_prose():
    says("Its 100 months are simulated", "filled the shelf to 2, 3, 4 or 5, picked at random")
    log = pd.read_csv(EXAMPLE_LOG)
    order = log.action.str.removeprefix("order ").astype(int)
    shelf, low = log.state + order, log.state <= 1
    sales = 10 * (shelf - log.next_state)
    assert (log.reward == sales - 4 * order - 6 * (order > 0) - log.next_state).all()
    assert log.groupby("episode").day.apply(list).tolist() == [list(range(1, 31))] * 100
    shares = shelf[low].value_counts(normalize=True).to_dict()
    assert shares == approx(dict.fromkeys((2, 3, 4, 5), 0.25), abs=0.03)
    assert not order[~low].any() and not log.terminated.any()


def test_the_shop_that_she_builds_is_the_courses():
    names = run("def one_day", "outcomes = [", "plan = ", "rule = ")
    shop = names["shop"]
    assert (shop.layout, shop.discount, shop.horizon) == (SHOP.layout, 0.9, SHOP.horizon)
    assert all(map(np.array_equal, [*shop.model, shop.start], [*SHOP.model, SHOP.start]))
    assert names["rule"] == SHOP_RULE.tolist()


def test_the_plan_and_why_it_beats_the_rule():
    says("fill the shelf to 5. Otherwise order nothing", "so we lose little by that")
    plan = kurs.value_iteration(SHOP).policy
    assert plan.tolist() == [5, 4, 0, 0, 0, 0, 0, 0, 0]
    farther = run("def one_day", "outcomes = [", edits=[("outcomes, 0.9", "outcomes, 0.99")])
    ours = kurs.evaluate_policy(farther["shop"], plan)[0]
    assert ours == approx(kurs.value_iteration(farther["shop"])[0], rel=0.01)

    says("Larger orders need fewer deliveries, and turn fewer customers away")
    best, rule = (kurs.collect(SHOP, policy, seed=FRESH[0]) for policy in (plan, SHOP_RULE))
    sold = [(t.states + t.actions - t.next_states).mean() for t in (best, rule)]
    assert np.mean(best.actions > 0) < np.mean(rule.actions > 0) and sold[0] > sold[1]


def test_the_five_lines_on_other_logs():
    says("Even its lower end is higher")
    held, above, truths = [], [], []
    for trace, policy, judged in map(five_lines, FRESH):
        truths.append(kurs.exact_return(SHOP, policy))
        held.append(judged.interval[0] < truths[-1] < judged.interval[1])
        above.append(judged.interval[0] > kurs.episode_returns(trace).mean)
        assert judged.can_tell and np.ptp(judged.interval) < 20
    assert np.mean(held) >= 0.9 and np.mean(above) >= 0.9
    assert min(truths) > kurs.exact_return(SHOP, SHOP_RULE)


def test_what_the_prose_reads_from_the_shipped_log():
    says("fill the shelf to 4 or 5, and mostly to 5", "Both intervals hold the exact return")
    trace, policy, judged = five_lines(kurs.SEED)
    for stock in 0, 1:
        four, five = (policy[stock, f"order {shelf - stock}"] for shelf in (4, 5))
        assert 0 < four < five and four + five == approx(1)
    assert judged.interval[0] > kurs.episode_returns(trace).mean
    compare = run("def one_day", "outcomes = [", "def compare")["compare"]
    for *_, low, high, exact, _ in compare(kurs.read_log(EXAMPLE_LOG, layout=SHOP.layout)).rows:
        assert float(low) < float(exact) < float(high)


def test_the_table_promises_too_much_on_other_logs():
    says("the largest of several noisy cells is still too high")
    gaps = []
    for seed in FRESH:
        q = kurs.q_learning(kurs.read_log(shop_rows(seed), layout=SHOP.layout).split()[0])
        gaps.append(q[0].max() - kurs.exact_return(SHOP, q.greedy(), unlimited=True))
    assert np.mean(gaps) > 5 and np.mean(np.array(gaps) > 0) >= 0.9


def test_only_the_greedy_row_moves_with_the_sweeps():
    lab, rows = labs.dashboard(trace=kurs.read_log(EXAMPLE_LOG)), []
    for sweeps in 1, 80:
        lab.set(sweeps=sweeps)
        rows.append(seen(lab)["Return, judged"].rows)
    assert [row[0] for row, other in zip(*rows, strict=True) if row != other] == ["greedy policy"]


def test_the_plot_and_its_shares():
    def drawn(share):
        edits = [("share=0.5", f"share={share}"), ("plt.show()", "")]
        cells = "def one_day", "outcomes = [", "trace = kurs", "def one_split", "subplots"
        ax = run(*cells, edits=edits)["ax"]
        plt.close(ax.figure)
        bars = [np.ptp(bar[:, 1]) for bar in ax.collections[0].get_segments() if len(bar)]
        return ax.lines[0].get_ydata().mean(), np.mean(bars), len(bars)

    few, half, most = map(drawn, (0.1, 0.5, 0.8))
    assert few[0] < half[0] - 2 and most[1] > half[1] + 2 and half[2] == 20


def test_picking_the_best_split_promises_too_much():
    says("Its interval then promises too much")
    errors = []
    for seed in FRESH:
        splits = [five_lines(seed)[0].split(seed=k) for k in range(8)]
        pairs = [(kurs.safe_policy(first), second) for first, second in splits]
        means = [kurs.logged_return(log, policy, "model").mean for policy, log in pairs]
        errors.append(max(means) - kurs.exact_return(SHOP, pairs[np.argmax(means)][0]))
    assert kurs.Estimate(errors).interval[0] > 0


def test_no_log_of_hers_can_judge_an_order_at_a_stock_of_2():
    sooner = run("trace = kurs", "sooner = ")["sooner"]
    for seed in FRESH[:20]:
        judged = kurs.logged_return(five_lines(seed)[0], sooner)
        assert not judged.can_tell and UNTRIED in judged.doubts


def other_shop(seed, decide, late=False):
    """A log of 100 months. `decide(stock, demand, rng)` may peek. A `late` order takes a day."""
    rng, rows = np.random.default_rng(seed), []
    for month, demands in enumerate(rng.choice(6, (100, 30), p=DEMAND)):
        stock = coming = 0
        for demand in demands:
            order = decide(stock, demand, rng)
            shelf, coming = min(8, stock + (coming if late else order)), order
            left = max(shelf - demand, 0)
            profit = 10 * (shelf - left) - 4 * order - 6 * (order > 0) - left
            rows.append((month, stock, order, profit, left, False))
            stock = left
    columns = "episode", "state", "action", "reward", "next_state", "terminated"
    return pd.DataFrame(rows, columns=columns)


def test_an_owner_who_knew_more_gives_a_narrow_wrong_interval():
    says("The estimate can be far too high, *with a narrow interval*")

    def forewarned(stock, demand, _rng):
        return 0 if stock > 1 else (5 if demand > 2 else 2) - stock

    for seed in FRESH[:5]:
        log = other_shop(seed, forewarned)
        learning, judging = kurs.read_log(log, layout=SHOP.layout).split()
        policy = kurs.safe_policy(learning)
        low, high = kurs.logged_return(judging, policy, held_out=True).interval
        assert high - low < 20 and low > kurs.exact_return(SHOP, policy) + 20


def test_late_deliveries_are_caught_and_the_exercises_state_mends_them():
    says("can catch a clear failure of the first", "the stock alone would not be")

    def has_memory(log):
        trace = kurs.read_log(log)
        return MEMORY in kurs.logged_return(trace, kurs.safe_policy(trace), "model").doubts

    for seed in FRESH[:5]:
        log = other_shop(seed, lambda stock, _, rng: rng.choice([0, 4]) * (stock < 3), late=True)
        coming = EXERCISES["17-code"].reference(log[["episode", "state", "action"]].values.tolist())
        states = zip(log.state, coming, strict=True)
        after = zip(log.next_state, log.action, strict=True)
        mended = log.assign(state=list(map(str, states)), next_state=list(map(str, after)))
        assert has_memory(log) and not has_memory(mended)


def test_the_prediction_on_other_seeds():
    assert kurs.Estimate(list(map(gain_from_small_steps, FRESH))).interval[0] > 1


def test_the_days_mean_reward_is_the_models():
    assert EXERCISES["17-day"].answer == approx(SHOP.expected_rewards[2, 0])


def test_no_cell_writes_in_her_folder(tmp_path):
    for name in "played.csv", "orders.csv":
        (tmp_path / name).write_text("hers")
    before = contents(tmp_path)
    names = run("def one_day", "outcomes = [", "rule = ", "played = ", "messy = ", "try:",
                edits=[(', "value iteration": plan.policy', "")])  # fmt: skip
    assert names["same"] and contents(tmp_path) == before
    assert names["read_text"](names["messy"]).rewards.tolist() == [12.5, 19, -3.25]


def test_her_own_file_goes_through_the_cell_as_the_lesson_tells_her():
    says('write `"next_state": None`')
    theirs = {"episode": "Ay", "state": "Stok", "action": "Sipariş", "reward": "Kâr"}
    shop_rows(FRESH[0])[list(theirs)].rename(columns=theirs).to_csv(
        "dükkân.csv", sep=";", index=False
    )
    edits = [(f': "{ours}"', f': "{hers}"') for ours, hers in theirs.items()]
    edits += [(': "next_state"', ": None"), (': "terminated"', ": None"), ("shop-log", "dükkân")]
    names = run("my_columns = ", "def my_log", "my_judging.behaviour", "my_policy = ", edits=edits)
    assert len(names["my_log"]()) == 3000 and kurs.exact_return(SHOP, names["my_policy"]) > 75


def test_after_her_file_fails_no_cell_shows_the_shops_results_as_hers(capsys):
    later = "def my_log", "my_judging.behaviour", "my_policy = "
    names = run("my_columns = ", *later)
    assert capsys.readouterr().out == "From shop-log.csv:\n" * 3  # so an old result is labelled
    exec(cell_with("my_columns = ").replace("shop-log", "hers"), names)
    for mark in later:
        with pytest.raises(FileNotFoundError, match="hers.csv"):
            exec(cell_with(mark), names)
    assert all("my_log()" in cell for cell in CODE if "my_judging" in cell or "my_trace" in cell)


def test_with_uneven_cut_offs_her_cell_gives_the_rule_to_beat():
    says("the mean of their returns is no fair rule to beat")
    log, last_days = shop_rows(FRESH[0]), np.random.default_rng(0).integers(3, 31, 100)
    log[log.day <= last_days.repeat(30)].to_csv("shop-log.csv", index=False)
    names = run("my_columns = ", "def my_log", "my_judging.behaviour")
    low, high = kurs.logged_return(
        names["my_judging"], names["my_judging"].behaviour, held_out=True
    ).interval
    whole = kurs.episode_returns(five_lines(FRESH[0])[0]).mean
    assert kurs.episode_returns(names["my_log"]()).interval[1] < low < whole < high


def test_her_own_model_may_have_an_end():
    world = run("my_rows = ", "def world_of")["my_world"]
    good = (10 - 0.9 * 0.3 * 5) / (1 - 0.9 * 0.7 - 0.9 * 0.3 * 0.9)  # if a worn one is serviced
    assert kurs.value_iteration(world)["good"] == approx(good)
    sale = '("broken", "replace", 1, "good", -40, False)', '("broken", "sell", 1, "gone", 3, True)'
    world = run("my_rows = ", "def world_of", edits=[sale])["my_world"]
    assert kurs.value_iteration(world)["broken"] == 3 and world.terminal.sum() == 1
    assert labs.dashboard(world=world).error is None
