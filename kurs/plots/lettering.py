"""How long a text is in DejaVu Sans, which matplotlib draws with. Browsers' fonts are no wider."""

from functools import cache

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags


@cache
def _advance(letter: str, strong: bool) -> float:
    font = get_font(
        findfont(
            FontProperties(family=["DejaVu Sans"], style="normal", weight=700 if strong else 400)
        )
    )
    font.set_size(100, 72)
    glyph = font.get_char_index(ord(letter))
    return (
        font.load_glyph(glyph, LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100 if glyph else 1
    )


def length(text: str, strong: bool = False) -> float:
    """In ems."""
    return sum(_advance(letter, strong) for letter in text)
