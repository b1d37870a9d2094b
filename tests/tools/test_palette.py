from base64 import b64decode, b64encode
from copy import deepcopy
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from tools.palette import shrink


def specimen(**saving):
    """A heatmap, text, and one tiny dot of a colour of its own."""
    figure, png = Figure(dpi=144), BytesIO()
    ax = figure.subplots()
    ax.imshow(np.arange(24).reshape(4, 6))
    for tile in range(24):
        ax.text(tile % 6, tile // 6, f"{tile / 7:.2f}", color="white", ha="center")
    ax.plot(2.3, 1.3, "o", color="#e6007e", markersize=1.7)
    figure.savefig(png, **saving)
    data = {"image/png": b64encode(png.getvalue()).decode(), "text/plain": "a map"}
    outputs = [new_output("stream", text="printed"), new_output("display_data", data)]
    return new_notebook(cells=[new_markdown_cell("Prose"), new_code_cell(outputs=outputs)])


def png_of(notebook):
    return b64decode(notebook.cells[1].outputs[1].data["image/png"])


def pixels(notebook):
    return np.asarray(Image.open(BytesIO(png_of(notebook))).convert("RGBA"), int)


def test_a_picture_takes_less_room_and_looks_the_same():
    shrink(after := deepcopy(before := specimen()))
    assert len(png_of(after)) < 0.6 * len(png_of(before))
    errors = np.abs(pixels(after) - pixels(before)).max(axis=2)
    assert errors.max() < 32 and (errors == 0).mean() > 0.97
    assert after.cells[1].outputs[1].data["text/plain"] == "a map"


def test_a_clear_background_stays_clear():
    shrink(notebook := specimen(transparent=True))
    assert pixels(notebook)[0, 0, 3] == 0


def test_building_again_changes_no_byte():
    first, second = specimen(), specimen()
    for notebook in first, second, second:
        shrink(notebook)
    assert png_of(first) == png_of(second)
