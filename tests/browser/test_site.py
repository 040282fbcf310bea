"""The real course, built by `relviz site` and opened from disk."""

import re
from pathlib import Path
from urllib.parse import urldefrag

import nbformat
from playwright.sync_api import expect

from relviz._notebooks import notebook_folder
from relviz.cli import main
from tests.browser.driver import PATIENCE, Player

PROSE = """() => {
  const body = document.body.cloneNode(true);
  for (const part of body.querySelectorAll("pre, code, script, style")) part.remove();
  return body.textContent;
}"""
COLORS = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}"""
# Watched from inside the page, since a short film can end between two looks from outside.
PLAY = """async (root, patience) => {
  const canvas = root.querySelector("canvas");
  const look = () => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const digest = new Int32Array(data.buffer).reduce((sum, pixel) => (31 * sum + pixel) | 0);
    return [root.dataset.frame, digest];
  };
  const press = (name) =>
    [...root.querySelectorAll("button")].find((button) => button.textContent === name)?.click();
  root.scrollIntoView();
  press("Rewind");
  while (root.dataset.frame !== "0") await new Promise(requestAnimationFrame);
  const seen = [look()];
  const moved = () => [0, 1].every((part) => seen.at(-1)[part] !== seen[0][part]);
  press("Play");
  await new Promise((done) => {
    setTimeout(done, patience);
    new MutationObserver((_, observer) => {
      if (root.dataset.frame !== seen.at(-1)[0]) seen.push(look());
      if (moved()) done(observer.disconnect());
    }).observe(root, { attributeFilter: ["data-frame"] });
  });
  press("Pause");
  return seen;
}"""


# One test, so that parallel workers cannot each build a site.
def test_every_page_works_with_no_kernel_and_no_network(page, tmp_path):
    lessons = sorted(notebook_folder().glob("[0-9]*.ipynb"))
    stored = [lesson.read_bytes() for lesson in lessons]
    assert main(["site", str(tmp_path)]) == 0
    assert [lesson.read_bytes() for lesson in lessons] == stored
    check_site(page, tmp_path, lessons)


def check_site(page, folder, lessons):
    index, *pages = ((folder / f"{path.stem}.html").as_uri() for path in [Path("index"), *lessons])
    assert {path.as_uri() for path in folder.iterdir()} == {index, *pages}
    requests, complaints = [], []
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda note: note.type == "error" and complaints.append(note.text))

    page.goto(index)
    assert addresses(page.locator(".contents a")) == pages
    check_text(page, {index, *pages})
    page.locator(".contents a").first.click()
    for lesson, address in zip(lessons, pages, strict=True):
        page.wait_for_url(address)
        check_text(page, {index, *pages})
        check_lesson(page, nbformat.read(lesson, as_version=4))
        if address != pages[-1]:
            page.locator("a[rel=next]").click()

    assert [url for url in requests if not url.startswith("data:")] == [index, *pages]
    assert not complaints


def addresses(links):
    return links.evaluate_all("links => links.map((link) => link.href)")


def check_text(page, pages):
    prose = page.evaluate(PROSE)
    assert not re.findall(r".{0,20}(?:\$|\\[A-Za-z(\[,|]|[_^]\{).{0,20}", prose), page.url
    assert "relviz lab" in page.locator("#live").inner_text()
    links = {urldefrag(link).url for link in addresses(page.locator("a"))}
    assert {link for link in links if link.startswith("file:")} <= pages, page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def check_lesson(page, notebook):
    """The stored notebook says how many equations, exercises and explorers to expect."""
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    equations = re.findall(r"\$\$[^$]+\$\$|\$[^$]+\$", text)
    assert page.locator("main math:not(nav *)").count() == len(equations), page.url

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}).get("text/plain", "") for output in outputs]
    assert "before you start" not in page.locator("main").inner_text()
    exercises = page.locator(".exercise")
    assert exercises.count() == sum(text.startswith("Not finished") for text in shown), page.url
    for exercise in exercises.all()[:1]:
        expect(exercise.locator("pre")).to_be_hidden()
        exercise.get_by_text("Solution for").click()
        expect(exercise.locator("pre")).to_be_visible()

    explorers = page.locator(".explorer")
    assert explorers.count() == sum(text.startswith("<relviz explorer") for text in shown) > 0
    for explorer in explorers.all():
        check_player(Player(explorer))


def check_player(player):
    assert player.canvas.bounding_box()["width"] == 840
    assert player.canvas.evaluate(COLORS) > 50
    assert not player.root.get_by_role("combobox", name="Pen").count()
    if not player.slider.is_visible():  # a picture of one frame
        assert player.root.locator("input[type=range]").get_attribute("max") == "0"
        return
    frames, pictures = zip(*player.root.evaluate(PLAY, PATIENCE), strict=True)
    assert len(set(frames)) > 1 and len(set(pictures)) > 1, player.text.text_content()
