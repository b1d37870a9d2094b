"""Labs in real JupyterLab, at the far end of a slow link."""

import json
import random

import pytest
from playwright.sync_api import expect

from kurs import labs
from kurs.labs.positions import settings_at
from tests.helpers.every_lab import NAMES, pictures_for
from tests.helpers.live import run, shown, workbench
from tests.helpers.slides import PANEL, present, slides
from tools.browser import handle, load_empty, new_page
from tools.relay import far_from

# At each frame, what the controls say and the picture, unless it is marked as not theirs.
LOOK = """lab => {
    const place = control => {
        const [knob, menu, box] = ['.noUi-handle', 'select', 'input, textarea']
            .map(kind => control.querySelector(kind));
        if (knob) return +(+knob.closest('.noUi-target').noUiSlider.get(true)).toFixed(6);
        if (menu) return menu.selectedIndex;
        if (box) return {checkbox: box.checked, number: box.valueAsNumber}[box.type] ?? box.value;
        return [...control.querySelectorAll('button')].findIndex(b => b.matches('.mod-active'));
    };
    const stage = lab.querySelector('.kurs-stage > :first-child');
    const controls = [...lab.querySelectorAll('[class*=kurs-control-]')]
        .map((_, number) => lab.querySelector(`.kurs-control-${number}`));
    const sights = window.sights = [];
    window.controlsSay = () => controls.map(place);
    const look = () => {
        const [at, last] = [JSON.stringify(controls.map(place)), sights.at(-1)];
        const same = last?.at == at && last.picture.isEqualNode(stage.firstChild);
        if (!same && !stage.matches('.kurs-behind, .kurs-stale'))
            sights.push({at, picture: stage.firstChild.cloneNode(true)});
        if (lab.isConnected) requestAnimationFrame(look);
    };
    look();
}"""
IS = """([index, html]) => {
    const wanted = document.createElement('template');
    wanted.innerHTML = html;
    return sights.at(index).picture.isEqualNode(wanted.content.firstChild);
}"""
IN_THE_KERNEL = f"""async expression => {{
    const {{kernel}} = {PANEL}.sessionContext.session;
    const asked = {{code: '', silent: true, user_expressions: {{it: expression}}}};
    return (await kernel.requestExecute(asked).done).content.user_expressions.it.data['text/plain'];
}}"""
LOGGED = """import json
lab, drawn = labs.{}(), []
lab.view.observe(lambda change: drawn.append(change.new), "position")
lab"""
GATED = """import json
from kurs.labs.ahead import drawing_ahead
word = "old"
def draw(n):
    while n and not drawing_ahead() and not os.path.exists("open"):
        time.sleep(0.05)
    return [Text(f"{word} n is {n}.", [])]
lab = Lab("Gated", draw, {"n": controls.slider("N", 0, 0, 30)})
lab"""


@pytest.fixture(scope="module")
def link(jupyterlab):
    with jupyterlab.new_folder() as server, far_from(server, 0) as link:
        yield link


@pytest.fixture(scope="module")
def page(browser, link):
    with new_page(browser) as page:
        load_empty(page, link.server)
        with workbench(page, link.server):
            link.round_trip = 0.15
            yield page


def in_the_kernel(page, expression):
    return json.loads(
        page.evaluate(IN_THE_KERNEL, f"json.dumps({expression})")[1:-1].replace("\\\\", "\\")
    )


def until(page, condition):
    for _ in range(300):
        if condition():
            return
        page.wait_for_timeout(100)
    raise AssertionError("It never came true")


def move_at_random(page, control, draws):
    if control.locator(".noUi-handle").count():
        control.locator(".noUi-handle").focus()
        page.wait_for_timeout(draws.choice([0, 500]))
        key = draws.choice(["ArrowLeft", "ArrowRight", "ArrowRight", "Home"])
        for _ in range(draws.randrange(1, 7)):
            page.keyboard.press(key)
            page.wait_for_timeout(draws.choice([20, 40, 140]))
    elif options := control.locator("option").count():
        control.locator("select").select_option(index=draws.randrange(options))
    elif control.locator("textarea").count():
        control.locator("textarea").fill(draws.choice(["S . G", "S P\n. G", "no map"]))
    elif control.locator("[type=number]").count():
        control.locator("input").press("ArrowUp")
    else:
        draws.choice(control.locator("button, input").all()).click()


