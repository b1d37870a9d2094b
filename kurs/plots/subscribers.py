"""The five subscribers at one moment of an episode."""

from kurs.plots.picture import BLUE, GREY, ORANGE, Picture, shown
from kurs.worlds.field_visits import Episode, FieldVisits


def subscriber_cards(
    picture: Picture, y: float, world: FieldVisits, episode: Episode, reveal: bool
) -> None:
    """Takes the full width and 130 pixels."""
    picture.data["waits"] = episode.waits
    picture.data["conditions"] = episode.conditions if reveal else None
    for i, (wait, condition) in enumerate(zip(episode.waits, episode.conditions, strict=True)):
        x = 1 + 222 * i
        picture.box(x, y, 210, 126, stroke=GREY)
        picture.path(f"M{x + 12} {y + 22}l15 -13l15 13v17h-30z", fill=GREY)
        picture.text(x + 52, y + 25, f"A{i + 1}", 22, bold=True)
        picture.text(x + 198, y + 25, f"wear {world.wear[i]:.2f}", anchor="end")
        for period in range(9):
            left = x + 12 + 19 * period + 8 * min(2, (period + 1) // 3)  # grouped by delay class
            picture.box(left, y + 50, 15, 15, fill=BLUE if period < wait else "none", stroke=GREY)
        picture.text(x + 12, y + 82, f"wait {wait}", 15, bold=True)
        picture.text(
            x + 198, y + 82, f"delay class {world.classes[episode.state, i]}", anchor="end"
        )
        if reveal:
            seen = f"condition {condition}: pays {shown(world.pay[condition], 0)}"
            picture.text(x + 12, y + 108, seen, 15, colour=ORANGE, bold=True)
        else:
            picture.text(x + 12, y + 108, "condition hidden", 15, colour=GREY)
