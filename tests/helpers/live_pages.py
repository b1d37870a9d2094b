"""Writing pages whose labs are live, and reading them as a visitor does."""

from contextlib import redirect_stderr
from io import StringIO

from kurs.command.main import main

SHOWS = """(lab, html) => {
    const [wanted, shown] = [document.createElement('template'), lab.querySelector('.kurs-frame')];
    wanted.innerHTML = html;
    const picture = shown.firstChild.cloneNode(true);
    picture.querySelectorAll('.k-panel').forEach(panel => panel.removeAttribute('data-of-state'));
    return shown.className.trim() == 'kurs-frame' && picture.isEqualNode(wanted.content.firstChild);
}"""


def export(folder, out, *options):
    """Gives the status, and the warnings."""
    with redirect_stderr(StringIO()) as warnings:
        return main(["html", str(out), "--from", str(folder), *options]), warnings.getvalue()


def wait_until_it_shows(lab, html):
    lab.page.wait_for_function(
        f"([lab, html]) => ({SHOWS})(lab, html)", arg=[lab.element_handle(), html], timeout=20_000
    )


def drag_by_finger(slider, start, end):
    """From one share of the track to another, in Chromium."""
    box, session = slider.bounding_box(), slider.page.context.new_cdp_session(slider.page)
    for step in range(11):
        share = start + (end - start) * step / 10
        finger = {
            "x": box["x"] + 8 + share * (box["width"] - 16),
            "y": box["y"] + box["height"] / 2,
        }
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [finger]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
