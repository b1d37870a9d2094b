"""Lesson 10: a table and a linear function, learning from the same trace."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.measures.coverage import Coverage
from kurs.measures.expectation import MAX_SUBSCRIBERS
from kurs.plots import evidence
from kurs.plots.chart import Axis, Chart
from kurs.plots.picture import BLUE, GREY, INK, ORANGE, Picture, rectangle, shown

FEATURES = {"single classes": 1, "pairs of classes": 2}
EPISODES = (10, 20, 30, 50, 100, 200, 300, 500, 1000)
STEP_SIZES = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)
FRESH_EPISODES = 500
Score = tuple[float, float]  # and its 95% margin, which is 0 when it is exact


@cache
def _world(subscribers: int) -> kurs.FieldVisits:
    return kurs.FieldVisits(kurs.WEAR[:subscribers])


@cache
def _features(subscribers: int, name: str) -> Any:
    return kurs.indicator_features(_world(subscribers).layout, FEATURES[name])


def _score(world: kurs.FieldVisits, policy: np.ndarray) -> Score:
    if world.home <= MAX_SUBSCRIBERS:
        return kurs.exact_return(world, policy), 0.0
    sampled = kurs.sampled_return(world, policy, FRESH_EPISODES)
    return sampled.mean, sampled.margin


@cache
def _rule_score(subscribers: int) -> Score:
    return _score(_world(subscribers), _world(subscribers).hand_rule)


@lru_cache(maxsize=2)
def _table(
    subscribers: int, episodes: int, exploration: float, data_set: int
) -> tuple[kurs.Trace, Coverage, Score]:
    world = _world(subscribers)
    trace = kurs.collect(
        world, world.hand_rule, exploration, episodes, kurs.data_set_seed(data_set)
    )
    return trace, kurs.coverage(trace), _score(world, kurs.q_learning(trace).greedy())


def _mosaic(picture: Picture, counts: np.ndarray, subscribers: int) -> None:
    tried = picture.data["tried"] = np.count_nonzero(counts, axis=1)
    columns = 3 ** ((subscribers + 1) // 2)
    w, h = 324 / columns, 243 / (len(tried) // columns)
    picture.title(0, 11, f"{np.count_nonzero(tried):,} of {len(tried):,} states have data")
    picture.box(1, 26, 324, 243, fill="#fff", stroke=GREY)
    for actions in range(1, counts.shape[1] + 1):
        states = np.flatnonzero(tried == actions).tolist()
        boxes = (rectangle(1 + s % columns * w, 26 + s // columns * h, w, h) for s in states)
        picture.path(
            "".join(boxes), fill="#0b3564", opacity=0.25 + 0.75 * actions / counts.shape[1]
        )
    picture.text(0, 281, "a tile a state; darker: more actions tried", 13)


def draw(
    subscribers: int,
    episodes: int,
    step_size: float,
    exploration: float,
    features: str,
    data_set: int,
) -> Picture:
    world, matrix = _world(subscribers), _features(subscribers, features)
    trace, cells, table_score = _table(subscribers, episodes, exploration, data_set)
    scores = {"hand rule": _rule_score(subscribers), "table": table_score}
    try:
        scores["linear"] = _score(world, kurs.linear_q_learning(trace, matrix, step_size).greedy())
    except kurs.Diverged:
        scores["linear"] = np.nan, np.nan

    picture = Picture("A table and a linear function on the same trace", 475)
    _mosaic(picture, trace.counts, subscribers)
    evidence.coverage_bar(picture, 0, 293, 326, cells)
    names = [
        "hand rule",
        f"table: {trace.counts.size:,} cells",
        f"linear: {matrix.shape[1] * world.layout.n_actions:,} weights",
    ]
    across = Axis(
        range(3), f"both learn from the same {len(trace):,} steps", limits=(-0.5, 2.5), names=names
    )
    exact = subscribers <= MAX_SUBSCRIBERS
    title = (
        "Exact return"
        if exact
        else f"Return on {FRESH_EPISODES} fresh episodes, with 95% intervals"
    )
    chart = Chart(picture, (380, 0, 720, 405), title, across, Axis(range(-20, 51, 10)))
    means, margins = np.array(list(scores.values())).T
    picture.data["margins"] = margins
    chart.bars("returns", range(3), means, 90)
    for place, (mean, margin) in enumerate(scores.values()):
        if np.isnan(mean):
            chart.note(place, 15, "The weights diverged.", 10, ORANGE)
            chart.note(place, 15, "Lower the step size.", -10, ORANGE)
            continue
        reach = np.nan_to_num(margin)
        (x, low), (_, high) = chart.pixels(place, [mean - reach, mean + reach])
        if reach:
            picture.path(f"M{x - 9} {low}h18m-9 0V{high}m-9 0h18", INK, width=2)
        label = shown(mean) + (f" ± {margin:.2f}" if reach else " in all") * (not exact)
        level = min(high, chart.pixels(place, 0)[0][1]) - 14
        picture.text(x, level, label, 17, "middle", BLUE, bold=True)

    if subscribers == 5:
        known = {name: scores[name][0] for name in ("linear", "table") if scores[name][0] > -np.inf}
        evidence.ladder_strip(picture, 408, known, cells)
    else:
        picture.text(
            0, 440, "The ladder is for five subscribers: other sizes pay differently.", colour=GREY
        )
    return picture


def beyond_the_table(**settings: Any) -> Lab:
    parts = {
        "subscribers": controls.slider("Subscribers", 8, 3, 8),
        "episodes": controls.steps("Episodes", 300, EPISODES),
        "step_size": controls.steps("Linear step size", 0.005, STEP_SIZES),
        "exploration": controls.exploration(0.2),
        "features": controls.choice("Features", list(FEATURES)),
        "data_set": controls.data_set(),
    }
    rows = [["subscribers", "episodes", "step_size"], ["exploration", "features", "data_set"]]
    return Lab("Beyond the table", draw, parts, rows, settings)
