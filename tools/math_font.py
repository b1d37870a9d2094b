"""Cut the pages' maths font from Latin Modern Math: `python -m tools.math_font FILE`.

FILE is latinmodern-math.otf, which Debian has in fonts-lmodern. It needs `pip install brotli`.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FONT = Path(__file__).parents[1] / "kurs/command/font/kurs-math.woff2"
NAME = "KursMath"  # the licence asks that a changed font be renamed
NOTICE = (
    "A changed part of Latin Modern Math, copyright 2012-2014 B. Jackowski, P. Strzelczyk and "
    "P. Pianowski. Under the GUST Font License: http://www.gust.org.pl/fonts/licenses/"
)
PRIMES = [*map(ord, "′″‴⁗")]
KEPT = {
    "Latin, with Turkish": "20-7E A0-FF 11E-11F 130-131 15E-15F",
    "accents": "2C6-2DC 300-30C 332 338 20D6-20D7",
    "Greek": "391-3F5",
    "punctuation and letterlike signs": "2000-2044 2057 2102-2138",
    "arrows": "2190-2195 21A6 21D0-21D4 27F5-27FC",
    "operators": "2200-222B 2234-2237 223C-2248 2250-2271 227A-227B 2282-2289 2295-2299",
    "more operators": "22A2-22A5 22C0-22C6 22EE-22F1 25A1 2A7D-2A7E",
    "brackets and braces": "2308-230B 23DE-23DF 27E8-27E9",
    "bold, italic, bold italic and script letters": "1D400-1D4B5",
    "blackboard capitals": "1D538-1D550",
    "bold, italic and bold italic Greek": "1D6A8-1D755",
    "bold and blackboard digits": "1D7CE-1D7D9",
}


def cut(source: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    # A prime is always set as a superscript, so it takes the shape that is not raised already.
    lowered = {code: f"{font.getBestCmap()[code]}.st" for code in PRIMES}
    for table in font["cmap"].tables:
        if table.isUnicode():
            table.cmap |= lowered
    options = subset.Options(layout_features=[], hinting=False, desubroutinize=True)
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=subset.parse_unicodes(" ".join(KEPT.values())))
    cutter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 6):
            record.string = NAME
        elif record.nameID == 0:
            record.string = NOTICE
    font["CFF "].cff.fontNames = [NAME]
    font.flavor = "woff2"
    font.save(FONT)


if __name__ == "__main__":
    cut(sys.argv[1])
