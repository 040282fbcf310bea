"""The widget round the player, in real JupyterLab, Notebook 7 and Voilà."""

import re
import sys

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.conftest import projector
from tests.browser.driver import Lab, Player
from tests.explore.toy import toy

TOY = f"import runpy, time; toy = runpy.run_path({sys.modules[toy.__module__].__file__!r})['toy']"
# Holds back all that the browser sends to the kernel, as a slow link does.
SLOW_LINK = """(delay) => {
  const send = (WebSocket.prototype.direct ??= WebSocket.prototype.send);
  WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), delay); };
}"""


@pytest.fixture
def show(lab):
    lab.run(TOY)
    yield lab.show
    lab.page.evaluate(SLOW_LINK, 0)


def test_play_and_scrub_need_no_kernel(lab, show):
    player = show("toy(details=True)")
    player.press("Rewind")
    lab.until("w.frame == 0")
    lab.page.wait_for_timeout(300)
    lab.traffic.clear()
    player.press("Play")
    lab.page.wait_for_function("root => root.dataset.frame >= 3", arg=player.root.element_handle())
    assert lab.traffic == []
    player.press("Pause")
    lab.until(f"w.frame == {(paused := player.frame)}")
    player.slider.hover()
    lab.page.mouse.down()
    assert player.frame == pytest.approx(20, abs=1)
    assert lab.value("w.frame") == paused  # the picture follows the hand, and the kernel waits
    lab.page.mouse.up()
    lab.until(f"w.frame == {player.frame}")
    player.canvas.press("Home")
    player.slider.press("ArrowRight")
    lab.until("w.frame == 1")


def test_play_goes_on_after_a_refit_and_an_error_leaves_all_usable(lab, show):
    player = show("toy(details=True, work=lambda size: time.sleep(0.5))")
    player.press("Play")
    lab.value("w.update(size=4)")
    player.reaches(39)
    lab.value("w.update(size=60)")
    expect(player.status).to_contain_text("not <b>60</b>")
    expect(player.root).to_have_class(re.compile("relviz-stale"))
    player.press("Close")
    expect(player.status).to_be_hidden()
    player.area.get_by_role("slider").nth(1).press("End")
    lab.until("w.model['size'] == 9")


def test_a_slow_first_fit_shows_its_progress_and_leaves_no_trace(lab, show):
    lab.run("from relviz import explore, plot")
    watch = "() => (window.seen ||= Boolean(document.querySelector('.jp-OutputArea progress')))"
    lab.page.evaluate(f"() => void (window.watching = setInterval({watch}, 50))")
    slow = "[run.stage('Fitting…') and time.sleep(0.6) for _ in range(4)]"
    lab.run(f"w = explore.explorer()(lambda run: {slow} and toy().scene)()")
    lab.page.evaluate("clearInterval(watching)")
    assert lab.page.evaluate("window.seen")
    expect(lab.page.locator(".jp-OutputArea progress")).to_have_count(0)


def test_a_drag_over_a_slow_link_drops_stale_moves_and_keeps_the_last(lab, show):
    player = show("toy()")
    lab.run("heard = []; w.children[1].on_msg(lambda _, message, __: heard.append(message))")
    lab.page.evaluate(SLOW_LINK, 300)
    player.drag("board", (5, 5), (9, 2), steps=30, release=False)
    expect(player.text).to_contain_text("at 9.0, 2.0")
    assert lab.value("w.settings['spot']") == [5, 5]
    lab.page.mouse.up()
    lab.until("w.settings['spot'] != (5, 5)")
    assert lab.value("w.settings['spot']") == pytest.approx([9, 2], abs=0.05)
    assert lab.value("len(heard)") < 20
    player.click("board", (1, 8))
    expect(player.text).to_contain_text("at 1.0, 8.0")
    player.canvas.press("Escape")
    expect(player.text).to_contain_text("at 5.0, 5.0")


