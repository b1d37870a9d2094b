"""A lab that draws a few runs while the hand moves, and all of them when it rests."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from inspect import signature
from pathlib import Path
from threading import Timer
from typing import Any

from kurs.labs.ahead import drawing_ahead
from kurs.labs.lab import Lab
from kurs.labs.stills import Bundle
from kurs.plots.panels import Part

REST = 0.2  # seconds without a move
KEPT = 4  # results


class _Stale(Exception):
    pass


class FillingLab(Lab):
    """The first picture, `set` and every saved picture have all the runs.

    Parameters
    ----------
    learn : takes the settings that it names, `runs` and `progress`. It must call `progress` now and
        then, or pass it on, so that work for settings which have been left can be dropped.
    draw : takes what `learn` gave, and all the settings
    runs : how many to draw at once, and how many in the end
    """

    def __init__(
        self,
        name: str,
        learn: Callable[..., Any],
        draw: Callable[..., Sequence[Part]],
        controls: Mapping[str, Any],
        rows: Sequence[Sequence[Any]] | None = None,
        settings: Mapping[str, Any] | None = None,
        *,
        runs: tuple[int, int] = (8, 100),
        **options: Any,
    ) -> None:
        self._learn, self._draw_learned, (self._few, self._all) = learn, draw, runs
        self._needs = [name for name in signature(learn).parameters if name in controls]
        self._full: dict[tuple, Any] = {}
        self._quick = lru_cache(2)(lambda key: self._learned(key, self._few))
        self._wanted: tuple | None = None
        self._filler: Timer | None = None
        self._at_once = False
        super().__init__(name, self._draw_what_is_ready, controls, rows, settings, **options)

    def _learned(self, key: tuple, runs: int) -> Any:
        def progress(*_done: Any) -> None:
            if runs == self._all and key != self._wanted:
                raise _Stale

        settings = dict(zip(self._needs, key, strict=True))
        return self._learn(**settings, runs=runs, progress=progress)

    def _keep(self, key: tuple, learned: Any) -> None:
        self._full = dict([*self._full.items(), (key, learned)][-KEPT:])

    def _draw_what_is_ready(self, **settings: Any) -> Sequence[Part]:
        before, key = self._wanted, tuple(settings[name] for name in self._needs)
        if drawing_ahead():
            full = self._full
            return self._draw_learned(full[key] if key in full else self._quick(key), **settings)
        self._wanted = key
        if self._at_once and key not in self._full:
            self._keep(key, self._learned(key, self._all))
        if key in self._full:
            return self._draw_learned(self._full[key], **settings)
        panels = self._draw_learned(self._quick(key), **settings)
        if key != before or not (self._filler and self._filler.is_alive()):
            if self._filler:
                self._filler.cancel()
            self._filler = Timer(REST, self._fill, [key])
            self._filler.daemon = True
            self._filler.start()
        return panels

    def _fill(self, key: tuple) -> None:
        try:
            learned = self._learned(key, self._all)
        except _Stale:
            return
        except Exception as error:
            with self._lock:
                if key == self._wanted:
                    self.fail(error)
            return
        with self._lock:
            self._keep(key, learned)
            if key == self._wanted:
                self._catch_up()

    def set(self, **settings: Any) -> None:
        with self._lock:
            self._at_once = True
            try:
                super().set(**settings)
            finally:
                self._at_once = False

    def wait(self) -> None:
        """Return when the picture has all its runs."""
        while True:  # another thread may move a control meanwhile, and so start another filler
            with self._lock:
                filler = self._filler
            if not (filler and filler.is_alive()):
                return
            filler.join()

    def save(self, path: str | Path) -> Path:
        self.wait()
        return super().save(path)

    def __repr__(self) -> str:
        self.wait()
        return super().__repr__()

    def _as_left(self) -> Bundle:
        self.wait()
        return super()._as_left()
