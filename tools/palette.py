"""Stores a notebook's pictures with a palette, in about a third of the space."""

from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
from nbformat import NotebookNode
from PIL import Image


def shrink(notebook: NotebookNode) -> None:
    """Turns each PNG among the outputs into one with a palette, in place."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).get("image/png"):
                output.data["image/png"] = b64encode(with_palette(b64decode(png))).decode()


def with_palette(png: bytes) -> bytes:
    image = Image.open(BytesIO(png))
    if image.mode == "P":
        return png
    pixels = np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0]
    packed, where, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    colours = packed.view(np.uint8).reshape(-1, 4)
    palette, nearest = choose(colours, counts)
    small = Image.fromarray(nearest[where].reshape(pixels.shape))
    small.putpalette(palette.tobytes(), "RGBA")
    saved = BytesIO()
    small.save(saved, "PNG", optimize=True, dpi=image.info.get("dpi"))
    return saved.getvalue()


def choose(colours: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Up to 256 of the colours, and which of them is nearest to each.

    Each pick is the colour that is served worst, by its error and its area. So a background or a
    tile keeps its exact colour, and a lone dot its hue, which Pillow's own methods do not ensure.
    """
    channels, weights = colours.astype(np.int64), np.sqrt(counts)
    errors = np.full(len(colours), 4 * 256**2)
    nearest = np.zeros(len(colours), np.uint8)
    picks: list[int] = []
    while len(picks) < 256 and errors.any():
        pick = int(np.argmax(errors * weights))
        to_pick = ((channels - channels[pick]) ** 2).sum(axis=1)
        nearest[to_pick < errors] = len(picks)
        errors = np.minimum(errors, to_pick)
        picks.append(pick)
    return colours[picks], nearest
