"""After nbval has run an English lesson, its cells run again in the same kernel, last one first."""

from itertools import groupby

from nbval.plugin import IPyNbCell

from tests.helpers.course import LESSONS


def pictures(item):
    return [output.get("data", {}).get("image/png") for output in item.test_outputs]


class Again(IPyNbCell):
    def runtest(self):
        super().runtest()
        if self.first.test_outputs is not None and pictures(self) != pictures(self.first):
            self.raise_cell_error("It draws another picture when it is run again")


def again(first):
    given = {"cell_num": first.cell_num, "cell": first.cell, "options": first.options}
    item = Again.from_parent(first.parent, name=f"{first.name} again", **given)
    item.first = first
    item.add_marker("slow")
    return item


def pytest_collection_modifyitems(items):
    by_file = [(path, list(group)) for path, group in groupby(items, lambda item: item.path)]
    items.clear()
    for path, group in by_file:
        items += group
        if path in LESSONS:
            items += map(again, reversed(group))
