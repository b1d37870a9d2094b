"""Lesson 03: a table of mean rewards, and the policy that it gives."""

from functools import lru_cache
from typing import Any

import kurs
from kurs.labs import controls, tables
from kurs.labs.field_study import FieldStudy
from kurs.labs.lab import Lab
from kurs.plots import Column, Scale, evidence
from kurs.plots.panels import of_state
from kurs.words import N_, _
from kurs_content.lesson03_immediate_reward.exact_means import exact_mean_rewards

EPISODES = (10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000)
REWARDS = Scale((-2, -1, 0, 1, 3, 5, 7))


def immediate_reward(**settings: Any) -> Lab:
    study = FieldStudy()
    rule = study.world.hand_rule
    exact_means = lru_cache(128)(lambda rate: exact_mean_rewards(study.world, rule, rate))

    def draw(view: str, state: int, fallback: bool, **data: Any) -> list:
        trace = study.trace(**data)
        table = kurs.mean_rewards(trace)
        policy = table.greedy(rule if fallback else None)
        exact = {_("exact"): exact_means(data["exploration"])}
        row = evidence.state_table(table, trace, policy, study.number, _("mean"), exact)
        left = Column(
            of_state(state, row),
            evidence.coverage(study.coverage(trace)),
            study.scores({_("greedy policy"): policy}, []),
            share=1.1,
        )
        right = tables.view_of(
            study, view, _("Mean reward"), table, policy, trace, REWARDS, state, 28
        )
        return [left, Column(right, share=2)]

    parts = study.data_controls(1) | {
        "episodes": controls.steps(_("Episodes"), 300, EPISODES),
        "view": controls.tabs(_("View"), {"Rewards": _("Rewards"), "Decisions": _("Decisions")}),
        "state": study.state_control(),
        "fallback": controls.switch(_("Fallback")),
    }
    rows = tables.in_rows(parts, "exploration", "episodes", "data_set")
    return Lab(N_("Immediate reward"), draw, parts, rows, settings)
