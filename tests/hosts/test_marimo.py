"""marimo runs the player, though not the ipywidgets round it."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Player, free_port
from tests.hosts.tools import serving

pytestmark = pytest.mark.hosts
NOTEBOOK = """import marimo

app = marimo.App()


@app.cell
def _():
    from relviz import explore

    explore.information(frame=50)
    return (explore,)


@app.cell
def _(explore):
    explore.sandbox()
    return
"""


def test_the_player_plays_and_the_kernel_answers(page, tmp_path):
    (tmp_path / "lesson.py").write_text(NOTEBOOK)
    port = free_port()
    options = "--headless", "--host=127.0.0.1", f"--port={port}"
    with serving([sys.executable, "-m", "marimo", "run", "lesson.py", *options], port, tmp_path):
        page.goto(f"http://127.0.0.1:{port}")
        player = Player(page)
        picture = player.picture()
        player.press("Play")
        player.reaches(60)
        assert player.picture() != picture
        player.choose("Show", "distance")
        expect(player.text).to_contain_text("Fisher information")

        sandbox = Player(page, 1)
        for count, x in ((81, 2.5), (82, -2.5)):
            sandbox.click("canvas", (x, 2.5))
            expect(sandbox.text).to_contain_text(f"{count} points")
