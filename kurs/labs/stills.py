"""What stands for a widget when no kernel runs. extension/stills.js saves it in the notebook."""

from collections.abc import Callable
from typing import Any

Bundle = tuple[dict[str, Any], dict[str, Any]]
MARK = {"kurs_still": True}  # in an output's metadata: it reads well without its widget


def when_work_comes_back(widget: Any, restore: Callable[[], None]) -> None:
    """A lesson that is running must show it, or her next click would be saved over it."""
    widget.on_msg(lambda _widget, asked, _buffers: restore() if asked.get("restore") else None)


def output_of(widget: Any) -> dict[str, Any]:
    """The data of an output that shows a widget. ipywidgets has no public name for it."""
    return widget._repr_mimebundle_()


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
        return output_of(self._widget) | data, metadata
