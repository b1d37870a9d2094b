"""Lesson 10: a table and a linear function, learning from the same trace."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.field_study import FieldStudy
from kurs.labs.lab import Lab
from kurs.plots import Axis, Bar, Bars, Column, Phrase, Scale, Text, evidence, maps, tilings
from kurs.plots.colours import BLUE, ORANGE
from kurs.plots.digits import shown
from kurs.plots.evidence import Score
from kurs.words import N_, _, ngettext

TOGETHER = {"single classes": 1, "pairs of classes": 2}
EPISODES = (10, 20, 30, 50, 100, 200, 300, 500, 1000)
STEP_SIZES = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


class Company:
    """The study of one number of subscribers, and the parts that a move may leave unchanged."""

    def __init__(self, subscribers: int) -> None:
        self.study = study = FieldStudy(kurs.FieldVisits(kurs.WEAR[:subscribers]))
        self.rule = study.score(study.world.hand_rule)
        self.features = cache(lambda name: kurs.indicator_features(study.layout, TOGETHER[name]))
        self.table = lru_cache(2)(lambda trace: study.score(kurs.q_learning(trace).greedy()))
        self.mosaic = lru_cache(2)(self._mosaic)

    def _mosaic(self, trace: kurs.Trace) -> Any:
        layout, tried = self.study.layout, np.count_nonzero(trace.counts, axis=1)
        title = ngettext(
            "{n:,} of {states:,} states has data", "{n:,} of {states:,} states have data",
            np.count_nonzero(tried), states=len(tried),
        )  # fmt: skip
        tile_map = maps.tile_map("", tilings.of_states(layout, 24), np.where(tried, tried, np.nan))
        notes = [_("A tile is a state. Its colour counts the actions tried there.")]
        return maps.panel(
            title, [tile_map], Scale(range(1, layout.n_actions + 1)), notes, False, height=21
        )

    def draw(self, step_size: float, features: str, **data: Any) -> list:
        study, trace, matrix = self.study, self.study.trace(**data), self.features(features)
        scores = {_("table"): self.table(trace)}
        weights = matrix.shape[1] * study.layout.n_actions
        table = ngettext("table: {n:,} cell", "table: {n:,} cells", trace.counts.size)
        linear = ngettext("linear: {n:,} weight", "linear: {n:,} weights", weights)
        bars = [
            evidence.score_bar(_("hand rule"), self.rule, shown),
            evidence.score_bar(table, self.table(trace), shown, BLUE),
        ]
        notes: list[Any] = [
            ngettext(
                "Both learn from the same {n:,} step.",
                "Both learn from the same {n:,} steps.",
                len(trace),
            )
        ]
        try:
            score: Score = study.score(kurs.linear_q_learning(trace, matrix, step_size).greedy())
        except kurs.Diverged:
            bars.append(Bar(Phrase(linear, strong=True), [], "–"))
            notes.append(
                Phrase(_("The weights diverged. Lower the step size."), ORANGE, strong=True)
            )
        else:
            scores[_("linear")] = score
            bars.append(evidence.score_bar(linear, score, shown, ORANGE))

        ladder: Any = Text(
            "", [_("The ladder is for five subscribers: other sizes pay differently.")]
        )
        if study.is_the_courses:
            ladder = evidence.ladder(_("On the ladder"), study.rungs, scores, shown)
        returns = Bars(study.score_title, Axis((-10, 48)), bars, thickness=3, notes=notes)
        return [
            Column(self.mosaic(trace), evidence.coverage(study.coverage(trace)), share=1.2),
            Column(returns, ladder, share=1.8),
        ]


def beyond_the_table(**settings: Any) -> Lab:
    company = cache(Company)
    features = {"single classes": _("single classes"), "pairs of classes": _("pairs of classes")}
    parts = {
        "subscribers": controls.slider(_("Subscribers"), 8, 3, 8),
        "episodes": controls.steps(_("Episodes"), 300, EPISODES),
        "step_size": controls.steps(_("Linear step size"), 0.005, STEP_SIZES),
        "exploration": controls.exploration(0.2),
        "features": controls.choice(_("Features"), features),
        "data_set": controls.data_set(),
    }

    def draw(subscribers: int, **rest: Any) -> list:
        return company(subscribers).draw(**rest)

    return Lab(N_("Beyond the table"), draw, parts, [list(parts)[:3], list(parts)[3:]], settings)
