"""Panels that only the field-visit world has."""

from kurs.engine.playing import Episode
from kurs.measures.ladder import ladder
from kurs.plots.colours import BLUE, GREY, ORANGE
from kurs.plots.digits import brief
from kurs.plots.evidence import Score
from kurs.plots.panels import Card, Cards, Phrase, figure
from kurs.words import N_, _
from kurs.worlds.dynamics import delay_class
from kurs.worlds.field_visits import FieldVisits

RUNGS = {
    "random": N_("random"),
    "hand_rule": N_("hand rule"),
    "longest_waiting": N_("longest wait"),
    "best_pay_now": N_("best pay now"),
    "found_by_search": N_("search"),
    "ceiling": N_("ceiling"),
}


def rungs(*chosen: str) -> dict[str, Score]:
    """Some or all of the default world's rungs, by their labels."""
    return {RUNGS[rung]: Score(getattr(ladder(), rung)) for rung in chosen or RUNGS}


def _boxes(wait: int) -> str:
    """One for each period of waiting, grouped by the delay class that it leads to."""
    gaps = [" " * int(delay_class(period) - delay_class(period - 1)) for period in range(1, 10)]
    return "".join(gap + "□■"[period < wait] for period, gap in enumerate(gaps))


def subscribers(title: str, world: FieldVisits, episode: Episode, reveal: bool) -> Cards:
    cards = []
    for i, (wait, condition) in enumerate(zip(episode.waits, episode.conditions, strict=True)):
        seen = _(
            "condition {condition}: pays {pay}",
            condition=condition,
            pay=brief(world.pay[condition]),
        )
        name = world.layout.action_names[i]
        cards.append(Card([
            Phrase(_("{name}, wear {wear:.2f}", name=name, wear=world.wear[i]), strong=True),
            figure(_boxes(wait), BLUE),
            _("wait {wait}, delay class {k}", wait=wait, k=delay_class(wait)),
            Phrase(seen, ORANGE, strong=True) if reveal else Phrase(_("condition hidden"), GREY),
        ]))  # fmt: skip
    return Cards(title, cards, 11)
