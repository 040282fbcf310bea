"""Exercises in a page, checked on the real Pyodide, and the work that a student keeps."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from relviz import course
from relviz.course._pages._answers import CDN
from tests.browser.pyodide import VERSION, fetch_runtime, served
from tests.course.test_nbgrader import blocks

ENTROPY = course.EXERCISES["entropy"]
IMPORTS = "import numpy as np\n\nfrom relviz import course, equations, explore"
VARIANCE = "def variance(x):\n    return x.var({})"
RIGHT = "def entropy(p):\n    return sum(-q * np.log(q) for q in p if q)  # </script> √"


def blank(name):
    return new_code_cell(f"{course.EXERCISES[name].blank}\n\n\ncourse.check({name})")


def own_cells():
    return [
        new_markdown_cell("# Week 1\n<!-- a secret -->"),
        new_code_cell(f"{IMPORTS}\nfrom week1 import VARIANCE\nfrom math import fsum"),
        new_code_cell("key = 'a secret'", metadata={"tags": ["remove-cell"]}),
        new_code_cell("print('a secret'[:1])", metadata={"jupyter": {"source_hidden": True}}),
        new_code_cell('course.predict("Which?", "Heads", {"Tails": "No."})'),
        blank("entropy"),
        new_code_cell("def variance(x):\n    return ..."),
        new_code_cell("VARIANCE.check(variance)"),
        new_code_cell('course.solution("entropy")'),
    ]


def build(root, name, lessons, **options):
    (source := root / f"{name}-source").mkdir(exist_ok=True)
    (source / "week1.py").write_text(blocks("python")[0], encoding="utf-8")
    for lesson, cells in lessons.items():
        nbformat.write(new_notebook(cells=cells), source / f"{lesson}.ipynb")
    course.build_site(root / name, source, **options)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Two sites. One has its own runtime; the other has the CDN, no solutions and another order."""
    root, cells = tmp_path_factory.mktemp("sites"), own_cells()
    everything = [new_code_cell(IMPORTS), *map(blank, course.EXERCISES)]
    build(root, "copy", {"all": everything, "week1": own_cells()}, pyodide=fetch_runtime())
    build(root, "cdn", {"week1": [*cells[:4], *cells[6:], cells[5], cells[4]]}, solutions=False)
    return root


@pytest.fixture
def host(root, page):
    """The sites' address. Any other request is refused, and fails the test."""
    strays = []
    with served(root) as address:
        page.context.route(
            lambda url: not url.startswith((address, "blob:", "data:", "file:")),
            lambda route: strays.append(route.request.url) or route.abort(),
        )
        yield address
    assert not strays


def exercise(page, name):
    return page.locator(f'.relviz-exercise[data-name="{name}"]')


def box(page, name):
    return exercise(page, name).get_by_role("textbox")


def check(page, name, text=None):
    """Whether the answer is right, and what the page says."""
    if text is not None:
        box(page, name).fill(text)
    exercise(page, name).get_by_role("button", name="Check").click()
    page.wait_for_selector(f'[data-name="{name}"][data-right]')
    right = json.loads(exercise(page, name).get_attribute("data-right"))
    return right, exercise(page, name).get_by_role("status").inner_text()


def download(page):
    with page.expect_download() as caught:
        page.get_by_role("button", name="Download").click()
    assert caught.value.suggested_filename == "week1.ipynb"
    notebook = nbformat.read(caught.value.path(), 4)
    nbformat.validate(notebook)
    return notebook


def test_every_exercise_passes_its_solution_and_names_its_mistakes(page, host):
    page.goto(f"{host}/copy/all.html")
    for name, task in course.EXERCISES.items():
        assert check(page, name)[1].startswith("Not finished.")
        assert check(page, name, task.source) == (True, f"Right. {task.praise}")
    # One press tries all the mistakes, in the page's own Python.
    text = """
for task in course.EXERCISES.values():
    for message in task.mistakes:
        print(task.check(task.wrong_answer(message)).message == message) if task.name == {!r} else 0
"""
    for name, task in course.EXERCISES.items():
        message, edit = next(it for it in task.mistakes.items() if isinstance(it[1], tuple))
        _, head, body = task.source.partition(task._head)
        right, said = check(page, name, head + body.replace(*edit) + text.format(name))
        assert not right and f"Not yet. {message}" in said
        assert said.startswith("True\n" * len(task.mistakes))


def test_errors_prints_and_endless_loops(page, host):
    page.goto(f"{host}/copy/week1.html")
    for text, told in {
        "def entropy(p)\n    return 0": "SyntaxError: expected ':'",
        "def entropy(p):\n    print('<b>', p)\n    return 0": "<b> [0.9 0.1]",
        "def entropy(p):\n    return p[9]": "in the line: return p[9]",
        "def entropy(p):\n    return entropy(p)": "RecursionError",
        "def h(p):\n    return 0": "must be called entropy",
        "import pandas": "No module named 'pandas'",
        "def entropy(p):\n    while True:\n        pass": "a loop that never ends",
    }.items():
        right, said = check(page, "entropy", text)
        assert not right and told in said
    assert check(page, "entropy", RIGHT.replace("sum", "fsum"))[0]
    assert "You divided by n - 1." in check(page, "variance", VARIANCE.format("ddof=1"))[1]
    assert check(page, "variance", VARIANCE.format(""))[0]


