"""An instructor's changes to a checkout. Her files are those of docs/your-course.md."""

import re

DROPPED = "15-safe-improvement"
REWORDED = {
    "lesson00_start/guide.md": [("Lessons 15 and 16", "Lesson 16")],
    "lesson09_coverage/lesson.md": [(" Lesson 15 tries remedies that need no more data.", "")],
    "lesson12_online_control/lesson.md": [(" Lesson 15 has a case with too few.", "")],
    "lesson16_off_policy_evaluation/lesson.md": [("lesson 15's shop", "a shop")],
    "lesson17_your_own_problem/lesson.md": [("Lesson 15's safe", "The safe")],
    "sheet7_logs/sheet.md": [("15 to 17", "16 and 17"), (", which lesson 15 named", "")],
}


def _change(path, pattern, new):
    text, count = re.subn(pattern, new, path.read_text("utf-8"), count=1, flags=re.S)
    assert count, f"{path} has no {pattern}"
    path.write_text(text, "utf-8")


def _write_her_lesson(root):
    page = (root / "docs/your-course.md").read_text("utf-8")
    for _fence, name, text in re.findall(r"^(`+)\w+ file=(\S+)\n(.*?)^\1$", page, re.M | re.S):
        (path := root / "kurs_content" / name).parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")


def make_it_hers(root):
    """Drop one lesson, add one, and keep English alone."""
    _write_her_lesson(root)
    listing = root / "kurs_content/course.toml"
    _change(listing, rf' *"{DROPPED}",\n', "")
    _change(listing, r"\]\s*\Z", '    "18-horizons",\n]\n')
    _change(listing, r"languages = \[.*?\]", 'languages = ["en"]')


def mend_the_passages(root):
    for name, changes in REWORDED.items():
        for old, new in changes:
            _change(root / "kurs_content" / name, re.escape(old), new)
