"""A study of field visits. Scores are exact, but a state is not Markov and has no exact V."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.study import WorldStudy
from kurs.measures.expectation import MAX_SUBSCRIBERS
from kurs.plots import field_visits
from kurs.plots.evidence import Score
from kurs.plots.panels import Words
from kurs.words import N_, _

RATES = (0.0, 0.05, 0.2, 0.4, 1.0)
FRESH_EPISODES = 500
FIRST_STATE = (0, 0, 1, 1, 0)


def _particulars(world: kurs.FieldVisits) -> list[float]:
    return [*world.wear, *world.pay, world.discount, world.horizon]


class FieldStudy(WorldStudy):
    def __init__(self, world: kurs.FieldVisits | None = None, policy: Any = None) -> None:
        world = world or kurs.FieldVisits()
        super().__init__(world, world.hand_rule if policy is None else policy)
        self.is_the_courses = _particulars(world) == _particulars(kurs.FieldVisits())
        self.by_hand = np.array_equal(self.policy, self.layout.probabilities(world.hand_rule))
        self.is_exact = world.home <= MAX_SUBSCRIBERS
        if not self.is_exact:
            self.score_title = _(
                "Return on {episodes} fresh episodes, with 95% intervals", episodes=FRESH_EPISODES
            )
        self._unlimited = lru_cache(128)(
            lambda rate: kurs.exact_return(world, self.policy, rate, True)
        )

    def state_control(self) -> Any:
        if self.is_the_courses:
            return controls.StatePicker(self.layout, FIRST_STATE)
        return super().state_control()

    def start_value(self, exploration: float = 0, **data: Any) -> float | None:
        if self.is_the_courses and self.by_hand:
            return kurs.behaviour_value(exploration)
        try:
            return self._unlimited(exploration)
        except ValueError:  # too many subscribers, or too long a future
            return None

    def data_notes(self, trace: kurs.Trace) -> list[Words]:
        return []

    def score(self, policy: np.ndarray) -> Score:
        if self.is_exact:
            return super().score(policy)
        sampled = kurs.sampled_return(self.world, policy, FRESH_EPISODES)
        return Score(sampled.mean, sampled.margin)

    @cached_property
    def rungs(self) -> Mapping[str, Score]:
        given: Any = {} if self.by_hand else {N_("given policy"): self.score(self.policy)}
        if self.is_the_courses:
            return {**field_visits.rungs(), **given}
        own = {"random": self.world.random_policy, "hand_rule": self.world.hand_rule}
        return {**{field_visits.RUNGS[rung]: self.score(own[rung]) for rung in own}, **given}
