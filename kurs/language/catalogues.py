"""A language: its gettext catalogue, and the ways of writing that the catalogue sets."""

import gettext
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

ENGLISH = "en"


def entries(path: Path) -> "Catalog":
    from babel.messages import pofile

    return pofile.read_po(BytesIO(path.read_bytes()))


def read_catalogue(path: Path) -> gettext.NullTranslations:
    """Compiled as it is read, so that there is no binary copy to go stale."""
    from babel.messages import mofile

    mofile.write_mo(compiled := BytesIO(), entries(path))
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))


class Language:
    def __init__(self, code: str, folder: Path) -> None:
        self.code, self.folder = code, folder / code
        english = code == ENGLISH
        self.catalogue = (
            gettext.NullTranslations() if english else read_catalogue(self.folder / "kurs.po")
        )
        pgettext = self.catalogue.pgettext
        # Translators: the name of your language, in your language.
        self.name = pgettext("name of this language", "English")
        # Translators: "rtl" for a language that is written from right to left.
        self.right_to_left = pgettext("direction of writing", "ltr") == "rtl"
        # Translators: the decimal mark is a point, as in code. If your readers know a decimal
        # comma, put a narrow no-break space (U+202F) here.
        self.between_thousands = pgettext("between thousands", ",")
        self.percentage = pgettext("percentage", "{number}%")
        self.between = {
            ",": pgettext("between the items of a list", ", "),
            ";": pgettext("between long items of a list", "; "),
            "or": pgettext("between alternatives", " or "),
        }
        # Translators: pairs of a small letter and its capital, with spaces between the pairs.
        pairs = pgettext("small and capital letters that pair unusually", "iI").split()
        self.capitals = str.maketrans({pair[0]: pair[-1] for pair in pairs})
        self.small_letters = str.maketrans({pair[-1]: pair[0] for pair in pairs})
        # Translators: an article that is joined to its noun, or "-" if there is none.
        self.article = pgettext("what a word's initial skips", "-").strip("-")
