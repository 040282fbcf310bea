import ipywidgets
import numpy as np
from sklearn.datasets import load_digits

from relviz import course, explore
from relviz.course import _gallery, _installation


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
    monkeypatch.setitem(_installation.EXTENSIONS, "anywidget", "not-installed")
    feedback = course.check_installation()
    assert not feedback
    assert "extension of anywidget is missing. Install it" in repr(feedback)


def test_the_gallery_builds_a_tab_once_when_it_is_opened(monkeypatch):
    built = []

    def make():
        built.append(explore.information())
        return built[-1]

    def fail():
        raise ValueError("<b>no</b>")

    monkeypatch.setattr(_gallery, "TABS", {"a": (make, ""), "b": (make, ""), "c": (fail, "")})
    gallery = course.gallery()
    assert len(built) == 1
    for index in (1, 0, 1, 2):
        gallery.selected_index = index
    assert [page.children[1] for page in gallery.children[:2]] == built
    assert "ValueError: &lt;b&gt;no" in gallery.children[2].children[1].value
    assert isinstance(gallery, ipywidgets.Tab)
    gallery.close()
    assert [explorer.comm for explorer in built] == [None, None]
