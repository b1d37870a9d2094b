"""The slips that students make on sheet 2, each with its diagnosis."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from kurs.words import N_
from kurs_content.shared.slips import bugs
from kurs_content.shared.worlds import Episode

DROPPED = N_("That leaves out the episodes that were cut off. They count too.")
REVERSED = N_("An error is the estimate minus the exact value, not the reverse.")
IN_RETURNS = {
    "undiscounted": N_("Later rewards need the discount."),
    "reward": N_("That is the reward alone. A return runs to the end of the episode."),
    "clock": N_("The discount counts from the visit, not from the start of the episode."),
    "joined": N_("A return runs on into another episode. Start again from 0 in each."),
}
IN_VISITS = {
    "last": N_("That keeps the last visit of each episode. Keep the first."),
    "every": N_("That takes every visit. Take only the first of each episode."),
}


def _samples(
    slip: str, episodes: list[Episode], discount: float, by_action: bool = False
) -> dict[Any, list[list[float]]]:
    """For each state or cell, a list of returns from each episode that visits it."""
    discount = {"undiscounted": 1, "reward": 0}.get(slip, discount)
    samples, later = defaultdict(list), 0.0
    for episode in episodes:
        visits: dict[Any, list[float]] = defaultdict(list)
        later = later if slip == "joined" else 0.0
        steps = list(enumerate(episode))
        for t, (state, action, reward, _, _) in steps if slip == "forwards" else reversed(steps):
            later = reward + discount * later
            found = later * discount**t if slip == "clock" else later
            visits[(state, action) if by_action else state].insert(0, found)
        for place, returns in visits.items():
            samples[place].append(returns)
    return samples


def _kept(which: str, samples: list[list[float]]) -> list[float]:
    part = {"every": slice(None), "last": slice(-1, None)}.get(which, slice(1))
    return [each for returns in samples for each in returns[part]]


def _returns(slip: str, episodes: list[Episode], state: int, discount: float) -> list[float]:
    if slip == "padded":
        return [sum(_returns("", [episode], state, discount)) for episode in episodes]
    return _kept(slip, _samples(slip, episodes, discount)[state])


def _values(slip: str, episodes: list[Episode], n_states: int, discount: float) -> dict[str, Any]:
    if slip == "dropped":
        episodes = [episode for episode in episodes if episode[-1][4]]
    samples = _samples(slip, episodes, discount)
    returns = [_kept(slip, samples[state]) for state in range(n_states)]
    counts = np.array([len(each) for each in returns])
    divisors = len(episodes) if slip == "diluted" else np.maximum(counts, 1)
    return {"values": np.array([sum(each) for each in returns]) / divisors, "counts": counts}


def _q(
    slip: str, episodes: list[Episode], n_states: int, n_actions: int, discount: float
) -> dict[str, Any]:
    q, counts = np.zeros((2, n_states, n_actions))
    for cell, samples in _samples(slip, episodes, discount, by_action=True).items():
        returns = _kept("first" if slip == "first" else "every", samples)
        counts[cell] = len(returns)
        if slip == "nested":
            returns = [sum(each) / len(each) for each in samples]
        q[cell] = sum(returns) if slip == "total" else np.mean(returns)
    return {"q": q, "counts": counts}


def _margin(slip: str, returns: list[float]) -> dict[str, float]:
    n, mean = len(returns), float(np.mean(returns))
    squares = np.sum((np.array(returns) - (0 if slip == "uncentred" else mean)) ** 2)
    spread = (squares / (n if slip == "n" else n - 1)) ** (1 if slip == "variance" else 0.5)
    factor = {"one": 1 / n**0.5, "no root": 2 / n, "spreads": 2}.get(slip, 2 / n**0.5)
    return {"mean": mean, "spread": spread, "margin": factor * spread}


def _judging(slip: str, estimate: Callable[..., Any], *case: Any) -> dict[str, float]:
    data_sets, n, horizon, exact, discount = case
    n, horizon = (None if slip == "all" else n), (None if slip == "whole" else horizon)
    found = [estimate([each[:horizon] for each in data[:n]], discount) for data in data_sets]
    errors = np.array([each["mean"] - exact for each in found])
    held = (errors if slip == "one side" else abs(errors)) <= [each["margin"] for each in found]
    typical = {"sizes": abs(errors).mean(), "spread": errors.std()}
    return {
        "bias": -errors.mean() if slip == "reversed" else errors.mean(),
        "typical_error": typical.get(slip, np.sqrt(np.mean(errors**2))),
        "held": held.sum() if slip == "count" else held.mean(),
    }


RETURNS_AFTER = bugs(
    _returns,
    IN_RETURNS
    | IN_VISITS
    | {"padded": N_("An episode that never visits the state gives no return, not a return of 0.")},
)
MEAN_AND_MARGIN = bugs(
    _margin,
    {
        "n": N_("That divides by n, as `np.std` does unless told otherwise. Divide by n − 1."),
        "variance": N_("The spread needs its square root."),
        "uncentred": N_("Square each return's distance from the mean, not the return itself."),
        "one": N_("That margin is one standard error. Take two."),
        "no root": N_("Divide the spread by the square root of the number of returns."),
        "spreads": N_("That margin is two spreads. A mean varies less than a single return."),
    },
)
FIRST_VISIT_VALUES = bugs(
    _values,
    IN_RETURNS
    | IN_VISITS
    | {
        "diluted": N_("That divides by all the episodes. Count only those that visit the state."),
        "dropped": DROPPED,
    },
)
EVERY_VISIT_Q = bugs(
    _q,
    IN_RETURNS
    | {
        "forwards": N_("That adds up the rewards so far. A return adds those still to come."),
        "first": N_("That takes only the first visit of each episode. Take them all."),
        "nested": N_("That is a mean of the episodes' means. Every return has the same weight."),
        "total": N_("That is the sum of a cell's returns. Take their mean."),
    },
)
JUDGE_ESTIMATES = bugs(
    _judging,
    {
        "all": N_("That uses every episode of a data set. Use only the first `n`."),
        "whole": N_("That uses whole episodes. Keep only the first `horizon` steps of each."),
        "reversed": REVERSED,
        "sizes": N_("That is the errors' mean size. Square them, take the mean, then the root."),
        "spread": N_("That is the errors' spread about their own mean, which hides the bias."),
        "one side": N_("An interval can miss on either side. Compare the error's size."),
        "count": N_("That counts the intervals that hold. Give their share."),
    },
)
