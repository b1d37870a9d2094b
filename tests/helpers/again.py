"""nbval runs all of a lesson's editions in one kernel, since starting one is a third of the cost.

The English notebook runs first. Its cells then run again, last one first, and then each other
edition runs from the top. test_editions.py holds that those have the same code.
"""

from collections import defaultdict

from nbval.plugin import IPyNbCell

from tests.helpers.course import LESSONS, TRANSLATIONS


def pictures(item):
    return [output.get("data", {}).get("image/png") for output in item.test_outputs]


class Again(IPyNbCell):
    def runtest(self):
        super().runtest()
        if self.first.test_outputs is not None and pictures(self) != pictures(self.first):
            self.raise_cell_error("It draws another picture when it is run again")


def copied(kind, first, parent, remark):
    given = {"cell_num": first.cell_num, "cell": first.cell, "options": first.options}
    item = kind.from_parent(parent, name=f"{first.name} {remark}", **given)
    item.first = first
    item.add_marker("slow")
    return item


def pytest_collection_modifyitems(items):
    cells = defaultdict(list)
    for item in items:
        if isinstance(item, IPyNbCell):
            cells[item.path].append(item)
    for path in filter(cells.get, LESSONS):
        english = cells[path][0].parent
        cells[path] += [copied(Again, each, english, "again") for each in reversed(cells[path])]
        for language in TRANSLATIONS:
            edition = cells.pop(path.parent / language / path.name, [])
            cells[path] += [copied(IPyNbCell, each, english, f"in {language}") for each in edition]
    others = [item for item in items if not isinstance(item, IPyNbCell)]
    items[:] = others + [item for notebook in cells.values() for item in notebook]
