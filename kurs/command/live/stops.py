"""The values at which a page's controls stop."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from kurs.base import checks
from kurs.labs.lab import Lab
from kurs.labs.settings import accepted, ends_of, number_at, options_of
from kurs.labs.typed import Counter, stepped, without_dust

USUAL_PICTURES, MOST_PICTURES = 600, 20_000
FEWEST_STOPS, MOST_STOPS, COUNTED = 2, 21, 3
FEW_STATES, USUAL_STATES, MOST_STATES = 12, 250, 1000


def has_every_state(lab: Lab) -> bool:
    """Whether each picture can give all the states' panels, so that the state needs no stops."""
    can = any(panel.for_state for panel in lab.picture.panels)
    return can and 0 < len(options_of(lab.controls.get("state"))) <= MOST_STATES


def _offered(control: Any) -> list[Any]:
    """Only a choice or a switch has a list."""
    is_switch = isinstance(control.value, bool)
    return [value for _label, value in options_of(control)] or [False, True] * is_switch


def _spread(control: Any, count: int) -> list[Any]:
    """Evenly along the track, which may give some values more room than others."""
    if offered := _offered(control):
        return [offered[round(n)] for n in np.linspace(0, len(offered) - 1, count)]
    low, high = control.min, control.max
    step = control.step or (high - low) / 100 or 1
    shares, places = zip((0, low), *getattr(control, "stops", ()), (1, high), strict=True)
    steps = ((np.interp(np.linspace(0, 1, count), shares, places) - low) / step).round(6).round()
    near = np.clip([stepped(low, n, step) for n in steps], low, high)
    return [without_dust(number_at(control, place)) for place in near]


def _check(lab: Lab, name: str, value: Any) -> Any:
    control = lab.controls[name]
    if (ends := ends_of(control)) and checks.number(name, value) > ends[1]:
        return value  # a slider may go further at other settings, so `lab.set` is the judge
    return accepted(name, control, value)


def _checked(lab: Lab, given: Any) -> dict[str, list[Any]]:
    if not (isinstance(given, Mapping) and all(isinstance(s, list) for s in given.values())):
        raise ValueError('stops must give a list for each control, as in {"sweeps": [0, 40]}')
    if unknown := given.keys() - lab.controls.keys():
        raise ValueError(f"stops has {min(unknown)}, which is none of {', '.join(lab.controls)}")
    return {name: [_check(lab, name, v) for v in values] for name, values in given.items()}


def stops_of(lab: Lab, given: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
    """Each control's first value, and those that are `given`. The last to be listed varies fastest.

    Otherwise a choice keeps all its options, a counter has its first few, and the sliders share
    what is left of the usual number of pictures. Any other control, such as a text, is left out.
    """
    stops, sliders, pictures = _checked(lab, given), [], float(USUAL_PICTURES)
    for name, control in lab.controls.items():
        offered = _offered(control)
        if name == "state" and has_every_state(lab):
            stops.pop(name, None)
            pictures *= min(USUAL_STATES / len(offered), 1)
        elif name in stops or not (offered or ends_of(control)):
            continue
        elif isinstance(control, Counter):
            stops[name] = list(range(min(COUNTED, control.max + 1)))
        elif not offered or (
            hasattr(control, "readout") and (name != "state" or len(offered) > FEW_STATES)
        ):
            sliders.append(name)
        else:
            stops[name] = offered
    share = (pictures / max(prod(map(len, stops.values())), 1)) ** (1 / max(len(sliders), 1))
    for name in sliders:
        stops[name] = _spread(lab.controls[name], min(max(int(share), FEWEST_STOPS), MOST_STOPS))

    for name, values in stops.items():
        control, values = lab.controls[name], [*values, lab.settings[name]]
        if offered := _offered(control):
            stops[name] = [value for value in offered if value in values]
        else:
            stops[name] = sorted(set(values), key=None if ends_of(control) else values.index)
    if (count := prod(map(len, stops.values()))) > MOST_PICTURES:
        raise ValueError(f"stops makes {count} pictures, and the limit is {MOST_PICTURES}")
    return stops
