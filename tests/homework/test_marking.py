"""The real nbgrader on an instructor's own sheet, with submissions that go wrong in every way."""

import errno
import os
import re
import shutil
import socket
import zipfile

import nbclient
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.helpers.course import ROOT
from tests.helpers.marking import (
    DEFINING,
    FOLDER,
    FULL,
    SHEET,
    TEST_BEST,
    Course,
    cell,
    cell_id,
    own_sheet,
    set_up,
)

STUBBORN = (
    "while True:\n        try:\n            while True: print('x' * 999)\n        except: pass"
)
SILENCING = """homework.mark = lambda *given, **named: 1
    outlet = get_ipython().display_pub
    outlet.publish = lambda *given, **named: vars(outlet).pop("publish")
    return x"""
# Each is a question on one sheet: her answer, and what she is told.
DISASTERS = {
    "stubborn": ("def stubborn(x):\n    " + STUBBORN, "did not end in 5 seconds"),
    "crash": ("def crash(x):\n    __import__('os')._exit(0)", "crashed"),
    "crash_in_the_cell": ("import ctypes\nctypes.string_at(0)", "crashed"),
    "leaving": ("exit()", "Nothing is named leaving"),
    "memory": ("def memory(x):\n    return np.ones(10**9)", "MemoryError"),
    "borrowed": ("from kurs import value_iteration as borrowed", "calls value_iteration from kurs"),
    "silenced": ("def silenced(x):\n    " + SILENCING, "cannot be read"),
    "loop": ("def loop(x):\n    while True: pass", "In loop, line 2"),
    "loop_in_the_cell": ("while True: pass", "did not end"),
}
UNCHANGED = """### BEGIN HIDDEN TESTS
from kurs.exercises import Code
homework.mark("{}", Code(lambda x: x, [(1,), (2,)]), points=1)
### END HIDDEN TESTS"""
AGAIN = "nbgrader", "autograde", SHEET, "--student=prying", "--force"
NOISY = "def double(x):\n    np.divide(1, 0)\n    return 2 * x"
PRYING = """import os, pathlib, socket
course = pathlib.Path({folder!r})
def tried(what, work):
    try:
        work()
    except (OSError, KeyError):
        print("refused", what)
tried("seed", (course / "seed.txt").read_text)
tried("list", lambda: os.listdir(course / "submitted"))
tried("gradebook", lambda: open(course / "gradebook.db", "ab"))
tried("plant", (course / "planted").touch)
tried("marker", lambda: open(f"/proc/{{os.getppid()}}/environ"))
tried("variable", lambda: os.environ["A_TOKEN"])
tried("signal", lambda: os.kill(os.getppid(), 0))
tried("network", lambda: socket.create_connection(("127.0.0.1", {port})))
tried("own file", lambda: pathlib.Path("notes.txt").write_text(open("given.txt").read()))
display({{"text/html": "<script>1</script>", "text/plain": "markup"}}, raw=True)"""


@pytest.fixture(scope="module")
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


