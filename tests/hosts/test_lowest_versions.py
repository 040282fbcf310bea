"""The unit tests pass on the lowest versions that pyproject.toml allows."""

import sys

import pytest

from tests.hosts.tools import UV, run

pytestmark = pytest.mark.hosts


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """relviz's own requirements are at their lowest, and the tools for testing at their newest."""
    folder = tmp_path_factory.mktemp("lowest")
    pins, python = folder / "pins.txt", folder / "venv/bin/python"
    lowest = "--extra=lab", "--resolution=lowest-direct", "--no-deps"
    pins.write_text(run(*UV, "pip", "compile", "pyproject.toml", *lowest))
    run(*UV, "venv", "--python", sys.executable, folder / "venv")
    run(*UV, "pip", "install", "--python", python, "--constraints", pins, ".[test]")
    return python


def test_the_unit_tests_pass(python):
    # Old libraries call what their own, newer dependencies have deprecated.
    run(python, "-m", "pytest", "tests", "--ignore=tests/browser", "-Wignore::DeprecationWarning")
