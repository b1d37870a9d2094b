"""The order in which a browser draws characters."""

from kurs.language.direction import RIGHT_TO_LEFT

# For each line, its left and right ends and its visible characters, from left to right.
LINES = """element => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), lines = [];
    for (let text; text = texts.nextNode();) for (let at = 0; at < text.length; at++) {
        const range = new Range();
        range.setStart(text, at);
        range.setEnd(text, at + 1);
        const {left, right, top, bottom} = range.getBoundingClientRect(), y = (top + bottom) / 2;
        if (right == left || /[\\s\\p{Cf}¶]/u.test(text.data[at])) continue;
        let line = lines.find(line => Math.abs(line.y - y) < 7);
        if (!line) lines.push(line = {y, letters: []});
        line.letters.push({left, right, letter: text.data[at]});
    }
    return lines.map(({letters}) => letters.sort((a, b) => a.left - b.left)).map(letters => ({
        left: letters[0].left, right: letters.at(-1).right,
        text: letters.map(({letter}) => letter).join(''),
    }));
}"""


def lines(locator):
    return locator.evaluate(LINES)


def drawn(locator):
    return [line["text"] for line in lines(locator)]


def rightwards(*pieces):
    """What `drawn` gives if the pieces stand from left to right, each running its own way."""
    return "".join(p[::-1] if RIGHT_TO_LEFT.search(p) else p for p in pieces).replace(" ", "")


def leftwards(*pieces):
    return rightwards(*pieces[::-1])
