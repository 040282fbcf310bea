"""Checks of other hosts. They download and build environments: see docs/hosts.md."""

from tests.browser.conftest import browser, page  # noqa: F401
