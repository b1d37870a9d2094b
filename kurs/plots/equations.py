"""Sums and Bellman equations with one cell's numbers filled in, for a grid with no slip."""

from collections.abc import Iterable

import numpy as np

from kurs.learners.bellman import ExactValues
from kurs.learners.planning import Plan
from kurs.plots.picture import BLUE, GREY, INK, ORANGE, Picture, shown
from kurs.worlds.grid import Grid

LINE = 22


def _number(value: float) -> str:
    return shown(value, 3).rstrip("0").rstrip(".")


def _term(value: float) -> str:
    return f"({_number(value)})" if value < -0.0005 else _number(value)


def _column(picture: Picture, x: float, title: str, lines: Iterable[str], total: float) -> float:
    picture.title(x, 11, title)
    for row, line in enumerate(lines):
        picture.text(x, 38 + LINE * row, line)
    picture.text(x, 152, f"= {shown(total, 3)}", 18, colour=BLUE, bold=True)
    picture.data[title.split(":")[0].lower()] = total
    return total


def forward_sum(picture: Picture, x: float, rewards: list[float], discount: float) -> float:
    weights = discount ** np.arange(len(rewards))
    terms = weights * rewards
    lines = [
        f"move {move + 1}: {_number(weights[move])} × {_term(reward)} = {_number(terms[move])}"
        for move, reward in enumerate(rewards[:4])
    ]
    if len(rewards) > 4:
        lines.append(f"all later moves: {_number(terms[4:].sum())}")
    title = "Forwards: weight × " + ("mean reward" if len(rewards) > 4 else "reward")
    return _column(picture, x, title, lines, float(terms.sum()))


def backward_sum(
    picture: Picture,
    x: float,
    grid: Grid,
    chances: np.ndarray,
    worked: ExactValues,
    extra: np.ndarray,
    mistake: str,
    state: int,
) -> float:
    """A certain policy shows its path back from the goal. A random one shows its four moves."""
    after, name = grid.model.next_state.reshape(extra.shape), grid.layout.name

    def backup(cell: int, action: int) -> str:
        reward, later = grid.expected_rewards[cell, action], worked.values[after[cell, action]]
        if mistake == "dropped cost":
            reward += extra[cell, action]
        elif grid.discount:
            later += extra[cell, action] / grid.discount
        sign = "  ✗" * bool(abs(extra[cell, action]) > 1e-9)
        result = _number(worked.q[cell, action])
        return f"{_number(reward)} + {grid.discount:g} × {_term(later)} = {result}{sign}"

    if chances[state].max() < 1:
        lines = [f"{move}: {backup(state, a)}" for a, move in enumerate(grid.layout.action_names)]
        lines.append("the mean of these four")
    else:
        lines, cell = [], state
        while not grid.terminal[cell] and len(lines) < 5:
            action = int(chances[cell].argmax())
            lines.insert(0, f"V{name(cell)} = {backup(cell, action)}")
            cell = after[cell, action]
    return _column(picture, x, "Backwards: reward + γ × next value", lines, worked[state])


def verdict(
    picture: Picture, x: float, y: float, forward: float, backward: float, mistaken: bool
) -> None:
    if abs(forward - backward) > 1e-7:
        text, colour = f"✗ The sums disagree by {abs(forward - backward):.3g}.", ORANGE
    else:
        text, colour = (
            "✓ The sums agree." + " The mistake makes no difference here." * mistaken,
            INK,
        )
    picture.text(x, y, text, 15, colour=colour, bold=True)
    picture.path(f"M{x} {y + 20}H1100", GREY)


def four_equations(
    picture: Picture,
    x: float,
    y: float,
    grid: Grid,
    chances: np.ndarray,
    exact: ExactValues,
    best: Plan,
    state: int,
) -> None:
    action = int(chances[state].argmax())
    after = grid.model.next_state.reshape(chances.shape)[state, action]
    cell, move = grid.layout.name(state), grid.layout.action_names[action]
    first = f"{_number(grid.expected_rewards[state, action])} + {grid.discount:g} ×"

    def mixed(s: int) -> str:
        used = np.flatnonzero(chances[s])
        terms = " + ".join(map(_term, exact.q[s, used]))
        return f"¼ × ({terms})" if len(used) > 1 else f"1 × {terms}"

    def largest(s: int) -> str:
        return f"max({', '.join(map(_number, best.q[s]))})"

    rows = [
        (f"V{cell} = Σ π(a|s) · [r + γ·V(s′)]", mixed(state), exact.values[state]),
        (
            f"Q({cell}, {move}) = r + γ · Σ π(a′|s′)·Q(s′,a′)",
            f"{first} {mixed(after)}",
            exact.q[state, action],
        ),
        (f"V*{cell} = max over a of [r + γ·V*(s′)]", largest(state), best.values[state]),
        (
            f"Q*({cell}, {move}) = r + γ · max over a′ of Q*(s′,a′)",
            f"{first} {largest(after)}",
            best.q[state, action],
        ),
    ]
    picture.data["equations"] = [value for *_, value in rows]
    picture.title(x, y, f"The four Bellman equations at {cell}, with no mistake")
    for row, (equation, numbers, value) in enumerate(rows):
        level = y + 30 + 53 * row
        picture.text(x, level, equation, 15)
        picture.text(x + 30, level + LINE, f"= {numbers} = {_number(value)}", 15, colour=BLUE)
        picture.text(1100, level, "this policy" if row < 2 else "best policy", 13, "end", GREY)
