"""`relviz site` and `relviz slides`, on a lecturer's folder."""

import errno
import json
import os
import subprocess
import sys
from base64 import b64encode

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from relviz.cli import main

LINKS = "[on](2-b.ipynb#Part) [demo](gallery.ipynb) [far](https://example.org/c.ipynb)"


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def write(path, *cells):
    cells = [text(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def lessons(tmp_path):
    """Two lessons and a gallery. With no code to run, no kernel is started."""
    folder = tmp_path / "My course"
    folder.mkdir()
    first = f"# 1. Salt & $x$\n\n{LINKS} `$HOME`\n\n$$a < b$$"
    write(folder / "1-a.ipynb", first, text("Choose Run All.", "live-only"))
    write(folder / "2-b.ipynb", "# 2. Second\n\n## Part\n\n```\n## a comment\n```")
    write(folder / "gallery.ipynb", code("1 / 0", "live-only"))
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new" / "site"


@pytest.fixture
def build(lessons, out):
    return lambda command="site": main([command, str(out), "--notebooks", str(lessons)])


def test_pages_link_to_each_other(build, out):
    assert build() == 0
    assert set(contents(out)) == {"index.html", "1-a.html", "2-b.html"}
    index, first, second = (read(out / f"{name}.html") for name in ("index", "1-a", "2-b"))
    assert index.h1.text == "My course"
    listed = {link["href"]: link.text for link in index.select(".contents a")}
    assert listed == {"1-a.html": "1. Salt & x", "2-b.html": "2. Second"}
    assert [sections.text for sections in index.select(".contents p")] == ["", "Part"]
    links = {link.text: link["href"] for link in first.select("main p a")}
    assert links["on"] == "2-b.html#Part" and second.select("#Part")
    assert links["demo"] == "#live" and first.select("#live")
    assert links["far"] == "https://example.org/c.ipynb"
    for page, expected in ((first, [(["next"], "2-b.html")]), (second, [(["prev"], "1-a.html")])):
        assert [(link["rel"], link["href"]) for link in page.select("nav a")] == expected
    assert "Run All" not in first.body.text


def test_a_notebook_called_index_heads_the_contents_and_pictures_are_embedded(lessons, build, out):
    Image.new("RGB", (2, 2)).save(lessons / "my logo.png")
    write(lessons / "index.ipynb", "# Welcome\n\n![logo](my%20logo.png)")
    assert build() == 0
    index = read(out / "index.html")
    assert index.h1.text == "Welcome" and len(index.select(".contents a")) == 2
    assert index.img["src"].endswith(b64encode((lessons / "my logo.png").read_bytes()).decode())


def test_equations_are_set_and_spaced_as_in_tex(lessons, build, out):
    write(lessons / "2-b.ipynb", r"$-p \log q - \exp(r)$ $\text{<b>}$")
    assert build() == 0
    first, second = read(out / "1-a.html"), read(out / "2-b.html")
    assert [math.text for math in first.select("main > * math:not(nav *)")] == ["x", "a<b"]
    assert first.select_one("p code").text == "$HOME"
    spaces = [(node.text, node.get("lspace"), node.get("rspace")) for node in second.select("mo")]
    thin = "0.167em"
    assert spaces[:3] == [("−", None, None), ("log", thin, thin), ("−", None, None)]
    assert second.select_one("mtext").text == "<b>"


def test_a_sign_and_a_bracket_close_up_and_a_limit_goes_under_its_name(lessons, build, out):
    tex = r"y = -\log(-x) - \max_k z \pm 1,\; -2."
    write(lessons / "2-b.ipynb", f"$${tex}$$")
    assert build() == 0
    block = read(out / "2-b.html").select_one("math[display=block]")
    signs = [node.get("form") for node in block.select("mo") if node.text in "−±"]
    assert signs == ["prefix", "prefix", None, None, "prefix"]
    after = {node.text: node.get("rspace") for node in block.select("mo")}
    assert (after["log"], after["max"], after["."]) == ("0", "0.167em", "0")
    assert block.munder.text == "maxk" and block.munder.mo["movablelimits"] == "true"


def test_an_equation_can_wrap_at_a_wide_space_outside_brackets(lessons, build, out):
    write(
        lessons / "2-b.ipynb",
        r"$$a \leftarrow \{b, \qquad \left( c \qquad d \right) {e \qquad f}$$",
    )
    assert build() == 0
    assert len(read(out / "2-b.html").select(".equation > math")) == 2


def test_progress_goes_to_stderr(build, out, capsys):
    build()
    printed = capsys.readouterr()
    assert "[2/2] Running 2-b.ipynb" in printed.err
    assert printed.out == f"Open {out / 'index.html'} in a browser.\n"


def test_a_rebuild_touches_only_its_own_pages(lessons, build, out):
    assert build() == build("slides") == 0
    theirs = {"notes.html": b"mine", "copy.html": (out / "2-b.html").read_bytes()}
    for name, content in theirs.items():
        (out / name).write_bytes(content)
    (out / "1-a.html").chmod(0o640)
    write(lessons / "1-a.ipynb", "# Revised")
    (lessons / "2-b.ipynb").unlink()
    assert build() == 0
    assert set(contents(out)) == {"index.html", "1-a.html", "slides.html", *theirs}
    assert theirs.items() <= contents(out).items()
    assert read(out / "1-a.html").title.text == "Revised · relviz"
    modes = {path.name: path.stat().st_mode & 0o777 for path in out.iterdir()}
    assert modes["1-a.html"] == 0o640 and modes["index.html"] == modes["notes.html"]


@pytest.mark.parametrize(
    ("file", "message"),
    [("site/index.html", "not made by relviz"), ("site/2-b.html", "not made"), ("site", "a file")],
)
def test_a_file_in_the_way_is_refused_at_once(build, out, capsys, file, message):
    (path := out.parent / file).parent.mkdir(parents=True)
    path.write_text("mine")
    assert build() == 1
    error = capsys.readouterr().err
    assert message in error and str(path) in error and "Running" not in error
    assert path.read_text() == "mine"


def test_a_full_disk_leaves_the_old_pages_whole(lessons, build, out, monkeypatch):
    def fill_up(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    build()
    before = contents(out)
    write(lessons / "1-a.ipynb", "# Revised")
    monkeypatch.setattr(os, "fsync", fill_up)
    assert build() == 1
    assert contents(out) == before


@pytest.mark.parametrize("torn", ["{", "[]", '{"nbformat": 4}'])
def test_a_file_that_is_no_notebook_is_named(lessons, build, capsys, torn):
    (lessons / "torn.ipynb").write_text(torn)
    assert build() == 1
    assert "torn.ipynb cannot be read" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "message"), [(".", "no notebooks in"), ("x", "is not a folder")])
def test_a_folder_with_no_notebooks_is_named(tmp_path, out, capsys, name, message):
    assert main(["site", str(out), "--notebooks", str(tmp_path / name)]) == 1
    assert message in capsys.readouterr().err
    assert not out.exists()


@pytest.mark.parametrize("library", ["latex2mathml", "ipykernel"])
def test_a_missing_library_is_named(out, library):
    code = f"import sys, relviz.cli; sys.modules[{library!r}] = None; sys.exit(relviz.cli.main())"
    ran = subprocess.run([sys.executable, "-c", code, "site", out], capture_output=True, text=True)
    assert ran.returncode == 1 and library in ran.stderr and "lab extra" in ran.stderr
    assert not out.exists()


def test_tags_choose_each_decks_slides(lessons, build, out):
    cells = text("## Part", "slides:long"), text("One", "slides:long", "slides:short"), "Two"
    write(lessons / "2-b.ipynb", *cells)
    assert build("slides") == 0
    decks = {name: read(out / name).select(".slide") for name in contents(out)}
    words = {name: [slide.text.split() for slide in slides] for name, slides in decks.items()}
    assert words == {"long.html": [["Part"], ["Part", "One"]], "short.html": [["Part", "One"]]}


def test_a_decks_name_must_suit_a_file(lessons, build, capsys):
    write(lessons / "2-b.ipynb", text("One", "slides:week/1"))
    assert build("slides") == 1
    assert "2-b.ipynb has the tag slides:week/1" in capsys.readouterr().err


def test_notebooks_run_in_this_python_beside_their_files(lessons, build, out, monkeypatch):
    decoy = lessons.parent / "jupyter/kernels/python3/kernel.json"
    decoy.parent.mkdir(parents=True)
    decoy.write_text(json.dumps({"argv": ["no-such-python"], "display_name": "Another"}))
    monkeypatch.setenv("JUPYTER_PATH", str(lessons.parent / "jupyter"))
    (lessons / "data").mkdir()
    (lessons / "data/words.py").write_text("WORD = '<b>salt'")
    cells = [
        code("from data.words import WORD\nif WORD: print(WORD, file=None)"),
        code("from relviz import course, explore\nopen('made.txt', 'w').close()"),
        new_code_cell(
            "explore.information()", metadata={"relviz": {"variants": [{"steepness": 10}]}}
        ),
        code("def entropy(p): ...\ncourse.check(entropy)"),
        code("import ipywidgets\nipywidgets.IntSlider()"),
        code("1 / 0", "raises-exception"),
    ]
    write(lessons / "2-b.ipynb", *cells)
    before = contents(lessons)
    assert build() == 0
    page = read(out / "2-b.html")
    word, explorer, exercise, slider, error = page.select(".output")
    assert word.text.strip() == "<b>salt" and page.select_one(".highlight .k").text == "if"
    _, variants = json.loads(explorer.select_one(".explorer [data-relviz]")["data-relviz"])
    assert [name for name, _ in variants["Steepness"]][1:] == ["10"]
    assert explorer.select("img") == explorer.select("noscript img")
    assert "Solution for entropy" in exercise.text and "run the cell" not in exercise.text
    assert "needs a kernel" in slider.text
    assert read(out / "index.html").select(".opening .explorer [data-relviz]")
    assert error.text.startswith("ZeroDivisionError")
    assert contents(lessons) == before


def test_a_failure_names_its_cell(lessons, build, out, capsys):
    write(lessons / "2-b.ipynb", "# Title", code("class A:\n  def _repr_html_(self): 1 / 0\nA()"))
    assert build() == 1
    assert "Cell 2 of 2-b.ipynb failed with ZeroDivisionError" in capsys.readouterr().err
    assert not contents(out)
