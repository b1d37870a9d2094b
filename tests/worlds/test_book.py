"""The worlds and experiments of Sutton and Barto, against figures from other implementations."""

import gymnasium
import numpy as np
import pytest

import kurs
from kurs import book


def near(samples, figure, rounded_to, runs_behind_it=1000):
    """Within three standard errors of the gap: the figure rests on sampled runs too."""
    error = np.std(samples) * np.sqrt(1 / len(samples) + 1 / runs_behind_it)
    assert np.mean(samples) == pytest.approx(figure, abs=3 * error + rounded_to / 2)


@pytest.mark.parametrize(
    ("exploration", "reward", "best"), [(0, 1.04, 0.36), (0.01, 1.31, 0.59), (0.1, 1.38, 0.80)]
)
def test_figure_2_2(exploration, reward, best):
    bed = book.testbed(6000)
    runs = kurs.learn_online(
        bed, "bandit", exploration=exploration, step_size="average", episodes=1000, runs=6000
    )
    near(runs.mean_return(last=100).samples, reward, 0.01)
    near((bed.means.argmax(axis=1) == runs.first_actions[:, 900:].T).mean(axis=0), best, 0.01)


def test_the_noise_is_normal():
    from scipy.stats import kstest, norm

    rewards = kurs.learn_online(kurs.Bandit([3], noise=2), "bandit").returns.ravel()
    assert kstest(rewards, norm(3, 2).cdf).pvalue > 0.01


@pytest.mark.parametrize(
    ("method", "figure"), [("sarsa", -26.9), ("q_learning", -50.3), ("expected_sarsa", -20.8)]
)
def test_example_6_6(method, figure):
    runs = kurs.learn_online(book.cliff(), method, step_size=0.5, runs=1000)
    near(runs.mean_return(last=100).samples, figure, 0.1)


@pytest.mark.parametrize(
    ("method", "peak", "late"), [("q_learning", 0.94, 0.12), ("double_q_learning", 0.51, 0.07)]
)
def test_example_6_7(method, peak, late):
    runs = kurs.learn_online(book.maximisation_bias(), method, episodes=300, runs=10_000)
    left = runs.first_actions == 0
    near(left[:, left.mean(axis=0).argmax()], peak, 0.01)
    near(left[:, 280:].mean(axis=1), late, 0.01)


@pytest.mark.parametrize(
    ("n", "step_size", "error"),
    [(1, 0.8, 0.345), (2, 0.6, 0.276), (4, 0.4, 0.264), (8, 0.2, 0.279), (16, 0.15, 0.311)],
)
def test_figure_7_2(n, step_size, error):
    runs = kurs.evaluate_online(
        book.random_walk(19, left=-1), n=n, step_size=step_size, episodes=10, runs=3000,
        snapshots=range(1, 11),
    )  # fmt: skip
    gaps = runs.snapshots[:, :, 1:-1] - np.arange(-9, 10) / 10
    near(np.sqrt((gaps**2).mean(axis=2)).mean(axis=1), error, 0.001)


@pytest.mark.parametrize(("planning_steps", "fifth"), [(0, 266), (5, 24), (50, 17)])
def test_figure_8_2(planning_steps, fifth):
    maze = book.dyna_maze()
    runs = kurs.learn_online(maze, "dyna_q", planning_steps=planning_steps, episodes=50, runs=1000)
    near(runs.lengths[:, 4], fifth, 1)
    assert runs.lengths[:, -5:].mean() == pytest.approx(17, abs=1) and runs.lengths.min() == 14


def best(mdp):
    return kurs.exact_return(mdp, kurs.policy_iteration(mdp).policy)


def test_the_shortest_ways():
    assert (best(book.cliff()), best(book.windy_grid())) == (-13, -15)
    blocking, shortcut = book.blocking_maze(), book.shortcut_maze()
    mazes = book.dyna_maze(), blocking.before, blocking.after, shortcut.before, shortcut.after
    assert list(map(best, mazes)) == pytest.approx(0.95 ** (np.array([14, 10, 16, 16, 10]) - 1))


def test_the_cliff_is_gymnasiums():
    ours, theirs = book.cliff(), gymnasium.make("CliffWalking-v1").unwrapped.P
    for state in np.flatnonzero(ours.layout.acting):
        for action in range(4):
            outcome = tuple(column[4 * state + action] for column in ours.model[1:])
            assert [outcome] == theirs[state][action]
    assert ours.layout.acting.sum() == 37 and ours.start[36] == 1


@pytest.mark.parametrize(
    ("walk", "values"),
    [(book.random_walk(), np.arange(1, 6) / 6), (book.random_walk(19, -1), np.arange(-9, 10) / 10)],
)
def test_the_random_walks(walk, values):
    assert kurs.evaluate_policy(walk, walk.random_policy).values[1:-1] == pytest.approx(values)
    assert walk.start[len(values) // 2 + 1] == 1


def test_the_gambler_the_robot_and_the_bias():
    plan = kurs.value_iteration(book.gambler())
    assert [plan[25], plan[50], plan[75]] == pytest.approx([0.16, 0.4, 0.64], abs=1e-6)
    # Searching when high and recharging when low: high = 3 + 0.9 (0.8 high + 0.2 × 0.9 high).
    robot = kurs.policy_iteration(book.recycling_robot())
    assert [robot["high"], robot["low"]] == pytest.approx(np.array([3, 2.7]) / (1 - 0.72 - 0.162))
    assert book.recycling_robot().expected_rewards[1, 0] == pytest.approx(0.6 * 3 - 0.4 * 3)
    bias = book.maximisation_bias()
    assert kurs.exact_return(bias, {"A": "left", "B": "b7"}) == -0.1 and best(bias) == 0


def test_a_changing_world_changes_at_its_episode_in_every_run():
    world = kurs.Changing(kurs.Grid("SG", 0, goal=1), kurs.Grid("SG", 0, goal=5), at=3)
    paid = [1, 1, 1, 5, 5]
    assert kurs.learn_online(world, "dyna_q", episodes=5, runs=2).returns.tolist() == [paid] * 2
    assert kurs.collect(world, [1, 1], episodes=5).rewards.tolist() == paid
    with pytest.raises(ValueError, match="the same states"):
        kurs.Changing(world.before, book.cliff(), 3)
    renamed = [kurs.MDP([[[1], [1]]], [[1, 0]], action_names=list(n)) for n in ("ab", "ba")]
    with pytest.raises(ValueError, match="and names"):
        kurs.Changing(*renamed, 3)
    with pytest.raises(TypeError, match="Use its .before or its .after"):
        kurs.exact_return(world, [1, 1])


def test_a_run_is_scored_on_its_own_problem():
    bandit = kurs.Bandit([[0, 3], [5, 1]], noise=0)
    runs = kurs.learn_online(bandit, "bandit", runs=3)
    assert [kurs.exact_return(bandit.problem(k), runs.policy(k)) for k in range(3)] == [3, 5, 3]
