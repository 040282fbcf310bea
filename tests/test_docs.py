import inspect
import re
import runpy
from pathlib import Path

import pytest

import relviz

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXPLORERS = [k for k in relviz.explore.__all__ if k.islower() and k != "explorer"]
EXAMPLE = re.compile(r"```python\n(.*?)```", re.DOTALL)


def section(title):
    """The part of the API page under that heading."""
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    return re.search(rf"(?s)\n## {title}\n(.*?)(\n## |$)", text)[1]


def code_names(text):
    """The names with which pieces of code in the text begin."""
    return set(re.findall(r"`(?:equations\.)?(\w+)(?:\([^`]*\))?`", text))


@pytest.mark.parametrize(
    ("module", "title"), [("course", "Course"), ("datasets", "Datasets"), ("explore", "Explorers")]
)
def test_the_api_page_lists_every_public_name_in_its_section(module, title):
    assert set(getattr(relviz, module).__all__) <= code_names(section(title))


@pytest.mark.parametrize("name", [k for k in relviz.__all__ if callable(getattr(relviz, k))])
def test_the_api_page_gives_the_true_signature(name):
    text = section("Estimators") + section("Tables and commands")
    written = re.search(rf"(?ms)^{name}\((.*?)\)( ->[^\n]*)?$", text)[1]
    signatures = map(
        inspect.signature, [eval(f"lambda {' '.join(written.split())}: 0"), getattr(relviz, name)]
    )
    ours, true = ([(p.name, p.kind, p.default) for p in k.parameters.values()] for k in signatures)
    assert ours == true


def test_the_api_page_lists_every_setting_of_every_explorer():
    rows = (ROOT / "docs/api.md").read_text(encoding="utf-8").splitlines()
    for name in EXPLORERS:
        (row,) = (row for row in rows if row.startswith(f"| `{name}("))
        arguments = set(inspect.signature(getattr(relviz.explore, name)).parameters)
        assert arguments - {"controls", "view"} <= set(re.findall(r"\w+", row)), name


def test_every_equation_is_mapped_to_its_paper():
    page = (ROOT / "docs/equations.md").read_text(encoding="utf-8")
    listed = code_names(section("Equations")) & set(relviz.equations.__all__)
    assert "path_length" in listed
    assert listed <= code_names(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "page", [k for k in PAGES if "```python" in k.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """A page's examples share their names, as the cells of a notebook do."""
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "examples.py"  # an exercise reads its own source
    file.write_text("\n".join(EXAMPLE.findall(page.read_text("utf-8"))), "utf-8")
    runpy.run_path(str(file))
