"""Cards and a student's endless loops, by real clicks."""

import re

from playwright.sync_api import expect

from kurs import contents
from tests.helpers.pseudo import pseudo, pseudo_language
from tools.browser import command, handle, opened, show_cell, write_notebook

CLIPPED = """card => {
    const frame = card.getBoundingClientRect();
    const parts = [card, ...card.querySelectorAll('div, p, label, button, input')];
    return parts.filter(part => {
        const box = part.getBoundingClientRect();
        return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1
            || box.right > innerWidth || part.scrollWidth > part.clientWidth + 1
            || part.scrollHeight > part.clientHeight + 1);
    }).map(part => part.outerHTML.slice(0, 120));
}"""
MINUS_IS_ON_THE_LEFT = """({firstChild: text}) => {
    const range = document.createRange(), minus = text.data.indexOf('-0.5');
    const left = at => {
        range.setStart(text, at);
        range.setEnd(text, at + 1);
        return range.getBoundingClientRect().left;
    };
    return left(minus) < left(minus + 1);
}"""


WEIGHT = r"""from kurs import exercises
from kurs.exercises import Code, Number, Prediction
Number(
    r"A visit costs $5 or $6. At $\gamma = \frac12$, what is $\sum_{t=0}^{1} \gamma^t$?", 1.5,
    r"$1 + \gamma$", {r"Period 0 has weight $\gamma^0$.": 0.75}, [r"Start from $\gamma^0 = 1$."],
)"""
ENDLESS = r"""Prediction(
    r"What is $\sum_{t=0}^\infty \gamma^t$?",
    {r"$\frac{1}{1 - \gamma}$": "", r"Exactly $1 + \gamma$": "It goes on.", "$5 or $6": "No."},
    lambda: (0, "It is 2."),
)"""


def press(card, label):
    card.get_by_role("button", name=label, exact=True).click()


def test_her_own_questions_with_formulas_are_live_cards_and_count(tab, server):
    write_notebook(server.folder / "own.ipynb", [WEIGHT, ENDLESS, "exercises.progress()"])
    with opened(tab, server, "own.ipynb") as page:
        card = show_cell(page, "A visit costs").locator(".kurs-card")
        expect(card).to_contain_text("A visit costs $5 or $6.")
        expect(card.locator("math")).to_have_count(2)
        assert "1.5" not in card.inner_text()
        card.get_by_label("Answer").fill("1,5")
        page.keyboard.press("Enter")
        press(card, "Hint")
        expect(card.locator("math")).to_have_count(4)

        choice = show_cell(page, "It goes on").locator(".kurs-card")
        spot = choice.locator(".kurs-options math").last
        spot.scroll_into_view_if_needed()
        box = spot.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        press(choice, "Commit")
        expect(choice).to_contain_text("It goes on.")
        page.set_viewport_size({"width": 390, "height": 844})
        assert choice.evaluate(CLIPPED) == []

        page.evaluate("""() => {
            const cell = window.jupyterapp.shell.currentWidget.content.model.cells.get(1);
            cell.sharedModel.setSource(cell.sharedModel.getSource().replace("What is", "Find"));
        }""")
        command(page, "notebook:run-all-cells")
        table = show_cell(page, "progress()").locator("tr", has_text=re.compile("^own"))
        expect(table).to_contain_text(re.compile(r"own\s*✓\sA visit costs.*○\sFind …\?\s*$"))
        expect(show_cell(page, "A visit costs").locator(".kurs-card")).to_contain_text("Right.")

        page.evaluate(
            "window.jupyterapp.shell.currentWidget.content.model.sharedModel.deleteCell(1)"
        )
        command(page, "docmanager:save")
        command(page, "notebook:run-all-cells")
        table = show_cell(page, "progress()").locator("tr", has_text=re.compile("^own"))
        expect(table).to_contain_text(re.compile(r"own\s*✓\sA visit costs[^○]*$"))


