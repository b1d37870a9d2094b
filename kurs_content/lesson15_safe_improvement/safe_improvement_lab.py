"""Lesson 15: three ways to improve on a log, each scored exactly on many logs."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.safe_improvement import world_and_rule
from kurs.learners.pessimism import pessimistic_q
from kurs.measures.coverage import Coverage
from kurs.measures.risk import risk
from kurs.plots import Axis, Column, Series, evidence, many_logs
from kurs.plots.colours import GREY
from kurs.plots.digits import shown
from kurs.plots.many_logs import FEWEST_LOGS
from kurs.words import N_, _, said
from kurs_content.shared.filling import FillingLab

WORLDS = {
    "field_visits": N_("field visits"),
    "cliff": N_("cliff"),
    "frozen_lake": N_("FrozenLake"),
    "inventory": N_("inventory"),
}
AXES = {
    "field_visits": Axis(range(0, 31, 5)),
    "cliff": Axis((-10_000, -100, -25, -12), warp="costs", limits=(-30_000, -11.5)),
    "frozen_lake": Axis((0, 0.2, 0.4, 0.6), limits=(-0.02, 0.6)),
    "inventory": Axis(range(30, 91, 10)),
}
METHODS = N_("Q-learning"), N_("pessimism"), N_("safe policy")
EPISODES = 10, 20, 30, 50, 100, 200, 300
QUICK_LOGS, LOGS = 1, 100  # one log of the field visits takes as long as a redraw may
MOST_STEPS = 1_500_000  # in all the logs. A random walk on the cliff takes hundreds an episode.


class Scored(NamedTuple):
    scores: np.ndarray  # [log, method]
    cells: Coverage  # of the first log


@lru_cache(4 * LOGS)
def _unmoved_by_pessimism(
    name: str, exploration: float, episodes: int, fallback: bool, seed: int
) -> tuple[float, float]:
    world, rule = world_and_rule(name)
    log, backup = kurs.collect(world, rule, exploration, episodes, seed), rule if fallback else None
    plain, safe = kurs.q_learning(log).greedy(backup), kurs.safe_policy(log, fallback=backup)
    return kurs.exact_return(world, plain), kurs.exact_return(world, safe)


def _score(
    world: str, exploration: float, episodes: int, pessimism: float, fallback: bool, runs: int,
    progress: Callable[[], None],
) -> Scored:  # fmt: skip
    played, rule = world_and_rule(world)
    scores, cells, steps = list[Any](), list[Coverage](), 0
    for seed in map(kurs.data_set_seed, range(runs)):
        progress()
        log = kurs.collect(played, rule, exploration, episodes, seed)
        wary = pessimistic_q(log, pessimism).greedy(rule if fallback else None)
        plain, safe = _unmoved_by_pessimism(world, exploration, episodes, fallback, seed)
        scores.append([plain, kurs.exact_return(played, wary), safe])
        cells, steps = cells or [kurs.coverage(log)], steps + len(log)
        if steps > MOST_STEPS * runs / LOGS and len(scores) >= FEWEST_LOGS * runs / LOGS:
            break
    return Scored(np.array(scores), cells[0])


@lru_cache(512)
def _earned(name: str, exploration: float) -> float:
    return kurs.exact_return(*world_and_rule(name), exploration)


def _draw(scored: Scored, world: str, exploration: float, **_others: Any) -> list:
    behaviour, rule = _earned(world, exploration), _earned(world, 0)
    risks = {
        said(name): risk(scores, behaviour)
        for name, scores in zip(METHODS, scored.scores.T, strict=True)
    }
    label = _("rule, with no exploration {score}", score=shown(rule))
    line = Series((-0.5, len(risks) - 0.5), [rule, rule], label, GREY)
    chart = many_logs.dots(risks, behaviour, AXES[world], 24, [line])
    cells = evidence.coverage(scored.cells, [_("In the first log.")])
    return [Column(chart, share=1.5), Column(many_logs.summary(risks), cells)]


def safe_improvement(**settings: Any) -> FillingLab:
    """The settings are `world`, `exploration`, `episodes`, `pessimism` and `fallback`."""
    parts = {
        "world": controls.choice(_("World"), WORLDS),
        "exploration": controls.exploration(0.2),
        "episodes": controls.steps(_("Episodes"), 100, EPISODES),
        "pessimism": controls.slider(_("Pessimism"), 1.0, 0, 4, 0.1),
        "fallback": controls.switch(_("Fallback")),
    }
    rows = [["exploration", "episodes", "pessimism"], ["world", "fallback"]]
    name = N_("Safe improvement")
    return FillingLab(name, _score, _draw, parts, rows, settings, runs=(QUICK_LOGS, LOGS))
