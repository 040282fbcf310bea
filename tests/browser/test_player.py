"""The player by itself, in saved pages: no kernel and no network."""

from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from relviz import plot
from tests.browser.conftest import projector
from tests.browser.driver import Player
from tests.explore.looks import AWKWARD
from tests.explore.toy import toy
from tests.plot.cards import VIEW, card, crowded, misplaced


def opened(page, scene, width=856, **options):
    page.set_viewport_size({"width": width, "height": 720})
    page.set_content(plot.export(scene, ".html", **options).decode())
    return Player(page.locator("body"))


def screenshot(player):
    return Image.open(BytesIO(player.canvas.screenshot())).convert("RGB")


def test_every_layer_is_drawn_in_its_place(page):
    errors = misplaced(screenshot(opened(page, card(), view=VIEW)))
    assert all(error < 0.12 for error in errors.values()), errors


def test_a_browser_shows_every_layer_of_an_svg_in_its_place(page):
    svg = b64encode(plot.export(card(), ".svg", view=VIEW)).decode()
    page.set_content(f'<img src="data:image/svg+xml;base64,{svg}">')
    errors = misplaced(Image.open(BytesIO(page.locator("img").screenshot())).convert("RGB"))
    assert all(error < 0.12 for error in errors.values()), errors


def test_the_canvas_and_matplotlib_draw_the_same_picture(page):
    canvas = screenshot(opened(page, crowded()))
    still = Image.open(BytesIO(plot.export(crowded(), ".png"))).convert("RGB").resize(canvas.size)

    def differing(image):
        a, b = (np.asarray(k.filter(ImageFilter.GaussianBlur(4)), int) for k in (image, still))
        return (np.abs(a - b).max(axis=2) > 32).mean()

    assert differing(canvas) < 0.003
    assert differing(Image.fromarray(np.roll(canvas, 6, axis=0))) > 0.01  # a small shift would show


def test_the_player_fills_its_page_and_flows_again_when_that_is_resized(page):
    player = opened(page, crowded("a class with a very long name indeed"), view={"details": True})
    for width, least in ((390, 12), (900, 14), (1920, 22), (320, 12)):
        before = player.picture()
        page.set_viewport_size({"width": width, "height": 2000})
        player.changes_from(before)
        assert player.font_size >= least
        assert player.canvas.bounding_box()["width"] == pytest.approx(min(width - 16, 1560), abs=1)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert player.slider.bounding_box()["width"] > 90
        sizes = "found => found.map(node => parseFloat(getComputedStyle(node).fontSize))"
        assert min(player.root.locator("button, select").evaluate_all(sizes)) >= least


