"""A whole agent is judged by what it does: every right one passes, and each slip is named."""

# ruff: noqa: E501
import random
import re
import sys
from dataclasses import dataclass, replace

import numpy as np
import pytest

import kurs
from kurs.base.tracebacks import describe
from kurs.exercises import EXERCISES, calls
from kurs.exercises.agent import AgentJudge
from kurs.exercises.card import Card
from kurs.homework import Part, Task
from kurs.labs.own_agent import run_agent
from kurs_content.shared.agents import my_agent
from tests.helpers import stock
from tests.helpers.agents import (
    AHEAD,
    CHOOSE,
    CHOOSING_AHEAD,
    EXPLORE,
    FLAG,
    GREEDY,
    IN_EPISODE,
    IN_FUNCTION,
    IN_STEP,
    LOOP,
    RANDOM,
    RESET,
    RIGHT,
    TABLE,
    UPDATE,
    written,
)
from tests.helpers.card_words import ENGLISH, opened, words_in
from tests.helpers.pseudo import pseudo_language

AGENT = EXERCISES.get("12-agent")
as_an_exercise = stock.needs("12")
WRONG = [
    ("never explores", {EXPLORE: "False"}),
    ("other way round", {EXPLORE: "rng.random() > exploration"}),
    ("rate of its own", {EXPLORE: "rng.random() < 0.1"}),
    ("wrong rate", {EXPLORE: EXPLORE + " / 2"}),
    ("wrong rate", {EXPLORE: EXPLORE + " ** 2"}),
    ("wrong rate", {EXPLORE: EXPLORE + " * 0.99**episode"}),
    ("leaves out the greedy", {RANDOM: "rng.choice(np.delete(range(n), rng.choice(np.flatnonzero(q[state] == q[state].max()))))"}),
    ("favours some actions", {RANDOM: "rng.integers(n - 1)"}),
    ("in streaks", {EXPLORE: "exploring", FLAG: f"done, exploring = False, {EXPLORE}"}),
    ("not act greedily", {EXPLORE: "True"}),
    ("not act greedily", {"== max(q[state])": "== min(q[state])"}),
    ("not act greedily", {CHOOSE: "action = choose(first)", FLAG: "done, first = False, state"}),
    ("first of tied", {GREEDY: "q[state].argmax()"}),
    ("first of tied", {GREEDY: "q[state].argmax() if q[state].any() else rng.integers(n)"}),
    ("some of the tied", {GREEDY: "np.argsort(q[state], kind='stable')[-1]"}),
    ("That is SARSA", CHOOSING_AHEAD | {AHEAD: "q[after][following]"}),
    ("as SARSA does", {AHEAD: "q[after][choose(after)]"}),
    ("Expected SARSA", {AHEAD: "((1 - exploration) * q[after].max() + exploration * q[after].mean())"}),
    ("same action", {AHEAD: "q[after][action]"}),
    ("`max`, not `argmax`", {AHEAD: "q[after].argmax()"}),
    ("this state's row", {AHEAD: "max(q[state])"}),
    ("started at 0", {AHEAD: "max(0, *q[after])"}),
    ("reward alone. Add", {"discount * ": "0 * "}),
    ("not use `discount`", {"discount * ": ""}),
    ("not use `discount`", {"discount * ": "0.9 * "}),
    ("not use `discount`", {"discount * ": "", "step_size * (": "("}),
    ("not use `step_size`", {UPDATE: "q[state][action] = target"}),
    ("not use `step_size`", {"step_size * (": "0.1 * ("}),
    ("subtract the old", {"target - q[state][action]": "target"}),
    ("replaces the old", {"+=": "="}),
    ("shares are swapped", {"step_size * (": "(1 - step_size) * ("}),
    ("cut-off as a terminal", {"not terminated": "not (terminated or truncated)"}),
    ("past a terminal", {" * (not terminated)": ""}),
    ("never moves on", {"state = after": "pass"}),
    ("next state's row. Set", {"target =": f"state = after{IN_STEP}target ="}),
    ("only the last episode", {RESET: f"q = {TABLE}{IN_EPISODE}{RESET}"}),
    ("Only an episode's last", {UPDATE: f"if terminated or truncated: {UPDATE}"}),
    ("never learned from", {"target =": f"if terminated or truncated: break{IN_STEP}target ="}),
    ("still all 0", {UPDATE: "pass"}),
    ("whole numbers", {TABLE: TABLE + ".astype(int)"}),
    ("one list", {TABLE: "[[0.0] * n] * env.observation_space.n"}),
    ("table of zeros", {"np.zeros": "rng.random"}),
    ("after `terminated`", {"while not done": "while True"}),
    ("after `terminated`", {RESET: "pass", LOOP: f"{RESET}{IN_FUNCTION}{LOOP}"}),
    ("after `truncated`", {"done = terminated or truncated": "done = terminated"}),
    ("before the first step", {RESET: "state = 0"}),
    ("before it was over", {"done = terminated or truncated": "done = True"}),
    ("set it back", {FLAG: "pass", LOOP: f"{FLAG}{IN_FUNCTION}{LOOP}"}),
    ("more episodes", {"range(episodes)": "range(episodes + 1)"}),
    ("more episodes", {LOOP: "while True:"}),
    ("too few episodes", {"range(episodes)": "range(1, episodes)"}),
    ("too few episodes", {"    return q\n": "        return q\n"}),
    ("returns nothing. End", {"return q\n": "print(q)\n"}),
    ("table alone", {"return q\n": "return q.argmax(axis=1)\n"}),
    ("table alone", {"return q\n": "return q, [1, 2]\n"}),
    ("table alone", {TABLE: "np.zeros((48, n))"}),
    ("whole number from 0", {GREEDY: "max(q[state])"}),
    ("whole number from 0", {RANDOM: "random.randint(0, n)"}),
    ("gives two things", {RESET: "state = env.reset()"}),
    ("gives five things", {"terminated, truncated, info =": "terminated, info ="}),
    ("cannot end", {CHOOSE: "continue"}),
    ("cannot end", {CHOOSE: f"while not done:{IN_STEP}    {CHOOSE}"}),
]  # fmt: skip


