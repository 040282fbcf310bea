"""The maps by hand: pointing at a unit, and playing a map of images."""

from playwright.sync_api import expect
from sklearn.datasets import load_digits

from relviz import explore, plot
from tests.browser.driver import Player


def opened(view, page, folder):
    view.save(folder / "maps.html")
    page.goto((folder / "maps.html").as_uri())
    return Player(page.locator("body"))


def test_pointing_at_a_unit_tells_what_it_wins_on_both_maps(page, tmp_path):
    view = explore.som(rule="batch", n_samples=300, shape=(3, 4))
    player, labels = opened(view, page, tmp_path), view.scene.leaves
    readouts = [leaf.text[1].values[-1] for leaf, when in labels if when == {"unit": plot.ANY}]
    assert len(readouts) == 2
    for panel, point, unit in (
        ("euclidean map", (3, 1), 7),
        ("relevance above", view.model.codebook_[0, :2], 0),
    ):
        page.mouse.move(*player.at(panel, point))
        for readout in readouts:
            expect(player.text).to_contain_text(readout[unit])


def test_a_map_of_images_plays_from_a_tangle(page, tmp_path):
    X, digit = load_digits(return_X_y=True)
    view = explore.som(X[:400], digit[:400] % 2, images=(8, 8), rule="batch")
    player = opened(view, page, tmp_path)
    trained = player.picture()
    player.press("Rewind")
    expect(player.text).to_contain_text("in a tangle")
    player.changes_from(trained)
    player.slider.press("End")
    expect(player.text).not_to_contain_text("in a tangle")
