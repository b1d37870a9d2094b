"""Learners that act: what may be asked of them."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.draws import SEED, check_seed
from kurs.base.tracebacks import told_briefly
from kurs.base.waiting import showing_progress
from kurs.engine.experiment import Experiment, Schedule
from kurs.engine.playing import check_world
from kurs.engine.runs import OnlineRuns
from kurs.engine.safeguards.limits import Limits
from kurs.learners import bandits, control, dyna, n_step
from kurs.learners.acting import AVERAGE, Method
from kurs.words import N_, _, listed
from kurs.worlds.world import World

METHODS: dict[str, Callable[..., None]] = {
    "sarsa": control.sarsa,
    "expected_sarsa": control.expected_sarsa,
    "q_learning": control.q_learning,
    "double_q_learning": control.double_q_learning,
    "monte_carlo": control.monte_carlo,
    "dyna_q": dyna.dyna_q,
    "bandit": bandits.bandit,
    "blind_bandit": bandits.blind_bandit,
}
OPTIONS = {
    "n": ["sarsa"], "planning_steps": ["dyna_q"], "memory": ["dyna_q"],
    "bonus": ["dyna_q", "bandit", "blind_bandit"],
}  # fmt: skip


def learn_online(
    world: World,
    method: str,
    *,
    exploration: Any = 0.1,
    step_size: Any = 0.1,
    episodes: int = 500,
    runs: int = 100,
    initial: float = 0.0,
    seed: int = SEED,
    n: int | None = None,
    planning_steps: int | None = None,
    memory: str | None = None,
    bonus: float | None = None,
    snapshots: Any = (),
    progress: Callable[[float], Any] | None = None,
) -> OnlineRuns:
    """Let `runs` independent agents learn a Q-table each, while they act ε-greedily on it.

    Parameters
    ----------
    method : one of `METHODS`
    exploration, step_size : a number, one for each episode, or a function of the episode's
        number. The step size "average" is 1/n, for a cell's nth update.
    n : for SARSA, the rewards in a target. By default 1.
    planning_steps : for Dyna-Q, the remembered steps replayed after each real one. By default 5.
    memory : whether Dyna-Q remembers each cell's "last" outcome, or "all". By default it remembers
        all in a world with chance.
    bonus : the weight of the exploration bonus: c of UCB for bandits, or κ of Dyna-Q+
    snapshots : keep each run's table after these numbers of episodes
    progress : is called now and then with the share done. An exception from it stops the work.

    Examples
    --------
    >>> from kurs import book
    >>> runs = learn_online(book.cliff(), "q_learning", step_size=0.5, runs=3)
    >>> runs.returns.shape, round(runs[0][3, 0, "up"])
    ((3, 500), -13)
    """
    check_world(world)
    learn = METHODS[checks.option("method", method, METHODS)]
    given = {"n": n, "planning_steps": planning_steps, "memory": memory, "bonus": bonus}
    for name, methods in OPTIONS.items():
        if given[name] is not None and method not in methods:
            suited = listed(methods, "or")
            raise ValueError(
                _(
                    "{name} is for the method {suited}, not for {method}",
                    name=name,
                    suited=suited,
                    method=method,
                )
            )
    planned = (5 if method == "dyna_q" else 0) if planning_steps is None else planning_steps
    if memory is None:
        memory = "all" if method == "dyna_q" and not world.deterministic else "last"
    settings = Method(
        n=_rewards_in_a_target(1 if n is None else n),
        planning_steps=checks.whole("planning_steps", planned, 0, 10_000),
        remembers_all=checks.option("memory", memory, ("last", "all")) == "all",
        bonus=0.0 if bonus is None else checks.number("bonus", bonus, 0),
        policy=np.empty((0, 0)),
    )
    table = np.where(world.layout.terminal[:, None], 0, checks.number("initial", initial))
    table = np.where(world.layout.allowed, table, -np.inf)  # so that no max can choose it
    if method == "blind_bandit":
        if world.layout.restricted:
            raise ValueError(_("method blind_bandit needs a world whose states allow every action"))
        table = np.full((1, world.layout.n_actions), float(initial))
    learn = n_step.n_step_sarsa if settings.n > 1 else learn
    schedule = _schedule(exploration, step_size, episodes, snapshots, table, seed)
    return _play(Experiment(world, learn, settings, schedule), runs, progress)


def evaluate_online(
    world: World,
    policy: Any = None,
    *,
    n: int = 1,
    step_size: Any = 0.1,
    episodes: int = 500,
    runs: int = 100,
    initial: float = 0.0,
    seed: int = SEED,
    snapshots: Any = (),
    progress: Callable[[float], Any] | None = None,
) -> OnlineRuns:
    """Estimate a fixed policy's state values by n-step TD. By default the policy is random.

    The other arguments are those of `learn_online`.
    """
    check_world(world)
    chances = world.layout.probabilities(world.random_policy if policy is None else policy)
    settings = Method(_rewards_in_a_target(n), 0, False, 0.0, chances)
    table = np.where(world.layout.terminal, 0, checks.number("initial", initial))[:, None].copy()
    schedule = _schedule(0, step_size, episodes, snapshots, table, seed)
    return _play(Experiment(world, n_step.n_step_td, settings, schedule), runs, progress)


def _rewards_in_a_target(n: Any) -> int:
    return checks.whole("n", n, 1, checks.MAX_STEPS)


def _per_episode(name: str, given: Any, episodes: int) -> np.ndarray:
    if callable(given):
        given = [given(episode) for episode in range(episodes)]
    if isinstance(given, str) or not isinstance(given, Iterable):
        return checks.read_only(np.full(episodes, checks.rate(name, given)))
    return checks.shape(name, checks.array(name, given, 0, 1), (episodes,))


def _schedule(
    exploration: Any, step_size: Any, episodes: Any, snapshots: Any, table: np.ndarray, seed: Any
) -> Schedule:
    episodes = checks.whole("episodes", episodes, 1, checks.MAX_STEPS)
    explorations = _per_episode("exploration", exploration, episodes)
    if isinstance(step_size, str):
        # Translators: this fills {name} in “{name} must be …”.
        checks.option(N_("step_size, if it is text,"), step_size, ["average"])
        step_sizes = _per_episode("step_size", AVERAGE, episodes)
    else:
        step_sizes = _per_episode("step_size", step_size, episodes)
        checks.step_size(step_sizes.min())
    after = checks.indices("snapshots", snapshots, episodes + 1)
    if (np.diff(after) <= 0).any():
        raise ValueError(_("snapshots must be numbers of episodes that rise"))
    places = np.full(episodes + 1, -1)
    places[after] = range(len(after))
    return Schedule(explorations, step_sizes, places, np.ascontiguousarray(table), check_seed(seed))


def _play(experiment: Experiment, runs: Any, progress: Any) -> OnlineRuns:
    runs = checks.whole("runs", runs, 1, checks.MAX_STEPS)
    if progress is not None and not callable(progress):
        raise TypeError(
            _(
                "progress must be a function of the share done, not {progress!r:.60}",
                progress=progress,
            )
        )
    limits = Limits(experiment, runs)
    with told_briefly(KeyboardInterrupt), showing_progress(progress) as tell:

        def watch(share: float, steps: int) -> None:
            limits.check_pace(share, steps)
            tell(share)

        books = experiment.play(range(runs), watch)
    return OnlineRuns(experiment, books)