@pytest.mark.parametrize("style", RIGHT)
@as_an_exercise
def test_right_agents_in_other_styles(style):
    reseeded = [outing._replace(seed=len(style)) for outing in AGENT.cases]
    verdict = replace(AGENT, cases=reseeded).judge(written(RIGHT[style]))
    assert verdict.right, verdict.message


@pytest.mark.parametrize(("words", "edits"), WRONG, ids=[words for words, _ in WRONG])
@as_an_exercise
def test_each_slip_has_its_own_message(words, edits):
    verdict = AGENT.judge(written(edits))
    assert not verdict.right and words in verdict.headline, verdict.message
    assert verdict.mistake == verdict.headline and verdict.details[0].startswith("my_agent(env, ")


@dataclass(frozen=True)
class AgentTask(AgentJudge, Task):
    pass


@as_an_exercise
@pytest.mark.parametrize(
    "edits",
    [
        {"discount * ": "", RESET: f"print(episode); {RESET}"},
        {RESET: "state = env.reset()"},
        {CHOOSE: "continue"},
        {CHOOSE: "1 / 0"},
        {"return q\n": "return q * np.nan\n"},
    ],
)
def test_an_agent_is_told_the_same_on_a_sheet(edits):
    outings, agent = AGENT.inputs[:3], written(edits)
    how = {name: getattr(AGENT, name) for name in ("method", "ahead", "slips", "when_exploring")}
    task = AgentTask(my_agent, [Part("all", lambda _rng, i: outings[i])], sizes=range(3), **how)
    _share, verdict = task.assess(calls.asking({"my_agent": agent}), "my_agent", 0)
    assert verdict == replace(AGENT, cases=outings).judge(agent) and not verdict.right


@as_an_exercise
def test_a_wrong_cell_comes_with_steps_to_check_by_hand():
    text = AGENT.judge(written({"step_size * (": "0.3 * ("})).message
    steps = [eval(f"dict({line})") for line in text.splitlines() if line.startswith("state=")]
    right, state, action, yours = re.search(r"gives (\S+) for state (\d) and action (\d)\. Your table has (\S+)\.", text).groups()  # fmt: skip
    for step_size, shown in (0.25, right), (0.3, yours):
        q = np.zeros((6, 3))
        for s in steps:
            target = s["reward"] + 0.8 * q[s["next_state"]].max() * (not s["terminated"])
            q[s["state"], s["action"]] += step_size * (target - q[s["state"], s["action"]])
        assert q[int(state), int(action)] == pytest.approx(float(shown), abs=1e-4)
    assert text.startswith("Not yet.") and "step_size=0.25, discount=0.8" in text


