"""A course folder, worked through with the real nbgrader command."""

import csv
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import nbformat

FOLDER = "Pekiştirmeli öğrenme ödevleri İÇ ı"


class Course:
    def __init__(self, folder, programs=Path(sys.executable).parent):
        self.folder, self.programs = folder, programs

    def attempt(self, program, *words, **options):
        command = [self.programs / program, *words]
        where = self.folder if self.folder.exists() else self.folder.parent
        return subprocess.run(command, cwd=where, capture_output=True, encoding="utf-8", **options)

    def run(self, program, *words, **options):
        done = self.attempt(program, *words, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def path(self, step, sheet):
        return self.folder / step / sheet / f"{sheet}.ipynb"

    def read(self, step, sheet):
        return nbformat.read(self.path(step, sheet), 4)

    def write(self, step, sheet, notebook):
        self.path(step, sheet).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, self.path(step, sheet))

    def solved(self, sheet, **answers):
        """The sheet as handed out, with the model answers typed in, or else these."""
        model = {cell_id(cell): cell.source for cell in self.read("source", sheet).cells}
        notebook = self.read("release", sheet)
        assert answers.keys() <= model.keys()
        for cell in notebook.cells:
            if cell.metadata.nbgrader.solution:
                cell.source = answers.get(cell_id(cell), model[cell_id(cell)])
        return notebook

    def grades(self):
        """The score and the most, by sheet and student."""
        self.run("nbgrader", "export")
        with (self.folder / "grades.csv").open(encoding="utf-8") as file:
            return {
                (row["assignment"], row["student_id"]): (
                    float(row["score"]) if row["score"] else None,
                    float(row["max_score"]),
                )
                for row in csv.DictReader(file)
            }

    def points(self, sheet, student):
        """By question, from the gradebook."""
        query = """select c.name, g.auto_score from grade g
            join base_cell c on c.id = g.cell_id
            join submitted_notebook n on n.id = g.notebook_id
            join submitted_assignment s on s.id = n.assignment_id
            join assignment a on a.id = s.assignment_id where a.name = ? and s.student_id = ?"""
        with closing(sqlite3.connect(self.folder / "gradebook.db")) as gradebook:
            rows = gradebook.execute(query, (sheet, student))
            return {name.removeprefix("test-"): score for name, score in rows}

    def told(self, sheet, student):
        cells = self.read(f"autograded/{student}", sheet).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return "\n".join(
            o.get("text") or o.get("evalue") or o.get("data", {}).get("text/plain", "")
            for o in outputs
        )


def cell_id(cell):
    return cell.metadata.nbgrader.grade_id
