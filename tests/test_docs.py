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


def words(page):
    return set(re.findall(r"\w+", (ROOT / "docs" / page).read_text(encoding="utf-8")))


def test_the_api_page_lists_every_public_name():
    modules = relviz, relviz.course, relviz.datasets, relviz.explore
    assert {name for module in modules for name in module.__all__} <= words("api.md")


def test_the_api_page_lists_every_setting_of_every_explorer():
    rows = (ROOT / "docs/api.md").read_text(encoding="utf-8").splitlines()
    for name in EXPLORERS:
        (row,) = (row for row in rows if row.startswith(f"| `{name}("))
        arguments = set(inspect.signature(getattr(relviz.explore, name)).parameters)
        assert arguments - {"controls", "view"} <= set(re.findall(r"\w+", row)), name


def test_every_equation_is_mapped_to_its_paper():
    assert set(relviz.equations.__all__) <= words("equations.md")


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
