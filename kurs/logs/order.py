"""Which rows make an episode, and in what order. A wrong guess here would invent steps."""

import re
from typing import Any, NamedTuple

import numpy as np

from kurs.logs import dates
from kurs.logs.cells import RawLog, tidy
from kurs.logs.headings import given_as, left_out
from kurs.logs.numbering import natural, require_one_spelling, require_unrounded
from kurs.logs.values import doing_without, numbers
from kurs.words import _

EVEN = 0.75  # of the gaps between steps are equal, in a log that keeps a beat
FORWARDS, BACKWARDS, BOTH = (False, True), (True, False), (True, True)  # fall, rise
_WHOLE = re.compile(r"(0|(?!0)\d{1,18})(?:[.,]00?)?")  # 2.0 is 2, but 02 is a name
_NO_YEAR = re.compile(r"\d\d?/\d\d?|(0?[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2]?)\.?")


class Order(NamedTuple):
    rows: np.ndarray  # the log's rows, episode by episode
    last: np.ndarray  # True where one of these is the last of its episode


class Ordering:
    """`ends` marks rows that are terminated or truncated, and `closing` those with no action."""

    def __init__(self, raw: RawLog, ends: np.ndarray, closing: np.ndarray) -> None:
        self.raw, self.ends, self.closing = raw, ends | closing, closing
        self.labelled = "episode" in raw
        self.episodes = _episodes(raw) if self.labelled else np.zeros(len(raw), int)
        self.downwards = np.argsort(self.episodes, kind="stable")
        self.upwards = np.lexsort((-np.arange(len(raw)), self.episodes))

    def by_column(self) -> Order:
        """Each `step` must be there once. `sort_by` only sorts."""
        name = "sort_by" if "sort_by" in self.raw else "step"
        readings = _readings(self.raw, name)
        order, *others = (self._by(keys, name) for keys in readings)
        for other in others:
            if (differs := order.rows != other.rows).any():
                cause = _("the day and the month can be read either way round.")
                raise self.raw.error(order.rows[differs].min(), cause, _write_dates())
        if name == "step":
            self._require_every_step(order, readings)
        return order

    def as_typed(self, dated: bool) -> Order:
        """From the top, unless `dated`, and dates in some other column say otherwise."""
        raw, down, up = self.raw, self._of(self.downwards), self._of(self.upwards)
        if not dated or self._is_broken(up) > self._is_broken(down):
            return down
        columns = [(name, dates.in_any_column(name, cells)) for name, cells in raw.others()]
        ways = [{self._way(keys) for keys in readings} for _name, readings in columns]
        if any(FORWARDS in each and BACKWARDS not in each for each in ways):
            return down
        for (heading, readings), each in zip(columns, ways, strict=True):
            gaps = {"source": raw.source, "heading": heading, "argument": left_out("sort_by")}
            if BACKWARDS in each and FORWARDS not in each:
                raw.warn(
                    _(
                        "{source} is read from the bottom, since the dates under {heading!r:.40} "
                        "run backwards. To take the rows as they come, pass {argument}.",
                        **gaps,
                    )
                )
                return up
            if not raw.empty("next_state").any():  # `chain` checks the order
                continue
            if BACKWARDS in each or each == {BOTH}:
                raise self._goes_back(heading, readings)
            if not each and dates.HEADING.fullmatch(str(heading).strip()):
                raw.warn(
                    _(
                        "{source}: the dates under {heading!r:.40} cannot be read, so the top row "
                        "is taken for the oldest. If it is, pass {argument}.",
                        **gaps,
                    )
                )
        return down

    def _is_broken(self, order: Order) -> bool:
        """Whether a step would follow an ending, or start elsewhere than the last one led."""
        before, after = order.rows[:-1][~order.last[:-1]], order.rows[1:][~order.last[:-1]]
        led, state = (self.raw.texts(name) for name in ("next_state", "state"))
        elsewhere = (led[before] != state[after]) & (led[before] != "")
        return bool((elsewhere | self.ends[before] & ~self.closing[after]).any())

    def _way(self, keys: np.ndarray) -> tuple:
        """Whether they ever fall and ever rise, within an episode."""
        way = self._falls(keys, self.downwards).any(), self._falls(keys, self.upwards).any()
        # Episodes of one day each, newest first, may have their rows either way round.
        hidden = not any(way) and _newest_first(keys) and not self._of(self.downwards).last.all()
        return BOTH if hidden else way

    def _goes_back(self, heading: Any, readings: list[np.ndarray]) -> ValueError:
        falls = max((self._falls(keys, self.downwards) for keys in readings), key=np.any)
        cause = _(
            "the date under {heading!r:.40} goes back in time. To sort the rows by it, pass "
            "{sorting}. If they are in order already, pass {leaving}.",
            heading=heading,
            sorting=given_as("sort_by", heading),
            leaving=left_out("sort_by"),
        )
        changes = readings[0][1:] != readings[0][:-1]
        row = self.downwards[1:][falls.argmax()] if falls.any() else changes.argmax() + 1
        return self.raw.error(row, cause, "" if self.labelled else own_label())

    def _of(self, rows: np.ndarray) -> Order:
        if self.labelled:
            return Order(rows, np.append(np.diff(self.episodes[rows]) != 0, True))
        return Order(rows, np.append(self.ends[rows[:-1]] & ~self.closing[rows[1:]], True))

    def _falls(self, keys: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """For each row but the first, whether it is earlier than its episode's row before."""
        return (keys[rows[1:]] < keys[rows[:-1]]) & ~self._of(rows).last[:-1]

    def _by(self, keys: np.ndarray, name: str) -> Order:
        ways = [self.downwards, self.upwards]
        if self.labelled and _newest_first(keys):
            ways.reverse()  # the first wins a tie
        rows = min(ways, key=lambda rows: (self._falls(keys, rows).sum(), not self.ends[rows[-1]]))
        if not self.labelled:  # episodes may follow one another, and a count start again in each
            last, lowest, counts = self._of(rows).last, keys[rows] == keys.min(), name == "step"
            last[:-1] |= lowest[1:] & (lowest.sum() > 1) & counts
            falls = np.less_equal if counts else np.less
            wrong = falls(keys[rows[1:]], keys[rows[:-1]]) & ~last[:-1]
            if not wrong.any():
                return Order(rows, last)
            if len(np.unique(keys)) < len(keys):
                before, row = self._pair(rows, wrong)
                cause = _("the step neither rises from row {row} nor starts again.", row=before)
                advice = self._only_sort(keys) if counts else own_label()
                raise self.raw.error(row, cause, advice)
        return self._of(rows[np.lexsort((keys[rows], self.episodes[rows]))])

    def _require_every_step(self, order: Order, readings: list[np.ndarray]) -> None:
        rows, inside = order.rows, ~order.last[:-1]
        if (twice := inside & (np.diff(readings[0][rows]).astype(float) == 0)).any():
            before, row = self._pair(rows, twice)
            cause = _("row {row} has the same episode and step.", row=before)
            raise self.raw.error(row, cause, self._only_sort(readings[0]))
        gaps = [_gaps(keys[rows], inside) for keys in readings]
        if all(map(np.any, gaps)):
            before, row = self._pair(rows, gaps[0])
            cause = _(
                "a step is missing between row {row} and this one. Add it, or start a new episode.",
                row=before,
            )
            raise self.raw.error(row, cause, self._only_sort(readings[0]))

    def _pair(self, rows: np.ndarray, wrong: np.ndarray) -> tuple[object, int]:
        return self.raw.row(rows[wrong.argmax()]), rows[wrong.argmax() + 1]

    def _only_sort(self, keys: np.ndarray) -> str:
        if not (self.labelled or _newest_first(keys) or _newest_first(keys[::-1])):
            return doing_without("step")  # sorting would shuffle the episodes together
        argument = given_as("sort_by", self.raw.headings[self.raw.places["step"]])
        return _("If the column only orders the rows, pass {argument}.", argument=argument)


def _episodes(raw: RawLog) -> np.ndarray:
    """A number for each row, which rises with its episode's label."""
    require_unrounded(raw, "episode")
    cells = raw.cells("episode")
    labels = [
        str(int(whole[1])) if (whole := _WHOLE.fullmatch(text)) else text
        for text in map(tidy, cells.texts)
    ]
    if not all(map(str.isdecimal, labels)):
        require_one_spelling(raw, {"episode": labels})
    ranks = {label: i for i, label in enumerate(sorted(dict.fromkeys(labels), key=natural))}
    return cells.spread([ranks[label] for label in labels], -1)


def _newest_first(keys: np.ndarray) -> bool:
    return bool((keys[1:] <= keys[:-1]).all() and keys[-1] < keys[0])


def own_label() -> str:
    return _("If a new episode starts here, give it a label of its own.")


def _write_dates() -> str:
    return _("Write dates with the year first, as in {date}.", date="2026-01-30")


def _readings(raw: RawLog, name: str) -> list[np.ndarray]:
    """A column as numbers, or in each way that it can be read as dates."""
    found = dates.readings(raw.column(name))
    if found and not np.isnat(found[0]).any():
        return found
    advice = _("If the rows are in order, oldest first, pass {argument}.", argument=left_out(name))
    raw.refuse(raw.empty(name), _("the {name} is empty.", name=name), advice)
    advice = f"{_write_dates()} {advice}"
    if found and not raw.typed(name, 0).strip("'").isdecimal():
        cause = _(
            "the {name} is not a date like the first, {date}.", name=name, date=raw.typed(name, 0)
        )
        raw.refuse(np.isnat(found[0]), cause, advice)
    if all(_NO_YEAR.fullmatch(tidy(text)) for text in raw.cells(name).texts):
        cause = _(
            "the {name} {text} looks like a date with no year.",
            name=name,
            text=raw.typed(name, 0),
        )
        raise raw.error(0, cause, advice)
    return [numbers(raw, name, -np.inf, np.inf, advice)]


def _gaps(keys: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Where a log that counts by one, or keeps an even beat, has room for another step."""
    dated = keys.dtype.kind == "M"
    keys = dates.counted(keys, inside) if dated else keys
    gaps = np.diff(keys).round(9)  # so that tenths are equal
    sizes, counts = np.unique(gaps[inside], return_counts=True)
    beat = sizes[counts.argmax()] if inside.any() else 0
    if not beat or not (counts.max() >= EVEN * counts.sum() or beat == 1 and not dated):
        return np.zeros_like(inside)
    different, ranks = np.unique(keys, return_inverse=True)
    # If one count runs through the whole log, other episodes may hold the numbers in between.
    between = np.diff(ranks) - 1 if len(different) == len(keys) else 0
    return inside & (gaps >= (2 + between) * beat)
