"""On a page a lab offers only its stops. They hold each setting that the lesson or guide names."""

import ast
import re
from functools import cache
from typing import NamedTuple

import ipywidgets as widgets
import pytest

import kurs
from kurs import labs
from kurs.exercises import EXERCISES
from kurs.labs.field_study import RATES
from kurs.labs.settings import accepted
from kurs.worlds.examples import SHOP_RULE, inventory
from tests.helpers.course import EXAMPLE_LOG
from tests.helpers.stock import LESSONS, built_cells, needs

LAB = re.compile(r"labs\.(?!source|repeat)\w+\((?!update=|agent=).*\)")  # hers need Python
NUMBER = r"(?<![\w.,(+])−?\d+(?:,\d{3})*(?:\.\d+)?(?![\w%]|,\d)"
# Numbers that stand among the settings, but are results, sizes or places on a chart.
NOT_SETTINGS = {
    "01": ["30 periods"],
    "02": ["class 2"],
    "04": ["a value of 1"],
    "06": ["500 data sets"],
    "09": ["step 2", "30 data sets"],
    "10": ["class 0", "class 2", "9,000 steps", "108 cells", "0.1 for the"],
    "12": ["last 100", "more than 10", "worth −0.1"],
    "13": ["run 0", "state 15"],
    "14": ["above 14"],
    "17": ["exact 87.0", "stock of 2"],
}
# Settings that are named without their control's label, or without digits.
IN_OTHER_WORDS = {
    "every move costs": "step cost",
    "five episodes": "5 episodes",
    "three subscribers": "3 subscribers",
    "At rate": "At exploration",
    "table and 0.005": "table and linear step size 0.005",
    "Stay at": "exploration",
    "Raise it slowly": "exploration",
    "every move is random": "exploration 1",
}


class Section(NamedTuple):
    """A lab's cell, and the prose from its heading to it, with any question that is asked there."""

    number: str
    call: str
    stops: dict
    paragraphs: list
    questions: list


def sections():
    for number in LESSONS:
        paragraphs, questions = [], []
        for cell in built_cells(number):
            if cell.cell_type == "markdown":
                if cell.source.startswith("#"):
                    paragraphs, questions = [], []
                paragraphs += cell.source.splitlines()
            elif asked := re.fullmatch(r'exercises\.ask\("(.*)"\)', cell.source):
                questions.append(EXERCISES[asked[1]].question)
            elif LAB.fullmatch(cell.source):
                stops = cell.metadata.get("stops", {})
                yield Section(number, cell.source, stops, [*paragraphs], [*questions])


SECTIONS = list(sections())
every_lab = pytest.mark.parametrize("section", SECTIONS, ids=lambda s: f"{s.number} {s.call}")


@cache
def lab_of(call):
    names = {"labs": labs, "shop": inventory(), "rule": SHOP_RULE}
    if "trace=trace" in call:
        names["trace"] = kurs.read_log(EXAMPLE_LOG, discount=0.9)
    return eval(call, names)


def keeps_its_options(lab, name):
    if name == "state":
        return any(panel.for_state for panel in lab.picture.panels)
    return isinstance(lab.controls[name], widgets.Dropdown | widgets.ToggleButtons)


def on_the_page(section, name):
    lab = lab_of(section.call)
    if name not in section.stops and keeps_its_options(lab, name):
        return [value for _label, value in lab.controls[name].options]
    if name not in section.stops and isinstance(lab.settings[name], bool):
        return [False, True]
    return [lab.settings[name], *section.stops.get(name, [])]


def mentions(lab, text):
    """Where the text names a control that takes a number: the start, the end and the control."""
    names = {
        control.description.lower().removesuffix("s"): name
        for name, control in lab.controls.items()
        if hasattr(control, "offered")
    }
    either = "|".join(sorted(map(re.escape, names), key=len, reverse=True))
    found = re.finditer(rf"\b({either})s?\b", text, re.I)
    return [(each.start(), each.end(), names[each[1].lower()]) for each in found]


