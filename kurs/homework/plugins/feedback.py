"""nbgrader's feedback page, with its labels and its direction in the course's language."""

import re
from typing import Any

from jinja2.ext import Extension
from nbconvert.exporters import HTMLExporter

from kurs import words
from kurs.homework.plugins.exporters import Speaking
from kurs.words import N_

LABELS: list[str] = [
    # Translators: this and the next few are labels on the page that tells a student her marks.
    N_("Score:"),
    N_("Test cell"),
    N_("Coding free-response"),
    N_("Written response"),
    N_("Task"),
    N_("Comment"),
    N_("Comments:"),
    N_("Late submission penalty"),
    # Translators: a link to the top of the page.
    N_("(Top)"),
    N_("Student's answer"),
    N_("Student's task"),
    N_("Grade cell:"),
]
_LABEL = re.compile("|".join(map(re.escape, sorted(LABELS, key=len, reverse=True))))
_SCORE_OR_NAME = re.compile(
    r"-?\{\{[^}]*round\(2\) \}\}(?: / \{\{.*?\}\})?|(?<=<h4>)\{\{.*?\}\}|<code>.*?</code>"
)
RIGHT_TO_LEFT = """<style>
.panel-heading, .panel-footer, .rendered_html { direction: rtl; }
.panel-heading .pull-right { float: left !important; }
.rendered_html :is(th, td) { text-align: start !important; padding-inline-end: 1em; }
.rendered_html pre { direction: ltr; }
.output_subarea pre, .highlight :is(.sd, .c1) { unicode-bidi: plaintext; }
</style>"""


class _Worded(Extension):
    """It changes the page's template, and so never a word that a student wrote."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        language = words.present()
        if language.code == words.ENGLISH or "resources.nbgrader" not in source:
            return source
        if language.right_to_left:
            source = _SCORE_OR_NAME.sub(r'<bdi dir="ltr">\g<0></bdi>', source)
            source = source.replace("</head>", f"{RIGHT_TO_LEFT}</head>")
        source = source.replace("<html>", f'<html lang="{language.code}">')
        shown = {label: words.said(label) for label in LABELS}
        return _LABEL.sub(lambda label: f"{{{{ {shown[label[0]]!r} | e }}}}", source)


class Page(Speaking, HTMLExporter):
    def from_notebook_node(self, *arguments: Any, **options: Any) -> Any:
        self.environment.add_extension(_Worded)
        return super().from_notebook_node(*arguments, **options)