def test_a_page_plays_and_rotates_offline_and_offers_no_drag(page, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    toy().save(tmp_path / "toy.html")
    page.goto((tmp_path / "toy.html").as_uri())
    player = Player(page.locator("body"))
    player.slider.fill("36")
    player.press("Play")
    player.reaches(39)
    still = player.picture()
    player.drag("board", (5, 5), (8, 8))
    player.drag("canvas", (5, 5), (5, 2))
    assert (player.picture(), "Drag" in player.text.text_content()) == (still, False)
    player.press("Details")
    player.changes_from(still)
    still = player.picture()
    player.drag("cube", (2, 8), (4, 9))
    assert player.picture() != still
    assert requests == [page.url]


def test_a_frame_is_the_same_by_play_by_step_and_by_jump(page):
    player = opened(page, toy().scene, frame=39)
    last = player.picture()
    player.press("Rewind")
    start = player.picture()
    for _ in range(3):
        player.press("Step")
    stepped = player.picture()
    player.press("Play")
    player.reaches(39)
    assert player.picture() == last != start
    player.slider.fill("3")
    assert player.picture() == stepped != start


def test_there_is_one_clock_and_pause_stops_it_at_once(page):
    page.clock.install(time=0)
    player = opened(page, toy().scene, frame=39)
    page.clock.pause_at(100)
    player.root.get_by_role("button", name="Play").evaluate("b => [1, 2, 3].map(() => b.click())")
    assert player.frame == 0  # Play from the last frame starts over
    page.clock.run_for(1000)
    assert 18 <= player.frame <= 20
    player.root.get_by_role("button", name="Pause").dispatch_event("click")
    paused = player.frame
    page.clock.run_for(1000)
    assert player.frame == paused


def test_present_goes_full_screen_and_keys_move_the_frames(page):
    player = opened(page, toy().scene, 1280)
    page.add_style_tag(content="body { width: 500px }")
    player.press("Present")
    expect(player.root.get_by_role("button", name="Exit")).to_be_visible()
    page.wait_for_function("document.fullscreenElement?.querySelector('canvas').width > 900")
    for part in (player.canvas, player.slider):
        box = part.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= page.evaluate("innerHeight")
    for key, frame in (("ArrowRight", 21), ("ArrowLeft", 20), ("PageDown", 21), (" ", 39)):
        page.keyboard.press(key)
        player.reaches(frame)


def test_pointing_pinning_and_letting_go(page):
    player = opened(page, toy().scene)
    player.click("canvas", (2, 8))
    page.mouse.move(*player.at("canvas", (8, 8)))
    expect(player.text).to_contain_text("east")
    page.mouse.move(0, 0)
    expect(player.text).to_contain_text("west")
    player.canvas.press("Escape")
    expect(player.text).not_to_contain_text("west")
    pointer = player.root.get_by_role("application", name="pointer in canvas")
    for key in ("Shift+ArrowRight", "Shift+ArrowUp") * 3:
        pointer.press(key)
    expect(player.text).to_contain_text("east")


def test_a_tap_elsewhere_keeps_the_item_where_one_always_shows(page):
    side = plot.bare((0, 10))
    panel = plot.Panel("p", side, side, [plot.Targets([(2, 1), (8, 1)], "side")])
    player = opened(page, plot.Scene(plot.by(["west", "east"], "side"), panel, view={"side": 0}))
    player.click("p", (8, 1))
    player.click("p", (5, 9))
    expect(player.text).to_contain_text("east")


def test_targets_can_count_one_direction_only(page):
    side = plot.bare((0, 10))
    panel = plot.Panel("p", side, side, [plot.Targets([(2, 1), (8, 1)], "side", along="x")])
    player = opened(page, plot.Scene(plot.by(["west", "east"], "side"), panel))
    page.mouse.move(*player.at("p", (8, 9)))
    expect(player.text).to_contain_text("east")


def test_a_selector_that_is_not_offered_is_not_shown(page):
    for controls, count in (True, 1), (False, 0):
        player = opened(page, toy(controls=controls).scene, view={"details": True})
        expect(player.root.get_by_role("combobox", name="Walker")).to_have_count(count)


def test_touch_and_a_dense_screen(browser):
    with projector(browser, has_touch=True, device_scale_factor=2) as page:
        player = opened(page, toy().scene)
        assert player.canvas.evaluate("c => c.width / c.clientWidth") == 2
        page.touchscreen.tap(*player.at("canvas", (8, 8)))
        expect(player.text).to_contain_text("east")


def test_a_screen_reader_finds_names_and_a_description(page):
    player = opened(page, toy().scene)
    outline = player.root.aria_snapshot()
    buttons = [f'button "{name}"' for name in ("Rewind", "Play", "Step", "Details", "Present")]
    for part in (*buttons, 'slider "Frame"', "A spot on a board", "The spot is at 5.0, 5.0"):
        assert part in outline
    assert player.slider.get_attribute("aria-valuetext") == "step 20"
    player.text.evaluate("text => (text.hidden = true)")  # as a question does while it waits
    assert "spot" not in player.root.aria_snapshot()


def test_empty_layers_odd_keys_and_a_varying_colour_are_drawn(page):
    side, choice = plot.bare((0, 1)), plot.Choice("data", "Data", ["red", "blue"])
    empty = [plot.Points([]), plot.Lines([], arrow=True), plot.Shapes([]), plot.Text([], [])]
    color = plot.by(["#ff0000", "#0000ff"], "data")
    tag = plot.Text((0.5, 0.5), ("█", "█"), color, when={"data": "blue"})
    panels = [
        plot.Panel("flat", side, side, [*empty, plot.Ellipses([], []), tag]),
        plot.Panel("cube", side, side, [*empty, plot.Surface([])], z=side),
    ]
    scene = plot.Scene("", plot.Row(panels), choices=[choice], view={"data": "blue"})
    still = Image.open(BytesIO(plot.export(scene, ".png"))).convert("RGB")
    for image in still, screenshot(opened(page, scene)):
        assert (np.asarray(image) == (0, 0, 255)).all(axis=2).sum() > 100


def test_an_awkward_label_stays_text(page):
    choice = plot.Choice("key", AWKWARD, [AWKWARD], front=True)
    player = opened(page, plot.Scene(AWKWARD, plot.Label("text"), choices=[choice]))
    assert AWKWARD in player.text.text_content().split("\n")
    assert player.root.get_by_role("combobox").input_value() == AWKWARD
    assert page.locator("b").count() == 0


def travellers():
    """Three dots that go from x = 1 to 9 in a second. The second jumps, and the third vanishes."""
    side = plot.bare((0, 10))
    layers = [
        plot.Points(plot.by([[(1, 8)], [(9, 8)], [(1, 8)]], "frame"), "#ff0000", 1),
        plot.Points(plot.by([[(1, 5)], [(9, 5)], [(1, 5)]], "frame"), "#00ff00", 1, jumps=True),
        plot.Points(plot.by([[(1, 2)], [(np.nan, 2)], [(1, 2)]], "frame"), "#0000ff", 1),
    ]
    panel = plot.Panel("p", side, side, layers)
    return plot.Scene("", panel, captions=["first", "second", "third"], speed=1)


def across(player):
    """The x of the red, the green and the blue dot."""
    url = player.canvas.evaluate("c => c.toDataURL()")
    pixels = np.asarray(Image.open(BytesIO(b64decode(url.split(",")[1]))).convert("RGB"))
    left, _, width, _ = player.root.evaluate("root => root.layout.parts.find((k) => k.name).box")
    columns = [(pixels == color).all(axis=2).nonzero()[1].mean() for color in 255 * np.eye(3)]
    return 10 * (np.array(columns) / player.font_size - left) / width


@pytest.mark.parametrize(("motion", "halfway"), [("no-preference", 5), ("reduce", 1)])
def test_places_glide_between_frames_and_a_pause_is_on_a_recorded_one(page, motion, halfway):
    page.emulate_media(reduced_motion=motion)
    page.clock.install(time=0)
    player = opened(page, travellers())
    page.clock.pause_at(100)
    recorded = player.picture()
    player.root.get_by_role("button", name="Play").dispatch_event("click")
    page.clock.run_for(500)
    assert across(player) == pytest.approx([halfway, 1, 1], abs=0.2)
    assert (player.frame, player.slider.get_attribute("aria-valuetext")) == (0, "first")
    player.root.get_by_role("button", name="Pause").dispatch_event("click")
    assert player.picture() == recorded


def tall():
    side = plot.bare((0, 1))
    panels = [plot.Panel(f"{k}", side, side, [], aspect=1, least=16) for k in range(6)]
    body = plot.Column([plot.Row(panels[:3]), plot.Row(panels[3:])])
    return plot.Scene("Six squares", body, captions=["one", "two"])


@pytest.mark.parametrize("size", [(390, 664), (664, 390), (1280, 600)])
def test_play_is_on_the_first_screen(page, size):
    player = opened(page, tall())
    before = player.picture()
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    player.changes_from(before)
    expect(player.root.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
    assert player.font_size >= 14
