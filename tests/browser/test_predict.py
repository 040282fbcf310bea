"""A question in JupyterLab, on the site and in a deck; and the controls that pages name."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from relviz import course
from tests.browser.conftest import projector
from tests.browser.driver import Lab, Player
from tests.lessons import NOTEBOOKS, named_controls

ASK = 'course.predict("Is x < 1?", "Yes", {"No": "Look <again>."})'
SEE = "It removes some. Set **Steepness** to 10, press **Play**, and lower **Noise**."
COVER = "(picture) => parseFloat(getComputedStyle(picture, '::after').height) || 0"


@pytest.fixture(scope="module")
def lesson():
    variants = {"relviz": {"variants": [{"steepness": 10}]}}
    cells = [
        new_code_cell("from relviz import course, explore"),
        new_code_cell(ASK, metadata={"jupyter": {"source_hidden": True}}),
        new_code_cell("explore.information()", metadata=variants),
        new_markdown_cell(SEE),
        new_markdown_cell('Next, <span class="needs-kernel">choose **Shape ▸ bump**.</span>'),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


@pytest.fixture(scope="module")
def folder(lesson, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    nbformat.write(lesson, folder / "one.ipynb")
    return folder


@pytest.fixture(scope="module")
def site(folder, tmp_path_factory):
    course.build_site(target := tmp_path_factory.mktemp("site"), folder)
    return (target / "one.html").as_uri()


def check_waits_for(page, choice):
    player = Player(page)
    picture = player.root.locator(".relviz-picture")
    explanation = page.locator("p", has_text="It removes some").last
    reply = page.locator(".relviz-predict").get_by_text("Look <again>.")
    for waiting in (explanation, player.text, reply, page.get_by_text('"Yes"')):
        expect(waiting).to_be_hidden()
    first_panel = player.root.evaluate("root => root.layout.parts.find((k) => k.name).box[1]")
    assert 2 < picture.evaluate(COVER) / player.font_size < first_panel
    page.get_by_role("radio", name=choice).check()
    expect(explanation).to_be_visible()
    expect(reply).to_be_visible(visible=choice == "No")
    expect(page.locator(".relviz-predict").get_by_text("Right.")).to_be_visible(
        visible=choice == "Yes"
    )
    assert not picture.evaluate(COVER)


@pytest.mark.parametrize("choice", ["Yes", "No", "Skip"])
def test_a_page_waits_for_a_choice(page, site, choice):
    page.goto(site)
    check_waits_for(page, choice)


def test_jupyterlab_waits_after_run_all(page, server, lesson):
    nbformat.write(lesson, server.folder / "predict.ipynb")
    Lab(page, server, "predict.ipynb").command("notebook:run-all-cells")
    check_waits_for(page, "No")


def test_a_stored_lesson_shows_its_explanations_but_no_reply(page, server):
    nbformat.write(NOTEBOOKS["01-information.ipynb"], server.folder / "stored.ipynb")
    Lab(page, server, "stored.ipynb")
    expect(page.locator("p", has_text="What you see.").first).to_be_visible()
    expect(asked := page.locator(".relviz-predict").first).to_be_visible()
    expect(asked.get_by_text("Right.")).to_be_hidden()


def test_nothing_waits_with_scripts_off_or_on_paper(browser, page, site):
    page.emulate_media(media="print")
    with projector(browser, java_script_enabled=False) as plain:
        for reader in (page, plain):
            reader.goto(site)
            expect(reader.get_by_text("It removes some")).to_be_visible()


def test_a_clicker_reveals_the_headline_before_it_turns_on(page, folder, tmp_path):
    (deck,) = course.build_slides(tmp_path, folder)
    page.goto(deck.as_uri())
    player, slides = Player(page), page.locator("section")
    for number in (1, 2):
        page.keyboard.press("PageDown")
        expect(slides.nth(number)).to_be_in_viewport(ratio=0.99)
    expect(player.text).to_be_hidden()
    expect(slides.nth(3).get_by_text("It removes some")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(player.text).to_be_visible()
    expect(slides.nth(2)).to_be_in_viewport(ratio=0.99)


def missing_controls(page, notebook):
    """Those that the text names, and that the explorer above it does not show on the page."""
    for skip in page.get_by_role("radio", name="Skip").all():
        skip.check()
    missing = []
    for explorers, label, option in named_controls(notebook):
        area = page.locator(".explorer").nth(len(explorers) - 1)
        area.scroll_into_view_if_needed()
        details = Player(area).root.get_by_role("button", name="Details", expanded=False)
        if details.is_visible():
            details.click()
            expect(details).to_have_count(0)
        control = area.get_by_label(label, exact=True).or_(area.get_by_text(label, exact=True))
        if option:
            control = control.filter(has=page.locator("option").get_by_text(option, exact=True))
        if not control.filter(visible=True).count():
            missing.append(label)
    return missing


def test_a_control_that_is_neither_built_in_nor_marked_is_noticed(page, site, lesson):
    page.goto(site)
    assert missing_controls(page, lesson) == ["Noise"]


@pytest.mark.hosts
def test_every_control_that_a_lesson_names_is_on_its_page(page, tmp_path):
    course.build_site(tmp_path)
    for name, notebook in NOTEBOOKS.items():
        if list(named_controls(notebook)):
            page.goto((tmp_path / name).with_suffix(".html").as_uri())
            assert not missing_controls(page, notebook), name
