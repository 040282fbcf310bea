"""A lecturer's notebook says on its page what it says in JupyterLab, and no more."""

import json
from base64 import b64encode

import pytest

from relviz.cli import main
from tests.cli.test_site import build, code, lessons, out, read, text, write  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def page(lessons, build, out):
    def built(*cells, command="site"):
        write(lessons / "2-b.ipynb", *cells)
        assert build(command) == 0
        return read(out / ("2-b.html" if command == "site" else "slides.html"))

    return built


@pytest.mark.parametrize(
    ("markdown", "selector", "words"),
    [
        ("<details><summary>Show</summary>\n\n**42**\n\n</details>", "details strong", "42"),
        ("Why? <details><summary>Show</summary>\n\n42</details>", "details p", "42"),
        ("10<sup>-3</sup>", "sup", "-3"),
        ('<div style="color: red">Mind $x_i$</div>', "div[style] msub", "xi"),
        ("<table><tr><td>$a<b$</td></tr></table>", "td math", "a<b"),
        ("| A | B |\n|---|---|\n| $p(c|x)$ | it |", "td math", "p(c|x)"),
        ("$a*b$ and $c*d$", "p", "a*b and c*d"),
        ("From $5 to $10.", "p", "From $5 to $10."),
        (r"\$a and \$b", "p", "$a and $b"),
        ("`$a` and `$b <!-- c -->`", "p", "$a and $b <!-- c -->"),
        ("Code:\n\n    echo $a < $b", "pre", "echo $a < $b"),
        ("[it](https://example.org/?$a=1&$b=2)", 'a[href$="$a=1&$b=2"]', "it"),
        ("Text\n| A |\n|---|\n| 1 |", "td", "1"),
        ("<code>$a$</code>", "code", "$a$"),
        ('<a href="./1-a.ipynb#x">back</a>', 'a[href="1-a.html#x"]', "back"),
        (r"$$\begin{aligned}x&=1\\y&=2\end{aligned}$$", "mtr + mtr", "y=2"),
        ("\\begin{align}x&=1\\end{align}", "mtr", "x=1"),
        (r"<div>\$5 and \$a</div>", "div", "$5 and $a"),
        (r"`\$5`", "code", r"\$5"),
        ("| A | B |\n|:--|--:|\n| 1 |\n| 2 | 3 | 4 |", "tbody", "1\n\n\n\n2\n3"),
        ("```\n| A | B |\n|---|---|\n| 1 |\n```", "pre", "| A | B |\n|---|---|\n| 1 |"),
        ("- Item\n\n  | A |\n  |---|\n  | 1 |", "li td", "1"),
        (r"$\hat\mu \int f \,\mathrm{d}x$", "mtext", "d"),
        (r"$\bar x$", "mover > mo", "―"),
        (r"$\Sigma \sigma$", "[mathvariant=normal]", "Σ"),
        (r"$\max_i x$", "munder:has([movablelimits=true])", "maxi"),
        (r"$a \perp b$", "mo", "⟂"),
        (r"\begin{equation}\operatorname{tr} S, \dots, 95\%\end{equation}", "math", "trS,…,95%"),
    ],
)
def test_markdown_keeps_its_meaning(page, markdown, selector, words):
    found = page(markdown).select_one(f".cell {selector}")
    assert found.text.strip().replace("∗", "*") == words


@pytest.mark.parametrize(
    "heading", ["A & $b<c$\n===", "<h1>A &amp; $b<c$</h1>", "~~~\n# No\n~~~\n# [A](#x) & $b<c$ #"]
)
def test_a_title_is_the_first_heading_however_it_is_written(page, out, heading):
    assert page(heading).title.text == "A & b<c · relviz"
    assert read(out / "index.html").select(".contents a")[1].text == "A & b<c"


def test_formulas_in_html_outputs_are_set(page):
    html = "<table><td>$x^2$</td><td>$5</td><td>$6</td></table><pre>$y$</pre>"
    found = page(code(f"from IPython.display import HTML\nHTML({html!r})"))
    assert [it.text for it in found.select(".output :is(td, pre)")] == ["x2", "$5", "$6", "$y$"]


