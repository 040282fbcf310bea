"""The player by itself, in saved pages: no kernel and no network."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from relviz import explore
from relviz.render._export import export
from tests.browser.conftest import projector
from tests.browser.driver import Player
from tests.explore.looks import AWKWARD, QUICK, pixels, tiny
from tests.render.cards import PLACES, VIEW, card, found

EXPLORERS = {
    "training": lambda: explore.training(n_samples=300, frame=4, probe=[(1, 0), (-1, 1)]),
    "metric": lambda: explore.metric(*tiny(5, 3), glyph="ellipses"),
    "som": lambda: explore.som(**QUICK, shape=(3, 7), unit=9, azimuth=40),
    "landmarks": lambda: explore.landmarks(preset="a small problem", landmark=1),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, explorers = (
        tmp_path_factory.mktemp("pages"),
        {k: make() for k, make in EXPLORERS.items()},
    )
    for name, explorer in explorers.items():
        explorer.save(folder / f"{name}.html")

    def open_page(page, name):
        page.goto((folder / f"{name}.html").as_uri())
        return Player(page.locator("body"))

    open_page.explorers, open_page.folder = explorers, folder
    return open_page


def screenshot(player):
    return Image.open(BytesIO(player.canvas.screenshot())).convert("RGB")


def test_every_layer_is_drawn_in_its_place(page):
    page.set_content(export(card(), 1, VIEW, ".html").decode())
    for color, place in found(screenshot(Player(page.locator("body")))).items():
        np.testing.assert_allclose(place, PLACES[color], atol=1.5, err_msg=color)


@pytest.mark.parametrize("name", EXPLORERS)
def test_the_canvas_and_matplotlib_draw_the_same_picture(page, saved, name):
    canvas = screenshot(saved(page, name))
    still = Image.fromarray(pixels(saved.explorers[name])).convert("RGB").resize(canvas.size)

    def differing(image):
        a, b = (
            np.asarray(i.filter(ImageFilter.GaussianBlur(2)), dtype=int) for i in (image, still)
        )
        return (np.abs(a - b).max(axis=2) > 48).mean()

    assert differing(canvas) < 0.003
    assert differing(Image.fromarray(np.roll(canvas, 4, axis=0))) > 0.01  # a small shift would show


def test_a_page_plays_scrubs_and_rotates_offline(page, saved):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    player = saved(page, "training")
    assert (saved.folder / "training.html").stat().st_size < 8e6
    player.slider.fill("90")
    player.reaches(90)
    player.press("Play")
    player.reaches(100)
    still = player.picture()
    player.drag((130, 150), (190, 120))
    assert player.picture() != still
    assert requests == [page.url]


def test_a_frame_is_the_same_by_play_by_step_and_by_jump(page, saved):
    player = saved(page, "som")
    last, opening = player.frame, player.picture()
    player.press("Rewind")
    start = player.picture()
    for _ in range(3):
        player.press("Step")
    stepped = player.picture()
    player.press("Play")
    player.reaches(last)
    assert player.picture() == opening != start
    player.slider.fill("3")
    assert player.picture() == stepped != start
    player.press("Rewind")
    assert player.picture() == start


def test_there_is_one_clock_and_pause_stops_it_at_once(page, saved):
    page.clock.install(time=0)
    player = saved(page, "training")
    page.clock.pause_at(100)
    player.slider.fill("100")
    player.root.get_by_role("button").nth(1).evaluate("b => { b.click(); b.click(); b.click(); }")
    assert player.frame == 0  # Play from the last frame starts over
    page.clock.run_for(1000)
    assert 28 <= player.frame <= 30
    player.root.get_by_role("button", name="Pause").dispatch_event("click")
    paused = player.frame
    page.clock.run_for(1000)
    assert player.frame == paused


def test_pointing_at_a_unit_lights_it_up_with_its_counts(page, saved):
    player = saved(page, "som")
    left, top, width, height = saved.explorers["som"]._scene.panel("Relevance hits 1").box
    before = player.picture()
    page.mouse.move(*player.at(left + width * 5.5 / 7, top + height * 2.5 / 3))
    expect(player.text).to_contain_text("Row 3, column 6")
    assert player.picture() != before
    page.mouse.move(0, 0)
    expect(player.text).to_contain_text("Row 2, column 3")  # the pinned one
    player.canvas.press("Escape")
    expect(player.text).not_to_contain_text("Row ")
    for view in ("class share", "U-matrix", "component planes"):
        before = player.picture()
        player.choose("Maps", view)
        assert player.picture() != before


def test_pointing_at_a_landmark_names_it(page, saved):
    player, model = saved(page, "landmarks"), saved.explorers["landmarks"].model
    left, top, width, height = saved.explorers["landmarks"]._scene.panel("expansion").box
    page.mouse.move(*player.at(left + width / 2, top + height * 3.5 / 16))
    expect(player.text).to_contain_text(f"Pick 4: {model.landmark_names_[3]}, gain")


def test_touch_and_a_dense_screen(browser, saved):
    with projector(browser, has_touch=True, device_scale_factor=2) as page:
        player = saved(page, "som")
        assert player.canvas.evaluate("c => c.width / c.clientWidth") == 2
        left, top, _, _ = saved.explorers["som"]._scene.panel("Euclidean hits 0").box
        page.touchscreen.tap(*player.at(left + 5, top + 5))
        expect(player.text).to_contain_text("Row 1, column 1")
        before, (x, y) = player.picture(), player.at(100, 100)
        finger = page.context.new_cdp_session(page)
        for kind, points in (("Start", [0]), ("Move", [20]), ("Move", [40]), ("End", [])):
            touches = [{"x": x, "y": y + down} for down in points]
            finger.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )
        player.changes_from(before)


def test_a_screen_reader_finds_names_and_a_description(page, saved):
    player = saved(page, "training")
    outline = player.root.aria_snapshot()
    for role in (
        'button "Rewind"',
        'button "Play"',
        'button "Step"',
        'slider "Frame"',
        'combobox "Speed"',
    ):
        assert role in outline
    assert "neurons learn by the online rule" in outline
    assert player.slider.get_attribute("aria-valuetext") == "step 4 of 100,000"


def test_an_awkward_label_stays_text(page, tmp_path):
    X, y = tiny(5)
    frame = pd.DataFrame(X, columns=[*"abcd", AWKWARD])
    explore.som(frame, np.array([AWKWARD, "z"])[y], rule="batch", maps="component planes").save(
        tmp_path / "a.html"
    )
    page.goto((tmp_path / "a.html").as_uri())
    player = Player(page.locator("body"))
    assert AWKWARD in player.text.text_content().split("\n")
    assert player.root.get_by_role("combobox", name="Variables").input_value().startswith(AWKWARD)
    assert page.locator("b").count() == 0
