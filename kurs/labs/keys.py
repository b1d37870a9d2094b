"""Keys pressed in a lab or a card stay there, until Escape hands them back to the notebook."""

from pathlib import Path

import anywidget

SCRIPT = Path(__file__).with_name("keys.js").read_text("utf-8")
STYLE = Path(__file__).with_name("keys.css").read_text("utf-8")


class Keys(anywidget.AnyWidget):
    """An invisible child for a box of class `kurs-card` or `kurs-lab`. A `View` needs none."""

    _esm = SCRIPT + "\nexport default { initialize: keepKeys };\n"
    _css = STYLE

    def __init__(self) -> None:
        super().__init__(layout={"display": "none"})