@pytest.mark.parametrize(
    "name", sorted({"dashboard", "planning", "one_episode", "dyna"} & {*NAMES})
)
def test_after_random_moves_every_picture_was_the_controls_own_and_the_kernel_agrees(page, name):
    lab, draws = shown(page, LOGGED.format(name)), random.Random(name)
    lab.evaluate(LOOK)
    controls = lab.locator("[class*=kurs-control-]").all()
    for control in draws.sample(controls * 3, 3 * len(controls)):
        move_at_random(page, control, draws)
        if draws.random() < 0.1:
            lab.get_by_role("button", name="Reset").click()
        page.wait_for_timeout(draws.choice([0, 100, 400]))
    if lab.locator("textarea").count():
        lab.locator("textarea").fill("S . . G")

    afresh = getattr(labs, name)()

    def agree():
        at = page.evaluate("controlsSay()")
        *_few, full = pictures_for(afresh, settings_at(afresh.controls, at))
        return in_the_kernel(page, "lab.settings") == afresh.settings and page.evaluate(
            IS, [-1, full]
        )

    until(page, agree)
    seen = [json.loads(at) for at in page.evaluate("sights.map(sight => sight.at)")]
    for index, at in enumerate(seen):
        right = pictures_for(afresh, settings_at(afresh.controls, at))
        assert any(page.evaluate(IS, [index, html]) for html in right), at
    drawn = in_the_kernel(page, "drawn")
    assert [at for at in seen[1:] if at not in drawn], "No picture came before the kernel's"


def test_a_picture_comes_while_the_kernel_cannot_answer_but_not_from_before_a_cell(page, link):
    lab, gate = shown(page, GATED), link.server.folder / "open"
    knob, picture = handle(lab, "N"), lab.locator(".kurs-stage > :first-child")
    try:
        knob.hover()
        until(page, lambda: in_the_kernel(page, "len(lab.ahead._sent)") == 31)
        page.wait_for_timeout(300)
        for n in range(1, 4):
            knob.press("ArrowRight")
            expect(picture).to_contain_text(f"old n is {n}.")
        knob.press("End")
        expect(picture).to_contain_text("old n is 30.")
        expect(picture).to_have_css("opacity", "1")

        page.evaluate(f"{PANEL}.model.cells.get(2).sharedModel.setSource('word = \"new\"')")
        run(page, "below")
        knob.press("ArrowLeft")
        expect(picture).not_to_have_css("opacity", "1")
        expect(picture).not_to_contain_text("n is 29.")
    finally:
        gate.touch()
    expect(picture).to_contain_text("new n is 29.")
    expect(picture).to_have_css("opacity", "1")


def test_a_step_away_and_back_leaves_no_picture_from_before_a_cell(page, link):
    (link.server.folder / "open").touch()
    lab = shown(page, GATED)
    handle(lab, "N").press("ArrowRight")
    until(page, lambda: "n is 1." in in_the_kernel(page, "repr(lab)"))
    page.evaluate(f"{PANEL}.model.cells.get(2).sharedModel.setSource('word = \"new\"')")
    run(page, "below")
    handle(lab, "N").focus()
    until(page, lambda: in_the_kernel(page, "[word, len(lab.ahead._sent)]") == ["new", 8])
    page.wait_for_timeout(300)
    for key in "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    assert "new n is 1." in lab.inner_text()
    until(page, lambda: "new n is 1." in in_the_kernel(page, "repr(lab)"))


def step_past_the_first_pictures(lab, numbers):
    for n in numbers:
        handle(lab, "N").press("ArrowRight")
        expect(lab).to_contain_text(f"old n is {n}.")
        until(lab.page, lambda n=n: in_the_kernel(lab.page, f"({n + 6},) in lab.ahead._sent"))
        lab.page.wait_for_timeout(200)


def test_a_slide_draws_ahead_and_so_does_the_notebook_afterwards(page, link):
    (gate := link.server.folder / "open").touch()
    lab = shown(page, GATED)
    page.evaluate(f"{PANEL}.model.cells.get(1).setMetadata('slideshow', {{slide_type: 'slide'}})")
    present(page)
    page.keyboard.press("Tab")  # or the arrows would page
    step_past_the_first_pictures(slide := slides(page).locator(".kurs-lab"), range(1, 4))
    gate.unlink()
    try:
        handle(slide, "N").press("ArrowRight")
        expect(slide).to_contain_text("old n is 4.")
    finally:
        gate.touch()
        slides(page).click(position={"x": 5, "y": 5})
        page.keyboard.press("Escape")
    step_past_the_first_pictures(lab, range(5, 8))


def test_it_still_draws_ahead_when_a_second_view_has_closed(page, link):
    (link.server.folder / "open").touch()
    lab = shown(page, GATED)
    page.evaluate("void jupyterapp.commands.execute('notebook:create-output-view')")
    expect(second := page.locator(".jp-LinkedOutputView .k-head")).to_be_in_viewport()
    page.wait_for_timeout(500)
    page.get_by_role("tab", name="Output View").locator(".lm-TabBar-tabCloseIcon").click()
    expect(second).to_have_count(0)
    step_past_the_first_pictures(lab, range(1, 4))


def test_the_kernels_echo_of_an_earlier_move_loses_no_step(page, link):
    (link.server.folder / "open").touch()
    knob = handle(lab := shown(page, GATED), "N")
    knob.hover()
    until(page, lambda: in_the_kernel(page, "len(lab.ahead._sent)") == 31)
    page.wait_for_timeout(300)
    knob.focus()
    for rest in [600, 150, *[30] * 18]:  # the second step is sent, and comes back amid the others
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(rest)
    expect(lab).to_contain_text("old n is 20.", timeout=5000)
    until(page, lambda: in_the_kernel(page, "lab.settings") == {"n": 20})
