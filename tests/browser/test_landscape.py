"""Hands on the landscape, in JupyterLab."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFilter

from relviz import explore, plot
from tests.browser.test_player import opened, screenshot
from tests.explore.looks import panels, state

CALL = "explore.landscape(probe=[(-2, -2), (2, -2)])"


def on_surface(xy):
    """Where a place of the page shows in the surface's panel, in that panel's x and y."""
    view = explore.landscape(probe=[xy, xy])
    panel, point = view.scene.panels()["surface"], panels(view)["surface"]["A"].xy[0]
    seen = 0.5 + plot.camera(state(view))[:2] @ (panel.fractions(point) - 0.5) * (1, panel.stretch)
    return panel.limits[0, :2] + seen * panel.spans[:2]


def probe_reaches(lab, k, xy):
    lab.until(f"abs(w.settings['probe'][{k}][1] - {xy[1]}) < 0.15")
    assert lab.value(f"w.settings['probe'][{k}]") == pytest.approx(xy, abs=0.15)


def test_the_ends_are_dragged_on_either_side_and_the_ground_turns(lab):
    player = lab.show(CALL)
    before = player.picture()
    player.drag("surface", on_surface((2, -2)), on_surface((0.3, -0.8)), release=False)
    player.changes_from(before)
    assert lab.value("w.settings['probe'][1]") == [2, -2]
    lab.page.mouse.up()
    probe_reaches(lab, 1, (0.3, -0.8))
    player.touch("page", *np.linspace((-2, -2), (-1, 2), 6))
    probe_reaches(lab, 0, (-1, 2))
    player.drag("surface", on_surface((0, -2.8)), on_surface((2, -2.8)))
    lab.until("w.view.get('azimuth', 0) > 0")


def test_the_keyboard_moves_an_end_over_the_surface(lab):
    player = lab.show(CALL)
    player.steer("surface", on_surface((2, -2)))
    player.keys("surface", "Enter", "Shift+ArrowLeft", "Enter")
    lab.until("w.settings['probe'][1][0] < 1.5")


@pytest.mark.parametrize("azimuth", [-20, 160])
def test_the_canvas_and_matplotlib_draw_the_same_hill(page, azimuth):
    scene, view = explore.landscape().scene, {"azimuth": azimuth}
    canvas = screenshot(opened(page, scene, view=view))

    def differing(frame):
        still = Image.open(BytesIO(plot.export(scene, ".png", frame, view))).convert("RGB")
        pair = canvas, still.resize(canvas.size)
        a, b = (np.asarray(k.filter(ImageFilter.GaussianBlur(3)), int) for k in pair)
        return (np.abs(a - b).max(axis=2) > 32)[len(a) // 4 : -len(a) // 10].mean()

    assert differing(scene.opening) < 0.002 < differing(scene.opening - 1)
