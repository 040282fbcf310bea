"""Hands on the training and metric explorers, in JupyterLab."""

import pytest


def test_a_dragged_centre_moves_the_picture_and_training_goes_on_from_there(lab):
    player = lab.show("explore.training(rule='batch', n_samples=1000)")
    centres = lab.value("w.model.centers_.tolist()")
    k = max(range(len(centres)), key=lambda k: centres[k][0])
    before = player.picture()
    player.drag("above", centres[k][:2], (2, 2), release=False)
    player.changes_from(before)
    assert lab.value("w.settings['init']") is None
    lab.page.mouse.up()
    player.reaches(0)
    assert lab.value(f"w.model.at(0).centers_[{k}].tolist()") == pytest.approx(
        [2, 2, centres[k][2]], abs=0.1
    )
    player.press("Step")
    player.reaches(1)


def test_a_probe_is_placed_by_clicks_and_then_dragged(lab):
    player = lab.show("explore.metric(world='moons', n_samples=500)")
    for n, point in enumerate([(-1, 1), (1, -1)], 1):
        before = player.picture()
        player.click("learned", point)
        lab.until(f"len(w.settings['probe'] or ()) == {n}")
        player.changes_from(before)
    player.drag("true", (1, -1), (0, 0.5))
    lab.until("abs(w.settings['probe'][1][1] - 0.5) < 0.1")
    assert lab.value("w.settings['probe'][0]") == pytest.approx([-1, 1], abs=0.1)
