"""Pictures for where the hand can go next, drawn on a thread and sent before they are wanted."""

import gzip
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import zip_longest
from threading import Event, Lock, Thread, current_thread
from time import perf_counter
from typing import Any

from kurs.base.waiting import notebook_shell
from kurs.labs.crowding import Crowding
from kurs.labs.positions import Position, neighbours, settings_at

# Steps each way: for a slider that is being dragged or may be, for any other control that the hand
# is on, and for the rest.
FAR, FEW, NEAR = 500, 6, 2
# Seconds: of work for one request, of work for one picture, between parcels, and of a rest.
MOST_WORK, SLOWEST, BETWEEN_PARCELS, REST = 1.5, 0.25, 0.04, 0.5
MOST_HELD = 16_000_000  # characters that the browser keeps for a lab

Step = tuple[int, Position]  # a control's number, and where moving it leads

_cell_is_running, _crowding = Event(), Crowding()
_asked: set["Ahead"] = set()


def drawing_ahead() -> bool:
    """Whether the picture that is being drawn is for settings that the controls do not have."""
    return current_thread().name == __name__


def parcel(content: Any) -> bytes:
    """What `unpack` reads, in picture.js."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return gzip.compress(text.encode(errors="replace"), 6, mtime=0)


@cache
def _watch_the_cells() -> None:
    """A cell may change the language, or anything else that a picture rests on."""

    def on(event: str, mark: Callable[[], None]) -> None:
        def forget(*_details: Any) -> None:
            mark()
            for each in list(_asked):
                each.forget()

        shell.events.register(event, forget)

    if shell := notebook_shell():
        _cell_is_running.set()  # the one that makes the first lab
        on("pre_run_cell", _cell_is_running.set)
        on("post_run_cell", _cell_is_running.clear)


class Ahead:
    """Answers the browser's requests. Each one takes the place of the one before.

    Parameters
    ----------
    draw : from settings to the pieces of a picture's HTML
    send : takes a message for the browser, and its buffers
    """

    def __init__(
        self,
        controls: Mapping[str, Any],
        draw: Callable[[dict[str, Any]], list[str]],
        send: Callable[..., None],
    ) -> None:
        self._controls, self._draw, self._send = controls, draw, send
        self._sent: set[Position] = set()
        self._slow: set[int] = set()
        self._held, self._over, self._drawing, self._sending = 0, Event(), Lock(), Lock()
        self.worker: Thread | None = None
        _watch_the_cells()

    def stop(self) -> None:
        self._over.set()

    def forget(self) -> None:
        """The browser drops its pictures, and asks again if the lab is in sight."""
        with self._sending:
            self.stop()
            if self in _asked:
                _asked.discard(self)
                self._sent, self._slow, self._held = set(), set(), 0
                self._send({"forget": True})

    def start(
        self, at: Sequence[Any], hand: int | None, heading: int | None = None, fresh: bool = False
    ) -> None:
        """`hand` is the number of the control that it is on. A `fresh` browser holds nothing.

        In a drag, `heading` is 1 or -1, for up or down the track. It is 0 if a drag may begin.
        """
        if fresh:
            self.forget()
        with self._sending:
            self.stop()
            _asked.add(self)
            if pause := _crowding.pause:
                self._send({"pause": pause})
            elif not _cell_is_running.is_set():
                self._over = Event()
                job = tuple(at), hand, heading, self._over, self._sent
                self.worker = Thread(target=self._work, args=job, name=__name__, daemon=True)
                self.worker.start()

    def _along(self, at: Position, axis: int, reach: int, heading: int = 0) -> list[Step]:
        control = list(self._controls.values())[axis]
        reach = reach if hasattr(control, "readout") else min(reach, FEW)
        places = [at[axis], *neighbours(control, at[axis], reach, heading)]
        return [(axis, (*at[:axis], place, *at[axis + 1 :])) for place in places]

    def _work(
        self, at: Position, hand: int | None, heading: int | None, over: Event, sent: set[Position]
    ) -> None:
        with self._drawing:
            if hand is not None:
                track = self._along(at, hand, FEW if heading is None else FAR, heading or 0)
                self._send_in_parcels(self._pictures(track, over, sent), sent)
                over.wait(REST)  # each move makes the other controls' pictures useless
            tracks = [self._along(at, axis, NEAR) for axis in range(len(at))]
            nearest_first = [step for ring in zip_longest(*tracks) for step in ring if step]
            self._send_in_parcels(self._pictures(nearest_first, over, sent), sent)

    def _pictures(
        self, wanted: Sequence[Step], over: Event, sent: set[Position]
    ) -> Iterator[tuple[Position, list[str]]]:
        spent = 0.0
        for axis, position in wanted:
            if over.is_set() or spent > MOST_WORK or _crowding.pause:
                return
            if position in sent or axis in self._slow:
                continue
            sent.add(position)
            # The lab will show an error if the hand does go there.
            with _crowding.watching(), suppress(Exception):
                yield position, self._draw(settings_at(self._controls, position))
            spent += _crowding.worked
            if _crowding.worked > SLOWEST:
                self._slow.add(axis)

    def _send_in_parcels(self, pictures: Iterator[tuple[Position, list[str]]], sent: Any) -> None:
        ready, due = [], perf_counter() + BETWEEN_PARCELS / 2
        for picture in pictures:
            ready.append(picture)
            if perf_counter() > due:
                self._deliver(ready, sent)
                ready, due = [], perf_counter() + BETWEEN_PARCELS
        self._deliver(ready, sent)

    def _deliver(self, pictures: list[tuple[Position, list[str]]], sent: Any) -> None:
        with self._sending:
            if pictures and sent is self._sent:  # or they were begun before a `forget`
                self._held += sum(len(piece) for _at, pieces in pictures for piece in pieces)
                self._send({"pictures": True}, [parcel(pictures)])
        if self._held > MOST_HELD:
            self.forget()