def test_a_scene_that_arrives_during_a_gesture_does_not_upset_it(lab, show):
    player = show("toy()")
    lab.page.evaluate(SLOW_LINK, 200)
    player.drag("canvas", (1, 1), (1, 4))
    player.drag("canvas", (6, 1), (6, 3), release=False)
    lab.until("w.settings['ink']")
    lab.page.mouse.move(*player.at("canvas", (6, 6)), steps=4)
    lab.page.mouse.up()
    lab.until("w.settings['ink'][-1][1] > 5")
    assert {round(x) for x, _ in lab.value("w.settings['ink']")} == {1, 6}
    assert min(y for x, y in lab.value("w.settings['ink']") if x > 5) < 1.1
    player.drag("board", (5, 5), (3, 5), release=False)
    lab.value("w.update(size=8)")
    lab.page.mouse.move(*player.at("board", (2, 2)))
    lab.page.mouse.up()
    lab.until("w.settings['size'] == 8 and round(w.settings['spot'][1]) == 2")


def test_a_pen_that_leaves_its_panel_paints_nothing_until_it_is_back(lab, show):
    player = show("toy()")
    lab.run("heard = []; w.children[1].on_msg(lambda _, message, __: heard.append(message))")
    player.drag("canvas", (2, 5), (-1, 5), (-1, -1), (8, -1), (8, 2))
    lab.until("len(heard) == 2")
    left, right = lab.value("[[x for x, _ in stroke['points']] for stroke in heard]")
    assert max(left) < 2.1 < 7.9 < min(right)


def test_a_gesture_that_nobody_hears_says_so_and_leaves_no_ink(browser, server):
    with projector(browser) as page:
        lab = Lab(page, server)
        lab.run(TOY)
        player = lab.show("toy(work=lambda size: size > 3 and time.sleep(60))")
        before = player.picture()
        kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        page.evaluate(f"void {kernel}.requestExecute({{code: 'w.update(size=4)'}})")
        expect(player.root).to_have_attribute("aria-busy", "true")
        page.evaluate(f"{kernel}.restart()")
        player.settles()
        player.drag("canvas", (1, 1), (1, 4))
        expect(player.status).to_contain_text("Nobody is listening")
        page.mouse.move(0, 0)
        assert player.picture() == before
        player.press("Close")
        expect(player.status).to_be_hidden()
        player.drag("board", (5, 5), (3, 5))
        player.press("Play")
        player.reaches(39)


def test_a_gesture_waits_for_a_busy_kernel_and_still_counts(lab, show):
    player = show("toy()")
    lab.page.evaluate(SLOW_LINK, 4000)
    player.click("board", (1, 8))
    expect(player.status).to_contain_text("the kernel is busy")
    lab.page.evaluate(SLOW_LINK, 0)
    expect(player.text).to_contain_text("at 1.0, 8.0")
    expect(player.status).to_be_hidden()


def test_menus_picture_and_play_fit_a_projector_with_the_file_browser_closed(lab):
    lab.command("application:toggle-left-area")
    player = lab.show("explore.som(n_samples=200)")
    height = player.area.locator(".relviz-explorer").bounding_box()["height"]
    notebook = lab.page.locator(".jp-Notebook").bounding_box()
    lab.command("application:toggle-left-area")
    assert notebook["width"] > 1150
    assert height <= notebook["height"]


def test_a_finger_and_the_keyboard_drag_too(lab, show):
    player = show("toy()")
    player.touch("board", (5, 5), (5, 2))
    expect(player.text).to_contain_text("at 5.0, 2.0")
    lab.until("w.settings['spot'] != (5, 5)")
    player.steer("board", (5, 2))
    lab.page.evaluate(SLOW_LINK, 200)
    ring = player.keys("board", "Enter", *["Shift+ArrowRight"] * 3, "Enter")
    lab.until("round(w.settings['spot'][0]) == 8")
    expect(ring).to_be_focused()
    player.keys("canvas", "Enter")
    lab.until("w.settings['ink'] == ((5, 5),)")


def test_save_downloads_one_panel_for_a_slide(lab, show):
    player = show("toy(details=True)")
    player.area.get_by_role("listbox", name="Panel").select_option(label="board")
    player.area.get_by_role("checkbox", name="For a slide").check()
    with lab.page.expect_download() as download:
        player.press("Save")
    assert download.value.suggested_filename == "toy-board.png"
    with Image.open(download.value.path()) as image:
        assert image.size == (1440, 806)


