"""A language: its gettext catalogues, and the ways of writing that they set.

The library's catalogue is kurs/locale/CODE/kurs.po. A folder of the course has its own, CODE.po.
"""

import gettext
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from kurs import contents

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

OF_THE_LIBRARY = Path(__file__).parents[1] / "locale"


def entries(path: Path) -> "Catalog":
    from babel.messages import pofile  # English does without Babel

    return pofile.read_po(BytesIO(path.read_bytes()))


def _compiled(catalogue: "Catalog") -> gettext.NullTranslations:
    """At each start, so that there is no binary copy to go stale."""
    from babel.messages import mofile

    mofile.write_mo(binary := BytesIO(), catalogue)
    return gettext.GNUTranslations(BytesIO(binary.getvalue()))


class Language:
    def __init__(self, code: str, folder: Path) -> None:
        self.code, self.folder = code, folder / code
        self.catalogue = gettext.NullTranslations()
        self.extension_words = {}
        self._by_file: dict[Path, gettext.NullTranslations] = {}
        self._by_module: dict[str, gettext.NullTranslations] = {}
        if code != contents.ENGLISH:
            self.catalogue = _compiled(found := entries(self.folder / "kurs.po"))
            self.extension_words = {
                entry.id: entry.string
                for entry in found
                if any(file.startswith("extension/") for file, _line in entry.locations)
            }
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

    def in_file(self, path: Path) -> gettext.NullTranslations:
        """Read when first wanted. What it lacks is looked up in the library's catalogue."""
        if not path.is_file():
            return self.catalogue
        if path not in self._by_file:
            found = _compiled(entries(path))
            found.add_fallback(self.catalogue)
            self._by_file[path] = found
        return self._by_file[path]

    def of_module(self, module: str) -> gettext.NullTranslations:
        if module not in self._by_module:
            folder = contents.folder_of(module)
            found = self.in_file(folder / f"{self.code}.po") if folder else self.catalogue
            self._by_module[module] = found
        return self._by_module[module]
