"""What is too wide for a phone shows on which side there is more, and scrolls by keyboard."""

from base64 import b64encode
from io import BytesIO

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from kurs.command.main import main
from tests.helpers.pseudo import pseudo_language

ARROW = (0x14, 0x50, 0x8F)


def plot():
    Image.new("RGB", (600, 60), "white").save(buffer := BytesIO(), "png")
    data = {"image/png": b64encode(buffer.getvalue()).decode()}
    return new_code_cell("", outputs=[new_output("display_data", data)])


@pytest.fixture(scope="module", params=["ltr", "rtl"])
def wide_things(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wide")
    cells = [
        new_markdown_cell("$$" + r"x \qquad " * 12 + "1$$"),
        new_code_cell("long = " + "1,    " * 12),
        new_markdown_cell("|a" * 16 + "|\n" + "|-" * 16 + "|"),
        plot(),
        new_markdown_cell("$$x = 1$$\n\n```\nshort\n```"),
    ]
    nbformat.write(new_notebook(cells=cells), folder / "wide.ipynb")
    arguments = ["html", str(folder / "out"), "--from", str(folder)]
    if request.param == "rtl":
        with pseudo_language(tmp_path_factory.mktemp("language")):
            main(arguments)
    else:
        main(arguments)
    return request.param, folder / "out/wide.html"


def arrows(box):
    image = Image.open(BytesIO(box.screenshot())).convert("RGB")
    sides = {"left": 0, "right": image.width - 20}
    strips = {side: image.crop((x, 0, x + 20, image.height)) for side, x in sides.items()}
    return [
        side
        for side, strip in strips.items()
        if ARROW in dict(map(reversed, strip.getcolors(9999)))
    ]


@pytest.mark.slow
def test_an_arrow_points_to_what_is_hidden_and_its_key_shows_it(each_browser, wide_things):
    direction, path = wide_things
    with each_browser.new_page(viewport={"width": 390, "height": 844}) as page:
        page.goto(path.as_uri())
        page.evaluate("document.fonts.ready.then(() => null)")
        page.locator("a").focus()
        ahead = "left" if direction == "rtl" else "right"
        for part, side in ("math", "right"), ("code", "right"), ("table", ahead), ("img", "right"):
            page.keyboard.press("Tab")
            box = page.locator(f":focus:has(> {part})")
            assert arrows(box) == [side], part
            for _press in range(12):
                page.keyboard.press(f"Arrow{side.title()}")
            page.wait_for_function(
                "box => Math.abs(box.scrollLeft) + box.clientWidth >= box.scrollWidth - 1",
                arg=box.element_handle(),
            )
            assert arrows(box) == [{"left": "right", "right": "left"}[side]], part
        assert arrows(page.locator("div.math").last) == arrows(page.locator("pre").last) == []
