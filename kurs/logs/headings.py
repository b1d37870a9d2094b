"""Which of a table's columns is which."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from kurs.base import checks
from kurs.words import _, listed

NEEDED = "episode", "state", "action", "reward", "terminated"
OPTIONAL = "next_state", "probability", "step", "sort_by", "truncated"
KNOWN = *NEEDED, *OPTIONAL, "discount"
JOINING = "episode", "terminated", "truncated", "next_state", "step", "sort_by"  # rows to others
SAVED = "kurs"  # heads the column in which `Trace.save` describes the layout

Wanted = dict[str, Any]  # our name: their heading, or None if they say that there is none


def at(source: str, row: Any) -> str:
    # Translators: a file's name and a row of it. A colon and the mistake in that row come next.
    return _("{source}, row {row}", source=source, row=row)


def given_as(name: str, heading: Any) -> str:
    return f"columns={{{name!r}: {heading!r:.40}}}"


def left_out(name: str) -> str:
    """The argument that says that there is no such column."""
    return given_as(name, None)


def each_alone() -> str:
    return _(
        "If each row is a whole episode, such as one advert and its click, pass {argument}.",
        argument="one_step=True",
    )


def plain(heading: Any) -> str:
    """Only the letters and digits, so that `Next State` is `next_state`. İ and ı count as i."""
    lower = unicodedata.normalize("NFKC", str(heading)).casefold().replace("ı", "i")
    return re.sub(r"[\W_]", "", lower) or lower.strip()


def wanted(columns: Mapping[Any, Any] | None, one_step: bool) -> Wanted:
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
    for name in "action", "reward":
        if given.get(name, name) is None:
            raise ValueError(_("columns cannot leave out {name}: every step has one", name=name))
    if given.get("state", "") is None:
        given["next_state"] = None
    return given | dict.fromkeys(JOINING if one_step else ())


def likeliest(rows: list[list[str]], given: Wanted) -> int:
    """The first row with the most of our headings, and of such rows the most like a header."""
    sought = {plain(given.get(name) or name) for name in KNOWN}

    def words(cells: list[str]) -> int:
        """pandas leaves the headings over its index empty, so those count too."""
        filled = [i for i, cell in enumerate(cells) if cell.strip()]
        worded = sum(any(map(str.isalpha, cell)) for cell in cells)
        return worded + filled[0] if worded > 1 else worded

    scores = [(len(sought.intersection(map(plain, cells))), words(cells)) for cells in rows]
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
    return found | described


def _lacking(missing: list[str], headings: Sequence[Any], given: Wanted) -> str:
    names = listed((repr(given.get(name, name)) for name in missing), "or")
    found = listed(f"{heading!r:.40}" for heading in headings[:20] if heading != "")
    yours = dict.fromkeys(missing, _("your heading"))
    example = f"columns={yours}"
    sentences = [
        _("there is no column {names}.", names=names),
        _("The headings are {found}.", found=found) if found else _("The headings are missing."),
        _("To use another, pass {example}.", example=example),
    ]
    if "state" in missing:
        sentences.append(
            _("If nothing was known before acting, pass {argument}.", argument=left_out("state"))
        )
    if "episode" in missing:
        chained = _(
            "If each row follows on from the one above, or from a terminated one, pass {argument}.",
            argument=left_out("episode"),
        )
        sentences += [each_alone(), chained]
    if "terminated" in missing:
        sentences.append(
            _(
                "If no step ends its episode for good, pass {argument}.",
                argument=left_out("terminated"),
            )
        )
    return " ".join(sentences)
