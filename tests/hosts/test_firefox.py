"""The player in Firefox. Playwright drives only its own build of it, so Selenium does this."""

import io
import secrets
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from relviz import explore
from tests.browser.driver import KERNEL_READY, Player, jupyter
from tests.hosts.tools import program

pytestmark = pytest.mark.hosts
PLAYER = ".relviz-player[data-frame]"


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def script(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 120, 0.1).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_elements("css selector", selector))[0]

    def press(self, name):
        self.find(PLAYER).find_element("xpath", f".//button[.='{name}']").click()

    def reaches(self, frame):
        self.find(f".relviz-player[data-frame='{frame}']")

    def says(self, words):
        self.until(lambda: words in self.find(".relviz-text").get_attribute("textContent"))

    def pixels(self):
        return np.asarray(Image.open(io.BytesIO(self.find("canvas").screenshot_as_png)))

    def drag(self, panel):
        """From the middle of a panel, 60 px to the right."""
        from selenium.webdriver import ActionChains

        canvas = self.find(f"{PLAYER} canvas")
        self.script("arguments[0].scrollIntoView({ block: 'center' })", canvas)
        left, top, width, height = self.script(
            "arguments[0].layout.panels.find((p) => p.name === arguments[1]).box",
            *(self.find(PLAYER), panel),
        )
        x, y = left + (width - canvas.size["width"]) / 2, top + (height - canvas.size["height"]) / 2
        hand = ActionChains(self.driver).move_to_element_with_offset(canvas, int(x), int(y))
        hand.click_and_hold().move_by_offset(30, 0).move_by_offset(30, 0).release().perform()


@pytest.fixture(scope="module")
def firefox():
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = program("firefox")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1280, 1000)
        yield Firefox(driver)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("firefox") / "training.html"
    with closing(explore.training(rule="batch", n_samples=300)) as view:
        view.save(path)
        solid = next(name for name, panel in view.scene.panels().items() if panel.z)
        return path.as_uri(), view.n_frames - 1, solid


def test_it_draws_what_chromium_draws(firefox, page, saved):
    firefox.driver.get(saved[0])
    firefox.find(PLAYER)
    page.set_viewport_size(
        {"width": firefox.script("document.documentElement.clientWidth"), "height": 900}
    )
    page.goto(saved[0])
    shots = firefox.find("canvas").screenshot_as_png, Player(page).canvas.screenshot()
    ours, theirs = (
        np.asarray(Image.open(io.BytesIO(shot)).convert("RGB").resize((60, 30)), dtype=float)
        for shot in shots
    )
    assert np.abs(ours - theirs).mean() < 0.1 * np.abs(255 - theirs).mean()


def test_a_saved_page_plays_steps_and_turns(firefox, saved):
    address, last, solid = saved
    firefox.driver.get(address)
    firefox.press("Rewind")
    firefox.reaches(0)
    firefox.find("canvas").send_keys("\ue014")  # the right arrow
    firefox.reaches(1)
    firefox.press("Play")
    firefox.reaches(last)
    before = firefox.pixels()
    firefox.drag(solid)
    assert not np.array_equal(firefox.pixels(), before)


def test_it_reflows_and_presents(firefox, saved):
    firefox.driver.get(saved[0])
    wide = firefox.find(f"{PLAYER} canvas").size
    firefox.script("arguments[0].style.width = '390px'", firefox.find(PLAYER))
    firefox.until(lambda: firefox.find("canvas").size["width"] <= 390 < wide["width"])
    assert firefox.script("arguments[0].layout.em", firefox.find(PLAYER)) >= 12
    firefox.press("Present")
    firefox.find(".relviz-player:fullscreen")
    firefox.until(lambda: firefox.find("canvas").size["width"] > 800)
    firefox.press("Exit")


def test_the_kernel_answers_in_jupyterlab(firefox, tmp_path):
    with jupyter(tmp_path) as server:
        name = server.notebook("from relviz import explore\nexplore.sandbox([])")
        firefox.driver.get(server.url(f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}"))
        firefox.until(lambda: firefox.script(KERNEL_READY))
        firefox.script("void jupyterapp.commands.execute('notebook:run-all-cells')")
        firefox.says("Nothing to learn yet")
        firefox.drag("canvas")
        firefox.says("only one class")
        assert not any(
            img.is_displayed()
            for img in firefox.driver.find_elements("css selector", ".jp-OutputArea img")
        )
        firefox.find(".relviz-controls button").click()
        firefox.says("Nothing to learn yet")
        firefox.driver.get("about:blank")
