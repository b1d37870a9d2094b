"""Sheet 5: its references, its keys, and an agent that is judged by what it does."""

# ruff: noqa: E501
import json
import math
from dataclasses import replace
from itertools import product
from random import Random

import matplotlib.pyplot as plt
import numpy as np
import pytest

import kurs
from kurs.exercises import calls
from kurs.labs.own_agent import run_agent
from kurs_content import sheet5_acting as sheet5
from kurs_content.shared.agents import expected_value, my_agent
from kurs_content.sheet5_acting.agent import AGENT, expected_sarsa_agent
from kurs_content.sheet5_acting.bandits import regret_by_run, try_then_stick, ucb_pulls
from kurs_content.sheet5_acting.double import double_q_pass
from tests.content.sheet5_acting import other_answers
from tests.helpers import agents
from tests.helpers.agents import AHEAD, CHOOSING_AHEAD, EXPLORE, GREEDY
from tests.helpers.sheets import assess
from tests.helpers.solved import solved

SHEET, NAME = "5-acting", "expected_sarsa_agent"


def test_the_worked_examples():
    assert ucb_pulls([[4, 9], [7, 3], [3, 5], [6, 8]], 2) == [0, 1, 0, 1]
    sums = [q + 2 * math.sqrt(math.log(t) / n) for q, t, n in [(0, 3, 1), (3.5, 4, 2), (3, 4, 1)]]
    assert np.round(sums, 2).tolist() == [2.10, 5.17, 5.35]
    assert regret_by_run(lambda *_: [1, 2, 0, 1], 0, [None], [5, 3, 4]).tolist() == [[2, 3, 3, 5]]
    after = double_q_pass(
        [[[0, 0], [8, 2]], [[4, 0], [6, 10]]], [(0, 0, 2, 1, False)], [1], 0.5, 0.5
    )
    assert after.tolist() == [[[0, 0], [8, 2]], [[3.5, 0], [6, 10]]]
    assert [expected_value(row, 0.3) for row in ([6, 0, -3], [6, 6, -3])] == pytest.approx(
        [4.5, 5.1]
    )


def test_ucb_pulls_each_arm_as_often_as_the_courses_own():
    means, rng = [0.3, 1, -0.5], np.random.default_rng(0)
    runs = kurs.learn_online(kurs.Bandit(means), "bandit", exploration=0, bonus=2, step_size="average", episodes=40, runs=2000)  # fmt: skip
    ours = np.array([np.bincount(ucb_pulls(rng.normal(means, 1, (40, 3)), 2)) for _ in range(300)])
    assert ours.mean(axis=0) == pytest.approx(runs.counts[:, 0].mean(axis=0), abs=0.8)


def test_the_agent_earns_what_the_courses_own_does():
    world = kurs.Grid("S.P\n..G", slip=0.2, discount=0.9)
    hers = kurs.Estimate(
        run_agent(expected_sarsa_agent, world, 0.3, 0.5, 30, 60).returns.mean(axis=1)
    )
    ours = kurs.learn_online(world, "expected_sarsa", exploration=0.3, step_size=0.5, episodes=30, runs=2000)  # fmt: skip
    assert abs(hers.mean - ours.mean_return().mean) < 4 * hers.standard_error < 0.1


def test_the_keys_follow_from_the_printed_data_by_other_code():
    names, keys, _desk = solved(SHEET)
    ucb, double = other_answers.ucb_pulls, other_answers.double_q_pass
    tables, rounds = np.array(names["TABLES"]), names["ROUNDS"]
    gaps = max(names["MEANS"]) - np.array(names["MEANS"])
    trials = tables[:, range(4 * rounds), [0, 1, 2, 3] * rounds].reshape(100, rounds, 4)
    stuck = gaps[trials.sum(axis=1).argmax(axis=1)]
    assert 0 < np.mean(stuck > 0) < 1  # some runs, and not all, make the dashed line climb
    found = {
        "sticking_regret": rounds * gaps.sum() + (100 - 4 * rounds) * stuck.mean(),
        "ucb_regret": np.mean([gaps[ucb(table.tolist(), names["C"])].sum() for table in tables]),
        "setting_out": np.mean([double(np.zeros((2, 3, 4)), *log, 0.5, 0.9) for log in names["LOGS"]], axis=(0, 1))[0, 0],
    }  # fmt: skip
    assert found == pytest.approx(keys)


