"""The slips that students make on sheet 7. Each function makes the one that it is told to."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kurs.words import N_
from kurs_content.shared.worlds import Array, Episode


def weights(slip: str, episode: Episode, policy: Array, behaviour: Array) -> Array:
    new, old = (np.array([table[s][a] for s, a, *_ in episode]) for table in (policy, behaviour))
    ratios = new / old
    match slip:
        case "upside down":
            ratios = np.divide(old, new, out=np.zeros(len(new)), where=new > 0)
        case "undivided":
            ratios = new
        case "follows or not":
            ratios = (new > 0) / old
        case "skips zeros":
            ratios[new == 0] = 1
        case "own ratio":
            return ratios
        case "added":
            return ratios.cumsum()
        case "whole":
            return np.full(len(ratios), ratios.prod())
        case "late":
            return np.append(1, ratios.cumprod()[:-1])
    return ratios.cumprod()


def _padded(slip: str, log: list[Episode], policy: Array, behaviour: Array, discount: float) -> Any:
    """Weights and discounted rewards, both as [episode, step]."""
    shape = len(log), max(map(len, log))
    so_far, paid = np.zeros(shape), np.zeros(shape)
    for i, episode in enumerate(log):
        own = weights(slip, episode, policy, behaviour)
        so_far[i] = {"leaves": 0, "weight 1": 1}.get(slip, own[-1])
        so_far[i, : len(own)], paid[i, : len(own)] = own, [step[2] for step in episode]
    fading = 1 if slip == "no discount" else discount
    return so_far, paid * fading ** (np.arange(shape[1]) + (slip == "discounts first"))


def estimates(slip: str, log: list[Episode], *rest: Any) -> dict[str, float]:
    so_far, paid = _padded("" if slip in ("own ratio", "whole") else slip, log, *rest)
    by_step, last = _padded(slip, log, *rest)[0], so_far[:, -1]
    divisors = {"followers": np.sum(last > 0), "steps": sum(map(len, log)), "weights": last.sum()}
    count = 1 if slip == "sum" else divisors.get(slip, len(log)) or len(log)
    counted = np.concatenate([so_far[i, : len(episode)] for i, episode in enumerate(log)])
    counted = counted if slip == "every step" else last
    return {
        "importance": last @ paid.sum(axis=1) / count,
        "per_decision": (by_step * paid).sum() / count,
        "effective": counted.sum() ** 2 / (counted @ counted or 1),
    }


def weighted(slip: str, log: list[Episode], *rest: Any) -> float:
    so_far, paid = _padded(slip, log, *rest)
    totals = so_far.sum(axis=0) if slip != "episodes" else np.full(paid.shape[1], len(log))
    means = (so_far * paid).sum(axis=0) / np.where(totals > 0, totals, 1)
    return means[: min(map(len, log)) if slip == "shortest" else None].sum()


def report(
    slip: str, estimator: Callable[[Any], float], logs: list[Any], exact: float, today: float
) -> dict[str, float]:
    said = np.array([estimator(log) for log in logs])
    errors = exact - said if slip == "sign" else said - exact
    squares = np.var(said) if slip == "about the mean" else np.mean(errors**2)
    hopes = said >= today if slip == "level" else said > today
    misled = hopes != (exact > today or slip == "always better")
    return {
        "bias": abs(errors.mean()) if slip == "size" else errors.mean(),
        "spread": said.std(ddof=slip != "population"),
        "rms": squares if slip == "no root" else np.sqrt(squares),
        "misled": misled.sum() if slip == "count" else misled.mean(),
    }


def returns_by_cell(slip: str, log: list[Episode], discount: float) -> dict[Any, list[float]]:
    returns: dict[Any, list[float]] = {}
    fading = {"no discount": 1, "reward": 0}.get(slip, discount)
    for episode in log:
        cells = [step[:2] for step in episode]
        for t, cell in enumerate(cells):
            if slip != "first visits" or cells.index(cell) == t:
                counted = episode[t::-1] if slip == "forwards" else episode[t:]
                following = sum(fading**k * step[2] for k, step in enumerate(counted))
                returns.setdefault(cell, []).append(following)
    return returns


def cautious(
    slip: str, log: list[Episode], behaviour: Array, enough: int, discount: float
) -> Array:
    returns, policy = returns_by_cell(slip, log, discount), np.array(behaviour, float)
    for state, chances in enumerate(policy):
        row = [returns.get((state, action), []) for action in range(len(chances))]
        trusted = np.array([len(cell) >= enough + (slip == "more than") for cell in row])
        values = np.array([sum(cell) / (1 if slip == "sum" else len(cell) or 1) for cell in row])
        if trusted.any():
            best = np.argmax(values if slip == "any leads" else np.where(trusted, values, -np.inf))
            givers = trusted | (slip == "takes all")
            pooled, chances[givers] = chances[givers].sum(), 0
            chances[best] = 1 if slip == "gets 1" and givers.sum() > 1 else chances[best] + pooled
    return policy


OWN_RATIO = N_("A weight is the product of the ratios so far, not this step's ratio alone.")
WHOLE = N_("That uses the whole episode's weight at every step. Later ratios must not count yet.")
NO_DISCOUNT = N_("Each reward needs its discount.")
DISCOUNTS_FIRST = N_("The first step is not discounted.")

WEIGHTS = {
    "own ratio": OWN_RATIO,
    "added": N_("Ratios are multiplied along an episode, not added."),
    "whole": WHOLE,
    "late": N_("A step's weight includes the ratio of that step."),
    "upside down": N_("The ratios are upside down. The new policy's chance goes on top."),
    "undivided": N_("Divide each of the new policy's chances by the behaviour policy's."),
    "follows or not": N_("The new policy may draw its action. Put its chance on top, and not 1."),
    "skips zeros": N_("A ratio of 0 counts too. From that step on, the weight is 0."),
}
ESTIMATES = {
    "own ratio": OWN_RATIO,
    "whole": N_("Per decision, a reward takes the weight so far, and not the whole episode's."),
    "no discount": NO_DISCOUNT,
    "discounts first": DISCOUNTS_FIRST,
    "followers": N_("Divide by the number of all the episodes. Those with weight 0 count too."),
    "sum": N_("Those are sums over the episodes. Divide them by the number of episodes."),
    "steps": N_("Divide by the number of episodes, not of steps."),
    "weights": N_("Divide by the number of episodes, not by the sum of their weights."),
    "every step": N_("Effective episodes use one weight for each episode: its last."),
}
WEIGHTED = {
    "leaves": N_("An episode that is over still counts in the sum of the weights."),
    "weight 1": N_("An episode that is over keeps its last weight. It does not go back to 1."),
    "shortest": N_("That stops when the shortest episode does. Go on to the end of the longest."),
    "episodes": N_("Divide by the sum of that step's weights, not by the number of episodes."),
    "own ratio": OWN_RATIO,
    "whole": WHOLE,
    "no discount": NO_DISCOUNT,
    "discounts first": DISCOUNTS_FIRST,
}
REPORT = {
    "sign": N_("An error is the estimate minus the exact answer, in that order."),
    "size": N_("A bias has a sign. It is below 0 if the estimates are too low on average."),
    "population": N_("For the spread, divide by one less than the number of logs: `ddof=1`."),
    "no root": N_("That is the mean square. An RMS error is its root."),
    "about the mean": N_("The RMS error is measured from `exact`, not from the estimates' mean."),
    "count": N_("`misled` is a share of the logs, not their number."),
    "always better": N_("If the policy is no better than today, a high estimate misleads."),
    "level": N_("An estimate that equals `today` is not above it."),
}
CAUTIOUS = {
    "takes all": N_("A cell with too few samples keeps its chance. Only trusted cells hand over."),
    "any leads": N_("A cell with too few samples cannot take over, however good it looks."),
    "gets 1": N_("The best cell gets the sum of the trusted cells' chances, which may be under 1."),
    "forwards": N_(
        "That adds up the rewards before a step. A return counts those from it onwards."
    ),
    "more than": N_("A cell with exactly `enough` samples is trusted."),
    "sum": N_("That compares the sums of the returns. Compare their means."),
    "reward": N_("That compares rewards. Compare the returns, which count later steps too."),
    "no discount": NO_DISCOUNT,
    "first visits": N_("Every step is a sample, even if its cell came earlier in the episode."),
}