def test_the_cdn_is_asked_at_the_first_check_and_again_after_a_failure(page, host, root):
    asked, missing, runtime = [], ["pyodide.mjs", "pyodide.asm.wasm", ".whl"], fetch_runtime()

    def answer(route):
        asked.append(name := route.request.url.removeprefix(CDN))
        if missing and name.endswith(missing[0]):
            return route.abort()
        path = next(runtime.glob("numpy-*" if name.startswith("numpy-") else name))
        route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})

    assert f"/v{VERSION}/" in CDN
    page.context.route(f"{CDN}*", answer)
    page.goto(f"{host}/cdn/week1.html", wait_until="networkidle")
    assert not asked
    while missing:
        assert "Python could not be loaded" in check(page, "entropy", RIGHT)[1]
        del missing[0]
    assert check(page, "entropy")[0]
    check(page, "entropy", "def entropy(p): return 0")
    assert "Hint for entropy" in page.content()
    for text in (page.content(), json.dumps(download(page))):
        assert "Solution for" not in text and "np.sum(p * np.log(p))" not in text
    page.goto((root / "cdn/week1.html").as_uri())
    assert check(page, "entropy", RIGHT)[0]


def test_a_copied_runtime_says_that_it_cannot_load_from_disk(page, root):
    page.goto((root / "copy/week1.html").as_uri())
    assert "opened from disk" in check(page, "entropy")[1]


def test_the_box_keeps_indentation_and_lets_the_focus_out(page, host):
    page.goto(f"{host}/copy/week1.html")
    box(page, "entropy").fill("")
    box(page, "entropy").press_sequentially("if a:\nb\n")
    page.keyboard.press("Tab")
    expect(box(page, "entropy")).to_have_value("if a:\n    b\n        ")
    page.keyboard.press("Escape")
    expect(exercise(page, "entropy").get_by_role("button")).to_be_focused()


def test_work_survives_a_reload_and_a_rebuild_and_stays_with_its_site(page, host, root):
    def is_kept():
        return box(page, "entropy").input_value() == RIGHT, page.get_by_label("Tails").is_checked()

    page.goto(f"{host}/copy/week1.html")
    box(page, "entropy").fill(RIGHT)
    page.get_by_label("Tails").check()
    page.reload()
    assert is_kept() == (True, True)
    page.goto(f"{host}/cdn/week1.html")
    assert is_kept() == (False, False)
    page.route("**/copy/week1.html", lambda route: route.fulfill(path=root / "cdn/week1.html"))
    page.goto(f"{host}/copy/week1.html")
    assert is_kept() == (True, True)


def test_nothing_is_lost_while_the_end_of_a_page_is_on_its_way(page, host, root):
    early = """<script>
    window.wasLocked = document.querySelector("textarea").readOnly;
    document.querySelector("[value=Tails]").click();
    </script></main>"""
    page.goto(f"{host}/copy/week1.html")
    page.get_by_label("Heads").check()
    body = (root / "copy/week1.html").read_text("utf-8").replace("</main>", early)
    page.route("**/week1.html", lambda it: it.fulfill(body=body, content_type="text/html"), times=1)
    page.reload()
    assert page.evaluate("wasLocked")
    page.goto(f"{host}/copy/week1.html")
    expect(page.get_by_label("Tails")).to_be_checked()


@pytest.mark.parametrize("stored", ['{"version": 2, "answers": {"entropy": "x"}}', "{broken"])
def test_an_unknown_format_is_left_alone(page, host, stored):
    page.goto(f"{host}/copy/week1.html")
    page.evaluate("(text) => localStorage.setItem('relviz:/copy/week1', text)", stored)
    page.reload()
    expect(box(page, "entropy")).to_have_value(ENTROPY.blank)
    box(page, "entropy").fill(RIGHT)
    assert page.evaluate("localStorage.getItem('relviz:/copy/week1')") == stored
    expect(exercise(page, "entropy").get_by_text("cannot keep")).to_be_visible()


def test_a_folder_without_the_runtime_is_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"has no pyodide\.mjs"):
        course.build_site(tmp_path / "site", report=pytest.fail, pyodide=tmp_path)


def test_version_1_is_read(page, host):
    page.goto(f"{host}/copy/week1.html")
    stored = '{"version": 1, "answers": {"entropy": "x"}, "choices": {}}'
    page.evaluate("(text) => localStorage.setItem('relviz:/copy/week1', text)", stored)
    page.reload()
    expect(box(page, "entropy")).to_have_value("x")


def test_nbgrader_marks_the_download_even_if_storage_is_blocked(page, host, root, tmp_path):
    def save(folder):
        (folder := tmp_path / folder / "week1").mkdir(parents=True)
        nbformat.write(download(page), folder / "week1.ipynb")
        return (folder / "week1.ipynb").read_text(encoding="utf-8")

    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 0; }})")
    page.goto(f"{host}/copy/week1.html")
    assert "secret" not in save("source")
    Path(tmp_path, "source/week1/week1.py").write_text(blocks("python")[0], encoding="utf-8")
    page.get_by_label("Tails").check()
    box(page, "entropy").fill(RIGHT)
    box(page, "variance").fill(VARIANCE.format("ddof=1"))
    assert "**Your prediction:** Tails" in save("submitted/half")
    box(page, "variance").fill(VARIANCE.format(""))
    save("submitted/full")

    for command in blocks("sh")[0].splitlines():
        subprocess.run([sys.executable, "-m", *command.split()], cwd=tmp_path, check=True)
    with (tmp_path / "grades.csv").open() as file:
        marks = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert marks == {"half": 1, "full": 2}
