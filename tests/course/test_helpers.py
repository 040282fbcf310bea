import ipywidgets
import numpy as np
from sklearn.datasets import load_digits

from relviz import course, explore


def test_wine_has_names():
    X, y = course.wine()
    assert X.shape == (178, 13)
    assert {"malic acid", "proline"} < set(X.columns)
    assert y.value_counts().to_dict() == {"cultivar 1": 59, "cultivar 2": 71, "cultivar 3": 48}


def test_digit_halves_are_named_for_their_pixels():
    (top, bottom), images = course.digit_halves(), load_digits().images
    np.testing.assert_array_equal(top.to_numpy().reshape(-1, 4, 8), images[:, :4])
    np.testing.assert_array_equal(bottom["row 6, col 3"], images[:, 5, 2])


def test_this_installation_is_ready():
    assert course.check_installation()


def test_a_missing_extension_is_named(monkeypatch):
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [])
    feedback = course.check_installation()
    assert not feedback
    assert "extension of ipywidgets is missing. Install it" in repr(feedback)


def test_the_gallery_opens_on_the_plate_and_builds_each_explorer_once():
    gallery = course.gallery()
    (plate,) = gallery.explorers.values()
    assert plate.settings["scenario"] == "plate"
    gallery.menu.value = "Information"
    assert gallery.children[-1].code.startswith("explore.information(")
    gallery.menu.value = "Landmarks"
    assert gallery.children[-1] is plate
    assert not isinstance(gallery, ipywidgets.Tab)  # which Colab cannot draw
    gallery.close()
    assert [explorer.twin.comm for explorer in gallery.explorers.values()] == [None, None]


def test_a_failure_in_the_gallery_is_shown(monkeypatch):
    def fail():
        raise ValueError("no memory")

    gallery = course.gallery()
    monkeypatch.setattr(explore, "sandbox", fail)
    gallery.menu.value = "Sandbox"
    assert "no memory" in gallery.children[-1].value
    gallery.close()