def test_a_table_overrates_its_own_pick_and_the_other_does_not():
    names = solved(SHEET).names
    (itself, other), margin = names["mean_and_margin"](names["worth"])
    assert itself - names["FARE"] > 3 * margin[0] and abs(other - names["FARE"]) < 2 * margin[1]


def test_expected_sarsa_ends_on_the_streets_line_and_q_learning_on_the_towpaths(monkeypatch):
    names = solved(SHEET).names
    monkeypatch.setattr(plt, "show", lambda: None)
    for way, agent in enumerate([names[NAME], my_agent]):
        names["learning_curve"](agent)
        curve, *lines = (np.array(line.get_ydata()) for line in plt.gca().lines)
        plt.close("all")
        gap = lines[0][0] - lines[1][0]
        assert gap > 2 and abs(curve[-20:].mean() - lines[way][0]) < gap / 2


def test_the_exact_lines_are_the_courses_exact_returns():
    given = sheet5.propose(Random(0)).given
    moves, rate = given["moves"], given["exploration"]
    outcomes = [
        (s, a, 1, *moves[s][a], moves[s][a][0] == 5) for s, a in product(range(5), range(3))
    ]
    world = kurs.MDP.from_outcomes(6, 3, outcomes, 1, [5], 0, 50)
    for first, greedy in (0, -6), (1, -3):
        route = [first, 0, 0, 0, 0]
        assert sheet5.route_return(moves, route, 0, 50) == greedy
        assert sheet5.route_return(moves, route, rate, 50) == pytest.approx(kurs.exact_return(world, [*route, 0], rate))  # fmt: skip


def test_try_then_stick_keeps_to_the_arm_that_paid_most():
    assert try_then_stick([[1, 9], [9, 2], [5, 0], [0, 3], [0, 9], [0, 9]], 2) == [0, 1, 0, 1, 0, 0]


EXPECTED = "((1 - exploration) * max(q[after]) + exploration * np.mean(q[after]))"
BEST = "(q[after] == q[after].max())"
BEST_HERE = BEST.replace("after", "state")


def agent(edits):
    """Lesson 12's plain agent with the expected target, after these edits."""
    return agents.written({AHEAD: EXPECTED} | edits)


STYLES = "random and lists", "shuffled, 32 bits", "near ties", "a dictionary", "choosing ahead", "spare resets"  # fmt: skip
RIGHT = {style: agents.RIGHT[style] for style in STYLES} | {
    "a sum over chances": {AHEAD: f"((exploration / n + (1 - exploration) * {BEST} / {BEST}.sum()) @ q[after])"},
    "the first best gets the greedy share": {AHEAD: "((exploration / n + (1 - exploration) * np.eye(n)[q[after].argmax()]) @ q[after])"},
}  # fmt: skip
# The words of the diagnosis, the slip, and the points that it leaves of 12.
WRONG = [
    ("That is Q-learning", {AHEAD: AHEAD}, 2),
    ("That is SARSA", CHOOSING_AHEAD | {AHEAD: "q[after][following]"}, 2),
    ("how your target uses", {AHEAD: "q[after][choose(after)]"}, 2),
    ("the same chance", {AHEAD: "q[after].mean()"}, 2),
    ("two shares are swapped", {AHEAD: "(exploration * max(q[after]) + (1 - exploration) * q[after].mean())"}, 0),
    ("leaves the greedy action out", {AHEAD: "((1 - exploration) * max(q[after]) + exploration * np.sort(q[after])[:-1].mean())"}, 2),
    ("the whole of ε", {AHEAD: "((1 - exploration) * max(q[after]) + exploration * sum(q[after]))"}, 2),
    ("more than 1", {AHEAD: f"((exploration / n + (1 - exploration) * {BEST}) @ q[after])"}, 10),
    ("this state's row", {AHEAD: EXPECTED.replace("after", "state")}, 0),
    ("chances from this state's", {AHEAD: f"((exploration / n + (1 - exploration) * {BEST_HERE} / {BEST_HERE}.sum()) @ q[after])"}, 2),
    ("does not use `discount`", {"discount * ": ""}, 6),
    ("cut-off as a terminal", {"not terminated": "not (terminated or truncated)"}, 10),
    ("past a terminal", {" * (not terminated)": ""}, 10),
    ("after `truncated`", {"done = terminated or truncated": "done = terminated"}, 10),
    ("first of tied", {GREEDY: "q[state].argmax()"}, 10),
    ("wrong rate", {EXPLORE: EXPLORE + " ** 2"}, 10),
    ("favours some actions", {agents.RANDOM: "rng.integers(n - 1)"}, 10),
    ("not act greedily", {EXPLORE: "True"}, 6),
    ("gives two things", {agents.RESET: "state = env.reset()"}, 0),
    ("cannot end", {agents.CHOOSE: "continue"}, 0),
    ("raised an error", {agents.CHOOSE: "1 / 0"}, 0),
]  # fmt: skip


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_agent_in_any_style_earns_everything(style):
    share, verdict, *_ = assess(NAME, agent(RIGHT[style]), seed=style)
    assert share == 1 and verdict.right, verdict.message


