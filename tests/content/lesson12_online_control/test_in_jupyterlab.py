"""Lesson 12 in real JupyterLab: dragging the cliff, her own agent, and stopping long work."""

import re
import shutil
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from kurs.work.lessons import course_folder
from tests.helpers.live import cells_with_widgets, run
from tools.browser import handle, opened, show_cell, write_notebook

HER_AGENT = """\
def my_agent(env, episodes, exploration, step_size, discount, rng):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(episodes):
        (s, _), done = env.reset(), False
        while not done:
            best = np.flatnonzero(q[s] == q[s].max())
            a = rng.integers(len(q[s])) if rng.random() < exploration else rng.choice(best)
            after, r, ended, cut, _ = env.step(a)
            q[s, a] += step_size * (r + discount * q[after].max() * (not ended) - q[s, a])
            s, done = after, ended or cut
    return q


exercises.check("12-agent", my_agent)
"""


def test_she_drags_the_cliff_and_then_sees_her_agent_beside_ours(tab, server):
    path = Path(shutil.copy(course_folder() / "12-online-control.ipynb", server.folder))
    with opened(tab, server, path.name, run=False) as page:
        run(page, *(cell.id for cell in cells_with_widgets(nbformat.read(path, 4).cells)))
        expect(show_cell(page, "agent=my_agent")).to_contain_text("returns no table yet")
        lab = show_cell(page, "labs.cliff()")
        expect(lab).to_contain_text("best ε-greedy −20.7")
        handle(lab, "Exploration").hover()
        page.mouse.down()
        box = handle(lab, "Exploration").bounding_box()
        page.mouse.move(box["x"] + 50, box["y"] + 5, steps=10)
        page.mouse.up()
        expect(lab).not_to_contain_text("best ε-greedy −20.7")
        expect(lab).to_contain_text("The greedy routes of 100 runs")

        task = show_cell(page, "def my_agent")
        task.locator(".cm-content").click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(HER_AGENT)
        page.keyboard.press("Control+Enter")
        expect(task.locator(".jp-OutputArea")).to_contain_text("Right")
        beside = show_cell(page, "agent=my_agent")
        beside.locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        scores = beside.locator("tr", has_text="exact, greedy")
        expect(scores).to_contain_text(re.compile(r"−15\.0\s*−13\.0\s*−13\.0"))


def test_long_work_shows_progress_and_the_stop_button_ends_it(tab, server):
    work = "kurs.learn_online(kurs.FieldVisits(), 'q_learning', episodes=200_000, runs=100)"
    write_notebook(server.folder / "long.ipynb", ["import kurs", work])
    with opened(tab, server, "long.ipynb", run=False) as page:
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
        output = show_cell(page, "learn_online").locator(".jp-OutputArea")
        expect(output).to_contain_text(re.compile(r"[1-9]\d?% done\. Still working"))
        page.locator('[data-command="notebook:interrupt-kernel"]').click()
        expect(output).to_contain_text("Stopped")
        expect(output).not_to_contain_text("Still working")
        expect(output).not_to_contain_text("Traceback")
