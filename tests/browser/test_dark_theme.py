"""Small signs stand out in either of JupyterLab's themes. They are judged by their pixels."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.helpers.live import shown, workbench
from tools.browser import command

pytestmark = pytest.mark.needs("04-bellman", "07-temporal-difference")
LEAST = 3  # the contrast that WCAG asks of a graphic


def use_theme(page, name):
    command(page, "apputils:change-theme", theme=name)
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", name)
    page.wait_for_selector("#jupyterlab-splash", state="detached")


@pytest.fixture(scope="module", params=["JupyterLab Dark", "JupyterLab Light"])
def page(request, tab, jupyterlab):
    with jupyterlab.new_folder() as server, workbench(tab, server):
        use_theme(tab, request.param)
        yield tab
        use_theme(tab, "JupyterLab Light")


def light(page, box):
    """Each pixel's luminance, with the 0.05 that makes a ratio of two their contrast."""
    rgb = np.asarray(Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB")) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722] + 0.05


def differing(one, other):
    return np.sum(np.maximum(one / other, other / one) >= LEAST)


def standing_out(page, box):
    pixels = light(page, box)
    return differing(pixels, np.median(pixels))


def test_a_menu_shows_its_arrow(page):
    box = shown(page, "labs.bellman()").get_by_label("Policy").bounding_box()
    end = {"x": box["x"] + box["width"] - 18, "y": box["y"] + 4, "width": 15}
    assert standing_out(page, end | {"height": box["height"] - 8}) > 8


def test_the_darkest_colours_show_in_a_key_a_bar_and_a_scale(page):
    lab = shown(page, "labs.dashboard()")
    key = lab.locator(".k-key", has_text="well sampled").locator("i").bounding_box()
    assert standing_out(page, key) > 20
    for dark in lab.locator(".k-track span").first, lab.locator(".k-scale span").first:
        box = dark.bounding_box()
        top = {"x": box["x"] + 3, "y": box["y"] - 3, "width": 10, "height": 6}
        pixels = light(page, top)
        assert differing(pixels, pixels[0, 0]) >= 10


@pytest.mark.parametrize("language", ["en", "xx"])
def test_a_committed_choice_stands_out_from_the_others(page, language):
    card = shown(page, "exercises.ask('07-predict')", language)
    other, chosen = card.get_by_role("radio").all()[:2]
    chosen.click()
    card.get_by_role("button").first.click()
    expect(chosen).to_be_disabled()
    boxes = [each.bounding_box() | {"width": 12, "height": 12} for each in (chosen, other)]
    assert differing(*(light(page, box) for box in boxes)) > 40
