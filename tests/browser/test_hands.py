"""The gestures of the explorers by finger and by keyboard, with the kernel far away."""

import threading

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import projector
from tests.browser.driver import Lab
from tests.browser.link import distant


@pytest.fixture(scope="module")
def far(browser, server):
    with distant(server.port, 0.2) as port, projector(browser, has_touch=True) as page:
        yield Lab(page, server, port=port)


def test_centres(far):
    player = far.show("explore.training(rule='batch', n_samples=1000)")
    centres = np.array(far.value("w.model.centers_.tolist()"))
    k = 1 + centres[1:, 0].argmax()
    player.touch("above", centres[k, :2], (1, 1), (2, 2))
    player.reaches(0)
    centres[k, :2] = 2, 2
    assert far.value("w.model.at(0).centers_.tolist()") == pytest.approx(centres, abs=0.1)
    player.steer("above", (2, 2))
    player.keys("above", "Enter", *["ArrowDown"] * 4, "Enter")
    far.until(f"w.model.at(0).centers_[{k}, 1] < 1.7")
    moved = np.array(far.value("w.model.at(0).centers_.tolist()"))
    centres[k, 1] = moved[k, 1]
    assert moved == pytest.approx(centres, abs=0.1)


def test_two_quick_drags_both_count_and_play_waits_for_their_run(browser, server):
    held = threading.Event()
    with distant(server.port, 0, held) as port, projector(browser) as page:
        lab = Lab(page, server, port=port)
        player = lab.show("explore.training(rule='batch', n_samples=1000)")
        centres = np.array(lab.value("w.model.centers_.tolist()"))
        held.set()  # from here the browser hears nothing, as during a long refit
        for k, place in (centres[:, 0].argmax(), (2, 2)), (centres[:, 0].argmin(), (-2, -2)):
            player.drag("above", centres[k, :2], place)
            centres[k, :2] = place
        player.press("Play")
        held.clear()
        lab.until("w.settings['init'] and w.frame == w.n_frames - 1")
        assert lab.value("w.model.at(0).centers_.tolist()") == pytest.approx(centres, abs=0.1)
        player.reaches(lab.value("w.frame"))


def test_the_probe(far):
    player = far.show("explore.metric(world='moons', n_samples=500)")
    player.touch("learned", (-1, 1))
    player.touch("learned", (1, -1))
    far.until("len(w.settings['probe'] or ()) == 2")
    expect(player.text).to_contain_text("route")
    player.touch("true", (1, -1), (0.5, 0), (0, 0.5))
    far.until("abs(w.settings['probe'][1][1] - 0.5) < 0.1")
    player.steer("learned", (-1, 1))
    player.keys("learned", "Enter", *["ArrowDown"] * 4, "Enter")
    far.until("w.settings['probe'][0][1] < 0.7")
    (x, _), second = far.value("w.settings['probe']")
    assert [x, *second] == pytest.approx([-1, 0, 0.5], abs=0.1)


def test_landmarks(far):
    player = far.show("explore.landmarks(scenario='plate', n_outputs=64, n_samples=60, picks=[])")
    for point in (1, 1), (6, 2):
        player.touch("rebuilt", point)
    player.keys("rebuilt", "Shift+ArrowRight", "Shift+ArrowDown", "Enter")
    expect(player.text).to_contain_text("with 3 thermometers")
    assert far.value("w.settings['picks']") == [9, 22, 36]


def test_painting(far):
    player = far.show("explore.sandbox([])")
    player.touch("canvas", *[(x, -2) for x in range(-2, 3)])
    player.choose("Pen", "c₂")
    player.keys("canvas", "Enter")
    far.until("1 in w.y")
    X, y = np.array(far.value("w.X.tolist()")), np.array(far.value("w.y.tolist()"))
    assert np.abs(X[y == 0, 1] + 2).max() < 0.5 < 3 < np.ptp(X[y == 0, 0])
    assert np.abs(X[y == 1]).max() < 0.5