def test_each_kind_of_card_on_a_phone_from_right_to_left(tab, server, tmp_path):
    with pseudo_language(tmp_path):
        long = pseudo("A sentence that is long enough to need several lines on a narrow screen.")
    yes = pseudo("The same, or a few fewer, which is again too long for one line")
    cells = [
        f"from kurs import exercises, words\nwords.use('xx', {str(tmp_path)!r})",
        f"exercises.Prediction({long!r}, {{{yes!r}: '', {long!r}: '-'}}, lambda: (0, ''))",
        f"exercises.Number({long!r}, 0.82, hints=[{long + '!'!r}])",
        "def best_value(actions, values):\n    return max(values)\n"
        "def mine(actions, values):\n    return values[99]\n"
        "exercises.check(exercises.Code(best_value, [([0.125] * 20, [1, 2])]), mine)",
    ]
    write_notebook(server.folder / "cards.ipynb", cells)

    def shows(card, text):
        expect(card).to_contain_text(text)
        expect(card).to_have_css("direction", "rtl")
        assert card.evaluate(CLIPPED) == []

    with opened(tab, server, "cards.ipynb") as page:
        page.set_viewport_size({"width": 390, "height": 844})
        card = show_cell(page, "Prediction").locator(".kurs-card")
        card.get_by_label(yes).click()
        press(card, pseudo("Commit"))
        shows(card, "✓ " + pseudo("Right."))

        card = show_cell(page, "Number").locator(".kurs-card")
        box = card.get_by_label(pseudo("Answer"))
        box.click()
        page.keyboard.type("-0,5")
        press(card, pseudo("Check"))
        shows(card, "-0.5")
        assert card.locator("p", has_text="-0.5").evaluate(MINUS_IS_ON_THE_LEFT)
        expect(box).to_have_css("direction", "ltr")
        box.fill("0,824")
        press(card, pseudo("Check"))
        press(card, pseudo("Hint"))
        shows(card, long + "!")
        shows(card, "✓ " + pseudo("Right."))

        card = show_cell(page, "best_value").locator(".kurs-card")
        press(card, pseudo("Show solution"))
        shows(card, "return max(values)")
        for code in "IndexError", "mine(actions=", "def best_value":
            expect(card.locator("p", has_text=code)).to_have_css("direction", "ltr")


SETUP = """\
from kurs import exercises, labs; from kurs.base import waiting
waiting.LONG = 0.5
def stuck(*step):
    while len(step) == 1 or step[-1] > 0.5:
        if len(step) != 5: print("round")  # the check's loop is silent
    print("step size", step[-1])
    return 0
UPDATE = exercises.Code(lambda *step: 1, [(2, 1, 10, 0.9, 0.5), (4, -2, 6, 0.9, 1)])
compiled = labs.q_table(update=lambda *_: 0, sweeps=1)  # or the stop could land in Numba"""
HOW_TO_STOP = "To stop, press ■"
HER_LINE = re.compile(r"Stopped\.\s+In stuck, line (4:\s+while|5:\s+if len)")


def stop(page, cell):
    expect(cell).to_contain_text(HOW_TO_STOP)
    page.locator('[data-command="notebook:interrupt-kernel"]').click()
    expect(cell).to_contain_text(HER_LINE)
    expect(cell).not_to_contain_text(HOW_TO_STOP)
    assert "Traceback" not in cell.inner_text() and cell.inner_text().count("round") <= 6


def run(page, source):
    cell = show_cell(page, source)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell


def test_endless_loops_in_jupyterlab(tab, server):
    cells = [
        SETUP,
        "exercises.check(UPDATE, stuck)",
        "labs.q_table(update=stuck, sweeps=1, step_size=1)",
        "exercises.challenge(stuck)",
        "exercises.check(UPDATE, lambda *_: exit())",
        "labs.td(update=lambda *_: input())",
    ]
    write_notebook(server.folder / "stuck.ipynb", cells)
    with opened(tab, server, "stuck.ipynb", run=False) as page:
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
        stop(page, show_cell(page, cells[1]))
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)  # Run All ended

        expect(run(page, cells[4])).to_contain_text("Use return to leave")
        expect(run(page, cells[5])).to_contain_text("cannot use input")
        if "challenge" in contents.offered("exercise"):
            stop(page, run(page, cells[3]))
        stop(page, cell := run(page, cells[2]))
        expect(cell).to_contain_text("cells that were waiting did not run")

        lab = cell.locator(".kurs-lab")
        for _twice in range(2):
            handle(lab, "Step size").press("Home")
            expect(lab).to_contain_text("and 8,995 more lines")
            expect(lab.locator(".kurs-stale, [role=alert]")).to_have_count(0)
            handle(lab, "Step size").press("End")
            expect(lab.locator(".kurs-stale")).to_contain_text("in your table")
            stop(page, lab)
