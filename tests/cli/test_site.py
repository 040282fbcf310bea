import json
from contextlib import nullcontext
from pathlib import Path
from xml.etree.ElementTree import fromstring

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from relviz.cli import _site as command
from relviz.cli import main
from relviz.course import _site as site
from relviz.course._site_math import mathml
from relviz.course._site_run import lesson_runner

LINKS = "[on](2-b.ipynb#Part) [demo](gallery.ipynb) [far](https://example.org/c.ipynb)"


def write(path, markdown, *code):
    cells = [new_markdown_cell(markdown), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells), path)


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def lessons(tmp_path, monkeypatch):
    """Two lessons and a gallery, which the command reads without starting a kernel."""
    folder = tmp_path / "lessons"
    folder.mkdir()
    write(folder / "1-a.ipynb", f"# 1. Salt & $x$\n\n{LINKS} `$HOME`\n\n$$a < b$$", "if a < b: 1")
    write(folder / "2-b.ipynb", "# 2. Second\n\n## Part\n\n```\n## a comment\n```")
    write(folder / "gallery.ipynb", "# Gallery")
    stored = nullcontext(lambda name: nbformat.read(folder / name, as_version=4))
    monkeypatch.setattr(command, "notebook_folder", lambda: folder)
    monkeypatch.setattr(site, "lesson_runner", lambda _: stored)
    return folder


@pytest.fixture
def out(lessons, tmp_path):
    """A site that has been built once."""
    folder = tmp_path / "new" / "site"
    assert main(["site", str(folder)]) == 0
    return folder


def test_pages_link_to_each_other(out):
    assert set(contents(out)) == {"index.html", "1-a.html", "2-b.html"}
    index, first, second = (read(out / f"{name}.html") for name in ("index", "1-a", "2-b"))
    listed = {link["href"]: link.text for link in index.select(".contents a")}
    assert listed == {"1-a.html": "1. Salt & x", "2-b.html": "2. Second"}
    assert [sections.text for sections in index.select(".contents p")] == ["", "Part"]
    links = {link.text: link["href"] for link in first.select("main p a")}
    assert links["on"] == "2-b.html#Part" and second.select("#Part")
    assert links["demo"] == "#live" and first.select("#live")
    assert links["far"] == "https://example.org/c.ipynb"
    for page, expected in ((first, [(["next"], "2-b.html")]), (second, [(["prev"], "1-a.html")])):
        assert [(link["rel"], link["href"]) for link in page.select("nav a")] == expected


def test_equations_are_set_and_code_is_highlighted(out):
    page = read(out / "1-a.html")
    assert [math.text for math in page.select("main math")] == ["x", "a<b"]
    assert page.select_one("p code").text == "$HOME"
    assert page.select_one(".highlight").text.strip() == "if a < b: 1"
    assert page.select_one(".highlight .k").text == "if"


def test_functions_and_signs_are_spaced_as_in_tex():
    nodes = fromstring(mathml(r"-p \log q - \exp(r)", "inline")).iter("mo")
    spaces = [(node.text, node.get("lspace"), node.get("rspace")) for node in nodes]
    thin = "0.167em"
    assert spaces[:4] == [
        ("−", "0", "0"),
        ("log", thin, thin),
        ("−", None, None),
        ("exp", "0", "0"),
    ]
    assert fromstring(mathml(r"\text{<b>}", "inline")).find(".//mtext").text == "<b>"


def test_progress_goes_to_stderr(lessons, tmp_path, capsys):
    main(["site", str(tmp_path)])
    printed = capsys.readouterr()
    assert "[2/2] Running 2-b.ipynb" in printed.err
    assert printed.out == f"Open {tmp_path / 'index.html'} in a browser.\n"


