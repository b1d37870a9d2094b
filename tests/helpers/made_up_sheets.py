"""The sheets in the made-up language of pseudo.py."""

import re
from collections import defaultdict
from functools import cache

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from kurs import words
from kurs.homework.notebooks import source_notebook
from tests.helpers.pseudo import pseudo, pseudo_language

KEPT = re.compile(r"(\$\$[^$]+\$\$|\$[^$\n]+\$|</?[a-z]+>|\\n)")


@cache
def english_of(sheet):
    """By catalogue, each text with its context."""
    found = defaultdict(set)

    def noting(name):
        return lambda context, english: found[name].add((context, english)) or english

    with words.speaking("en"):
        source_notebook(sheet, "any", True, noting)
    return found


def respelt(english):
    pieces = KEPT.split(english)
    pieces[::2] = map(pseudo, pieces[::2])
    return "".join(pieces)


def write_made_up(folder, sheet):
    """Catalogues for "xx", with this one sheet."""
    with pseudo_language(folder):
        (folder / "xx/sheets").mkdir(exist_ok=True)
    for name, entries in english_of(sheet).items():
        catalogue = Catalog(locale="ar", fuzzy=False)
        for context, english in entries:
            catalogue.add(english, respelt(english), context=context)
        with (folder / f"xx/{name}.po").open("wb") as file:
            write_po(file, catalogue)
