"""Reading a lab as a person does: from the marks sent to the browser, by its own axes and keys."""

import json
import re
from collections import defaultdict

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib import colormaps
from matplotlib.colors import to_rgb

KINDS = {
    "━": "line", "╍": "dashed level", "●": "dots", "•": "specks", "—": "dashes", "■": "bars",
    "□": "outlines", "▒": "band",
}  # fmt: skip
VIRIDIS = colormaps["viridis"](np.linspace(0, 1, 256))[:, :3]
WARPS = [(np.asarray, np.asarray), (np.sqrt, np.square), (np.log10, lambda x: 10**x)]
WARPS += [(lambda x: np.abs(x) ** -0.5, lambda y: -(y**-2.0))]


def number(text):
    return float(re.sub("[,%()[\\]]", "", text).replace("−", "-").replace("∞", "inf"))


def numbers(outline):
    return np.array(re.findall(r"-?\d*\.?\d+", outline), float)


def style(node, name):
    return re.search(rf"(?:^|;){name}:([^;]+)", node["style"])[1]


def share(node, name):
    return number(style(node, name)) / 100


def lightness(colour):
    """How far along viridis a colour is."""
    return np.abs(VIRIDIS - to_rgb(colour)).sum(axis=1).argmin()


def ruler(ticks, side):
    """From places to values, by the first kind of axis that fits the tick labels."""
    places, values = np.array([(share(tick, side), number(tick.text)) for tick in ticks]).T
    for warp, back in WARPS:
        with np.errstate(all="ignore"):
            warped = warp(values)
        line = np.polyfit(places, warped, 1)
        if np.abs(np.polyval(line, places) - warped).max() < 1e-3 * np.ptp(warped):
            return lambda at, back=back, line=line: back(np.polyval(line, at))
    raise AssertionError("The ticks fit no axis")


class TileMap:
    def __init__(self, node):
        self.name, self.node = node.select_one(".k-name").text, node
        drawing = node.select_one(".k-tile-map svg")
        self.columns, self.rows = map(int, drawing["viewbox"].split()[2:])
        self.full, self.dots = self._coloured(".k-full"), self._coloured(".k-thin")
        self.crossed, self.ends = set(self._coloured(".k-crossed")), set(self._coloured(".k-ends"))
        self.row_labels = [label.text for label in node.select(".k-left span")]
        self.column_labels = [label.text for label in node.select(".k-columns span")]

    def tile(self, x, y):
        return int(y) * self.columns + int(x)

    def _coloured(self, layer):
        return {
            self.tile(float(x), float(y)): path["stroke"]
            for path in self.node.select(f"{layer} path")
            for x, y in re.findall(r"M([\d.]+) ([\d.]+)", path["d"])
        }

    @property
    def written(self):
        """For each tile, its texts by where they are: "middle", "up", "right", "down" or "left"."""
        found = defaultdict(lambda: defaultdict(list))
        for text in sorted(self.node.select("text"), key=lambda text: float(text["dy"][:-2])):
            x, y = number(text["x"]) / 100 * self.columns, number(text["y"]) / 100 * self.rows
            if text.text != "S" or x % 1 > 0.25:
                found[self.tile(x, y + 0.01)][side(x % 1 - 0.5, y % 1 - 0.5)].append(text.text)
        return found

    @property
    def texts(self):
        return {tile: places["middle"] for tile, places in self.written.items()}

    @property
    def arrows(self):
        """For each tile, the ways that its triangles point: from the longest edge to the tip."""
        found = defaultdict(set)
        for path in self.node.select(".k-arrows"):
            for corners in numbers(path["d"]).reshape(-1, 3, 2):
                edges = np.linalg.norm(np.roll(corners, 1, 0) - np.roll(corners, 2, 0), axis=1)
                pointing = corners[edges.argmax()] - corners.mean(axis=0)
                found[self.tile(*corners.mean(axis=0))].add(
                    side(*pointing / np.abs(pointing).max())
                )
        return dict(found)

    @property
    def badges(self):
        return {
            self.tile(
                round(share(b, "left") * (self.columns - 1)),
                round(share(b, "top") * (self.rows - 1)),
            ): b.text
            for b in self.node.select(".k-tile-map b")
        }

    @property
    def picked(self):
        x, y, wide, high, _ = numbers(self.node.select_one(".k-picked")["d"]).astype(int)
        return [self.tile(x + i, y + j) for j in range(high) for i in range(wide)]

    @property
    def steps(self):
        return json.loads(self.node.select_one(".k-tile-map")["data-tiles"])[2:]


def side(x, y):
    if max(abs(x), abs(y)) < 0.1:
        return "middle"
    return ("left", "right")[int(x > 0)] if abs(x) > abs(y) else ("up", "down")[int(y > 0)]


