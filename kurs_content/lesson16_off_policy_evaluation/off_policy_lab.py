"""Lesson 16: what each estimator makes of one log, beside the exact return."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

import kurs
from kurs import book
from kurs.labs import controls
from kurs.labs.lab import Lab
from kurs.logs.judging.judgement import CANNOT_TELL, METHODS, LoggedReturn
from kurs.measures.data_sets import data_set_seed
from kurs.measures.weighting import steps_of
from kurs.plots import Axis, Column, Curves, Interval, Intervals, Phrase, Rows, Series, Text
from kurs.plots.colours import BLUE, GREY, INK, ORANGE
from kurs.plots.digits import shown
from kurs.plots.panels import Key, Words, figure
from kurs.words import N_, _, said
from kurs.worlds.examples import SHOP_RULE, inventory
from kurs.worlds.world import World

WORLDS = {
    "robot": N_("Recycling robot"),
    "inventory": N_("Shop"),
    "field_visits": N_("Field visits"),
}
MAKERS: dict[str, Any] = {
    "robot": book.recycling_robot,
    "inventory": inventory,
    "field_visits": kurs.FieldVisits,
}
STORIES = {
    "robot": N_("The rule always searches. The new policy recharges when the battery is low."),
    "inventory": N_("The rule orders three when nearly out. The new policy is value iteration's."),
    "field_visits": N_("The rule is the hand rule. The new policy is Q-learning's, on other data."),
}
ESTIMATORS = METHODS | {"auto": N_("default")}
LONGEST, MOST_EPISODES = 30, 3000


class Question(NamedTuple):
    """The rule makes the log, with exploration. The policy is the one to judge."""

    world: World
    rule: Any
    policy: np.ndarray
    exact: float
    rule_earns: float


@cache
def _rule_and_policy(world: str) -> tuple[Any, Any]:
    if world == "robot":
        return ["search", "search"], ["search", "recharge"]
    if world == "inventory":
        return SHOP_RULE, kurs.value_iteration(inventory()).policy
    crew = kurs.FieldVisits()
    other = kurs.collect(crew, crew.hand_rule, 0.2, seed=kurs.SEED + 1)  # no data set's seed
    return crew.hand_rule, kurs.q_learning(other).greedy(fallback=crew.hand_rule)


@lru_cache(len(WORLDS) * LONGEST)
def _question(name: str, horizon: int) -> Question:
    world, (rule, policy) = MAKERS[name](horizon=horizon), _rule_and_policy(name)
    exact, rule_earns = (kurs.exact_return(world, each) for each in (policy, rule))
    return Question(world, rule, world.layout.probabilities(policy), exact, rule_earns)


def _verdict(result: LoggedReturn, exact: float) -> Words:
    low, high = result.interval
    if not result.can_tell:
        return _("no ends")
    return _("✓ holds") if low <= exact <= high else Phrase(_("✗ misses"), strong=True)


def _intervals(results: Mapping[str, LoggedReturn], means: list[float], exact: float) -> Intervals:
    # As shares of the exact return, all worlds and horizons fit one axis.
    def row(method: str, mean: float) -> Interval:
        low, high = (100 * end / exact for end in results[method].interval)
        name, verdict = said(ESTIMATORS[method]), _verdict(results[method], exact)
        return Interval(name, 100 * mean / exact, (low, high), verdict)

    key = [
        Key("●", BLUE, _("estimate")),
        Key("╎", ORANGE, _("exact: {value}", value=shown(exact))),
        Key("▶", BLUE, _("runs off the axis")),
        Key("┈", GREY, _("no ends")),
    ]
    axis = Axis((0, 50, 100, 150, 200), _("% of the exact return"), limits=(-12, 212))
    return Intervals(_("95% intervals"), axis, list(map(row, results, means)), 100, legend=key)


def _numbers(results: Mapping[str, LoggedReturn], means: list[float]) -> Rows:
    def row(method: str, mean: float) -> list[Words]:
        result = results[method]
        estimate, low, high = (shown(x, 2 if abs(x) < 100 else 0) for x in (mean, *result.interval))
        return [
            said(ESTIMATORS[method]),
            figure("–" if np.isnan(mean) else estimate),
            figure(f"{low} … {high}"),
            figure(shown(result.effective_samples, 1)),
        ]

    header = ["", _("estimate"), _("interval"), _("effective episodes")]
    return Rows(_("The numbers"), header, list(map(row, results, means)))


def _default(result: LoggedReturn) -> Text:
    title = _("The default's method: {method}", method=said(METHODS[result.method]))
    untried = _("The policy's decisions that were never tried: {share:.1%}.", share=result.untried)
    return Text(
        title if result.can_tell else said(CANNOT_TELL), [*map(said, result.notes), untried]
    )


def _thinning(log: kurs.Trace, policy: np.ndarray, horizon: int) -> Curves:
    """No episode of these worlds ends early, so the weights make a table, [episode, step]."""
    steps = steps_of(log, policy, horizon)
    table = steps.weight.reshape(-1, horizon)
    following = [len(table), *filter(None, np.count_nonzero(table, axis=0).tolist())]
    times = np.arange(len(following))
    ends = (steps._replace(last=log.episode_starts + time) for time in times[:-1])
    effective = [len(table), *(cut.effective_episodes for cut in ends)]
    series = [
        Series(times, effective, _("effective"), BLUE),
        Series(times, following, _("still following"), INK, "specks"),
    ]
    across = Axis((0, 1, 3, 10, 20, LONGEST), _("steps (early ones stretched)"), "root")
    up = Axis((1, 10, 100, 1000), warp="log", limits=(0.7, 1.2 * MOST_EPISODES))
    note = _("Episodes that follow the policy to the end: {count:,}.", count=following[-1])
    if len(following) <= horizon:
        note = _("No episode follows the policy through step {step}.", step=len(following))
    return Curves(_("Episodes (log scale)"), across, up, series, 11, notes=[note])


def _draw(horizon: int, exploration: float, episodes: int, world: str, data_set: int) -> list:
    asked = _question(world, horizon)
    log = kurs.collect(asked.world, asked.rule, exploration, episodes, data_set_seed(data_set))
    results = {m: kurs.logged_return(log, asked.policy, m, held_out=True) for m in ESTIMATORS}
    # When the default cannot tell, it stands behind no number.
    means = [r.mean if r.can_tell or m != "auto" else np.nan for m, r in results.items()]
    earnings = _(
        "With no exploration, the rule earns exactly {rule} and the new policy {policy}.",
        rule=shown(asked.rule_earns), policy=shown(asked.exact),
    )  # fmt: skip
    return [
        Column(
            _intervals(results, means, asked.exact),
            Text("", [said(STORIES[world]), earnings]),
            _default(results["auto"]),
            share=1.25,
        ),
        Column(_numbers(results, means), _thinning(log, asked.policy, horizon)),
    ]


def off_policy(**settings: Any) -> Lab:
    """The settings are `horizon`, `exploration`, `episodes`, `world` and `data_set`.

    `world` is "robot", "inventory" or "field_visits".
    """
    parts = {
        # In one step the shop only loses money, and a share of a loss would read backwards.
        "horizon": controls.slider(_("Horizon"), 3, 2, LONGEST, stops=[(0.5, 10)]),
        "exploration": controls.exploration(1),
        "episodes": controls.slider(_("Episodes"), 300, 10, MOST_EPISODES, 10, stops=[(0.5, 500)]),
        "world": controls.choice(_("World"), WORLDS),
        "data_set": controls.data_set(),
    }
    rows = [["horizon", "exploration", "episodes"], ["world", "data_set"]]
    return Lab(N_("Off-policy evaluation"), _draw, parts, rows, settings)
