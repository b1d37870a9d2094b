"""A lab in a browser, held against the same lab in this process."""

from io import BytesIO

import numpy as np
from PIL import Image

IS = """([lab, html]) => {
    const wanted = document.createElement('template');
    wanted.innerHTML = html;
    const picture = lab.querySelector('.kurs-stage > div')?.firstChild;
    return picture?.isEqualNode(wanted.content.firstChild);
}"""


def shows(shown, lab):
    shown.page.wait_for_function(IS, arg=[shown.element_handle(), lab.view.html], timeout=60_000)


def share_in_colour(shown):
    """Of its pixels on the screen. A front end's styles can leave the right HTML unpainted."""
    pixels = np.array(Image.open(BytesIO(shown.screenshot())).convert("RGB"))
    return np.mean(np.ptp(pixels, axis=2) > 40)
