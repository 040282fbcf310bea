"""The explorers in real JupyterLab, Notebook 7 and Voilà."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import projector
from tests.browser.driver import Player

SMALL = "explore.metric(n_samples=200)"
SIZES = """() => {
  window.heights = new Set();
  const output = [...document.querySelectorAll(".jp-OutputArea-output")].at(-1);
  new ResizeObserver(() => heights.add(output.offsetHeight)).observe(output);
}"""


@pytest.mark.parametrize(
    ("name", "control", "option", "setting"),
    [
        ("training", "Rule", "batch", "rule"),
        ("metric", "Data", "xor", "world"),
        ("som", "Rule", "batch", "rule"),
        ("landmarks", "Scenario", "loners", "scenario"),
    ],
)
def test_play_scrub_and_change_a_setting(lab, name, control, option, setting):
    lab.traffic.clear()
    player = lab.show(f"explore.{name}()")
    assert 10_000 < sum(lab.traffic) < 5e6
    box = player.root.bounding_box()
    assert (box["width"], box["height"] <= 560) == (840, True)
    assert player.canvas.evaluate("c => c.getContext('2d').font.match(/(\\d+)px/)[1]") == "12"
    lab.page.evaluate(SIZES)

    opening = player.picture()
    player.press("Rewind")
    lab.until("w.frame == 0")
    start = player.picture()
    assert start != opening
    player.choose("Speed", "slow")
    lab.page.wait_for_timeout(300)
    lab.traffic.clear()
    player.press("Play")
    lab.page.wait_for_function("root => root.dataset.frame >= 4", arg=player.root.element_handle())
    assert lab.traffic == []
    player.press("Pause")
    lab.until(f"w.frame == {player.frame}")
    assert player.picture() != start

    track, paused = player.slider.bounding_box(), player.frame
    lab.page.mouse.move(track["x"] + 0.9 * track["width"], track["y"] + track["height"] / 2)
    lab.page.mouse.down()
    lab.page.mouse.move(
        track["x"] + 0.7 * track["width"], track["y"] + track["height"] / 2, steps=3
    )
    assert player.frame == pytest.approx(0.7 * lab.value("w.n_frames"), abs=3)
    assert lab.value("w.frame") == paused  # the picture follows the hand, and the kernel waits
    lab.page.mouse.up()
    lab.until(f"w.frame == {player.frame}")

    lab.page.evaluate(
        """root => new MutationObserver(() => (window.wasBusy ||= root.ariaBusy === "true"))
             .observe(root, { attributes: (window.wasBusy = false) || true })""",
        player.root.element_handle(),
    )
    player.choose(control, option)
    lab.until(f"w.settings['{setting}'] == '{option}'")
    expect(player.status).to_be_hidden()
    player.reaches(lab.value("w.frame"))
    player.changes_from(opening)
    assert lab.page.evaluate("wasBusy")
    assert lab.page.evaluate("heights.size") == 1


def test_a_change_during_play_stops_it_and_an_error_leaves_it_usable(lab):
    player = lab.show(SMALL)
    first = player.picture()
    player.choose("Speed", "crawl")
    player.press("Play")
    player.press("New seed")
    expect(player.root.get_by_role("button", name="Play")).to_be_visible()
    lab.until("w.settings['random_state'] == 1")
    player.reaches(25)
    player.changes_from(first)

    lab.value("w.update(sigma='<b>wide</b>')")
    expect(player.status).to_contain_text("got '<b>wide</b>'")
    expect(player.root).to_have_class(re.compile("relviz-stale"))
    player.press("Step")
    player.reaches(26)
    player.area.get_by_role("slider").nth(1).press("End")
    expect(player.status).to_be_hidden()
    assert lab.value("w.model.sigma_") == 3


def test_probing_and_the_code_button(lab):
    player = lab.show(SMALL)
    player.press("Code")
    lab.page.mouse.click(*player.at(240, 150))
    expect(player.text).to_contain_text("Local relevance")
    lab.page.mouse.click(*player.at(140, 170))
    expect(player.text).to_contain_text("geodesic")
    (ax, ay), (bx, by) = lab.value("w._clicks")
    assert ax > 0 > bx
    assert ay > 0 > by
    player.choose("Draw the metric as", "ellipses")
    expect(player.area.locator("pre")).to_contain_text(
        re.compile(r"glyph='ellipses',\s+probe=\[\(")
    )
    player.canvas.press("Escape")
    expect(player.text).not_to_contain_text("geodesic")


def test_painting_in_the_sandbox(lab):
    player = lab.show("explore.sandbox([])")
    player.drag((120, 80), (120, 320), steps=12)
    player.choose("Pen", "c₃")
    player.drag((320, 80), (320, 320), steps=12)
    expect(player.text).not_to_contain_text("at least two classes")
    assert lab.value("w.model.predict([[-1.7, 0], [1.6, 0]]).tolist()") == [0, 2]
    assert lab.value("len(w.X)") == 26


def test_the_keyboard(lab):
    player = lab.show(SMALL)
    for target, key, frame in [
        (player.canvas, "ArrowRight", 26),
        (player.slider, "ArrowLeft", 25),
        (player.slider, "ArrowDown", 24),
        (player.canvas, "Home", 0),
    ]:
        target.press(key)
        player.reaches(frame)
    player.canvas.press(" ")
    player.reaches(50)
    lab.until("w.frame == 50")


def test_two_explorers_are_independent_and_two_copies_agree(lab):
    area = lab.run(f"from relviz import explore\nw, v = {SMALL}, {SMALL}\ndisplay(w, w, v)")
    first, copy, other = (Player(area, k) for k in range(3))
    first.press("Play")
    copy.reaches(50)
    assert first.picture() == copy.picture() != other.picture()
    assert other.frame == 25
    lab.value("setattr(v, 'frame', 3)")
    other.reaches(3)
    assert copy.frame == 50


def test_the_dark_theme_has_light_ink_on_dark_paper(lab):
    player = lab.show(SMALL)
    shades = """canvas => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, 20);
      const greens = data.filter((_, k) => k % 4 === 1);
      const contrast = (green) => Math.abs(green - greens[0]);
      return [greens[0], greens.reduce((a, b) => (contrast(b) > contrast(a) ? b : a))];
    }"""
    paper, ink = player.canvas.evaluate(shades)
    assert paper > 240 > 60 > ink
    for theme in ("Dark", "Light"):
        before = player.picture()
        lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        player.changes_from(before)
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
        if theme == "Dark":
            paper, ink = player.canvas.evaluate(shades)
            assert ink > 200 > 40 > paper


@pytest.mark.parametrize("front_end", ["notebooks", "voila/render"])
def test_other_front_ends(browser, server, front_end):
    name = server.notebook(f"from relviz import explore; {SMALL}")
    with projector(browser) as page:
        page.goto(server.url(f"{front_end}/{name}"))
        if front_end == "notebooks":
            page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(
                state="attached"
            )
            page.locator(".jp-Cell .cm-content").first.press("Control+Enter")
        player = Player(page.locator("body"))
        before = player.picture()
        player.choose("Data", "slab")
        player.changes_from(before)
        player.press("Play")
        player.reaches(50)
