"""relviz installs with no compiler: all that it needs resolves to wheels."""

import pytest

from tests.hosts.tools import UV, run

pytestmark = pytest.mark.hosts
PLATFORMS = [
    "x86_64-pc-windows-msvc",
    *("aarch64-apple-darwin", "x86_64-apple-darwin"),
    *("x86_64-manylinux_2_28", "aarch64-manylinux_2_28"),
]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_dependency_has_a_wheel(platform, python):
    target = f"--python-platform={platform}", f"--python-version={python}"
    pins = run(
        *UV, "pip", "compile", "pyproject.toml", "--extra=lab", "--only-binary=:all:", *target
    )
    assert "scikit-learn==" in pins
    assert "jupyterlab==" in pins
