"""A hand on a lab's sliders in Chromium, and a clock on what it sees."""

from playwright.sync_api import Locator, Page

DRAG_STEPS, PAUSE_MS = 40, 25
REACHING_MS = 300  # from coming to a slider until moving it
PICTURES = ".kurs-picture, .jp-RenderedImage img"

# A picture counts once it is decoded and the browser has painted the frame that holds it.
WATCH = """selector => {
    window.painted = [];
    document.addEventListener('keydown', () => { window.pressed = performance.now(); }, true);
    let last = document.querySelector(selector);
    new MutationObserver(async changes => {
        const picture = document.querySelector(selector);
        const redrawn = changes.some(change => picture?.contains(change.target));
        if (!picture || (picture === last && !redrawn)) return;
        last = picture;
        await picture.decode?.();
        requestAnimationFrame(() => setTimeout(() => window.painted.push(performance.now())));
    }).observe(document.querySelector('.jp-OutputArea, .live-lab'),
        {childList: true, attributes: true, characterData: true, subtree: true});
}"""


def watch(page: Page) -> None:
    page.locator(".noUi-handle").first.wait_for()
    page.wait_for_timeout(4000)
    page.evaluate(WATCH, PICTURES)


def key_to_picture(knob: Locator, key: str = "ArrowRight", reaching: int = REACHING_MS) -> float:
    """In seconds."""
    page = knob.page
    knob.focus()
    page.wait_for_timeout(reaching)
    page.evaluate("window.painted = []")
    page.keyboard.press(key)
    page.wait_for_timeout(100)  # asking sooner would take the browser's time
    page.wait_for_function("window.painted.length", polling=100)
    seconds = page.evaluate("window.painted[0] - window.pressed") / 1000
    knob.blur()
    page.wait_for_timeout(400)  # so that what is left of its work slows no other page
    return seconds


def drag(knob: Locator, share: float, steps: int = DRAG_STEPS) -> int:
    """Over a share of the track. Gives the pictures that were painted before letting go."""
    page, track, box = knob.page, knob.locator("xpath=../..").bounding_box(), knob.bounding_box()
    assert track and box
    knob.hover()
    page.wait_for_timeout(REACHING_MS)
    page.mouse.down()
    page.evaluate("window.painted = []")
    for step in range(1, steps + 1):
        across = box["x"] + box["width"] / 2 + share * track["width"] * step / steps
        page.mouse.move(across, box["y"] + box["height"] / 2)
        page.wait_for_timeout(PAUSE_MS)
    count = page.evaluate("window.painted.length")
    page.mouse.up()
    return count
