"""The one piece that redraws: controls on top, and a picture that is a function of them."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from html import escape
from itertools import count
from pathlib import Path
from textwrap import wrap
from threading import RLock
from typing import Any

import ipyevents
import ipywidgets as widgets
import numpy as np

from kurs.labs import controls as make
from kurs.plots.picture import GREY, WIDTH, Picture

STYLE = f"""<style>
.kurs-lab {{ max-width: {WIDTH}px; --jp-widgets-font-size: 14px; overflow: visible; }}
.kurs-lab .widget-hbox {{ flex-flow: row wrap; }}
.kurs-lab .widget-toggle-buttons {{ display: flex; gap: 6px; }}
.kurs-lab .widget-readout {{ min-width: 46px; max-width: none; flex: none; }}
.kurs-lab .widget-button {{ padding: 0 8px; }}
.kurs-lab textarea {{ font-family: monospace; line-height: 1.1; white-space: pre; }}
.kurs-stage {{ position: relative; }}
.kurs-picture {{ margin: 4px 0 0; }}
.kurs-picture svg {{ display: block; width: 100%; pointer-events: none; user-select: none;
  color: var(--jp-content-font-color0); }}
.kurs-stale {{ opacity: 0.3; }}
.kurs-message {{ position: absolute; top: 0; right: 0; max-width: 100%; max-height: 100%;
  overflow: auto; margin: 0; }}
.kurs-message p {{ margin: 0; padding: 8px 12px; font-size: 15px; line-height: 1.4;
  white-space: pre-wrap; background: var(--jp-layout-color1); border: 2px solid {GREY}; }}
.kurs-message p[role=alert] {{ font-family: monospace; border-color: var(--jp-error-color1); }}
</style>"""
PACKAGE = str(Path(__file__).parents[1])


class Lab:
    """Calls `draw` with the value of each control, by name, whenever one changes.

    The browser holds back a control's next value until the kernel has dealt with the last one,
    so a fast drag skips values and builds no backlog.

    Parameters
    ----------
    rows : the controls' names, and any other widgets, row by row
    settings : values to start from, and for Reset to return to
    presets : a button each, which applies some settings
    keep : controls that hold a student's work, which Reset leaves alone
    """

    def __init__(
        self,
        name: str,
        draw: Callable[..., Picture],
        controls: Mapping[str, Any],
        rows: Sequence[Sequence[Any]],
        settings: Mapping[str, Any],
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        keep: Sequence[str] = (),
    ) -> None:
        self.name, self.controls, self._draw = name, dict(controls), draw
        self._lock, self._held = RLock(), False
        self.picture = Picture(name, 460)
        self.error: str | None = None
        self._assign(settings)
        defaults = {key: value for key, value in self.settings.items() if key not in keep}

        self.buttons = {
            label: make.button(label, self._applying(values))
            for label, values in {**(presets or {}), "Reset": defaults}.items()
        }
        for kind in "PNG", "SVG":
            self.buttons[kind] = make.button(kind, self._saving(kind.lower()), icon="download")
        self.canvas = widgets.HTML().add_class("kurs-picture")
        self.message = widgets.HTML().add_class("kurs-message")
        named = self.controls | self.buttons
        lines = [[named.get(item, item) for item in row] for row in rows]
        lines[-1] += [self.buttons[label] for label in ("Reset", "PNG", "SVG")]
        self.buttons["Reset"].layout.margin = "2px 2px 2px auto"
        stage = widgets.VBox([self.canvas, self.message]).add_class("kurs-stage")
        style = widgets.HTML(STYLE, layout={"display": "none"})
        self.widget = widgets.VBox([style, *map(widgets.HBox, lines), stage]).add_class("kurs-lab")

        if "state" in self.controls:
            self._clicks = ipyevents.Event(source=self.canvas, watched_events=["click"])
            self._clicks.on_dom_event(self.click)
        for control in self.controls.values():
            control.observe(lambda _: self.redraw(), "value")
        self.redraw()

    @property
    def settings(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **settings: Any) -> None:
        """Move several controls and redraw once."""
        with self._lock:
            self._held = True
            try:
                self._assign(settings)
            finally:
                self._held = False
            self.redraw()

    def _assign(self, settings: Mapping[str, Any]) -> None:
        if unknown := settings.keys() - self.controls.keys():
            raise TypeError(
                f"{min(unknown)} is not one of the settings: {', '.join(self.controls)}"
            )
        checked = {key: make.accept(key, self.controls[key], settings[key]) for key in settings}
        for key, value in checked.items():
            self.controls[key].value = value

    def redraw(self) -> None:
        with self._lock:
            if self._held:
                return
            try:
                with np.errstate(over="ignore", invalid="ignore"):  # the picture shows an overflow
                    self.picture = self._draw(**self.settings)
            except (Exception, KeyboardInterrupt) as error:
                self.fail(error)
            else:
                self.error, self.message.value = None, ""
                self.canvas.remove_class("kurs-stale")
            self.canvas.value = self.picture.svg()

    def fail(self, error: BaseException) -> None:
        """Show an error in the lab. JupyterLab would put it in a log that nobody has open."""
        self.error = describe(error)
        self.message.value = f'<p role="alert">{escape(self.error)}</p>'
        self.canvas.add_class("kurs-stale")

    def click(self, event: Mapping[str, float]) -> None:
        zoom = WIDTH / event["boundingRectWidth"]
        state = self.picture.state_at(zoom * event["relativeX"], zoom * event["relativeY"])
        if state in [value for _, value in self.controls["state"].options]:
            self.controls["state"].value = state

    def captioned(self) -> Picture:
        """The picture with its settings written under it."""
        settings = ",  ".join(make.reading(control) for control in self.controls.values())
        lines = wrap(f"{self.name}.  {settings}", 140, max_lines=3)
        picture = copy(self.picture)
        picture.shapes = list(picture.shapes)
        picture.path(f"M0 {picture.height + 4}h{WIDTH}", GREY)
        for line in lines:
            picture.height += 20
            picture.text(0, picture.height - 3, line, 13)
        picture.height += 8
        return picture

    def save(self, path: str | Path) -> Path:
        """Write the picture and its settings to a new .png or .svg file."""
        if self.error:
            raise ValueError(f"There is no picture for these settings. {self.error}")
        return self.captioned().save(path)

    def _applying(self, settings: Mapping[str, Any]) -> Callable[[], None]:
        return lambda: self.set(**settings)

    def _saving(self, suffix: str) -> Callable[[], None]:
        def save() -> None:
            stem = self.name.lower().replace(" ", "-")
            paths = (Path(f"{stem}-{number}.{suffix}") for number in count(1))
            try:
                path = self.save(next(path for path in paths if not path.exists()))
            except (OSError, ValueError) as error:
                note = f"Not saved. {error}"
            else:
                note = f"Saved as {path}, beside this notebook."
            self.message.value = f"<p>{escape(note)}</p>"

        return save

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # Saved lessons keep only the picture, so they show it until they are run.
        bundle, metadata = self.captioned()._repr_mimebundle_()
        if self.error:  # in the text, where nbval sees it
            bundle["text/plain"] = self.error
        return self.widget._repr_mimebundle_() | bundle, metadata


def describe(error: BaseException) -> str:
    """The error, with the last lines of its traceback that lie in the student's own code."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not frame.filename.startswith(PACKAGE)]
    lines = [f"In {frame.name}, line {frame.lineno}:\n    {frame.line}" for frame in outside[-3:]]
    return "\n".join([*lines, f"{type(error).__name__}: {error}"])
