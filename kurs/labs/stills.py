"""What stands for a widget when no kernel runs. extension/stills.js saves it in the notebook."""

from collections.abc import Callable
from typing import Any

from anywidget import AnyWidget

Bundle = tuple[dict[str, Any], dict[str, Any]]
VIEW = "application/vnd.jupyter.widget-view+json"
MARK = {"kurs_still": True}  # in an output's metadata: it reads well without its widget


def when_work_comes_back(widget: Any, restore: Callable[[], None]) -> None:
    """A lesson that is running must show it, or her next click would be saved over it."""
    widget.on_msg(lambda _widget, asked, _buffers: restore() if asked.get("restore") else None)


def output_of(widget: Any) -> dict[str, Any]:
    """The data of an output that shows a widget, as ipywidgets' message protocol gives it."""
    return {VIEW: {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}}


def members(widget: Any) -> list[Any]:
    children = getattr(widget, "children", None)
    return [widget] if children is None else [m for child in children for m in members(child)]


class Still:
    """`make` gives the data and the metadata of an output that shows the widget as it is now."""

    def __init__(self, widget: Any, make: Callable[[], Bundle]) -> None:
        self._widget, self._make = widget, make
        widget.on_msg(lambda _widget, _asked, _buffers: self.send())

    def _marked(self) -> Bundle:
        data, metadata = self._make()
        return data, metadata | MARK

    def changed(self) -> None:
        """Mark the notebook as having something to save. A lab's View does so as it redraws."""
        self._widget.send({"kurs_changed": True})

    def send(self) -> None:
        data, metadata = self._marked()
        self._widget.send({"kurs_still": {"data": data, "metadata": metadata}})

    def with_widget(self) -> Bundle:
        data, metadata = self._marked()
        # Colab draws an anywidget only if the output has the metadata that anywidget gives it.
        inner = next(each for each in members(self._widget) if isinstance(each, AnyWidget))
        own: Any = inner._repr_mimebundle_()
        return output_of(self._widget) | data, own[1] | metadata