def test_no_solutions_keeps_back_what_nbgrader_would(lessons, out):
    def answer(cell):
        cell.metadata.nbgrader = {"solution": True}
        return cell

    solved = (
        "def entropy(p):\n    ### BEGIN SOLUTION\n    return H(p)  # psst\n    ### END SOLUTION"
    )
    write(
        lessons / "2-b.ipynb",
        code("from relviz import course\nH = course.EXERCISES['entropy'].solution"),
        answer(code(solved)),
        code("### BEGIN HIDDEN TESTS\nprint('psst')\ncourse.check(entropy)\n### END HIDDEN TESTS"),
        code("course.check(entropy)"),
        answer(text("Because psst.")),
        answer(code("'psst'")),
        "Why?\n=== BEGIN MARK SCHEME ===\npsst\n=== END MARK SCHEME ===\n\n[//]: # (psst)\nEnd.",
    )
    assert main(["site", str(out), "--notebooks", str(lessons), "--no-solutions"]) == 0
    found = read(out / "2-b.html")
    assert found.textarea.text == "def entropy(p):\n    ..."
    assert "End." in found.main.text and "Right." not in found.main.text
    assert "psst" not in str(found)


def test_the_build_says_what_a_student_will_miss(page, capsys):
    found = page(
        code("from relviz import course  # psst", "remove-cell"),
        code("def entropy(p): ...\ncourse.check(entropy)"),
        code("def cube(x): return x**3\ncourse.Exercise(cube, cases=[(2,)]).check(cube)"),
    )
    said = capsys.readouterr().err
    assert "cube gets no textbox" in said and "download leaves out the hidden code" in said
    assert "psst" not in str(found)
    cells, names = json.loads(found.find(id="relviz-work").text)["notebook"]["cells"], {}
    for cell in cells[:2]:
        exec(cell["source"], names)
    assert "entropy" in names and "np" in names


def test_a_folded_question_gives_its_download_no_other_code(page):
    asks = 'from relviz import course\n\ncourse.predict(\n    "Which?", "A", {"B": "No."}\n)'
    found = page(
        *(code(it, "hide-input") for it in (asks, f"psst = 1\n{asks}", f"{asks}\npsst = (1)"))
    )
    cells = json.loads(found.find(id="relviz-work").text)["notebook"]["cells"]
    assert [cell["source"] for cell in cells[1:]] == [asks, ""]
    assert "psst" not in str(found)


def test_a_page_does_not_pass_the_solution_off_as_the_students(page):
    found = page(code("from relviz import course\ndef entropy(p): ...\nh = course.yours(entropy)"))
    assert "whatever you type" in found.select_one(".output").text


def test_an_element_left_open_ends_with_its_cell(page):
    assert len(page("<div><b>One", "</div></div>Two").select("main > .cell")) == 2


@pytest.mark.parametrize("command", ["site", "slides"])
def test_pasted_pictures_show(page, command):
    cell = text('![a](attachment:my%20map.png) <img src="attachment:my map.png" width="30">')
    cell.attachments = {"my map.png": {"image/png": (content := b64encode(b"map").decode())}}
    sources = [image["src"] for image in page(cell, command=command)("img")]
    assert sources == [f"data:image/png;base64,{content}"] * 2


@pytest.mark.parametrize(
    "tex",
    [
        r"\arg\min_i x",
        r"\nosuch x",
        "x^1^2",
        r"\text{if $x$}",
        r"\mathcal{XY}",
        r"\begin{align}[a, b] &= 0\end{align}",
        r"\begin{alignedat}{1}x&=1\end{alignedat}",
    ],
)
def test_a_page_with_hard_tex_goes_whole_to_mathjax(page, out, capsys, tex):
    found = page("$y$", f"$${tex}$$")
    assert [span.text for span in found.select(".cell .tex")] == [r"\(y\)", rf"\[{tex}\]"]
    assert found.select("script[src*=mathjax]") and not found("math")
    assert "2-b.html needs a network" in capsys.readouterr().err
    assert not read(out / "1-a.html").select("script[src*=mathjax]")


@pytest.mark.parametrize("command", ["site", "slides"])
def test_macros_outlive_their_hidden_cell(page, command):
    found = page(text(r"Psst $\newcommand{\m}{x}$", "remove-cell"), r"$\m$", command=command)
    assert found.select_one("[hidden] .tex").text == r"\(\newcommand{\m}{x}\)"
    assert "Psst" not in str(found)