def settings_in(lab, text, every_number):
    """A number is of the control named just after it, or else of the last one named before it."""
    named = mentions(lab, text)
    for found in re.finditer(NUMBER, text):
        after = [name for start, _end, name in named if start == found.end() + 1]
        before = [
            (name, text[end : found.start()]) for _, end, name in named if end <= found.start()
        ]
        name, between = (after[0], " ") if after else before[-1] if before else (None, "")
        if every_number or between in (" ", " = ", " to "):
            yield name, float(found[0].replace("−", "-").replace(",", ""))
    for found in re.finditer(r"to (both ends|its end)", text):
        name = [name for _start, end, name in named if end <= found.start()][-1]
        offered = lab.controls[name].offered()
        yield from ((name, end) for end in [offered[-1], offered[0]][: 1 + ("both" in found[0])])


def named_settings(section):
    """In steps and questions, every number. In other paragraphs, those beside a control's name."""
    lab = lab_of(section.call)
    for text in *section.paragraphs, *section.questions:
        every_number = text in section.questions or re.match(r"\d+\. ", text)
        text = re.sub(r"^\d+\. |\*|\$.*?\$|`.*?`|[Ll]essons? \d+", "", text)
        for phrase in NOT_SETTINGS.get(section.number, []):
            text = text.replace(phrase, "…")
        for phrase, plainly in IN_OTHER_WORDS.items():
            text = text.replace(phrase, plainly)
        yield from ((*setting, text) for setting in settings_in(lab, text, every_number))


@every_lab
def test_each_setting_that_the_text_names_is_a_stop(section):
    missing = [
        (name, value, text)
        for name, value, text in named_settings(section)
        if name is None or value not in on_the_page(section, name)
    ]
    assert missing == []


@every_lab
def test_each_choice_that_the_text_names_is_offered(section):
    lab, text = lab_of(section.call), " ".join([*section.paragraphs, *section.questions]).lower()
    for name in lab.controls:
        if keeps_its_options(lab, name):
            named = [value for label, value in lab.controls[name].options if label.lower() in text]
            assert [value for value in named if value not in on_the_page(section, name)] == []


def parts_of(call):
    """What says which lab it is, and its settings."""
    node = ast.parse(call, mode="eval").body
    given = {each.arg: each.value for each in node.keywords if each.arg != "ready"}
    own = {name for name, value in given.items() if isinstance(value, ast.Name)}
    settings = {name: ast.literal_eval(value) for name, value in given.items() if name not in own}
    return (node.func.attr, own), settings


@pytest.mark.parametrize("number", LESSONS)
def test_each_move_in_the_guide_can_be_made_on_the_page(number):
    guide = (LESSONS[number].folder / "guide.md").read_text("utf-8")
    calls = re.findall(r"\| `(labs\..*?)` \|", guide)
    assert calls
    for which, settings in map(parts_of, calls):
        (section,) = (s for s in SECTIONS if s.number == number and parts_of(s.call)[0] == which)
        assert {k: v for k, v in settings.items() if v not in on_the_page(section, k)} == {}


@every_lab
def test_every_slider_and_counter_moves_and_only_to_values_that_it_offers(section):
    lab = lab_of(section.call)
    for name, control in lab.controls.items():
        if not isinstance(control, widgets.Text | widgets.Textarea):
            assert len(set(on_the_page(section, name))) > 1, name
    if "step" in section.stops:  # its slider ends where the episode does, and the first is long
        lab = labs.one_episode(episode=1)
    for name, values in section.stops.items():
        control = lab.controls[name]
        assert [accepted(name, control, value) for value in values] == values
        assert len(set(values)) == len(values)
        if hasattr(control, "max"):
            assert values == sorted(set(values) & set(control.offered())), name


@needs("09")
def test_each_rate_button_leads_to_stops():
    (section,) = (each for each in SECTIONS if each.call == "labs.dashboard()")
    lab = labs.dashboard()
    for rate in RATES:
        lab.buttons[f"{rate:g}"].click()
        assert all(value in on_the_page(section, name) for name, value in lab.settings.items())
