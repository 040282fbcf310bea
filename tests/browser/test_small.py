"""The small explorers by hand: painting while a new scene arrives, and typing a number."""

from threading import Event

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import projector
from tests.browser.driver import Lab
from tests.browser.link import distant


@pytest.fixture(scope="module")
def far(browser, server):
    held = Event()
    with distant(server.port, 0.2, held) as port, projector(browser) as page:
        lab = Lab(page, server, port=port)
        yield lab, lab.show("explore.sandbox([])"), held


def stroke(player, pen, y, halfway=lambda: None):
    player.choose("Pen", pen)
    player.drag("canvas", (-2, y), (0, y), steps=4, release=False)
    halfway()
    player.page.mouse.move(*player.at("canvas", (2, y)), steps=4)
    player.page.mouse.up()


def overtaken(player, held, first, second, before):
    """Two strokes. The answer to the first is held back until the second is half drawn."""

    def answer():
        expect(player.text).to_contain_text(before)
        held.clear()
        expect(player.text).not_to_contain_text(before)

    expect(player.text).to_contain_text(before)
    held.set()
    stroke(player, *first)
    stroke(player, *second, answer)


def test_no_stroke_is_lost_or_moved(far):
    lab, player, held = far
    overtaken(player, held, ("c₁", -2), ("c₂", 2), before="Nothing to learn yet")
    stroke(player, "c₃", 0)  # and one that is over before the last is answered
    lab.until("2 in w.y")
    X, y = np.array(lab.value("w.X.tolist()")), np.array(lab.value("w.y.tolist()"))
    for c, height in enumerate((-2, 2, 0)):
        assert np.abs(X[y == c, 1] - height).max() < 0.5
        assert X[y == c, 0].min() < -1.7 < 1.7 < X[y == c, 0].max()
    expect(player.text).to_contain_text(f"{len(y)} points")


def test_the_eraser_loses_no_stroke(far):
    lab, player, held = far
    points = [(x / 2, 2 * c - 2, c) for c in range(3) for x in range(-4, 5)]
    lab.value(f"w.update(points={points})")
    overtaken(player, held, ("eraser", -2), ("eraser", 2), before="27 points")
    expect(player.text).to_contain_text("only one class")
    assert lab.value("w.y.tolist()") == [1] * 9


def test_a_steepness_can_be_typed(lab):
    player = lab.show("explore.information()")
    box = player.area.locator(".widget-slider", has_text="Steepness").locator(".widget-readout")
    box.fill("10")
    box.press("Enter")
    lab.until("w.settings['steepness'] == 10")
    expect(player.text).to_contain_text(f"{lab.value('w.model.information'):.3f} of 0.693")
