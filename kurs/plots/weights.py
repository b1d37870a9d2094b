"""A still picture of logged episodes, and the weight that each gets from a policy."""

from string import ascii_uppercase
from typing import Any

import numpy as np

from kurs.measures.weighting import steps_of
from kurs.plots.colours import BLUE, GREY
from kurs.plots.digits import brief
from kurs.plots.panels import Card, Cards, Column, Words, figure
from kurs.plots.picture import Picture
from kurs.words import _, said
from kurs.worlds.trace import Trace


def weighed_episodes(log: Trace, policy: Any) -> Picture:
    """A card for each step of a few short episodes. It is lit while the weight is above 0."""
    layout, chances = log.layout, log.layout.probabilities(policy)
    steps = steps_of(log, chances, None)
    ratios = chances[log.states, log.actions] / log.probabilities

    def step(t: int) -> Card:
        state, action = layout.name(log.states[t]), said(layout.action_names[log.actions[t]])
        lines: list[Words] = [
            _("{state}: {action}", state=state, action=action),
            _("pays {reward}", reward=brief(log.rewards[t])),
            figure(f"× {brief(ratios[t])}", BLUE if ratios[t] else GREY, strong=True),
        ]
        return Card(lines, "lit" if steps.weight[t] else "boxed")

    def episode(number: int, earned: float) -> Cards:
        title = _("{name}: return {value}", name=ascii_uppercase[number], value=brief(earned))
        weight = figure(brief(steps.weight[steps.last[number]]), strong=True)
        cards = [step(t) for t in np.flatnonzero(steps.episode == number).tolist()]
        return Cards(title, [*cards, Card([_("weight"), weight], "bare")], 7, in_order=True)

    panels = [episode(*each) for each in enumerate(steps.by_episode(steps.discounted))]
    half = (len(panels) + 1) // 2
    return Picture([Column(*panels[:half]), Column(*panels[half:])], 56)
