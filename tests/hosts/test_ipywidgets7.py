"""ipywidgets 7.7.1, as Google Colab ships it, with the oldest libraries that relviz allows."""

import secrets
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.driver import Player, free_port
from tests.hosts.tools import ROOT, UV, run, serving

pytestmark = pytest.mark.hosts
JUPYTER = "ipywidgets==7.7.1", "notebook==6.5.7", "ipython==7.34.0", "ipykernel==6.17.1"
IMPORTS = "from sklearn.datasets import load_iris\nfrom relviz import course, explore"
CALLS = [
    "explore.training(rule='batch', n_samples=200)",
    "explore.metric(n_samples=200)",
    "explore.som(shape=4, rule='batch', n_samples=200, maps='class hits')",
    "explore.landmarks(scenario='plate', n_outputs=64)",
    "explore.warp(n_samples=200)",
    "explore.repairs(n_samples=200)",
    "explore.sandbox()",
    "explore.table(load_iris(as_frame=True).frame, 'target')",
    "course.gallery()",
    "explore.information(frame=55)",
]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ipywidgets7")
    run(*UV, "venv", "--seed", "--python", sys.executable, folder)
    install = *UV, "pip", "install", "--python", folder
    run(*install, *JUPYTER)
    run(*install, "--resolution=lowest-direct", "--requirements=pyproject.toml")
    run(folder / "bin/python", "-m", "pip", "install", ROOT)
    return folder / "bin/python"


def test_installing_relviz_leaves_it_in_place(python):
    assert set(JUPYTER) <= set(run(python, "-m", "pip", "freeze").split())
    assert "No broken requirements" in run(python, "-m", "pip", "check")


def test_every_explorer_draws_and_answers(python, page, tmp_path):
    sources = [IMPORTS, *CALLS]
    cells = list(map(nbformat.v4.new_code_cell, sources))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "all.ipynb")
    port, token = free_port(), secrets.token_hex(16)
    options = "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--NotebookApp.token={token}"
    with serving([python, "-m", "notebook", f"--port={port}", *options], port, tmp_path):
        page.goto(f"http://127.0.0.1:{port}/notebooks/all.ipynb?token={token}")
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager")
        page.wait_for_function("Jupyter.notebook.kernel.info_reply.status === 'ok'")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        areas = page.locator(".cell .output")
        expect(areas.nth(len(sources) - 1).or_(page.locator(".output_error")).first).to_be_visible()
        assert not page.locator(".output_error, .output_stderr").all_text_contents()
        players = {call: Player(areas.nth(k)) for k, call in enumerate(sources) if k}

        player = players[sources[-1]]
        player.press("Play")
        player.reaches(60)
        expect(player.area.locator("img")).to_be_hidden()
        player.press("Details")
        picture = player.picture()
        player.choose("Shape", "bump")
        player.changes_from(picture)

        player = players["explore.sandbox()"]
        player.click("canvas", (2.5, 2.5))
        expect(player.text).to_contain_text("81 points")