@pytest.mark.parametrize(("words", "edits", "points"), WRONG, ids=[words for words, *_ in WRONG])
def test_each_slip_is_named_and_costs_its_parts(words, edits, points):
    share, verdict, *_ = assess(NAME, agent(edits), "visible")
    assert words in verdict.headline and verdict.details[0].startswith(f"{NAME}(env, ")
    assert not verdict.right and round(12 * share) == points


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda *_: np.ones((6, 4)), "too few episodes"),
        (agent({"return q\n": "return np.eye(6, n)[::-1]\n"}), "table of zeros"),
        (
            lambda env, *_: kurs.learn_online(env.unwrapped.world, "expected_sarsa").values[0],
            "from kurs",
        ),
        (lambda *given: my_agent(*given), "from kurs"),
    ],
)
def test_a_fixed_table_or_a_borrowed_learner_earns_nothing(function, words):
    share, verdict, *_ = assess(NAME, function)
    assert share == 0 and words in verdict.headline


def test_the_marker_believes_only_what_the_world_allows():
    task, honest = replace(AGENT, parts=AGENT.parts[:1]), calls.asking({NAME: agent({})})

    def marks(change):
        def ask(question):
            results = (change(trial.result) for trial in calls.trials_of(honest, question))
            return json.dumps({"reply": [[result, None, ""] for result in results]})

        return task.assess(ask, NAME, 1)

    assert marks(lambda sent: sent).share == 1
    for forged in (
        lambda episodes: episodes[:-1],
        lambda episodes: [*episodes, [len(episodes) + 1, [0]]],
        lambda episodes: [[resets, actions[:-1]] for resets, actions in episodes],
        lambda episodes: [[resets, [*actions, 0]] for resets, actions in episodes],
        lambda episodes: [[resets, [4] * len(actions)] for resets, actions in episodes],
    ):
        share, verdict, *_ = marks(lambda sent, f=forged: sent | {"episodes": f(sent["episodes"])})
        assert (share, verdict.headline) == (0, "The result cannot be read.")


JUNK = [None, True, -1, 0.5, 10**400, math.nan, "", "0", [], {}, [None], [[]], [0.5], [[0], 0], [{}], {"pairs": [[0, 1]]}]  # fmt: skip
JUNK += [[[cell] * 4] * 6 for cell in (math.inf, math.nan, 1e308, 10**400, 2**63 - 1, "1", None, True, [0])]  # fmt: skip


@pytest.mark.filterwarnings("error")
def test_any_json_at_all_earns_nothing_and_raises_nothing():
    task = replace(AGENT, parts=[part._replace(generate=short(part)) for part in AGENT.parts], sizes=[12])  # fmt: skip
    honest = calls.asking({NAME: agent({})})
    misuse = {"mistake": "", "place": "", "seen": ""}
    changes = [lambda sent, junk: junk]
    changes += [lambda sent, junk, key=key: sent | {key: junk} for key in ("episodes", "table")]
    changes += [lambda sent, junk, k=k: sent | {"episodes": [[[junk, [0]], [1, junk], [1, [junk]]][k]]} for k in range(3)]  # fmt: skip
    changes += [lambda sent, junk, key=key: misuse | {key: junk} for key in misuse]
    questions = [calls.Question(NAME, task.inputs(part, 1), task.through) for part in task.parts]
    sent = {q.cases[0]: calls.trials_of(honest, q)[0].result for q in questions}
    for change, junk in product(changes, JUNK):

        def ask(question, change=change, junk=junk):
            return json.dumps({"reply": [[change(sent[question.cases[0]], junk), None, ""]]})

        share, verdict, *_ = task.assess(ask, NAME, 1)
        assert share == 0 and not verdict.right and verdict.message


def short(part):
    def generate(rng, size):
        outing = part.generate(rng, size)
        return outing._replace(case=outing.case._replace(episodes=2))

    return generate