def test_a_rebuild_touches_only_its_own_pages(lessons, out):
    theirs = {"notes.html": b"mine", "copy.html": (out / "2-b.html").read_bytes()}
    for name, content in theirs.items():
        (out / name).write_bytes(content)
    write(lessons / "1-a.ipynb", "# Revised")
    (lessons / "2-b.ipynb").unlink()
    assert main(["site", str(out)]) == 0
    assert set(contents(out)) == {"index.html", "1-a.html", *theirs}
    assert theirs.items() <= contents(out).items()
    assert read(out / "1-a.html").title.text == "Revised · relviz"


@pytest.mark.parametrize(
    ("file", "message"),
    [("site/index.html", "not made by relviz"), ("site/2-b.html", "not made"), ("site", "a file")],
)
def test_a_file_in_the_way_is_refused_at_once(lessons, tmp_path, capsys, file, message):
    (path := tmp_path / file).parent.mkdir(exist_ok=True)
    path.write_text("mine")
    assert main(["site", str(tmp_path / "site")]) == 1
    error = capsys.readouterr().err
    assert message in error and str(path) in error and "Running" not in error
    assert path.read_text() == "mine"


@pytest.mark.parametrize("tex", [r"\nosuch x", "x^1^2"])
def test_a_bad_equation_leaves_the_old_site(lessons, out, capsys, tex):
    before = contents(out)
    write(lessons / "1-a.ipynb", "# Revised")
    write(lessons / "2-b.ipynb", f"${tex}$")
    assert main(["site", str(out)]) == 1
    assert tex in capsys.readouterr().err
    assert contents(out) == before


def test_a_full_disk_leaves_the_old_site(lessons, out, monkeypatch):
    before, write_text = contents(out), Path.write_text

    def fill_up(path, text, **options):
        if path.name == "index.html":
            raise OSError("No space left on device")
        write_text(path, text, **options)

    write(lessons / "1-a.ipynb", "# Revised")
    monkeypatch.setattr(Path, "write_text", fill_up)
    assert main(["site", str(out)]) == 1
    assert contents(out) == before


def test_a_missing_library_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command, "find_spec", lambda name: None if "latex" in name else name)
    assert main(["site", str(tmp_path / "site")]) == 1
    assert "pip install latex2mathml" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_lessons_run_apart_in_this_python_and_failures_name_the_cell(tmp_path, monkeypatch):
    decoy = tmp_path / "jupyter/kernels/python3/kernel.json"
    decoy.parent.mkdir(parents=True)
    decoy.write_text(json.dumps({"argv": ["no-such-python"], "display_name": "Another"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    (folder := tmp_path / "lessons").mkdir()
    cells = [
        "from relviz import course, explore\nopen('made.txt', 'w').close()",
        "explore.information()",
        "def entropy(p): ...\ncourse.check(entropy)",
        "import ipywidgets\nipywidgets.IntSlider()",
    ]
    write(folder / "good.ipynb", "# Good", *cells)
    write(folder / "leak.ipynb", "# Needs the last lesson's names", "explore")
    write(folder / "show.ipynb", "", "class A:\n  def _repr_html_(self): 1 / 0\nA()")
    (folder / "torn.ipynb").write_text("{")
    before = contents(folder)

    with lesson_runner(folder) as run:
        explorer, exercise, slider = (cell.outputs[0].data for cell in run("good.ipynb").cells[2:])
        for name, message in {
            "leak.ipynb": "Cell 2 of leak.ipynb failed with NameError",
            "show.ipynb": "ZeroDivisionError",
            "torn.ipynb": "torn.ipynb cannot be read",
        }.items():
            with pytest.raises(ValueError, match=message):
                run(name)

    assert set(explorer) == {"text/html", "text/plain"}
    assert "data-relviz" in explorer["text/html"] and "Steepness" in explorer["text/html"]
    assert "Solution for entropy" in exercise["text/html"]
    assert "run the cell" not in exercise["text/html"]
    assert "needs a kernel" in slider["text/html"]
    assert contents(folder) == before
