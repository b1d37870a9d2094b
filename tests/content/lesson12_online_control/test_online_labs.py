"""The labs of one episode and of maximisation bias show what the learners really did."""

import re

import numpy as np
import pytest

import kurs
from kurs import book, labs
from kurs.labs.stills import members
from tests.helpers.every_lab import assert_names_the_number_in_the_box
from tests.helpers.seen import number, seen
from tests.helpers.worked import anywhere, checked_in

MOVES = "up", "right", "down", "left"
CLIFF = book.cliff()
DECIMAL = r"−?[\d,]+\.\d\d"


def cards(view, title):
    """Rows of a value, its samples and the exact value; and the action that is ticked."""
    lines = view[title].rows
    cells = [[*re.findall(r"−?[\d,.]+", value), exact.split()[1]] for _, value, exact in lines]
    ticked = [action for action, line in enumerate(lines) if "✓" in line[0]]
    return np.vectorize(number)(cells).T, ticked


def press(lab, label):
    (button,) = [m for m in members(lab.widget) if getattr(m, "description", "") == label]
    button.click()
    return re.search(r"Episode \d+, step [\d,]+ of [\d,]+", seen(lab).text)[0]


@pytest.mark.parametrize("method", ["sarsa", "expected_sarsa", "q_learning"])
def test_each_step_is_what_a_replay_by_hand_gives(method):
    exploration, step_size, episode = 0.3, 0.4, 12
    given = {"exploration": exploration, "step_size": step_size}
    trace = kurs.learn_online(CLIFF, method, episodes=episode, runs=1, **given).trace()
    lab, first = labs.one_episode(method=method, episode=episode, **given), trace.episode_starts[-1]
    q, counts, walked, told = np.zeros((48, 4)), np.zeros((48, 4)), {}, set()
    earlier = q.copy()
    for t, (s, a, after) in enumerate(
        zip(trace.states, trace.actions, trace.next_states, strict=True)
    ):
        row, following = q[after], trace.actions[(t + 1) % len(trace)]
        mean = (1 - exploration) * row.max() + exploration * row.mean()
        later = {"sarsa": row[following], "expected_sarsa": mean, "q_learning": row.max()}
        new = q[s, a] + step_size * (trace.rewards[t] + later[method] - q[s, a])
        if t >= first:
            walked.setdefault(s, set()).add(MOVES[a])
        if t >= first and (t < first + 25 or t == len(trace) - 1):
            view = seen(lab, step=t - first + 1)
            board = view["Episode"].tile_maps[0]
            assert (board.arrows, board.picked, list(board.dots)) == (walked, [s], [after])
            (values, samples, _), ticked = cards(view, "The row of s =")
            assert values == pytest.approx(q[s], abs=0.0051) and ticked == [a]
            assert samples.tolist() == counts[s].tolist()
            if not trace.terminated[t]:
                (values, _, _), ticked = cards(view, "The row of s′")
                assert values == pytest.approx(row, abs=0.0051) and ticked == [following]
            targets = [number(line[2].split("= ")[1]) for line in view["The target"].rows[1:]]
            assert targets == pytest.approx(
                trace.rewards[t] + np.array([*later.values()]), abs=0.0051
            )
            old, target, _, result = map(number, re.findall(DECIMAL, view["The update"].text))
            assert result == pytest.approx(new, abs=0.0051)
            assert old + step_size * (target - old) == pytest.approx(result, abs=0.011)
            chosen_from = (earlier if method == "sarsa" and t > first else q)[s]
            kind = "A greedy" if chosen_from[a] == chosen_from.max() else "An exploring"
            assert f"{kind} move: {MOVES[a]}" in view.text
            assert ("falls off" in view.text) == (trace.rewards[t] == -100)
            told.add(kind)
            best = np.arange(48), q.argmax(axis=1)
            view["Each state"].assert_shows(view["Each state"].tile_maps[0], q[best], counts[best])
        earlier = q.copy()
        q[s, a], counts[s, a] = new, counts[s, a] + 1
    assert len(told) == 2 and "reaches the goal" in view.text


def test_with_no_exploration_every_move_is_called_greedy():
    """SARSA chooses before it updates, so at a wall its move can look worse than it was."""
    lab = labs.one_episode(exploration=0, episode=1)
    for step in range(1, 41):
        assert "explor" not in seen(lab, step=step).text


@pytest.mark.parametrize(("method", "exploration"), [("sarsa", 0.3), ("q_learning", 0)])
def test_the_exact_values_are_those_that_the_method_tends_to(method, exploration):
    q, after = np.zeros((48, 4)), CLIFF.model.next_state.reshape(48, 4)
    for _ in range(2000):
        values = (1 - exploration) * q.max(axis=1) + exploration * q.mean(axis=1)
        q = CLIFF.expected_rewards + np.where(CLIFF.terminal, 0, values)[after]
    view = seen(labs.one_episode(method=method, exploration=0.3, step=1))
    assert cards(view, "The row of s =")[0][2] == pytest.approx(q[36], abs=0.0051)


def test_the_first_picture_sets_the_methods_far_apart():
    view = seen(labs.one_episode())
    sarsa, mean, best = (number(line[2].split("= ")[1]) for line in view["The target"].rows[1:])
    assert sarsa + 20 < mean < best
    assert "A greedy move" in view.text and "The next move explores: down" in view.text


