"""nbgrader's feedback page, with its labels and its direction in the course's language."""

import re
from typing import Any

from jinja2.ext import Extension
from nbconvert.exporters import HTMLExporter

from kurs import words
from kurs.homework.plugins import internals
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
# What else is looked for in the template. nbgrader may change any of it: see test_internals.py.
ITS_OWN = "resources.nbgrader"  # which is in none of the templates that it builds on
SCORE = r"-?\{\{[^}]*round\(2\) \}\}(?: / \{\{.*?\}\})?"
NAME = r"(?<=<h4>)\{\{.*?\}\}|<code>.*?</code>"
MARKUP = "<html>", "</head>", "panel-heading", "panel-footer", "pull-right", "rendered_html"
RIGHT_TO_LEFT = """<style>
.panel-heading, .panel-footer, .rendered_html { direction: rtl; }
.panel-heading .pull-right { float: left !important; }
.rendered_html :is(th, td) { text-align: start !important; padding-inline-end: 1em; }
.rendered_html pre { direction: ltr; }
.output_subarea pre, .highlight :is(.sd, .c1) { unicode-bidi: plaintext; }
</style>"""


def lacking(template: str) -> list[str]:
    texts = [text for text in [*LABELS, *MARKUP] if text not in template]
    forms = {"a score": SCORE, "a name": NAME}
    return texts + [what for what, form in forms.items() if not re.search(form, template)]


def _worded(template: str) -> str:
    language = words.present()
    if language.right_to_left:
        template = re.sub(f"{SCORE}|{NAME}", r'<bdi dir="ltr">\g<0></bdi>', template)
        template = template.replace("</head>", f"{RIGHT_TO_LEFT}</head>")
    template = template.replace("<html>", f'<html lang="{language.code}">')
    any_label = "|".join(map(re.escape, sorted(LABELS, key=len, reverse=True)))
    shown = {label: words.said(label) for label in LABELS}
    return re.sub(any_label, lambda label: f"{{{{ {shown[label[0]]!r} | e }}}}", template)


class _Wording(Extension):
    """It changes the page's template, and so never a word that a student wrote."""

    template = ""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        if ITS_OWN not in source:
            return source
        self.template += source
        return _worded(source)


class Page(Speaking, HTMLExporter):
    def from_notebook_node(self, *arguments: Any, **options: Any) -> Any:
        if self.language == words.ENGLISH:
            return super().from_notebook_node(*arguments, **options)
        wording = self.environment.extensions.setdefault("kurs", _Wording(self.environment))
        page = super().from_notebook_node(*arguments, **options)
        if lost := lacking(wording.template):
            what = f"{', '.join(map(repr, lost))} in its feedback template"
            self.log.warning("%s The page may be partly in English.", internals.changed(what))
        return page
