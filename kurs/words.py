"""Every word that a lab, card or table shows passes through here, and so through gettext.

Write whole sentences with named gaps: `_("State {state} has no data.", state=name)`.
"""

import gettext
from pathlib import Path
from string import Formatter
from typing import Any, SupportsInt

CATALOGUES = Path(__file__).parent / "locale"
_catalogue = gettext.NullTranslations()


def use(language: str, folder: str | Path = CATALOGUES) -> None:
    """Speak the language of `folder`/`language`/LC_MESSAGES/kurs.mo from now on, or "en"."""
    global _catalogue
    if language == "en":
        _catalogue = gettext.NullTranslations()
    elif isinstance(language, str) and gettext.find("kurs", folder, [language]):
        _catalogue = gettext.translation("kurs", folder, [language])
    else:
        known = ["en", *sorted(path.parts[-3] for path in Path(folder).glob("*/*/kurs.mo"))]
        raise ValueError(f"language must be one of {', '.join(known)}, not {language!r}")


def right_to_left() -> bool:
    # Translators: "rtl" for a language that is written from right to left.
    return _catalogue.pgettext("direction of writing", "ltr") == "rtl"


class _Isolating(Formatter):
    """In a right-to-left sentence, −2 and (0,1) keep their order only inside these marks."""

    def format_field(self, value: Any, format_spec: str) -> str:
        return f"\u2068{format(value, format_spec)}\u2069"


def _filled(sentence: str, gaps: dict[str, Any]) -> str:
    gaps = {name: said(value) for name, value in gaps.items()}
    return _Isolating().format(sentence, **gaps) if right_to_left() else sentence.format(**gaps)


def _(sentence: str, /, **gaps: Any) -> str:
    """The sentence in the present language."""
    translated = _catalogue.gettext(sentence)
    return _filled(translated, gaps) if gaps else str.__str__(translated)


def ngettext(one: str, many: str, n: SupportsInt, /, **gaps: Any) -> str:
    """The form of a sentence that suits the count, which fills the gap `{n}`."""
    return _filled(_catalogue.ngettext(one, many, int(n)), {"n": int(n), **gaps})


class N_(str):
    """English that is kept now and translated when it is shown, by `said`."""


def said(value: Any) -> Any:
    """An `N_` in the present language. Anything else, such as a user's own name, is unchanged."""
    return _(value) if isinstance(value, N_) else value
