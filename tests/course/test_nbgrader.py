"""The manual's recipe, word for word, on lesson 1 with a lecturer's exercise added."""

import csv
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import nbformat
import pytest
from nbformat.v4 import new_code_cell

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
ENTROPY = """def entropy(p):
    p = p[p > 0]
    ### BEGIN SOLUTION
    return -np.sum(p * np.log(p))
    ### END SOLUTION"""
SUBMISSIONS = {
    "right": ["return sum(-q * np.log(q) for q in p)", "return x.var()"],
    "wrong": ["return -p @ np.log2(p)", "return x.var(ddof=1)"],
}


def blocks(language):
    return [dedent(block) for block in re.findall(rf"(?s)```{language}\n(.*?) *```", MANUAL)]


def graded(name, source, points=None):
    tests = points is not None
    role = {"grade": tests, "locked": tests, "solution": not tests, "task": False}
    role |= {"grade_id": name, "schema_version": 3} | ({"points": points} if tests else {})
    return new_code_cell(source, metadata={"nbgrader": role})


@pytest.mark.hosts
def test_nbgrader_hands_out_and_marks_a_lesson(tmp_path):
    def run(command):
        subprocess.run([sys.executable, "-m", *command.split()], cwd=tmp_path, check=True)

    lesson = nbformat.read(ROOT / "notebooks/01-information.ipynb", 4)
    (place,) = (k for k, cell in enumerate(lesson.cells) if "check(entropy)" in cell.source)
    answer, tests = blocks("py")
    lesson.cells[place : place + 1] = [
        graded("entropy", ENTROPY),
        graded("entropy-tests", "course.check(entropy, strict=True)", points=1),
        graded("variance", answer),
        graded("variance-tests", tests, points=2),
    ]
    (source := tmp_path / "source/week1").mkdir(parents=True)
    nbformat.write(lesson, source / "lesson.ipynb")
    (source / "week1.py").write_text(blocks("python")[0], encoding="utf-8")
    hand_out, *mark = blocks("sh")[0].splitlines()

    run(hand_out)
    (handout,) = (tmp_path / "release/week1").iterdir()
    assert "x.mean()" not in handout.read_text(encoding="utf-8")
    for student, lines in SUBMISSIONS.items():
        work = nbformat.read(handout, 4)
        for cell, line in zip(work.cells[place : place + 4 : 2], lines, strict=True):
            cell.source = cell.source.replace("raise NotImplementedError()", line)
        (folder := tmp_path / "submitted" / student / "week1").mkdir(parents=True)
        nbformat.write(work, folder / handout.name)
    for command in mark:
        run(command)

    with (tmp_path / "grades.csv").open() as file:
        marks = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert marks == {"right": 3, "wrong": 0}
    assert "You divided by n - 1" in (tmp_path / "autograded/wrong/week1/lesson.ipynb").read_text()
