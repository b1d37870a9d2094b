"""Sums and Bellman equations with one cell's numbers filled in, for a grid with no slip."""

import numpy as np

from kurs.base.results import ExactValues
from kurs.plots import Phrase, Text
from kurs.plots.colours import BLUE, GREY, INK, ORANGE
from kurs.plots.digits import shown, term
from kurs.plots.panels import Words, figure
from kurs.plots.tilings import action_labels
from kurs.words import _
from kurs.worlds.grid import Grid


def _number(value: float) -> str:
    return shown(value, 3).rstrip("0").rstrip(".")


def _term(value: float) -> str:
    return term(_number(value))


def _summed(title: str, lines: list[Words], total: float) -> Text:
    return Text(title, [*lines, figure(f"= {shown(total, 3)}", BLUE, strong=True)])


def forward_sum(rewards: list[float], discount: float) -> tuple[Text, float]:
    weights = discount ** np.arange(len(rewards))
    terms = weights * rewards
    products = [
        f"{_number(weights[k])} × {_term(reward)} = {_number(terms[k])}"
        for k, reward in enumerate(rewards[:4])
    ]
    lines: list[Words] = [_("move {move}: {sum}", move=k, sum=p) for k, p in enumerate(products, 1)]
    title = _("Forwards: weight × reward")
    if len(rewards) > 4:
        lines.append(_("all later moves: {sum}", sum=_number(terms[4:].sum())))
        title = _("Forwards: weight × mean reward")
    return _summed(title, lines, terms.sum()), float(terms.sum())


def backward_sum(
    grid: Grid,
    chances: np.ndarray,
    worked: ExactValues,
    rewards: np.ndarray,
    later: np.ndarray,
    state: int,
) -> Text:
    """A certain policy shows its path back from the goal. A random one shows its four moves."""
    after, name = grid.model.next_state.reshape(chances.shape), grid.layout.name
    wrong = abs(rewards - grid.expected_rewards) + abs(later - worked.values[after]) > 1e-9

    def backup(*move: int) -> str:
        sum_ = f"{_number(rewards[move])} + {grid.discount:g} × {_term(later[move])}"
        return f"{sum_} = {_number(worked.q[move])}" + (" ✗" if wrong[move] else "")

    lines: list[Words] = []
    if chances[state].max() < 1:
        moves = enumerate(action_labels(grid.layout))
        lines += [_("{move}: {sum}", move=move, sum=backup(state, a)) for a, move in moves]
        lines.append(_("the mean of these four"))
    else:
        cell = state
        while not grid.terminal[cell] and len(lines) < 5:
            action = int(chances[cell].argmax())
            lines.insert(0, figure(f"V{name(cell)} = {backup(cell, action)}"))
            cell = after[cell, action]
    return _summed(_("Backwards: reward + γ × next value"), lines, worked[state])


def verdict(forward: float, backward: float, mistaken: bool) -> Text:
    if (gap := abs(forward - backward)) > 1e-7:
        text, colour = "✗ " + _("The sums disagree by {gap:.3g}.", gap=gap), ORANGE
    elif mistaken:
        text, colour = "✓ " + _("The sums agree. The mistake makes no difference here."), INK
    else:
        text, colour = "✓ " + _("The sums agree."), INK
    return Text("", [Phrase(text, colour, strong=True)])


def four_equations(
    grid: Grid, chances: np.ndarray, exact: ExactValues, best: ExactValues, state: int
) -> Text:
    action = int(chances[state].argmax())
    after = grid.model.next_state.reshape(chances.shape)[state, action]
    cell, move = grid.layout.name(state), action_labels(grid.layout)[action]
    first = f"{_number(grid.expected_rewards[state, action])} + {grid.discount:g} ×"

    def mixed(s: int) -> str:
        used = np.flatnonzero(chances[s])
        terms = " + ".join(map(_term, exact.q[s, used]))
        return f"¼ × ({terms})" if len(used) > 1 else f"1 × {terms}"

    def largest(s: int) -> str:
        return f"max({', '.join(map(_number, best.q[s]))})"

    def worked(equation: str, numbers: str, value: float) -> list[Words]:
        return [figure(equation), figure(f"\u2003= {numbers} = {_number(value)}", BLUE)]

    lines = [
        Phrase(_("For this policy"), GREY),
        *worked(f"V{cell} = Σ π(a|s) · [r + γ·V(s′)]", mixed(state), exact.values[state]),
        *worked(
            f"Q({cell}, {move}) = r + γ · Σ π(a′|s′)·Q(s′,a′)",
            f"{first} {mixed(after)}",
            exact.q[state, action],
        ),
        Phrase(_("For the best policy"), GREY),
        *worked(f"V*{cell} = maxₐ [r + γ·V*(s′)]", largest(state), best.values[state]),
        *worked(
            f"Q*({cell}, {move}) = r + γ · maxₐ′ Q*(s′,a′)",
            f"{first} {largest(after)}",
            best.q[state, action],
        ),
    ]
    return Text(_("The four Bellman equations at {state}, with no mistake", state=cell), lines)
