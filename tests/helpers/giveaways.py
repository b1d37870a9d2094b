"""What a saved lesson shows above an exercise that does the exercise for the student."""

import ast
import keyword
import re
from textwrap import dedent

from bs4 import BeautifulSoup

from kurs.exercises import EXERCISES
from kurs.exercises.kinds import Code, Number, Prediction

NUMBER = re.compile(r"(?<![\w.])[-−]?\d+(?:,\d{3})*(?:\.\d+)?")
RUN, COPIED = 6, 0.8  # this share of a solution's runs of this many symbols makes a copy


def asked_in(cell):
    outputs = cell.get("outputs", [])
    return [
        name for o in outputs if (name := o.get("metadata", {}).get("kurs_exercise")) in EXERCISES
    ]


def shown_by(cell):
    """Its source and each form of its outputs. A picture's numbers are in its text and HTML."""
    yield cell.source
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        yield output.get("text") or data.get("text/markdown") or data["text/plain"]
        if html := output.get("metadata", {}).get("kurs_html"):
            yield BeautifulSoup(html, "html.parser").get_text("\n")


def functions_in(cell):
    blocks = [cell.source] if cell.cell_type == "code" else []
    for text in shown_by(cell):
        blocks += re.findall(r"```python\n(.*?)```", text, re.S)
    trees = (ast.parse(dedent(block)) for block in blocks)
    return [node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)]


def shape(function):
    """The symbols of a function's body, with every name and number made alike."""
    body = function.body[1:] if ast.get_docstring(function) else function.body
    symbols = re.findall(r"\w[\w.]*|\S", "\n".join(map(ast.unparse, body)))
    return ["x" if s[0].isalnum() and not keyword.iskeyword(s) else s for s in symbols]


def share_printed(solution, function):
    wanted, printed = shape(ast.parse(solution).body[0]), shape(function)
    runs = {tuple(printed[i : i + RUN]) for i in range(len(printed))}
    starts = [i for i in range(len(wanted)) if tuple(wanted[i : i + RUN]) in runs]
    return len({i + k for i in starts for k in range(RUN) if i + k < len(wanted)}) / len(wanted)


def numbers_in(text):
    return [float(n.replace("−", "-").replace(",", "")) for n in NUMBER.findall(text)]


def states_the_answer(exercise, line):
    """A short number turns up by chance, so it counts only beside those of the question."""
    answer = round(exercise.answer, exercise.digits)
    found = {round(number, exercise.digits) for number in numbers_in(line)}
    if answer not in found:
        return False
    if len(re.sub(r"\D", "", f"{answer:f}").strip("0")) >= 3:
        return True
    given = set(numbers_in(exercise.question))
    return bool(given - {answer}) and given <= set(numbers_in(line))


def takes_one_step(exercise):
    return len(re.findall(r"(?<=\s)[-+−×/⇒](?=\s)|[⁰¹²³⁴-⁹^]+", exercise.working)) <= 1


def giveaways(cells):
    """The reason, for each exercise that is given away."""
    found = {}
    for index, cell in enumerate(cells):
        for name in asked_in(cell):
            if why := next(reasons(EXERCISES[name], cells[:index]), None):
                found[name] = why
    return found


def reasons(exercise, above):
    if isinstance(exercise, Code):
        for function in (f for cell in above for f in functions_in(cell)):
            if share_printed(exercise.solution, function) >= COPIED:
                yield f"its solution is printed above it, as {function.name}"
    if isinstance(exercise, Number):
        for text in (text for cell in above for text in shown_by(cell)):
            for line in re.split(r"\n|(?<=[.?]) ", text):
                if states_the_answer(exercise, line):
                    yield f"its answer is shown above it: {line}"
        predicted = any(isinstance(EXERCISES[n], Prediction) for c in above for n in asked_in(c))
        if predicted and takes_one_step(exercise):
            yield "it takes one step, so it can only be a warm-up, before the first prediction"
