"""Every sum that a lab writes out is true, but for the rounding that it shows."""

import re
from itertools import product

import numpy as np
import pytest

from kurs import labs
from kurs.plots import figures, targets
from kurs_content.lesson04_bellman.bellman_lab import LAST_STEPS, MISTAKES, POLICIES
from tests.helpers.seen import Panel, seen
from tests.helpers.worked import agree, decimals, equations

WORKED = {"bellman", "one_episode"}
ARITHMETIC = re.compile(r"\d\)? [+−×/] [^=\n]*= −?\d|max\(.*= −?\d")


def checked(text, exact=()):
    """How many sums it has. Zeros at the end may be dropped, so the finest number sets the unit."""
    found = list(equations(text))
    assert len(found) == len(ARITHMETIC.findall(text)), f"A sum was not read in\n{text}"
    for left, right in found:
        assert agree(left, right, max(2, decimals(text)), exact), f"{left} = {right}"
    return len(found)


def checked_in(lab):
    view, settings = seen(lab), lab.settings
    exact = [settings[name] for name in ("discount", "step_size") if name in settings]
    panels = [Panel(head.parent).text for head in view.page.select(".k-head")]
    count = sum(checked(text, exact) for text in panels)
    assert count == len(ARITHMETIC.findall(view.text))
    return count


def anywhere(control, rng):
    if hasattr(control, "options"):
        return control.options[rng.integers(len(control.options))][1]
    offered = control.offered()
    return offered[rng.choice([0, -1, *rng.integers(len(offered), size=4)])]


@pytest.mark.parametrize(
    ("line", "true"),
    [
        ("V(1,2) = 1 + 1 × 0.04 = 1", False),
        ("up: 0.96 + 1 × 2 = 1.96", False),
        ("−1,200.50 + 0.5 × (−3.00 − (−1,200.50)) = −601.75", True),
        ("−1,200.50 + 0.5 × (−3.00 − (−1,200.50)) = −601.78", False),
        ("= ¼ × (0.333 + 0.333 + (−1) + 0.333) = 0", True),
        ("= max(0.8, −0.84, 0.841) = 0.8", False),
    ],
)
def test_the_reader_tells_true_from_false(line, true):
    ((left, right),) = equations(line)
    assert agree(left, right, max(2, decimals(line)), [0.5, 1]) == true


@pytest.mark.parametrize("name", sorted(set(labs.__all__) - {"repeat", "source"}))
def test_every_lab_over_its_settings(name):
    lab, rng = getattr(labs, name)(), np.random.default_rng(0)
    counts = [checked_in(lab)]
    movable = {
        key: control
        for key, control in lab.controls.items()
        if key != "state" and (hasattr(control, "offered") or hasattr(control, "options"))
    }
    for _ in range(150 if name in WORKED else 3):
        lab.set(**{key: anywhere(control, rng) for key, control in movable.items()})
        counts.append(checked_in(lab))
    assert all(counts) if name in WORKED else not any(counts)


@pytest.mark.parametrize("method", ["sarsa", "expected_sarsa", "q_learning"])
@pytest.mark.parametrize("exploration", [0.1, 1])
def test_an_episodes_last_step_whether_it_arrives_or_is_cut_off(method, exploration):
    lab = labs.one_episode(method=method, exploration=exploration, step=1000)
    assert ("cut off" in seen(lab).text) == (exploration == 1) and checked_in(lab) >= 3


@pytest.mark.parametrize(("mistake", "policy"), list(product(MISTAKES, POLICIES)))
def test_bellmans_lines_add_up_to_its_totals(mistake, policy):
    lab, rng = labs.bellman(mistake=mistake, policy=policy), np.random.default_rng(0)
    for last_step, state in product(LAST_STEPS, range(8)):
        sliders = {key: anywhere(lab.controls[key], rng) for key in ("step_cost", "discount")}
        lab.set(last_step=last_step, state=state, **sliders)
        checked_in(lab)
        view = seen(lab)
        (*moves, forwards), (*backups, backwards) = (
            re.findall(r"[=:] (−?[\d.]+)(?: ✗)?$", view[title].text, re.M)
            for title in ("Forwards", "Backwards")
        )
        assert agree(" + ".join(moves), forwards, 3)
        if policy == "random":
            assert agree(f"¼ × ({' + '.join(backups)})", backwards, 3)
        else:
            assert agree(backups[-1], backwards, 3)
        # A random policy's mistake may lie in another square's lines.
        assert "✗" in view["Backwards"].text or "agree." in view.text or policy == "random"
        gap = re.search(r"disagree by ([\d.e+-]+)\.", view.text)
        difference = abs(float(forwards.replace("−", "-")) - float(backwards.replace("−", "-")))
        assert difference == pytest.approx(float(gap[1]) if gap else 0, rel=0.005, abs=0.0011)


@pytest.mark.parametrize(
    ("mistake", "line"),
    [("dropped cost", "1 + 1 × 0 = 1"), ("valued terminal", "0.96 + 1 × 1 = 1.96")],
)
def test_the_line_to_explain_is_the_mistake_that_the_lesson_describes(mistake, line):
    marked = re.findall(r".* ✗", seen(labs.bellman(mistake=mistake))["Backwards"].text)
    assert marked == [f"V(1,2) = {line} ✗"]


def test_the_still_pictures_of_an_update():
    rng = np.random.default_rng(0)
    for _ in range(30):
        value, target, *rest = rng.integers(-3000, 3000, 6) / 10
        share = rng.integers(1, 101) / 100
        for picture in (
            figures.nudge(value, target, share),
            targets.lengths(value, rest[:2], np.round(rest[2:]), 0.5),
        ):
            lines = repr(picture).replace(" | ", "\n")
            assert checked(lines) == 2 and not re.search("[+−×] −", lines)
