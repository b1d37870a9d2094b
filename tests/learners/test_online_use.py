"""Online learning as a user meets it: mistakes, limits, progress, results and Gymnasium."""

import subprocess
import sys
from inspect import getsource

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from matplotlib.figure import Figure

import kurs
from kurs import book
from kurs.base import waiting
from kurs.engine import experiment
from kurs.engine.safeguards import limits
from kurs.gym import WorldEnv
from tests.helpers.counting import Counter, Counting, lumpy

CLIFF, CREW = book.cliff(), kurs.FieldVisits()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"world": "cliff"}, "world must be a kurs world"),
        ({"world": gymnasium.make("CliffWalking-v1")}, "from_gymnasium"),
        ({"method": "SARSA"}, "method must be 'sarsa' or"),
        ({"method": ["sarsa"]}, "method must be 'sarsa' or"),
        ({"exploration": 1.5}, "exploration must be a number from 0 to 1"),
        ({"exploration": "0,1"}, "exploration must be a number"),
        ({"exploration": [0.1, 0.2]}, r"exploration must have shape \(500,\)"),
        ({"exploration": lambda k: 1 - k / 100}, r"exploration\[101\] is -0.01"),
        ({"exploration": lambda k: None}, "exploration must be an array of numbers"),
        ({"exploration": [[1], [1, 0]]}, "exploration must have rows of equal length"),
        ({"step_size": 0}, "step_size must be above 0"),
        ({"step_size": lambda k: 1 - k / 499}, "step_size must be above 0"),
        ({"step_size": float("nan")}, "step_size must be"),
        ({"step_size": "mean"}, "must be 'average'"),
        ({"episodes": 0}, "episodes must be a whole number"),
        ({"runs": 2.5}, "runs must be a whole number"),
        ({"initial": np.inf}, "initial must be"),
        ({"seed": -1}, "seed must be"),
        ({"n": 0}, "n must be a whole number"),
        ({"method": "q_learning", "n": 3}, "n is for the method sarsa, not for q_learning"),
        ({"planning_steps": 5}, "planning_steps is for the method dyna_q"),
        ({"method": "dyna_q", "memory": "some"}, "memory must be 'last' or 'all'"),
        ({"method": "bandit", "bonus": -1}, "bonus must be"),
        ({"snapshots": [501]}, "snapshots must hold whole numbers from 0 to 500"),
        ({"snapshots": [5, 5]}, "snapshots must be numbers of episodes that rise"),
        ({"progress": True}, "progress must be a function"),
        ({"world": book.gambler(), "method": "blind_bandit"}, "allow every action"),
        ({"runs": 10**6}, "runs × episodes must be"),
        ({"world": CREW, "runs": 10**5, "episodes": 1}, "runs × cells must be"),
        ({"world": CREW, "snapshots": range(500)}, "runs × snapshots × cells must be"),
        ({"world": CREW, "method": "dyna_q", "planning_steps": 10_000}, "Use fewer runs"),
        ({"world": book.cliff(horizon=10**6), "n": 10**5}, "One episode could read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_before_any_work(settings, message, monkeypatch):
    monkeypatch.setattr(experiment.Experiment, "play", None)
    with pytest.raises((ValueError, TypeError), match=message):
        kurs.learn_online(**{"world": CLIFF, "method": "sarsa"} | settings)


@pytest.mark.parametrize(("runs", "episodes"), [(50_000, 500), (10, 2_000_000)])
def test_long_episodes_are_refused_as_soon_as_they_show(runs, episodes):
    shares = []
    with pytest.raises(ValueError, match="Use fewer runs or episodes"):
        kurs.learn_online(
            CLIFF, "sarsa", exploration=1, runs=runs, episodes=episodes, progress=shares.append
        )
    assert max(shares, default=0) < 0.005


def test_a_slow_start_is_not_taken_for_too_much_work(monkeypatch):
    needed = kurs.learn_online(CLIFF, "sarsa", runs=1, episodes=20_000).lengths.sum() * 6
    monkeypatch.setattr(experiment, "READS_AT_A_TIME", 1000)
    monkeypatch.setattr(limits, "MAX_ONLINE_READS", 5 * int(needed))
    assert kurs.learn_online(CLIFF, "sarsa", runs=1, episodes=20_000).lengths.sum() * 6 == needed


def test_nor_is_one_long_first_episode(monkeypatch):
    settings = {"planning_steps": 50, "runs": 1, "episodes": 200}
    needed = kurs.learn_online(book.dyna_maze(), "dyna_q", **settings).lengths.sum()
    monkeypatch.setattr(experiment, "READS_AT_A_TIME", 1000)
    monkeypatch.setattr(limits, "MAX_ONLINE_READS", 256 * int(needed))
    assert kurs.learn_online(book.dyna_maze(), "dyna_q", **settings).lengths.sum() == needed
    monkeypatch.setattr(limits, "MAX_ONLINE_READS", 200 * int(needed))
    with pytest.raises(ValueError, match="Use fewer runs"):
        kurs.learn_online(book.dyna_maze(), "dyna_q", **settings)


def test_progress_rises_to_one_and_can_stop_even_a_single_run():
    shares = []
    kurs.learn_online(CREW, "q_learning", runs=1, episodes=50_000, progress=shares.append)
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1

    def stop(share):
        raise KeyboardInterrupt(share)

    with pytest.raises(KeyboardInterrupt) as stopped:
        kurs.learn_online(CREW, "q_learning", runs=1, episodes=10**6, progress=stop)
    assert stopped.value.args[0] < 0.02


@pytest.mark.parametrize(
    ("terminal", "wait", "shown"), [(1, 0, True), (0, 0, False), (1, 99, False)]
)
def test_a_terminal_sees_progress_after_a_wait(terminal, wait, shown, monkeypatch, capsys):
    monkeypatch.setattr(waiting, "LONG", wait)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setattr(experiment, "READS_AT_A_TIME", 1)
    kurs.learn_online(CREW, "q_learning", runs=2, episodes=1)
    assert capsys.readouterr().err == "\r50% done.\033[K\r\033[K" * shown


def test_the_result_prints_plots_and_converts():
    runs = kurs.learn_online(CLIFF, "sarsa", step_size=0.5, runs=40)
    late = runs.returns[:, 400:].mean(axis=1)
    assert repr(runs).splitlines()[-1].split()[:4] == ["401", "to", "500", f"{late.mean():.2f}"]
    assert np.array_equal(runs, runs.returns) and len(list(runs)) == 40
    assert np.array_equal(runs[-1], runs.values[39])
    ax = runs.plot(Figure().add_subplot())
    assert ax.lines[0].get_ydata()[-20:].mean() == pytest.approx(late.mean())
    kurs.learn_online(CLIFF, "sarsa", n=4, runs=2).plot(ax)
    assert [text.get_text() for text in ax.get_legend().texts] == ["sarsa", "n_step_sarsa, n=4"]
    with pytest.raises(ValueError, match="run must be a whole number from -40 to 39"):
        runs.trace(40)
    with pytest.raises(ValueError, match="read-only"):
        runs.counts[0] = 0


def test_state_values_show_their_samples_and_give_no_policy():
    runs = kurs.evaluate_online(book.random_walk(), runs=2)
    assert f"{runs.values[1, 3]:.3f}" in repr(runs[1]) and f"{runs.counts[1, 3]:,}" in repr(runs[1])
    with pytest.raises(ValueError, match="no policy"):
        runs.policy()


def test_results_of_many_data_sets_stay_whole():
    def learn(seed):
        return kurs.learn_online(CREW, "q_learning", runs=2, episodes=20, seed=seed)

    threaded = kurs.over_data_sets(learn, 6, threads=3)
    assert np.array_equal(threaded[5].values, learn(kurs.data_set_seed(5)).values)


WORLDS = {
    "crew": CREW, "lumpy": lumpy(), "cliff": book.cliff(horizon=60), "bandit": book.testbed(3),
    "changing": kurs.Changing(kurs.Grid("S.G"), kurs.Grid("P.S"), at=4),
}  # fmt: skip


@pytest.mark.parametrize("name", WORLDS)
def test_the_usual_loop_meets_the_episodes_that_collect_records(name):
    trace = kurs.collect(WORLDS[name], WORLDS[name].random_policy, episodes=25, seed=9)
    env, actions, seen = WorldEnv(WORLDS[name]), iter(trace.actions), []
    for episode in range(25):
        (state, _), over = env.reset(seed=None if episode else 9), False
        while not over:
            after, reward, terminated, cut_off, _ = env.step(next(actions))
            seen.append((state, reward, after, terminated))
            state, over = after, terminated or cut_off
        assert cut_off == trace.cut_off[episode]
    columns = trace.states, trace.rewards, trace.next_states, trace.terminated
    assert seen == list(zip(*columns, strict=True))


@pytest.mark.parametrize("name", ["cliff", "bandit", "changing"])
def test_gymnasiums_own_checks(name):
    check_env(WorldEnv(WORLDS[name]), skip_render_check=True)


def test_an_unseeded_changing_world_changes_on_time():
    env, starts = WorldEnv(WORLDS["changing"]), [0] * 4 + [2] * 2
    assert [env.reset()[0] for _ in starts] == starts


def test_mistakes_in_the_loop_are_named():
    env = WorldEnv(book.maximisation_bias(2))
    with pytest.raises(ValueError, match=r"Call env.reset\(\)"):
        env.step(0)
    assert env.reset()[1]["action_mask"].tolist() == [1, 1, 0, 0]
    for action, message in (2, "b1 in state A, where it is not allowed"), (4, "from 0 to 3"):
        with pytest.raises(ValueError, match=message):
            env.step(action)
    assert env.step(np.array(1))[:4] == (2, 0, True, False)
    with pytest.raises(ValueError, match=r"Call env.reset\(\)"):
        env.step(0)


def test_no_stale_loop_runs_after_a_simulator_is_edited(tmp_path):
    source = "import numpy as np, kurs\nfrom typing import NamedTuple\n"
    source += "from kurs.worlds.world import World\n" + getsource(Counter) + getsource(Counting)
    program = "import kurs, mine; print(kurs.collect(mine.Counting(), [1]).rewards.max())"
    for pay in "1.0", "7.25":
        (tmp_path / "mine.py").write_text(source.replace("1.0 *", f"{pay} *"))
        done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
        assert done.stdout.decode().strip() == pay, done.stderr
