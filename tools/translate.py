"""Bring catalogues up to date with the English: `python -m tools.translate [LANGUAGE ...]`.

A new language gets empty ones. Then all that is missing, stale or unfaithful is listed.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from textwrap import shorten

from babel import UnknownLocaleError
from babel.messages import pofile
from babel.messages.catalog import Catalog, Message

from kurs import contents, words
from kurs.base import files
from kurs.language.texts import CODE
from tools.faithful import faults
from tools.listing import shown
from tools.templates import LIBRARY, templates

# Babel's other headers hold dates and made-up addresses.
_NEEDLESS = re.compile(rb'\A(?:#.*\n)*|^"(?:Proj|Report|POT?-|Last-|Language-|Generated).*\n', re.M)


def path_of(language: str, folder: Path) -> Path:
    return (
        words.CATALOGUES / language / "kurs.po" if folder == LIBRARY else folder / f"{language}.po"
    )


def read(language: str, folder: Path) -> Catalog:
    path = path_of(language, folder)
    if not path.exists():
        return Catalog(locale=language, fuzzy=False)
    return pofile.read_po(BytesIO(path.read_bytes()), abort_invalid=True)


def write(language: str, folder: Path, catalogue: Catalog) -> None:
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "95% of" for a format
    content = BytesIO()
    pofile.write_po(content, catalogue, 100, ignore_obsolete=True, include_lineno=False)
    header, gap, entries = content.getvalue().partition(b"\n\n")
    header = _NEEDLESS.sub(b"", header + b"\n").rstrip()
    files.replace(path_of(language, folder), header + gap + entries)


def _is_done(message: Message | None) -> bool:
    """Whether it has all its forms, and is not marked as fuzzy."""
    if message is None or not message.string or message.fuzzy:
        return False
    return isinstance(message.string, str) or all(message.string)


def update(language: str, more: Iterable[Catalog] = ()) -> None:
    """A paragraph whose English has changed keeps its translation, marked as fuzzy.

    A message that has none takes that of any other catalogue, so it keeps it when it moves.
    """
    folders = dict.fromkeys([*templates(), *sorted(contents.FOLDER.glob("[!.]*"))])
    catalogues = {folder: read(language, folder) for folder in folders}
    elsewhere = {
        (message.id, message.context): message.string
        for catalogue in [*catalogues.values(), *more]
        for message in filter(_is_done, catalogue)
    }
    for folder, template in templates().items():
        catalogue = catalogues[folder]
        for wanted in filter(lambda message: message.id, template):
            given = catalogue.get(wanted.id, wanted.context)
            translation = elsewhere.get((wanted.id, wanted.context))
            if translation and not (given and given.id == wanted.id and _is_done(given)):
                catalogue.delete(wanted.id, wanted.context)
                catalogue.add(wanted.id, translation, context=wanted.context)
        catalogue.update(template, update_creation_date=False)
        write(language, folder, catalogue)


def _quoted(message: Message) -> str:
    english = message.id if isinstance(message.id, str) else message.id[0]
    return f"“{shorten(english, 70, placeholder=' …')}”"


def _of_a_message(wanted: Message, given: Message | None, spoken: words.Language) -> Iterator[str]:
    forms = [given.string] if given and isinstance(given.string, str) else given and given.string
    if not (given and forms and all(forms)):
        yield "it has no translation"
    elif given.fuzzy or given.id != wanted.id:
        yield "its English has changed. Mend the translation, and take off the mark `fuzzy`"
    else:
        one, english = ("", wanted.id) if isinstance(wanted.id, str) else wanted.id
        for form in forms:
            yield from faults(english, form, spoken, wanted.context, one=one)


def problems(language: str, *folders: Path) -> Iterator[str]:
    """Each names the catalogue and the paragraph."""
    spoken = words.Language(language, words.CATALOGUES)
    for folder in folders or templates():
        template, catalogue = templates()[folder], read(language, folder)
        file = shown(path_of(language, folder))
        for wanted in filter(lambda message: message.id, template):
            given = catalogue.get(wanted.id, wanted.context)
            for fault in dict.fromkeys(_of_a_message(wanted, given, spoken)):
                yield f"{file}: {_quoted(wanted)} in {wanted.locations[0][0]}: {fault}."
        for old in catalogue:
            # The library's comments are wanted only while a listed lesson shows them.
            resting = folder == LIBRARY and old.context == CODE
            if old.id and not resting and template.get(old.id, old.context) is None:
                yield f"{file}: {_quoted(old)} is no longer in the English. Run `make messages`."


if __name__ == "__main__":
    chosen = sys.argv[1:] or words.languages()[1:]
    try:
        for each in chosen:
            update(each)
    except (UnknownLocaleError, ValueError) as error:
        sys.exit(f"{error}. Name a language by its code, such as tr or pt_BR.")
    sys.exit("\n".join(problem for each in chosen for problem in problems(each)) or None)