def test_a_cut_off_step_keeps_its_next_value():
    view = seen(labs.one_episode(exploration=1, step=1000))
    old, target, _, result = map(number, re.findall(DECIMAL, view["The update"].text))
    assert "cut off" in view.text and (old + target) / 2 == pytest.approx(result, abs=0.011)
    reward = number(re.search(r"pays (−\d+)", view.text)[1])
    assert min(abs(reward + cards(view, "The row of s′")[0][0] - target)) < 0.011


def test_back_and_next_cross_episodes_and_stop_at_the_ends():
    lengths = kurs.learn_online(CLIFF, "sarsa", step_size=0.5, episodes=200, runs=1).lengths[0]
    lab = labs.one_episode(episode=2, step=2)
    assert press(lab, "Back") == f"Episode 2, step 1 of {lengths[1]}"
    assert press(lab, "Back") == f"Episode 1, step {lengths[0]} of {lengths[0]}"
    assert press(lab, "Next") == f"Episode 2, step 1 of {lengths[1]}"
    assert press(lab, "Next") == f"Episode 2, step 2 of {lengths[1]}"
    lab.set(episode=1, step=1)
    assert press(lab, "Back").startswith("Episode 1, step 1 of")
    lab.set(episode=200, step=1000)
    assert press(lab, "Next") == f"Episode 200, step {lengths[-1]} of {lengths[-1]}"
    with pytest.raises(ValueError, match="episode must"):
        lab.set(episode=0, step=1000)
    assert lab.settings["step"] == lab.controls["step"].max == lengths[-1]


def test_the_books_maximisation_bias():
    chart = seen(labs.maximisation_bias())["Going left, in % of 1,000 runs"]
    for label, peak, end in ("Q-learning", 94, 12), ("double", 51, 7):
        _, shares = chart.series(label)
        assert shares.max() == pytest.approx(peak, abs=4)
        assert shares[-20:].mean() == pytest.approx(end, abs=1.5)
    assert chart.series("best")[1] == pytest.approx(5, abs=0.1)


def test_the_bias_lab_shows_the_runs_at_other_settings():
    given = {"exploration": 0.4, "step_size": 0.3, "episodes": 50}
    view = seen(labs.maximisation_bias(run=7, **given))
    table = {name: cells for name, *cells in view["All runs, after 50"].rows}
    for column, method in enumerate(["q_learning", "double_q_learning"]):
        runs = kurs.learn_online(book.maximisation_bias(), method, runs=1000, **given)
        left, label = runs.values[:, 0, 0], ["Q-learning", "double"][column]
        mean, margin = map(number, table["mean Q(A, left)"][column].split(" ± "))
        assert (mean, margin) == pytest.approx((left.mean(), 2 * left.std() / 1000**0.5), abs=3e-3)
        samples, misled = (
            number(table[n][column]) for n in ("samples of left", "runs where left looks best")
        )
        assert samples == pytest.approx(runs.counts[:, 0, 0].mean(), abs=0.051)
        assert misled == pytest.approx(100 * (left > runs.values[:, 0, 1]).mean(), abs=0.51)
        assert np.interp(50, *view["The estimate"].series(label)) == pytest.approx(mean, abs=2e-3)
        if not column:
            row, counts, values = (
                view["Q-learning's row"],
                runs.counts[7, 1, 2:],
                runs.values[7, 1, 2:],
            )
            assert [int(n.text) for n in row.node.select(".k-below span")] == counts.tolist()
            assert row.series("estimate")[1] == pytest.approx(values[counts > 0], abs=2e-3)
            assert row.series("largest")[1] == pytest.approx([values.max()], abs=2e-3)
    assert view["The estimate"].series("exact")[1] == pytest.approx(-0.1, abs=2e-3)
    assert view["Going left"].series("best")[1] == pytest.approx(20, abs=0.1)


@pytest.mark.parametrize("step_size", [0.01, 0.1, 0.5, 1])
@pytest.mark.parametrize("exploration", [0, 0.1, 1])
def test_the_estimates_stay_on_their_axis(exploration, step_size):
    chart = seen(labs.maximisation_bias(exploration=exploration, step_size=step_size))["The est"]
    assert not chart.node.select(".k-area i")


@pytest.mark.parametrize("method", ["sarsa", "expected_sarsa", "q_learning"])
@pytest.mark.parametrize("exploration", [0.1, 1])
def test_an_episodes_last_step_whether_it_arrives_or_is_cut_off(method, exploration):
    lab = labs.one_episode(method=method, exploration=exploration, step=1000)
    assert ("cut off" in seen(lab).text) == (exploration == 1) and checked_in(lab) >= 3


def test_the_picture_names_the_number_in_the_box():
    assert_names_the_number_in_the_box(labs.maximisation_bias(), "run")


def test_an_episodes_sums_add_up_at_any_settings():
    lab, rng = labs.one_episode(), np.random.default_rng(0)
    for _ in range(50):
        assert checked_in(lab)
        lab.set(**{key: anywhere(control, rng) for key, control in lab.controls.items()})
