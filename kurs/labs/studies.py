"""From a lab's `world`, `policy` and `trace` to its study."""

from typing import Any

import kurs
from kurs.base import checks
from kurs.labs.field_study import FieldStudy
from kurs.labs.mdp_study import MDPStudy
from kurs.labs.study import Study
from kurs.words import _


def study_of(world: Any = None, policy: Any = None, trace: Any = None) -> Study:
    """With no world and no trace, it is the course's field visits."""
    if trace is not None:
        if world is not None or policy is not None:
            raise ValueError(_("Give trace alone, or else world and policy, which make their own."))
        checks.instance("trace", trace, kurs.Trace)
        return Study(trace.layout, trace)
    if hasattr(world, "observation_space"):
        world = kurs.MDP.from_gymnasium(world)
    if isinstance(world, kurs.MDP):
        return MDPStudy(world, policy)
    if world is not None:
        checks.instance("world", world, kurs.MDP, kurs.FieldVisits)
    return FieldStudy(world, policy)
