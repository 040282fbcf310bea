"""Pages in Firefox and WebKit. Playwright drives only its own builds, so Selenium does this."""

import io
import os
import secrets
import shutil
import subprocess
from contextlib import closing, contextmanager

import nbformat
import numpy as np
import pytest
from PIL import Image

from relviz import course, explore
from relviz._notebooks import notebook_folder
from tests.browser.driver import KERNEL_READY, Player, jupyter
from tests.browser.test_site import SIDES
from tests.hosts.tools import program

pytestmark = [
    pytest.mark.hosts,
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),  # Selenium's WebKit driver
]
PLAYER = ".relviz-player[data-frame]"


class Browser:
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

    def canvas(self):
        """Cut from the window's screenshot, since WebKit's of one element is partly black."""
        box = self.script("arguments[0].getBoundingClientRect().toJSON()", self.find("canvas"))
        window = Image.open(io.BytesIO(self.driver.get_screenshot_as_png()))
        return window.crop([box[side] for side in ("left", "top", "right", "bottom")])

    def pixels(self):
        return np.asarray(self.canvas())

    def drag(self, panel):
        """From the middle of a panel, 60 px to the right."""
        from selenium.webdriver import ActionChains

        canvas = self.find(f"{PLAYER} canvas")
        self.script("arguments[0].scrollIntoView({ block: 'center' })", canvas)
        left, top, width, height = self.script(
            "arguments[0].layout.parts.find((p) => p.name === arguments[1]).box"
            ".map((ems) => ems * arguments[0].layout.em)",
            *(self.find(PLAYER), panel),
        )
        x, y = left + (width - canvas.size["width"]) / 2, top + (height - canvas.size["height"]) / 2
        hand = ActionChains(self.driver).move_to_element_with_offset(canvas, int(x), int(y))
        hand.click_and_hold().move_by_offset(30, 0).move_by_offset(30, 0).release().perform()


@contextmanager
def in_firefox():
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = program("firefox")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def in_webkit():
    """Safari's engine, as GTK builds it. It has no headless mode, so Xvfb is its screen."""
    from selenium import webdriver

    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="module", params=[in_firefox, in_webkit])
def other(request):
    with request.param() as driver:
        driver.set_window_size(1280, 1000)
        yield Browser(driver)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "training.html"
    with closing(explore.training(rule="batch", n_samples=300)) as view:
        view.save(path)
        solid = next(name for name, panel in view.scene.panels().items() if panel.z)
        return path.as_uri(), view.n_frames - 1, solid


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Lesson 1, and a page with an aligned equation."""
    source, target = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("site")
    shutil.copy(notebook_folder() / "01-information.ipynb", source)
    cell = nbformat.v4.new_markdown_cell(r"$$\begin{aligned}a+b+c&=1\\d&=2+3+4\end{aligned}$$")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), source / "aligned.ipynb")
    return course.build_site(target, source).parent


def test_the_site_opens_on_a_picture_that_leads_to_its_lesson(other, site):
    other.driver.get((site / "index.html").as_uri())
    other.find(PLAYER)
    assert len(np.unique(other.pixels())) > 50
    other.find(".opening > p a").click()
    other.find("header")
    other.find(PLAYER)
    assert other.find("mfrac").size["height"] > 1.5 * other.find("mfrac mi").size["height"]
    assert other.script("document.documentElement.scrollWidth <= innerWidth")


def test_an_aligned_equation_is_in_line(other, site):
    other.driver.get((site / "aligned.html").as_uri())
    (c, d), (one, two) = other.script(SIDES)
    assert c["right"] == pytest.approx(d["right"], abs=2)
    assert one["left"] == pytest.approx(two["left"], abs=2)


def test_it_draws_what_chromium_draws(other, page, saved):
    other.driver.get(saved[0])
    other.find(PLAYER)
    page.set_viewport_size(
        {"width": other.script("document.documentElement.clientWidth"), "height": 900}
    )
    page.goto(saved[0])
    shots = other.canvas(), Image.open(io.BytesIO(Player(page).canvas.screenshot()))
    ours, theirs = (np.asarray(shot.convert("RGB").resize((60, 30)), dtype=float) for shot in shots)
    assert np.abs(ours - theirs).mean() < 0.1 * np.abs(255 - theirs).mean()


def test_a_saved_page_plays_steps_and_turns(other, saved):
    address, last, solid = saved
    other.driver.get(address)
    other.press("Rewind")
    other.reaches(0)
    other.find("canvas").send_keys("\ue014")  # the right arrow
    other.reaches(1)
    other.press("Play")
    other.reaches(last)
    before = other.pixels()
    other.drag(solid)
    assert not np.array_equal(other.pixels(), before)


def test_it_reflows_and_presents(other, saved):
    other.driver.get(saved[0])
    wide = other.find(f"{PLAYER} canvas").size
    other.script("arguments[0].style.width = '390px'", other.find(PLAYER))
    other.until(lambda: other.find("canvas").size["width"] <= 390 < wide["width"])
    assert other.script("arguments[0].layout.em", other.find(PLAYER)) >= 12
    other.press("Present")
    other.find(".relviz-player:fullscreen")
    other.until(lambda: other.find("canvas").size["width"] > 800)
    other.press("Exit")


def test_the_kernel_answers_in_jupyterlab(other, tmp_path):
    with jupyter(tmp_path) as server:
        name = server.notebook("from relviz import explore\nexplore.sandbox([])")
        other.driver.get(server.url(f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}"))
        other.until(lambda: other.script(KERNEL_READY))
        other.script("void jupyterapp.commands.execute('notebook:run-all-cells')")
        other.says("Nothing to learn yet")
        other.drag("canvas")
        other.says("only one class")
        assert not any(
            img.is_displayed()
            for img in other.driver.find_elements("css selector", ".jp-OutputArea img")
        )
        other.find(".relviz-controls button").click()
        other.says("Nothing to learn yet")
        other.driver.get("about:blank")
