"""What shows where a browser cannot load anywidget. So it needs neither that nor our extension."""

from html import escape

import ipywidgets as widgets

from kurs.words import _

# anywidget's view comes just before it, as `.kurs-loaded`. A slow link gets a moment for that.
STYLE = """<style>
@keyframes kurs-wait { from, to { visibility: hidden; height: 0; } }
.kurs-stand-in { height: auto; animation: kurs-wait 2s; }
.kurs-stand-in .widget-html-content { line-height: 1.4; }
.kurs-loaded + .kurs-stand-in, :has(> .jupyter-widgets-error-widget):has(+ .kurs-stand-in),
.kurs-lab:has(> * > .jupyter-widgets-error-widget) > .widget-hbox { display: none !important; }
</style>"""


class StandIn(widgets.HTML):
    def __init__(self) -> None:
        super().__init__()
        self.add_class("kurs-stand-in")
        self.show()

    def show(self, png: str = "", text: str = "") -> None:
        """`png` is in base64, and `text` is what it shows."""
        remedy = _(
            "This needs anywidget, which did not load. Install it where Jupyter's server runs, "
            "with pip install anywidget. Then reload the page."
        )
        look = f'alt="{escape(text[:200])}" style="max-width: 100%"'
        picture = f'<img {look} src="data:image/png;base64,{png}">' if png else escape(text)
        self.value = f'{STYLE}<p dir="auto">{escape(remedy)}</p>{picture}'
