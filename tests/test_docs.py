import inspect
import re
from pathlib import Path

import pytest

import relviz

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def words(page):
    return set(re.findall(r"\w+", (ROOT / "docs" / page).read_text(encoding="utf-8")))


def test_the_api_page_lists_every_public_name():
    modules = relviz, relviz.course, relviz.datasets, relviz.equations, relviz.explore
    assert {name for module in modules for name in module.__all__} <= words("api.md")


def test_the_api_page_lists_every_setting_of_every_explorer():
    rows = (ROOT / "docs/api.md").read_text(encoding="utf-8").splitlines()
    for name in set(relviz.explore.__all__) - {"Explorer"}:
        (row,) = (row for row in rows if row.startswith(f"| `{name}("))
        arguments = set(inspect.signature(getattr(relviz.explore, name)).parameters)
        assert arguments - {"controls", "view"} <= set(re.findall(r"\w+", row)), name


def test_every_equation_is_mapped_to_its_paper():
    assert set(relviz.equations.__all__) <= words("equations.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
