"""Faults of layout in a browser, clicking on a map, and resizing."""

# Each line of text that is too small, leaves the lab, is cut off by a box, or lies on another.
FAULTS = """lab => {
    const frame = lab.getBoundingClientRect(), faults = [], lines = [];
    const beyond = (a, b) => a.left < b.left - 1.5 || a.right > b.right + 1.5;
    const walker = document.createTreeWalker(lab, NodeFilter.SHOW_TEXT);
    for (let node; node = walker.nextNode(); ) {
        const words = node.data.trim(), owner = node.parentElement, range = new Range();
        range.selectNodeContents(node);
        for (const box of words ? range.getClientRects() : []) {
            const group = owner.closest('g');  // hidden SVG text keeps its box
            if (!box.width || (group && getComputedStyle(group).display == 'none')) continue;
            if (parseFloat(getComputedStyle(owner).fontSize) < 11) faults.push(`small: ${words}`);
            if (beyond(box, frame)) faults.push(`outside: ${words}`);
            for (let up = owner; up !== lab; up = up.parentElement) {
                const edge = up.getBoundingClientRect(), look = getComputedStyle(up);
                const below = look.overflowY !== 'visible' && box.bottom > edge.bottom + 2;
                if (look.overflowX !== 'visible' && (beyond(box, edge) || below))
                    faults.push(`clipped: ${words}`);
            }
            if (!owner.matches('i')) lines.push([words, box]);
        }
    }
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1.5
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.3 * a.height;
    lines.forEach(([words, a], i) => lines.slice(0, i).forEach(([other, b]) =>
        meet(a, b) && faults.push(`overlap: ${words} and ${other}`)));
    return faults;
}"""


def click_tile(tile_map, column, columns, row, rows):
    box = tile_map.bounding_box()
    tile_map.click(
        position={
            "x": (column + 0.5) / columns * box["width"],
            "y": (row + 0.5) / rows * box["height"],
        }
    )


def box_of(lab, name):
    return lab.locator(f'.widget-slider:has(label:text-is("{name}")) .widget-readout')


def resize(page, width, height):
    """And wait for the layout: JupyterLab answers on one frame, and a lab on the next."""
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_function(f"innerWidth == {width} && innerHeight == {height}")
    settle(page)


def settle(page):
    page.evaluate("""async () => {
        for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    }""")
