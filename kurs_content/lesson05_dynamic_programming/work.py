"""The map that the lab keeps."""

from itertools import zip_longest

import kurs
from kurs.exercises.standing import Kept
from kurs.labs.planning import FIRST_MAP
from kurs.words import N_


def map_headway(typed: str) -> tuple[bool, int]:
    """Whether it is a whole map of her own, and in how many squares it differs from the first."""
    squares = zip_longest("".join(typed.split()), "".join(FIRST_MAP.split()))
    changed = sum(hers != first for hers, first in squares)
    try:
        kurs.Grid(typed)
    except ValueError:
        return False, changed
    return changed > 0, changed


KEPT = {
    "map": Kept(
        N_("your map in lesson 05"), lambda work: map_headway(str(work.get("my_map", FIRST_MAP)))
    )
}
