"""A sheet in a student's own kernel, as she tries things out and makes slips."""

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tests.helpers.sheets import SEEDS, handed_out

pytestmark = pytest.mark.needs("2-monte-carlo")
CHECK = "homework.check_number(desk_value)"
UNDONE = "→ This cell changed the sheet's {}.\nThat has been undone."


@pytest.fixture(scope="module")
def run():
    """Gives what the last of some cells shows, on sheet 2 with its data cells run."""
    cells = [c for c in handed_out("2-monte-carlo", SEEDS[0]).cells if c.cell_type == "code"]
    client = NotebookClient(new_notebook(cells=cells[:4]), allow_errors=True)

    def run(*sources):
        for source in sources:
            client.nb.cells = [cell := new_code_cell(source)]
            client.execute_cell(cell, 0)
        shown = (o.get("text") or o.get("evalue") or o.data["text/plain"] for o in cell.outputs)
        return "".join(shown).strip()  # one print may come in several pieces

    with client.setup_kernel():
        run(*(cell.source for cell in cells[:4]))
        yield run


@pytest.mark.parametrize(
    ("tried", "names"),
    [
        ("discount = 0.5", "discount"),
        ("discount = 0.5\n1 / 0", "discount"),
        ("toy[0].pop()\nR[0][0][0] += 1", "R, toy"),
        ("for policy in range(3): pass", "policy"),
        ("del P", "P"),
        ("def play(*given): return []", "play"),
    ],
)
def test_her_change_to_the_data_is_undone_and_she_is_told(run, tried, names):
    data = "print(discount, toy, P, R, policy, company_log()[:9])"
    before = run(data)
    assert UNDONE.format(names) in run(tried)
    assert run(data) == before


@pytest.mark.parametrize(
    "tried", ["discount = discount + 0", "toy = list(toy)", "for step in toy[0]: pass", "mine = 3"]
)
def test_a_cell_that_changes_nothing_shows_nothing(run, tried):
    assert run(tried) == ""


def test_her_value_holds_to_the_end_of_its_cell(run):
    assert run("discount = 0.25\nprint(discount)").startswith("0.25")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("79,08", "read as 79.08."),
        ("79,5  # from question 3", "read as 79.5."),
        ("-0,5", "read as -0.5."),
        ("−3.25", "read as -3.25."),
        ("٧٩٫٠٨", "read as 79.08."),
        ("1,458", "two ways"),
        ("1,2,3", "not a number"),
        ("100 - 79,5", "with a point"),
        ("max(3,4)", "read as 4."),
        ("2 * 79,08", "The cell that sets desk_value failed"),
        ("(79.08", "The cell that sets desk_value failed"),
        ("unknown + 1", "The cell that sets desk_value failed"),
    ],
)
def test_a_number_as_she_types_it(run, typed, said):
    assert "read as 12.5." in run("desk_value = 12.5", CHECK)
    assert said in run(f"desk_value = {typed}", CHECK)


def test_other_commas_are_left_to_python(run):
    assert run("shape = 3,4\nshape") == "(3, 4)"
    assert "Write 0.25, with a point." in run("step_size = 0,05")


def test_a_check_does_not_judge_the_function_that_she_failed_to_replace(run):
    check = 'homework.check("returns_after", returns_after)'
    first = "def returns_after(*given):\n    pass"
    assert "sets returns_after failed" in run(first, "def returns_after(:", check)
    assert "Not solved yet" in run(first + "\n1 / 0", check)
