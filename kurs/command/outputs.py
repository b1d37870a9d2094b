"""A cell's saved output, as a piece of a page."""

import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from typing import Any

from kurs.command import fragments, questions
from kurs.exercises import EXERCISES, markup
from kurs.exercises.kinds import Exercise
from kurs.words import _

PICTURES = "image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp"


def picture_address(bundle: Mapping[str, str]) -> str | None:
    """The picture in an output or an attachment, as an address that holds it."""
    for kind in PICTURES:
        if data := bundle.get(kind):
            encoded = b64encode(data.encode()).decode() if "<svg" in data else "".join(data.split())
            return f"data:{kind};base64,{encoded}"
    return None


def _still_form(data: Mapping[str, Any], metadata: Mapping[str, Any]) -> str:
    if isinstance(metadata.get("kurs_html"), str):
        # Students' saved notebooks have either name for a tile map.
        html = metadata["kurs_html"].replace('class="k-sheet', 'class="k-tile-map')
        return f'<div class="wide">{html}</div>'
    if address := picture_address(data):
        # A picture for a sharp screen has more pixels than it is meant to take up.
        width = next((metadata[k].get("width") for k in PICTURES if k in metadata), None)
        size = f' width="{escape(str(width))}"' if width else ""
        image = f'<img src="{escape(address)}" alt="{escape(data.get("text/plain", ""))}"{size}>'
        return f'<div class="wide picture">{image}</div>'
    if "text/html" in data:
        return fragments.html(data["text/html"])
    if "text/markdown" in data or "text/latex" in data:
        return fragments.markdown(data.get("text/markdown", data.get("text/latex")))
    if "text/plain" in data:
        return fragments.printed(data["text/plain"])
    return markup.paragraph(_("This output shows only in JupyterLab."))


def question(saved: Mapping[str, Any], exercise: Exercise, notebook: str) -> str:
    data, metadata = saved["data"], saved["metadata"]
    has_verdict = re.search("^[✓→←] ", data.get("text/plain", ""), re.M)
    earlier = _still_form(data, metadata) if has_verdict else ""
    return questions.card(metadata["kurs_exercise"], exercise, notebook, earlier)


def output(saved: Mapping[str, Any], notebook: str = "") -> str:
    """`notebook` is the address at which its notebook can be opened, if there is one."""
    if saved["output_type"] == "stream":
        return fragments.printed(saved["text"], "error" if saved["name"] == "stderr" else "printed")
    if saved["output_type"] == "error":
        lines = saved["traceback"] or [f"{saved['ename']}: {saved['evalue']}"]
        return fragments.printed("\n".join(lines), "error")
    metadata = saved.get("metadata", {})
    shown = _still_form(saved["data"], metadata)
    if (name := metadata.get("kurs_exercise")) in EXERCISES:
        return question(saved, EXERCISES[name], notebook)
    if name:
        return f"<aside>{shown}</aside>"
    if "kurs_still" in metadata and "text/html" in saved["data"]:  # a lab's still is a picture
        return questions.progress(notebook)
    return shown
