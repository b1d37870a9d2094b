"""Which of a table's columns is which."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from kurs import checks
from kurs.words import _, listed

NEEDED = "episode", "state", "action", "reward", "terminated"
OPTIONAL = "next_state", "probability", "step", "truncated"
KNOWN = *NEEDED, *OPTIONAL, "discount"
SAVED = "kurs"  # heads the column in which `Trace.save` describes the layout

Wanted = dict[str, Any]  # our name: their heading, or None if they say that there is none


def at(source: str, row: Any) -> str:
    # Translators: a file's name and a row of it. A colon and the mistake in that row come next.
    return _("{source}, row {row}", source=source, row=row)


def left_out(name: str) -> str:
    """The argument that says that there is no such column."""
    return f"columns={{{name!r}: None}}"


def plain(heading: Any) -> str:
    """Only the letters and digits, so that `Next State` is `next_state`. İ and ı count as i."""
    lower = unicodedata.normalize("NFKC", str(heading)).casefold().replace("ı", "i")
    return re.sub(r"[\W_]", "", lower) or lower.strip()


def wanted(columns: Mapping[Any, Any] | None) -> Wanted:
    """Check `columns`. Pairs that are the other way round, as in pandas' `rename`, are turned."""
    checks.instance("columns", {} if columns is None else columns, Mapping)
    pairs, ours = list((columns or {}).items()), {plain(name): name for name in KNOWN}
    if strange := [key for key, _ in pairs if plain(key) not in ours]:
        pairs = [(value, key) for key, value in pairs]
        if any(plain(key) not in ours for key, _ in pairs):
            example = {"state": "Stock"}
            raise ValueError(
                _(
                    "columns must map names from {names} to your headings, as in {example}. "
                    "{name!r} is not one of these names.",
                    names=listed(KNOWN),
                    example=example,
                    name=strange[0],
                )
            )
    given = {ours[plain(key)]: heading for key, heading in pairs}
    for name in "state", "action", "reward":
        if given.get(name, name) is None:
            raise ValueError(_("columns cannot leave out {name}: every step has one", name=name))
    return given


def likeliest(rows: list[list[str]], given: Wanted) -> int:
    """The first row with the most of our headings, and of such rows the most filled cells."""
    sought = {plain(given.get(name) or name) for name in KNOWN}
    filled = [list(filter(str.strip, cells)) for cells in rows]
    scores = [(len(sought.intersection(map(plain, cells))), len(cells)) for cells in filled]
    return scores.index(max(scores))


def places(headings: Sequence[Any], given: Wanted, where: str) -> dict[str, int]:
    """The place of each of our columns among the headings. `where` names the header."""
    keys = list(map(plain, headings))
    described = {key: i for i, key in enumerate(keys) if re.fullmatch(rf"{SAVED}\d*", key)}
    if SAVED not in headings and "discount" not in keys:
        described = {}  # Kurs is also a word in Turkish and German
    # In a shop's own log, a column headed "discount" is something else.
    usual = KNOWN if described else NEEDED + OPTIONAL
    taken = {plain(heading) for heading in given.values()}
    sought = {name: name for name in usual if plain(name) not in taken} | given
    found: dict[str, int] = {}
    for name, heading in sought.items():
        alike = [i for i, key in enumerate(keys) if heading is not None and key == plain(heading)]
        if name in given:
            alike = [i for i in alike if headings[i] == heading] or alike
        if len(alike) > 1:
            raise ValueError(
                _(
                    "{where}: columns {first} and {second} are both headed {heading!r}. Rename "
                    "the one that is not the {name}.",
                    where=where,
                    first=alike[0] + 1,
                    second=alike[1] + 1,
                    heading=heading,
                    name=name,
                )
            )
        if alike:
            found[name] = alike[0]
    asked = [
        name for name in KNOWN if given.get(name, name if name in NEEDED else None) is not None
    ]
    if missing := [name for name in asked if name not in found]:
        raise ValueError(f"{where}: {_lacking(missing, headings, given)}")
    if len(set(found.values())) < len(found):
        raise ValueError(_("columns gives one heading to two names: {given}", given=given))
    if "episode" not in found and "step" not in given:
        found.pop("step", None)  # it would start again in each episode
    if "episode" in found:
        found.pop("truncated", None)  # the episodes' labels say as much
    return found | described


def _lacking(missing: list[str], headings: Sequence[Any], given: Wanted) -> str:
    names = listed((repr(given.get(name, name)) for name in missing), "or")
    found = listed(f"{heading!r:.40}" for heading in headings[:20])
    yours = dict.fromkeys(missing, _("your heading"))
    example = f"columns={yours}"
    sentences = [
        _("there is no column {names}.", names=names),
        _("The headings are {found}.", found=found) if found else _("The headings are missing."),
        _("To use another, pass {example}.", example=example),
    ]
    if "episode" in missing:
        sentences.append(
            _(
                "If each row follows on from the one above, or from a terminated one, pass "
                "{argument}.",
                argument=left_out("episode"),
            )
        )
    if "terminated" in missing:
        sentences.append(
            _(
                "If no step ends its episode for good, pass {argument}.",
                argument=left_out("terminated"),
            )
        )
    return " ".join(sentences)