@as_an_exercise
def test_a_stub_an_error_and_a_misuse_show_their_place(capsys):
    assert AGENT.judge(lambda *_: None).message == "Not solved yet: the function returns nothing."
    text = AGENT.judge(written({CHOOSE: f"print('at', state){IN_STEP}action = chose"})).message
    assert "action = chose\nNameError" in text and "It printed:\nat " in text
    assert "info = env.step(action)" in AGENT.judge(written({RESET: "state = 0"})).message
    assert capsys.readouterr().out == "" and sys.gettrace() is None


@as_an_exercise
def test_no_english_is_left_in_another_language(tmp_path):
    slips = WRONG[::9]
    with pseudo_language(tmp_path):
        cards = [opened(Card("12-agent", AGENT, written(edits))) for _words, edits in slips]
    assert all(words in c.verdict.mistake for c, (words, _) in zip(cards, slips, strict=True))
    assert ENGLISH.findall(" ".join(text for c in cards for text in words_in(c.widget))) == []


def test_returns_and_counts_are_the_environments_and_only_the_table_is_hers():
    def always_right(env, episodes, exploration, step_size, discount, rng):
        for _ in range(episodes):
            env.reset()
            while not env.step(1)[2]:
                pass
        return np.full((4, 4), exploration + step_size + discount)

    world = kurs.Grid("S..G", step_cost=1, goal=10, discount=0.5)
    runs = run_agent(always_right, world, 0.25, 0.125, 7, 2)
    assert runs.returns.tolist() == [[-1 - 0.5 + 0.25 * 9] * 7] * 2
    assert runs.counts.tolist() == [[[0, 7, 0, 0]] * 3 + [[0] * 4]] * 2
    assert runs.values.shape == (2, 4, 4) and (runs.values == 0.875).all() and runs.printed == []


def test_her_agent_earns_what_ours_does():
    world = kurs.Grid("S.P\n..G", slip=0.2, discount=0.9)
    hers = kurs.Estimate(run_agent(my_agent, world, 0.3, 0.5, 30, 60).returns.mean(axis=1))
    ours = kurs.learn_online(world, "q_learning", exploration=0.3, step_size=0.5, episodes=30, runs=2000)  # fmt: skip
    assert abs(hers.mean - ours.mean_return().mean) < 4 * hers.standard_error < 0.1


@pytest.mark.parametrize("style", ["plain", "np.random", "random and lists", "the space's sample"])
def test_runs_differ_from_each_other_and_repeat(style):
    def returns(runs, **seed):
        world = kurs.Grid("S..G", slip=0.2)
        return run_agent(written(RIGHT[style]), world, 0.5, 0.5, 5, runs, **seed).returns.tolist()

    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    first, second = returns(2)
    assert returns(1) == [first] != returns(1, seed=1) and first != second
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before  # noqa: NPY002


def test_in_a_lab_a_stub_is_nothing_and_prints_are_gathered(capsys):
    world = kurs.Grid("S.G")
    assert run_agent(lambda *_: None, world, 0.1, 0.5, 5, 2) is None
    (panel,) = run_agent(written({RESET: f"print(episode); {RESET}"}), world, 0.1, 0.5, 5, 2).printed  # fmt: skip
    assert [line.text for line in panel.lines[:5]] == list("01234")
    assert panel.lines[5] == "… and 5 more lines." and capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({CHOOSE: "continue"}, "so it cannot end"),
        ({LOOP: "while True:"}, "info = env.step(action)\nYour agent began more episodes"),
        ({"return q\n": "pass\n"}, "End it with return q."),
        ({CHOOSE: "input()"}, "cannot use input()"),
        ({CHOOSE: "1 / 0"}, "1 / 0\nZeroDivisionError"),
    ],
)
def test_in_a_lab_her_mistakes_are_told_briefly(edits, words):
    with pytest.raises(Exception) as caught:  # noqa: B017
        run_agent(written(edits), kurs.Grid("S.G"), 0.1, 0.5, 5, 2)
    assert words in describe(caught.value)


@pytest.mark.parametrize("name", ["agent", "world", "exploration", "step_size", "episodes", "runs"])
def test_a_bad_argument_is_named(name):
    good = {"agent": my_agent, "world": kurs.Grid("S.G"), "exploration": 0.1, "step_size": 0.5}
    with pytest.raises((TypeError, ValueError), match=f"^{name} must"):
        run_agent(**good | {"episodes": 1, "runs": 1, name: -1})