@pytest.mark.parametrize("command", ["site", "slides"])
def test_what_is_hidden_is_in_no_file(page, out, command):
    folded_code, folded_output = code("print(6 * 7)  # psst"), code("print('ps' + 'st')")
    folded_text = text("## psst")
    folded_code.metadata.jupyter = folded_text.metadata.jupyter = {"source_hidden": True}
    folded_output.metadata.jupyter = {"outputs_hidden": True}
    found = page(
        "<!--\n# psst\n\n-->\n# Title <!-- psst -->\n\nText <!-- psst\n\n$psst$ --> goes on.",
        folded_text,
        folded_code,
        folded_output,
        code("word = 'psst'", "remove-cell"),
        code("word", "hide_output"),
        code("len(word)  # psst", "remove-input"),
        command=command,
    )
    assert [output.text.strip() for output in found.select(".output")] == ["42", "4"]
    assert not any("psst" in path.read_text("utf-8") for path in out.iterdir())


@pytest.mark.parametrize("command", ["site", "slides"])
def test_hidden_html_is_in_no_file_and_the_rest_is_as_it_was(page, lessons, out, command):
    (lessons / "psst.csv").write_text("psst")
    found = page(
        "<div hidden>\n\n# psst\n\n<div>psst</div> [psst](psst.csv)\n\n</div>\n\n# Title",
        'A <a href="https://example.org" title="psst" STYLE="color: red; Display : none">psst</a>'
        " `<i hidden>` &lt;b&gt; & $a<b$\n\n<b>B</b>\n\n<i>C</i>\n\n> D<img hidden alt=psst>",
        "<p style='visibility:hidden'>psst <span hidden>psst</span></p><p aria-hidden=true>E</p>",
        "x<y is hidden\n\n<me@example.org>\n\n<span title='1 > 0' hidden>psst</span>",
        code("from relviz import course\ncourse.predict('Which?', 'A', {'B': 'No.'})"),
        command=command,
    )
    assert not any("psst" in path.read_text("utf-8") for path in out.iterdir())
    assert found("h1")[-1].text == "Title" and found.blockquote.text.strip() == "D"
    said = {p.text for p in found("p")}
    assert {"A  <i hidden> <b> & a<b", "B", "C", "E", "x<y is hidden", "me@example.org"} <= said


def test_macros_outlive_their_hidden_element(page):
    found = page(r'<div style="display:none">Psst $\newcommand{\m}{x}$</div>', r"$\m$")
    assert found.select_one("[hidden] .tex").text == r"\(\newcommand{\m}{x}\)"
    assert "Psst" not in str(found)


def test_only_linked_files_of_the_folder_are_copied(page, lessons, out, capsys):
    (lessons / "data").mkdir()
    for name in ("data/my wine.csv", "marks.csv", "../outside.csv"):
        (lessons / name).write_text(name)
    (lessons / "link.csv").symlink_to(lessons.parent / "outside.csv")
    page("[a](data/my%20wine.csv) [b](../outside.csv) [c](link.csv) <!-- [d](marks.csv) -->")
    assert list(out.parent.rglob("*.csv")) == [out / "data/my wine.csv"]
    assert "link.csv is linked to, but is no file in" in capsys.readouterr().err
    page("No link.")
    assert not list(out.rglob("*.csv"))


def test_a_copy_follows_its_source_until_it_is_edited(page, build, lessons, out, capsys):
    for content in ("old", "new"):
        (lessons / "a.csv").write_text(content)
        page("[a](a.csv)")
        assert (out / "a.csv").read_text() == content
    (out / "a.csv").write_text("mine")
    assert build() == 1 and "a.csv was not made by relviz" in capsys.readouterr().err
    page("No link.")
    assert (out / "a.csv").read_text() == "mine"


def test_a_site_built_among_its_notebooks_never_removes_their_files(lessons):
    (lessons / "a.csv").write_text("mine")
    for markdown in ("[a](a.csv)", "No link."):
        write(lessons / "2-b.ipynb", markdown)
        assert main(["site", str(lessons), "--notebooks", str(lessons)]) == 0
    assert (lessons / "a.csv").read_text() == "mine"


def test_what_needs_a_kernel_links_to_the_live_lesson(page, lessons, out):
    found = page(text("Paint.", "needs-kernel"), 'Look. <span class="needs-kernel">Drag.</span>')
    assert [link["href"] for link in found.select(".needs-kernel > a")] == ["#live"] * 2
    live = "https://example.org/?urlpath=lab/tree/"
    assert main(["site", str(out), "--notebooks", str(lessons), "--live", live]) == 0
    links = read(out / "2-b.html").select(".needs-kernel > a, footer a")
    assert [link["href"] for link in links] == [f"{live}2-b.ipynb"] * 3
