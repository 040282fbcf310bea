"""The site and the decks, opened from disk with no network."""

import re
from urllib.parse import urldefrag

import nbformat
import pytest
from playwright.sync_api import expect

from relviz import course
from relviz._notebooks import notebook_folder

LEAST_TYPE = {390: 12, 900: 14, 1920: 22}  # px, by the width of the screen
PROSE = """() => {
  const body = document.body.cloneNode(true);
  for (const part of body.querySelectorAll("pre, code, textarea, script, style")) part.remove();
  return body.textContent;
}"""
SMALLEST = (
    """(nodes) => Math.min(...nodes.map((node) => parseFloat(getComputedStyle(node).fontSize)))"""
)
SCROLLING = """(nodes) => nodes
  .filter((node) => node.scrollWidth > node.clientWidth + 1)
  .map((node) => node.textContent.slice(0, 80))"""
TOO_TALL = SCROLLING.replace("Width", "Height")
SIDES = """["mtd:first-child mi:last-child", "mtd + mtd mo:first-of-type"].map((cells) =>
  [...document.querySelectorAll(cells)].map((node) => node.getBoundingClientRect().toJSON()))"""
COLORS = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}"""


@pytest.fixture
def offline(page):
    """A page for which a request to the network, or an error on the console, fails the test."""
    faults = []
    page.context.set_offline(True)
    page.on("request", lambda ask: re.match("data:|file:|blob:", ask.url) or faults.append(ask.url))
    page.on("console", lambda note: note.type == "error" and faults.append(note.text))
    yield page
    assert not faults


@pytest.fixture(scope="module")
def text_only(tmp_path_factory):
    """The lessons without their code, which need no kernel to build."""
    folder = tmp_path_factory.mktemp("text")
    for path in notebook_folder().glob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        nbformat.write(notebook, folder / path.name)
    return folder


def check_page(page, path, widths):
    page.goto(path.as_uri())
    prose = page.evaluate(PROSE)
    assert not re.findall(r".{0,20}(?:\$|\\[A-Za-z(\[,|]|[_^]\{|\*\*|Run All).{0,20}", prose)
    links = {urldefrag(link).url for link in page.evaluate("[...document.links].map(a => a.href)")}
    assert links <= {other.as_uri() for other in path.parent.iterdir()}
    assert not page.locator("a p, a h2").count()  # a link left open
    for width in widths:
        page.set_viewport_size({"width": width, "height": 800})
        for player in page.locator(".relviz-player").all():
            check_player(player, width)
        assert not page.locator("html, .equation, .explorer").evaluate_all(SCROLLING), path.name
        assert page.locator("p, li, td, pre, small").evaluate_all(SMALLEST) >= LEAST_TYPE[width]


def check_player(player, width):
    player.scroll_into_view_if_needed()
    expect(player).to_have_attribute("data-frame", re.compile(r"\d"))
    assert player.locator("canvas").first.evaluate(COLORS) > 50
    if (slider := player.get_by_role("slider", name="Frame")).is_visible():
        assert slider.bounding_box()["width"] > width / 8
        player.get_by_role("button", name="Rewind").click()
        expect(player).to_have_attribute("data-frame", "0")
        player.get_by_role("button", name="Step").click()
        expect(player).to_have_attribute("data-frame", "1")


def check_deck(page, path):
    page.goto(path.as_uri())
    slides = page.locator("section")
    asked = False
    for slide in slides.all():
        if asked:  # the first press skips the question, and shows this slide's headline
            page.keyboard.press("PageDown")
        asked = slide.locator(".relviz-predict").count() > 0
        expect(slide).to_be_in_viewport(ratio=0.99)
        for player in slide.locator(".relviz-player").all():
            check_player(player, 1280)
        page.keyboard.press("PageDown")
    assert not page.locator(".slide").evaluate_all(TOO_TALL), path.name
    page.keyboard.press("ArrowLeft")
    expect(slides.nth(-2)).to_be_in_viewport(ratio=0.99)


def test_every_lessons_text_and_formulas_fit_any_screen(offline, text_only, tmp_path):
    course.build_site(tmp_path, text_only)
    for path in sorted(tmp_path.iterdir()):
        check_page(offline, path, LEAST_TYPE if path.stem == "00-start" else [390])


def test_the_decks_fit_a_projector_and_turn_and_show_their_text_on_request(
    offline, text_only, tmp_path
):
    for path in course.build_slides(tmp_path, text_only):
        offline.goto(path.as_uri())
        assert not offline.locator(".slide").evaluate_all(TOO_TALL), path.name
    check_deck(offline, tmp_path / "demo.html")
    hidden = offline.locator(".slide > p").filter(visible=False)
    expect(hidden).not_to_have_count(0)
    offline.keyboard.press("n")
    expect(hidden).to_have_count(0)
    offline.get_by_role("button", name="Notes").first.click()
    expect(hidden).not_to_have_count(0)


def test_a_slide_with_a_list_keeps_the_words_that_lead_to_its_equation(offline, tmp_path):
    cell = nbformat.v4.new_markdown_cell("It is\n\n$$a = b.$$\n\nAn aside.\n\n- A point.")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "one.ipynb")
    (deck,) = course.build_slides(tmp_path / "decks", tmp_path)
    offline.goto(deck.as_uri())
    expect(offline.get_by_text("It is")).to_be_visible()
    expect(offline.get_by_text("An aside.")).to_be_hidden()


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    cells = [
        nbformat.v4.new_markdown_cell("# One\n\nText.\n\n> A box."),
        nbformat.v4.new_markdown_cell(r"$$\begin{aligned}a+b+c&=1\\d&=2+3+4\end{aligned}$$"),
        nbformat.v4.new_code_cell("from relviz import explore\nexplore.information()"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "one.ipynb")
    return course.build_site(folder / "site", folder).parent


def test_the_front_page_opens_on_a_picture_on_a_phone(offline, small):
    offline.set_viewport_size({"width": 390, "height": 660})
    offline.goto((small / "index.html").as_uri())
    assert offline.locator(".relviz-player[data-frame] canvas").first.bounding_box()["y"] < 330


def test_with_scripts_off_a_page_shows_its_stills(browser, small):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        (page := context.new_page()).goto((small / "one.html").as_uri())
        expect(page.locator(".explorer img")).to_be_visible()


def test_a_box_keeps_to_the_column_and_an_aligned_equation_is_in_line(offline, small):
    offline.goto((small / "one.html").as_uri())
    box, text = (offline.locator(tag).first.bounding_box() for tag in ("blockquote", "main p"))
    assert (box["x"], box["width"]) == (text["x"], text["width"])
    (c, d), (one, two) = offline.evaluate(SIDES)
    assert c["right"] == pytest.approx(d["right"], abs=2)
    assert one["left"] == pytest.approx(two["left"], abs=2)


@pytest.mark.hosts
def test_the_whole_site_plays(offline, tmp_path):
    course.build_site(tmp_path)
    for lesson in sorted(notebook_folder().glob("[0-9]*.ipynb")):
        check_page(offline, tmp_path / f"{lesson.stem}.html", (390, 1920))
        cells = nbformat.read(lesson, 4).cells
        shown = [c for c in cells if "live-only" not in c.metadata.get("tags", [])]
        code = "\n".join(cell.source for cell in shown if cell.cell_type == "code")
        expect(offline.locator(".relviz-player")).to_have_count(code.count("explore."))
        expect(exercises := offline.locator(".exercise")).to_have_count(code.count("course.check("))
        for exercise in exercises.all()[:1]:
            expect(exercise.locator("pre")).to_be_hidden()
            exercise.get_by_text("Solution for").click()
            expect(exercise.locator("pre")).to_be_visible()


@pytest.mark.hosts
def test_every_deck_plays_and_fits_a_projector(offline, tmp_path):
    for path in course.build_slides(tmp_path):
        check_deck(offline, path)
