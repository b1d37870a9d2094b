"""The map that the lab keeps."""

from kurs.exercises.standing import Kept
from kurs.labs.planning import FIRST_MAP, map_headway
from kurs.words import N_

KEPT = {
    "map": Kept(
        N_("your map in lesson 05"), lambda work: map_headway(str(work.get("my_map", FIRST_MAP)))
    )
}
