"""The game that the lab keeps. Of two, the one with more moves is further on."""

from kurs.exercises.standing import Kept
from kurs.words import N_
from kurs_content.lesson01_returns.moves import count

KEPT = {
    "dispatch": Kept(
        N_("your moves in lesson 01"), lambda work: (count(str(work.get("moves", ""))),)
    )
}