class Panel:
    def __init__(self, node):
        self.node, self.text = node, node.get_text("\n")
        self.key = {" ".join(entry.text.split()[1:]): entry.i for entry in node.select(".k-key")}

    def _entry(self, label):
        (sign,) = [sign for text, sign in self.key.items() if re.match(label, text)]
        return sign

    def series(self, label):
        """The x and y of the marks that look like a key entry. For a bar, its middle and top."""
        sign = self._entry(label)
        kinds = [f"k-{kind}" for kind in KINDS[sign.text].split()]
        paths = self.node.find_all("path", class_=kinds, color=style(sign, "color"))
        found = numbers(" ".join(path["d"] for path in paths)) / 10_000
        if kinds[0] in ("k-bars", "k-outlines"):
            left, _, y, right, _ = found.reshape(-1, 5).T
            x = (left + right) / 2
        elif kinds[0] == "k-dashes":
            left, y, right = found.reshape(-1, 3).T
            x = (left + right) / 2
        else:
            x, y = found.reshape(-1, 3 if kinds[0] in ("k-dots", "k-specks") else 2).T[:2]
        return self.across(x), ruler(self.node.select(".k-left span"), "top")(y)

    def across(self, places):
        ticks = self.node.select(".k-below span")
        try:
            return ruler(ticks, "left")(places)
        except (AssertionError, np.linalg.LinAlgError):  # each tick stands alone: take the nearest
            at = np.array([share(tick, "left") for tick in ticks])
            return np.array([number(ticks[np.abs(at - x).argmin()].text) for x in places])

    @property
    def bars(self):
        """By name: the text, and each part's length as a share of the track, negative leftwards."""
        cells = self.node.select(".k-bar-rows > div")
        return {
            name.text: (
                text.text,
                [
                    (share(p, "left"), share(p, "width"), style(p, "background"))
                    for p in track.select("span:not(.k-margin)")
                ],
            )
            for name, track, text in zip(cells[::3], cells[1::3], cells[2::3], strict=True)
        }

    @property
    def rows(self):
        lines = self.node.select("tr, .k-cards > div")
        return [
            [cell.text.replace("\xa0", " ") for cell in line.find_all(recursive=False)]
            for line in lines
        ]

    @property
    def tile_maps(self):
        return [TileMap(node) for node in self.node.select(".k-map")]

    def between(self, colour):
        """The least and the most that the colour key lets a colour stand for."""
        stops = self.node.select(".k-scale span")
        shades, values = (
            [lightness(style(s, "--shade")) for s in stops],
            [number(s.text) for s in stops],
        )
        low, high = np.interp(lightness(colour) + np.array([-11, 11]), shades, values)
        return low - 0.006 * abs(low), high + 0.006 * abs(high)  # the key's numbers are rounded

    def assert_shows(self, tile_map, values, counts=None):
        """Blank with no samples, a dot with 1 to 4, and otherwise full, in its value's colour."""
        counts = np.where(np.isnan(values), 0, 5) if counts is None else np.asarray(counts)
        full = {
            tile: c
            for tile, c in tile_map.full.items()
            if tile < len(values) and tile not in tile_map.crossed | tile_map.ends
        }
        assert set(full) == set(np.flatnonzero(counts >= 5))
        assert set(tile_map.dots) == set(np.flatnonzero((counts > 0) & (counts < 5)))
        ranges = {
            colour: self.between(colour) for colour in {*full.values(), *tile_map.dots.values()}
        }
        for tile, colour in (full | tile_map.dots).items():
            assert ranges[colour][0] <= values[tile] <= ranges[colour][1], tile


class Seen:
    def __init__(self, html):
        self.page = BeautifulSoup(html, "html.parser")
        self.text = self.page.get_text("\n")

    def __getitem__(self, title):
        """The panel whose title begins so."""
        (found,) = [b for b in self.page.select(".k-head > b") if re.match(title, b.text)]
        return Panel(found.parent.parent)


def seen(lab, **moves):
    """Move the controls one at a time, as a hand would, and look."""
    for name, value in moves.items():
        lab.controls[name].value = value
    assert lab.error is None, lab.error
    return Seen(lab.view.html)


def intervals(panel):
    """By name: the row's words, whether it is dotted, and its marks as the axis reads them."""
    value = ruler(panel.node.select(".k-below span"), "left")
    found = {}
    for track in panel.node.select(".k-reach"):
        left, width = (share(track.span, side) for side in ("left", "width"))
        marks = {"line": [value(left), value(left + width)]}
        for mark in track.select("i"):
            marks.setdefault(mark["class"][0][2:], []).append(value(share(mark, "left")))
        words, dotted = track.next_sibling.text, "k-endless" in track["class"]
        found[track.previous_sibling.text] = words, dotted, marks
    return found


def about(marks):
    return {kind: pytest.approx(places, abs=0.05) for kind, places in marks.items()}
