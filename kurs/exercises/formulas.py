"""TeX as MathML Core, the part of MathML that every browser draws.

latex2mathml writes an older MathML, and passes on in silence whatever it does not know.
"""

import json
import re
import unicodedata
from contextlib import suppress
from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml import commands
from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

_AS_SOURCE = '<code class="unknown-tex" dir="ltr">'
# What Jupyter draws, in words that the converter knows.
_REWORDED = {
    r"\\arg\s*\\(max|min)(?![a-zA-Z])": r"\\arg\1",
    r"\\arg(?![a-zA-Z])": r"\\operatorname{arg}",
    r"(\\operatorname\*?\{\w+)\\[,; ]": "\\1\N{THIN SPACE}",
    r"\\mathrm\{([a-zA-Z])\}": r"\\mathrm{{\1}}",
    r"\\dots(?=\s*(?:[-+=]|\\times))": r"\\cdots",
    ":=": r"\\coloneq ",
    r"\\sim(?![a-zA-Z])": r"\\thicksim",
    r"\\(text|textrm|textnormal|mbox)(?=\{[^}]*(?<!\\)\$)": r"\\hbox",
    r"\\(begin|end)\{align\}": r"\\\1{align*}",
    r"\\(begin|end)\{(aligned|eqnarray\*?)\}": r"\\\1{split}",
    r"\\(begin|end)\{(gathered|gather\*?|multline\*?)\}": r"\\\1{displaylines}",
    r"\\(begin|end)\{equation\*?\}|\\label\{[^}]*\}|(?<=\\\\)\[[\d.]+\w\w\]": "",
}
_SCRIPTS = {"msub": 2, "msup": 2, "msubsup": 3, "munder": 2, "mover": 2, "munderover": 3}
_PARTS = _SCRIPTS | {"mfrac": 2, "mroot": 2}
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_TAKES_LIMITS = {"max", "min", "lim", "sup", "inf", *"∑∏⋃⋂"}
_BEFORE_A_SIGN = {*"=≈<>≤≥←→([{,"}
_ACCENTS = {"^": "ˆ", "~": "˜"} | {mark: mark for mark in "¯˙¨ˇ˘´`˚"}
_RULES = {"mover": "border-top: 1px solid; padding-top: 2px", "munder": "border-bottom: 1px solid"}
_ENCLOSURES = {
    "box": "border: 1px solid; padding: 0.25em",
    "updiagonalstrike": "background: linear-gradient(to top left, #0000 47%, gray 0 53%, #0000 0)",
}


def _styled(letter: str, style: str) -> str:
    """Chromium knows a bold or blackboard letter only as a character of its own."""
    name = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    style = style.upper().replace("-ITALIC", " ITALIC")
    for prefix in f"MATHEMATICAL {style}", style.replace("FRAKTUR", "BLACK-LETTER"):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return letter


def _mend_symbol(node: Element, in_script: bool) -> None:
    text = unescape(node.text or "")
    if node.get("minsize") and (code := convert_symbol(text)):  # as in \big\{
        text = chr(int(code, 16))
    if node.tag == "mtext" and re.search(r"(?<!\\)\$", text):
        raise ValueError(text)
    text = re.sub(r"\\([%$&#_])", r"\1", text)
    if "\\" in text[:-1] or (node.tag == "mi" and node.text in ("&", "\\")):
        raise ValueError(text)
    if node.tag != "mtext" and node.get("mathvariant", "normal") != "normal":
        style = node.attrib.pop("mathvariant")
        text = "".join(_styled(letter, style) for letter in text)
    if node.tag == "mi" and (text in (":", ";") or f"\\{text}" in commands.FUNCTIONS):
        node.tag = "mo"
    if node.tag == "mo" and text[:2].isalpha():
        node.attrib |= {"lspace": "0.167em", "rspace": "0.167em"}
    elif node.tag == "mo" and (in_script or node.get("minsize") or text in ("|", "‖", "/")):
        node.attrib |= {"lspace": "0", "rspace": "0"}
    elif node.tag == "mi" and re.fullmatch("[Α-Ω]", text):
        node.set("mathvariant", "normal")
    node.text = "∗" if (node.tag, text) == ("mo", "*") else text


def _mend(node: Element, in_script: bool = False) -> None:
    if len(node) != _PARTS.get(node.tag, len(node)):
        raise ValueError(node.tag)
    _mend_symbol(node, in_script)
    for place, part in enumerate(node):
        _mend(part, in_script or (place > 0 and node.tag in _SCRIPTS))
        if part.text == "−" and place and node[place - 1].text in _BEFORE_A_SIGN:
            part.set("form", "prefix")
    if node.tag in _LIMITS and (node[0].text in _TAKES_LIMITS or node[0].get("movablelimits")):
        node.tag = _LIMITS[node.tag]
        node[0].set("movablelimits", "true")
    elif node.tag in _RULES and node[1].text == "―":  # which Chromium would not stretch
        node.remove(node[1])
        node.tag, node.attrib = "mrow", {"style": _RULES[node.tag]}
    elif node.tag == "mover" and node[1].text in _ACCENTS:
        node.set("accent", "true")
        node[1].text = _ACCENTS[node[1].text]
        if len(node[0].findall(".//mi")) < 2:
            node[1].set("stretchy", "false")
    elif node.tag == "menclose":
        node.tag, node.attrib = "mrow", {"style": _ENCLOSURES[node.attrib["notation"]]}


def _require_known(tex: str) -> None:
    """The faults that leave no trace in the MathML."""
    tokens = re.findall(r"\\begin\s*\{.*?\}|\\[a-zA-Z]+|\\.|[{}]", tex)
    if tokens.count("{") != tokens.count("}"):
        raise ValueError(tex)
    known = {*commands.CONVERSION_MAP, *commands.LOCAL_FONTS, *commands.MATH_NON_FONT_COMMANDS}
    for token in tokens:
        name = re.sub(r"begin\s*\{(.*)\}", r"\1", token)
        if token.startswith((r"\begin", r"\math")) and name not in known:
            raise ValueError(token)


def formula(tex: str, *, wide: bool) -> str:
    """TeX that is unknown or broken is shown as its source, which `unknown_in` finds."""
    reworded = tex
    for pattern, words in _REWORDED.items():
        reworded = re.sub(pattern, words, reworded)
    try:
        _require_known(reworded)
        math = convert_to_element(reworded, display="block" if wide else "inline")
        _mend(math)
    except Exception:  # the converter's errors share no base class
        return f"{_AS_SOURCE}{escape(tex)}</code>"
    math.attrib |= {"dir": "ltr", "style": "padding: 3px 0"}
    return tostring(math, encoding="unicode", short_empty_elements=False)


def unknown_in(html: str) -> list[str]:
    """Each formula that is shown as its source, once. A verdict waits as JSON in an attribute."""
    sources = re.findall(f"{_AS_SOURCE}(.*?)</code>", html, re.S)
    waiting = re.findall(r'<code class=\\"unknown-tex.*?>(.*?)</code>', unescape(html))
    sources += [json.loads(f'"{tex}"') for tex in waiting]
    return list(dict.fromkeys(" ".join(unescape(tex).split()) for tex in sources))
