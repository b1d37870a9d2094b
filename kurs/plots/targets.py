"""Still pictures for targets that look more than one step ahead."""

from collections.abc import Mapping, Sequence

from kurs.plots.colours import BLUE, ORANGE
from kurs.plots.digits import brief, shown, term
from kurs.plots.panels import Bar, Bars, Card, Cards, Key, Phrase, figure
from kurs.plots.picture import Picture
from kurs.plots.scales import Axis
from kurs.words import _


def _arrow(reward: float) -> Card:
    return Card(["⟶", figure(brief(reward, sign="+" if reward else ""), BLUE, strong=True)], "bare")


def lengths(
    value: float, rewards: Sequence[float], later: Sequence[float], discount: float
) -> Picture:
    """Some steps, and the target that stops after each. `later` values the states reached."""

    def state(name: str, worth: float) -> list:
        return [name, figure(f"V = {brief(worth)}", ORANGE, strong=True)]

    cards, bars, seen = [Card(state(_("now"), value), "lit")], [], 0.0
    for n, (reward, worth) in enumerate(zip(rewards, later, strict=True), 1):
        cards += [_arrow(reward), Card(state(_("after step {n}", n=n), worth))]
        seen += discount ** (n - 1) * reward
        guess = discount**n * worth
        total = f"{brief(seen, 5)} + {term(brief(guess, 5))} = {brief(seen + guess, 5)}"
        bars.append(Bar(figure(f"n = {n}"), [(seen, BLUE), (guess, ORANGE)], figure(total)))
    key = [
        Key("■", BLUE, _("first the rewards seen")),
        Key("■", ORANGE, _("then a guess at the rest")),
    ]
    ends = [end for bar in bars for _start, end, _colour in bar.spans()]
    title = _("Targets for the first state, at discount {discount:g}", discount=discount)
    return Picture([
        Cards("", cards, 6.2, in_order=True),
        Bars(title, Axis((min(0, *ends), max(0, *ends) or 1)), bars, legend=key, thickness=1.1),
    ])  # fmt: skip


def walk(values: Sequence[float]) -> Picture:
    """A line of states with their values. The middle one is the start."""
    cards = [
        Card(
            [figure(str(state), strong=True), figure(shown(value, 1))],
            "lit" if state == len(values) // 2 + 1 else "boxed",
        )
        for state, value in enumerate(values, 1)
    ]
    title = _("The states, with their exact values. The start is marked.")
    return Picture([Cards(title, cards, 3, in_order=True)])


def tunnel(roads: Mapping[str, tuple[float, float]]) -> Picture:
    """Roads that pass through one state. Each has a reward before it, and a reward after."""
    middle = Card([Phrase(_("in a tunnel"), strong=True)], "lit")
    return Picture([
        Cards(
            name,
            [Card([_("start")]), _arrow(before), middle, _arrow(after), Card([_("end")])],
            6.2,
            in_order=True,
        )
        for name, (before, after) in roads.items()
    ], 50)  # fmt: skip
