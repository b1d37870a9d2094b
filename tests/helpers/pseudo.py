"""A made-up language that is long and runs from right to left, for finding what breaks in one."""

import re
from contextlib import contextmanager
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from string import ascii_lowercase

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

import kurs.words
from kurs import contents

PACKAGE = Path(kurs.words.__file__).parent
# Hebrew letters, which are wider than joined Arabic ones, under Arabic's six plural forms.
HEBREW = "".join(map(chr, range(0x5D0, 0x5EA)))
LETTERS = str.maketrans(ascii_lowercase, HEBREW)
GAP_OR_WORD = re.compile(r"\{[^{}]*\}|`[^`]*`|([A-Za-z]+)")


def pseudo(message):
    """Each word respelt, and the sentence about 40% longer. Gaps and `code` are kept."""

    def stretched(found):
        word = (found[1] or "").lower().translate(LETTERS)
        return "".join(islice(cycle(word), round(1.5 * len(word)))) or found[0]

    return GAP_OR_WORD.sub(stretched, message)


@cache
def messages():
    """Each message of the library and the course, with its context. A plural is a pair."""
    found = [*extract_from_dir(PACKAGE), *extract_from_dir(contents.FOLDER)]
    return frozenset((text, context) for _, _, text, _, context in found)


@contextmanager
def pseudo_language(folder):
    """Speak "xx". Another process can then call `kurs.words.use("xx", folder)`."""
    catalogue = Catalog(locale="ar", fuzzy=False)
    for text, context in messages():
        if context == "direction of writing":
            translated = "rtl"
        elif context == "between thousands":
            translated = "\u202f"
        elif isinstance(text, tuple):  # a last letter tells the forms apart
            forms = range(catalogue.num_plurals)
            translated = [pseudo(text[form != 1]) + HEBREW[form] for form in forms]
        else:
            translated = pseudo(text)
        catalogue.add(text, translated, context=context)
    path = Path(folder) / "xx/kurs.po"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue)
    kurs.words.use("xx", folder)
    try:
        yield
    finally:
        kurs.words.use("en")
