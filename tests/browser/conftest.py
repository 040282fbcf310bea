import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import PATIENCE, PROJECTOR, QUIET, Lab, find_chromium, jupyter


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        if not (path := find_chromium(playwright)):
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("No Chromium found: install it, or run `playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@contextmanager
def projector(browser, **options):
    with browser.new_context(viewport=PROJECTOR, **options) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


@pytest.fixture
def page(browser):
    """A blank page. An uncaught error in its JavaScript fails the test."""
    errors = []
    with projector(browser) as page:
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture(scope="package")
def shared_lab(browser, server):
    with projector(browser) as page:
        yield Lab(page, server)


@pytest.fixture
def lab(shared_lab):
    """JupyterLab with a warm kernel. What a test showed is cleared after it."""
    errors = []
    shared_lab.page.on("pageerror", note := lambda error: errors.append(error))
    yield shared_lab
    shared_lab.page.remove_listener("pageerror", note)
    shared_lab.clear()
    assert not errors