def test_two_explorers_are_independent_and_two_copies_agree(lab, show):
    area = lab.run("w, v = toy(), toy()\ndisplay(w, w, v)")
    first, copy, other = (Player(area, k) for k in range(3))
    first.press("Play")
    copy.reaches(39)
    assert first.picture() == copy.picture() != other.picture()
    lab.value("setattr(v, 'frame', 3)")
    other.reaches(3)
    assert (copy.frame, area.locator("img:visible").count()) == (39, 0)


def test_a_cell_that_is_run_again_frees_its_explorer_unless_it_is_held_or_shown(lab, show):
    lab.run("import gc, weakref; made = []\nnote = lambda v: made.append(weakref.ref(v)) or v")
    alive = "[gc.collect(), [k() is not None for k in made]][1]"
    area = lab.run("display(note(toy()))\nmade[-1]()")
    cell = "index => void (jupyterapp.shell.currentWidget.content.activeCellIndex = index)"
    index = lab.page.locator(".jp-Notebook .jp-Cell").count() - 1

    def again():
        lab.page.evaluate(cell, index)
        lab.command("notebook:run-cell")

    again()
    assert lab.value(alive) == [False, True]
    lab.run("held = made[-1]()")
    again()
    elsewhere = Player(lab.run("made[-1]()"))
    again()
    again()
    assert lab.value(alive) == [False, True, True, False, True]
    for player in elsewhere, Player(area), Player(lab.run("held")):
        player.click("board", (1, 8))
        expect(player.text).to_contain_text("at 1.0, 8.0")


def test_a_narrow_notebook_does_not_scroll_sideways(lab, show):
    player = show("toy(details=True)")
    before = player.picture()
    player.area.evaluate("area => (area.style.maxWidth = '390px')")
    player.changes_from(before)
    overflows = (
        "area => [...area.querySelectorAll('.lm-Widget')].map(k => k.scrollWidth - k.clientWidth)"
    )
    assert max(player.area.evaluate(overflows)) <= 1
    assert player.font_size >= 12


def test_the_dark_theme_has_light_ink_on_dark_paper(lab, show):
    player = show("toy()")
    shades = """canvas => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, 30);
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


def test_a_player_that_loaded_too_slowly_to_hear_the_kernel_is_replaced(shared_lab):
    shared_lab.run(TOY)
    shared_lab.page.evaluate(
        """() => {
          const usual = AbortSignal.timeout;
          AbortSignal.timeout = () => (AbortSignal.timeout = usual).call(AbortSignal, 0);
        }"""
    )
    player = shared_lab.show("toy()")
    shared_lab.value("w.update(spot=(1, 2))")
    expect(player.text).to_contain_text("at 1.0, 2.0")
    shared_lab.clear()


def test_a_notebook_that_is_reopened_shows_its_picture_once(browser, server):
    name = server.notebook(f"{TOY}\ntoy()")
    with projector(browser) as page:
        lab = Lab(page, server, name)
        lab.command("notebook:run-all-cells")
        Player(page.locator(".jp-Notebook"))
        page.locator(".jp-OutputArea img").wait_for(state="attached")
        expect(page.locator(".jp-OutputArea img")).to_be_hidden()
        lab.command("docmanager:save")
    (session,) = (k for k in server.api("sessions") if k["path"] == name)
    server.api(f"sessions/{session['id']}", "DELETE")
    with projector(browser) as page:
        lab = Lab(page, server, name)
        expect(page.locator(".jp-OutputArea img")).to_be_visible()
        assert "widget" not in page.locator(".jp-OutputArea").inner_text()
        lab.command("notebook:run-all-cells")
        expect(Player(page.locator(".jp-Notebook")).canvas).to_be_visible()
        expect(page.locator(".jp-OutputArea img")).to_be_hidden()


@pytest.mark.parametrize("front_end", ["notebooks", "voila/render"])
def test_other_front_ends(browser, server, front_end):
    name = server.notebook(f"{TOY}; toy()")
    with projector(browser) as page:
        page.goto(server.url(f"{front_end}/{name}"))
        if front_end == "notebooks":
            idle = page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]")
            idle.wait_for(state="attached")
            page.locator(".jp-Cell .cm-content").first.press("Control+Enter")
        player = Player(page.locator("body"))
        before = player.picture()
        player.choose("Colour", "green")
        player.changes_from(before)
        player.press("Play")
        player.reaches(39)
        assert page.locator(".jp-OutputArea img:visible").count() == 0
