"""Markdown and code in another language, a paragraph or a label at a time.

In a lesson's or a sheet's code, `_("…")` marks a string that a reader sees. The mark is taken off
when the notebook is built. Comments and docstrings need no mark.
"""

import inspect
import re
import textwrap
from collections.abc import Callable
from gettext import NullTranslations
from pathlib import Path
from typing import Any

from kurs import contents, words
from kurs.language.direction import in_order

CODE = "code"  # a catalogue's context for the words in code
Translate = Callable[[str | None, str], str]  # from a context and the English

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_WORDS_IN_CODE = re.compile(
    r'^(?P<indent> +)"""(?P<docstring>(?s:.*?))\s*"""'
    rf"|\b_\((?P<kind>f?)(?P<label>{_STRING})\)"
    rf"""|\"\"\"(?s:.*?)\"\"\"|{_STRING}|'[^'\n]*'|###.*|# fmt:.*|# (?P<comment>.+)""",
    re.M,
)
_BLOCKS = re.compile(
    r"(?P<fence>^```(?P<kind>\w*).*\n)(?P<body>(?s:.*?))^```$"
    r"|^(?:\{%.*%\}|<!--.*-->)$"
    r"|(?<=\n\n)(?P<indented>    .+(?:\n    .+)*)"
    r"|(?P<paragraph>(?:^(?!```|\{%.*%\}$|<!--).+\n?)+)",
    re.M,
)
_WORDLESS = re.compile(r"\$\$[^$]*\$\$|</\w+>|\{\{ \w+ \}\}")
_NAMED_LANGUAGE = re.compile(r'(?<=use_language\(")en(?="\))|(?<=--lang )en\b')


def _looking_in(known: NullTranslations) -> Translate:
    return lambda context, text: known.pgettext(context, text) if context else known.gettext(text)


def of_folder(folder: Path) -> Translate:
    """Into the present language. What has no translation there stays in English."""
    language = words.present()
    return _looking_in(language.in_file(folder / f"{language.code}.po"))


def folder_named(name: str) -> Path:
    """For "sheets/NAME", the folder of that sheet, or of the text that all sheets include."""
    folders = {f"sheets/{sheet.name}": sheet.folder for sheet in contents.SHEETS}
    return folders.get(name, contents.FOLDER / "shared")


def from_catalogue(name: str) -> Translate:
    """For a sheet's text, "sheets/NAME", which must have a catalogue in the present language."""
    language = words.present()
    for path in language.folder / f"{name}.po", folder_named(name) / f"{language.code}.po":
        if path.is_file() or language.code == words.ENGLISH:
            return _looking_in(language.in_file(path))
    raise ValueError(f"{language.code} has no translation of {name} yet")


def code(source: str, translate: Translate) -> str:
    """Its labels, comments and docstrings change, and nothing else."""

    def worded(found: re.Match[str]) -> str:
        if found["label"]:
            return f'{found["kind"]}"{translate(CODE, found["label"][1:-1])}"'
        if found["comment"]:
            return f"# {translate(CODE, found['comment'])}"
        if not found["docstring"]:
            return found[0]
        indent = found["indent"]
        text = translate(CODE, textwrap.dedent(indent + found["docstring"]))
        return textwrap.indent(f'"""{text}\n"""' if "\n" in text else f'"""{text}"""', indent)

    return _NAMED_LANGUAGE.sub(words.present().code, _WORDS_IN_CODE.sub(worded, source))


def source_of(function: Callable[..., Any]) -> str:
    """With its comments and docstring in the present language, if the catalogue has them."""
    source = inspect.getsource(getattr(function, "py_func", function))
    ours = (module := function.__module__).startswith(("kurs.", "kurs_content."))
    return code(source, _looking_in(words.present().of_module(module))) if ours else source


def markdown(text: str, translate: Translate) -> str:
    """Blank lines part the paragraphs, so a list or a table is one."""

    def worded(found: re.Match[str]) -> str:
        if found["fence"]:
            inside = markdown if found["kind"] == "written" else code
            return f"{found['fence']}{inside(found['body'], translate)}```"
        paragraph = (found["paragraph"] or "").removesuffix("\n")
        if not paragraph or _WORDLESS.fullmatch(paragraph) and r"\text" not in paragraph:
            return found[0]
        return translate(None, paragraph) + found[0].removeprefix(paragraph)

    return _NAMED_LANGUAGE.sub(words.present().code, _BLOCKS.sub(worded, text))


def directed(prose: str) -> str:
    """A cell of prose, set to run in the present language's direction."""
    language = words.present()
    if not language.right_to_left:
        return prose

    def marked(found: re.Match[str]) -> str:
        if found["fence"] or found["indented"]:
            return f'<div dir="ltr">\n\n{found[0]}\n\n</div>'
        return in_order(found[0], markdown=True)

    return f'<div dir="rtl" lang="{language.code}">\n\n{_BLOCKS.sub(marked, prose)}\n\n</div>'


def about_the_language() -> dict[str, Any]:
    """For a notebook's metadata, with the extension's words: two notebooks can be open at once."""
    language = words.present()
    return {
        "language": language.code,
        "direction": "rtl" if language.right_to_left else "ltr",
        "words": language.extension_words,
    }
