"""pyproject.toml declares what relviz imports, each with a lowest version."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED, LAB = PROJECT["dependencies"], PROJECT["optional-dependencies"]["lab"]
# These say what to install if the lab extra is missing.
MAY_NEED_LAB = "relviz/cli/_lab.py", "relviz/course/_installation.py", "relviz/course/_pages/"


def imports(node):
    """The top-level packages that some code imports when it runs."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield node.module.partition(".")[0]
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


def names(requirements):
    return {canonicalize_name(Requirement(text).name) for text in requirements}


def distributions_imported():
    """Pairs of a source file and a distribution that it imports."""
    providers = packages_distributions()
    for path in (ROOT / "relviz").rglob("*.py"):
        packages = set(imports(ast.parse(path.read_text(encoding="utf-8"))))
        for package in packages - sys.stdlib_module_names - {"relviz"}:
            name = canonicalize_name(providers.get(package, [package])[0])
            yield path.relative_to(ROOT).as_posix(), name


def test_what_is_imported_is_declared_and_what_is_required_is_imported():
    imported = list(distributions_imported())
    undeclared = [
        (file, name)
        for file, name in imported
        if name not in names(REQUIRED + LAB if file.startswith(MAY_NEED_LAB) else REQUIRED)
    ]
    assert undeclared == []
    assert names(REQUIRED) - {name for _, name in imported} == set()


def test_every_requirement_has_a_lowest_version():
    assert [text for text in REQUIRED + LAB if ">=" not in text] == []