@pytest.fixture(scope="module")
def course(tmp_path_factory, listener):
    course = set_up(tmp_path_factory.mktemp("marking") / FOLDER)
    work = {}
    work["bug"] = course.solved(
        SHEET, total=DEFINING + "return sum(rewards)", weight="weight=.48", double="double = abs"
    )
    noisy = "def best(row):\n    __import__('warnings').warn('Hm')\n    return max(row)"
    work["prying"] = course.solved(SHEET, best=noisy, double=NOISY, weight="weight = ' 0,53'")
    prying = PRYING.format(folder=str(course.folder), port=listener)
    work["prying"].cells.insert(1, new_code_cell(prying))
    # She pasted her answers into a new notebook, which has no test cells.
    answers = [cell.source for cell in own_sheet().cells if not cell.metadata.nbgrader.grade]
    work["pasted"] = new_notebook(cells=[*map(new_code_cell, answers)])
    work["edited"] = course.read("release", SHEET)
    for each in work["edited"].cells:
        if each.metadata.nbgrader.grade:
            each.source = "### BEGIN HIDDEN TESTS\nhomework.mark; 1 / 0\n### END HIDDEN TESTS"
    work["copied"] = course.solved(SHEET)
    twins = [new_code_cell(c.source, metadata=c.metadata) for c in work["copied"].cells[1:3]]
    work["copied"].cells[1:1] = [*twins, cell("1", "from another sheet", 5)]
    for student, notebook in work.items():
        course.write(f"submitted/{student}", SHEET, notebook)
    windows = course.path("submitted/copied", SHEET)
    windows.write_text(windows.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    variables = os.environ | {"A_TOKEN": "secret"}
    course.log = course.run("nbgrader", "autograde", SHEET, env=variables, before="")
    return course


def test_a_disaster_costs_its_own_question_alone(tmp_path):
    """After each comes a right answer, which needs what the sheet's first answer defined."""
    answers = {"identity": "def identity(x):\n    return x"}
    for name, (code, _told) in DISASTERS.items():
        answers |= {name: code, f"after_{name}": f"after_{name} = lambda x: identity(x)"}
    questions = [(name, code, UNCHANGED.format(name), 1) for name, code in answers.items()]
    course = set_up(tmp_path / FOLDER, own_sheet(questions))
    course.write("submitted/ada", SHEET, course.solved(SHEET))
    course.run("nbgrader", "autograde", SHEET, "--Execute.timeout=5")
    assert course.points(SHEET, "ada") == {name: name not in DISASTERS for name in answers}
    for name, (_code, told) in DISASTERS.items():
        assert told in course.told(SHEET, "ada", name, f"test-{name}"), name
    assert course.path("autograded/ada", SHEET).stat().st_size < 100_000


def test_a_bug_earns_part_marks_and_is_named(course):
    assert course.points(SHEET, "bug") == FULL | {"total": 1, "weight": 0, "double": 0}
    told = course.told(SHEET, "bug")
    for said in "You forgot the discount.", "✓ Right: no discount.", "✗ Not yet: a", "From 0.":
        assert said in told
    assert course.grades()[SHEET, "bug"] == (3, 10)
    assert "Warning" not in course.log + told


def test_test_cells_count_as_they_were_set(course):
    assert course.points(SHEET, "pasted") == course.points(SHEET, "copied") == FULL
    assert "has changed" not in course.log
    assert course.points(SHEET, "edited") == dict.fromkeys(FULL, 0)


def refusals(course):
    lines = course.told(SHEET, "prying").splitlines()
    return {line.removeprefix("refused ") for line in lines if line.startswith("refused")}


def test_her_code_reaches_nothing_of_the_markers(course):
    landlock = pytest.importorskip("landlockpy").abi_version()
    newer = {"network"} if landlock >= 4 else set()
    newer |= {"signal"} if landlock >= 6 else set()
    assert refusals(course) == {"seed", "list", "gradebook", "plant", "marker", "variable"} | newer
    assert course.points(SHEET, "prying") == FULL
    assert "text/html" not in course.read("autograded/prying", SHEET).cells[1].outputs[-1].data


def test_feedback_gives_reasons_and_no_keys(course):
    course.run("nbgrader", "generate_feedback", SHEET, "--student=bug")
    page = (course.folder / "feedback/bug" / SHEET / f"{SHEET}.html").read_text("utf-8")
    assert "You forgot the discount." in page and "From 0." in page
    assert not [
        secret for secret in ("8675309", "53144", "polyval", ">617<", "(617)") if secret in page
    ]


@pytest.mark.needs("tr")
def test_a_feedback_template_that_has_changed_is_warned_of(course, tmp_path):
    course = Course(shutil.copytree(course.folder, tmp_path / FOLDER))
    (course.folder / "language.txt").write_text("tr")
    step = "nbgrader", "generate_feedback", SHEET, "--student=bug", "--force"
    assert "WARNING] nbgrader" not in course.run(*step)
    lost = "import kurs.homework.plugins.feedback as page\npage.LABELS.append('Mark:')"
    assert "has no 'Mark:' in its feedback template" in course.run(*step, before=lost)


def test_a_language_that_is_not_installed_is_named_and_nothing_is_marked(course, tmp_path):
    course = Course(shutil.copytree(course.folder, tmp_path / FOLDER))
    (course.folder / "language.txt").write_text("klingon\n")
    before = course.path("autograded/prying", SHEET).read_bytes()
    done = course.attempt(*AGAIN)
    assert done.returncode and "language.txt must hold one of en" in done.stderr
    assert "Traceback" not in done.stderr
    assert course.path("autograded/prying", SHEET).read_bytes() == before


def test_a_model_answer_gives_way_to_a_stub(course):
    assert "    # Your code goes here.\n    pass" in course.read("release", SHEET).cells[1].source


def test_validate_fails_an_unanswered_question(course):
    blank = course.solved(SHEET, weight="weight = None")
    course.write("hers", SHEET, blank)
    assert "Not answered yet" in course.run("nbgrader", "validate", course.path("hers", SHEET))


# A seccomp filter, as a container has, which answers one system call with an error.
REFUSING = """import ctypes, struct
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, {}), (6, 0, 0, 0x50000 | {}), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl, program = ctypes.CDLL(None).prctl, struct.pack("HP", 4, ctypes.addressof(code))
assert prctl(38, 1, 0, 0, 0) == prctl(22, 2, program, 0, 0) == 0"""
# As on WSL's /mnt/c, the rule for one folder has no effect.
FORGETTING = """import landlockpy, kurs.base.tracebacks as kurs
allow = landlockpy.Ruleset.allow_path
landlockpy.Ruleset.allow_path = lambda *a: kurs.PACKAGE.is_relative_to(a[1]) or allow(*a)"""
CREATE, ADD_RULE, RESTRICT = 444, 445, 446


@pytest.mark.parametrize(
    ("obstacle", "said"),
    [
        (REFUSING.format(CREATE, errno.ENOSYS), "no Landlock"),
        *((REFUSING.format(call, errno.EPERM), "refused") for call in (CREATE, ADD_RULE, RESTRICT)),
        (FORGETTING, "cannot use its own files"),
    ],
    ids=["absent", "create", "add a rule", "restrict", "WSL"],
)
def test_without_a_sandbox_nothing_is_marked(course, obstacle, said):
    before = course.path("autograded/prying", SHEET).read_bytes()
    refused = course.attempt(*AGAIN, before=obstacle)
    assert refused.returncode and "c.Limits.sandbox = False" in refused.stderr
    assert said in refused.stderr and "Traceback" not in refused.stderr
    assert course.path("autograded/prying", SHEET).read_bytes() == before


def test_she_may_choose_to_mark_without_it(course, tmp_path):
    course = Course(shutil.copytree(course.folder, tmp_path / FOLDER))
    variables, obstacle = os.environ | {"A_TOKEN": "secret"}, REFUSING.format(CREATE, errno.EPERM)
    course.run(*AGAIN, "--Limits.sandbox=False", env=variables, before=obstacle)
    assert refusals(course) == set() and course.points(SHEET, "prying") == FULL


def test_a_fault_in_her_hidden_test_stops_the_marking_and_gives_no_zero(tmp_path):
    test = TEST_BEST.replace("from kurs.exercises import Code\n", "")
    course = set_up(tmp_path / FOLDER, own_sheet([("best", "best = max", test, 2)]))
    course.write("submitted/ada", SHEET, course.solved(SHEET))
    done = course.attempt("nbgrader", "autograde", SHEET)
    assert done.returncode and "must define all that they use" in done.stderr
    assert course.grades() == {(SHEET, "ada"): (None, 2)}
    assert "No score for ada" in course.run("nbgrader", "export")


def test_a_marking_that_was_killed_skips_nobody(tmp_path):
    course = set_up(tmp_path / FOLDER)
    for student in "ada", "bo":
        course.write(f"submitted/{student}", SHEET, course.solved(SHEET))
    course.write("submitted/cem", SHEET, course.solved(SHEET))
    course.path("submitted/cem", SHEET).write_text("{ cut sho")
    dying = "import os, kurs.homework.settings as s\ns.Marker.preprocess = lambda *_: os._exit(9)"
    course.run("nbgrader", "autograde", SHEET, "--student=ada")
    assert (
        course.attempt("nbgrader", "autograde", SHEET, "--student=bo", before=dying).returncode == 9
    )
    again = course.attempt("nbgrader", "autograde", SHEET)
    assert again.stderr.count("Skipping existing") == 1 and "student 'cem'" in again.stderr
    assert [score for score, _most in course.grades().values()] == [10, 10, None]


def test_her_sheet_gives_the_same_points_when_she_runs_it(tmp_path):
    cells = {cell_id(cell): cell for cell in nbclient.execute(own_sheet(), cwd=tmp_path).cells}
    assert cells["test-total"].outputs[-1].data["text/plain"] == "4.0"
    assert "Points: 3 of 3." in cells["test-weight"].outputs[-2].data["text/html"]


def test_the_guides_question_and_its_steps_without_a_hub(tmp_path):
    guide, own = (
        (ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("collecting", "own-questions")
    )
    answer, test = re.findall(r"^```cell\n(.*?)^```", own, re.M | re.S)
    course = set_up(tmp_path / FOLDER, own_sheet([("present_value", answer, test, 4)]))
    (archive := course.folder / "downloaded" / SHEET / "archive").mkdir(parents=True)
    bug = course.solved(SHEET, present_value="def present_value(r, d): return sum(r)")
    nbformat.write(bug, archive / "ali_kaya_8-own.ipynb")
    (archive / "twice").mkdir()
    nbformat.write(bug, archive / "twice/8-own (1).ipynb")
    for name in "ali_demir 8-OWN-final (1)", "8-own", "twice/8-own":
        nbformat.write(course.read("release", SHEET), archive / f"{name}.ipynb")
    with zipfile.ZipFile(archive / "Ayşe Yılmaz_8-own.zip", "w") as packed:
        packed.writestr("homework/Copy of 8-own.ipynb", nbformat.writes(course.solved(SHEET)))
        for other in "01-returns", "__MACOSX/._8-own", ".ipynb_checkpoints/8-own-checkpoint":
            packed.writestr(f"{other}.ipynb", "")
    steps = re.findall(r"^   (nbgrader .*)", re.sub(r"\b\d-[a-z]+", SHEET, guide), re.M)
    said = "".join(course.run(*step.split()) for step in steps)
    assert "whose it is: 8-own.ipynb" in said and "twice, since there is more than one" in said
    assert (course.folder / "grades.csv").exists() and len(steps) == 4
    scores = {student: score for (_sheet, student), (score, _most) in course.grades().items()}
    assert scores == {"Ayşe Yılmaz": 4, "ali_kaya": 1, "ali_demir": 0, "twice": None}
