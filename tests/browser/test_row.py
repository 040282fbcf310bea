"""explore.row by hand: picking a row, choosing the rival, and playing an image."""

from playwright.sync_api import expect
from sklearn.datasets import load_digits

from relviz import explore
from tests.browser.driver import Player
from tests.explore.looks import headline


def test_a_saved_page_picks_a_row_by_finger_or_keyboard_and_plays_it(page, tmp_path):
    X, y = load_digits(return_X_y=True)
    view = explore.row(X[:400], y[:400], model="logistic regression", images=(8, 8))
    view.save(tmp_path / "row.html")
    page.goto((tmp_path / "row.html").as_uri())
    player = Player(page.locator("body"))
    player.touch("rows", (5, 0.5))
    view.update(pick=5)
    expect(player.text).to_contain_text(f"Row {view.row} is")
    pointer = page.get_by_role("application", name="pointer in rows")
    for key in ("Shift+ArrowLeft", "Enter", "Tab"):
        pointer.press(key)
    view.update(pick=2)
    expect(player.text).to_contain_text(headline(view))
    before = player.picture()
    player.press("Play")
    player.reaches(view.n_frames - 1)
    assert player.picture() != before


def test_the_kernel_follows_the_row_that_is_picked_and_the_rival(lab):
    lab.run("from relviz import course")
    player = lab.show("explore.row(*course.digits(), model='logistic regression', images=(8, 8))")
    first = lab.value("w.row")
    player.click("rows", (3, 0.5))
    lab.until(f"w.row != {first}")
    picked = lab.value("w.row")
    expect(player.text).to_contain_text(f"Row {picked} is")
    player.area.get_by_role("combobox", name="Towards").select_option(index=3)
    lab.until("w.towards is not None")
    assert lab.value("w.row") == picked
    assert lab.value("bool(w.model.predict(w.changed.to_frame().T)[0] == w.towards)")
