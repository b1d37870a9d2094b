"""A built lesson's prose."""

import re

import nbformat

# No English sentence gets far without one of these, and none is a word of Turkish.
ENGLISH = re.compile(r"(?<![\w'’`.=\"-])(the|and|of|is|are|with|from|for|that|your|has)(?![\w`=])")


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def prose(path):
    return "\n".join(cell.source for cell in cells(path, "markdown"))


def title(path):
    return re.search("^# (.*)", prose(path), re.M)[1]
