"""Slides, and the choices that `figure`, `save` and the Save button share."""

import re
from html import escape
from xml.etree import ElementTree

import pytest
from sklearn.datasets import load_wine

from relviz import explore
from tests.explore.looks import control, headline, player, text_faults, texts, written

SLIDE = {"size": (10, 5.6), "font_size": 20}
OWN = "</title><b>$x_{$ & co"
X, y = load_wine(return_X_y=True, as_frame=True)
VIEWS = {
    "training": lambda: explore.training(rule="batch", n_samples=400),
    "som": lambda: explore.som(n_samples=400, shape=4),
    "som on wine": lambda: explore.som(X, y, shape=4),
    "metric on wine": lambda: explore.metric(X, y),
    "table": lambda: explore.table(X.assign(kind=y.astype(str)), target="kind"),
    "warp": lambda: explore.warp(n_samples=200),
    "sandbox": explore.sandbox,
}


@pytest.fixture(scope="module")
def view():
    return explore.metric(n_samples=400)


def area(figure):
    return sum(ax.get_position().size.prod() for ax in figure.axes)


@pytest.mark.filterwarnings("error:This size")
@pytest.mark.parametrize("name", VIEWS)
def test_a_whole_view_fits_a_slide_with_no_word_broken(name):
    view = VIEWS[name]()
    figure = view.figure(**SLIDE)
    assert [ax.get_label() for ax in figure.axes] == view.panels
    assert max(ax.get_position().height for ax in figure.axes) > 1 / 3
    assert not text_faults(figure)
    words = {word for word in texts(view, **SLIDE).split() if "…" not in word}
    assert words <= set(texts(view, size=(16, None), font_size=12).split()) | {
        word for word in words if not re.search("[a-z]", word)
    }


def test_a_low_chart_keeps_the_name_of_its_axis_whole():
    view = explore.landmarks(scenario="plate")
    assert "explained" in texts(view, **SLIDE).split()
    assert not text_faults(view.figure(**SLIDE))


def test_one_square_panel_is_nearly_as_high_as_the_slide(view):
    assert view.figure("learned", **SLIDE).axes[0].get_position().height > 0.75


def test_a_list_of_panels_comes_in_its_order_with_one_legend(view):
    figure = view.figure(["true", "learned"], headline=False, **SLIDE)
    assert [ax.get_label() for ax in figure.axes] == ["true", "learned"]
    assert [text.get_text() for text in written(figure)].count("class c₁") == 1
    assert area(figure) > 0.5


def test_every_panel_of_metric_has_its_legend(view):
    assert all("class c₂" in texts(view, panel=name) for name in view.panels)


def test_the_headline_is_computed_or_ones_own_or_none(view):
    assert headline(view) in texts(view)
    assert headline(view) not in texts(view, headline=False) + texts(view, headline=OWN)
    assert OWN in texts(view, headline=OWN)
    with pytest.raises(ValueError, match="headline must be"):
        view.figure(headline=["a"])


def test_a_page_is_titled_by_its_headline_and_holds_only_its_panels(view, tmp_path):
    view.save(tmp_path / "all.html")
    view.save(tmp_path / "one.html", ["relevance"], headline=OWN)
    whole, part = ((tmp_path / f"{k}.html").read_text("utf-8") for k in ("all", "one"))
    assert f"<title>{escape(headline(view))}</title>" in whole
    assert f"<title>{escape(OWN)}</title>" in part
    assert len(part) < len(whole) / 2


def test_an_svg_names_a_font_that_every_system_has(view, tmp_path):
    view.save(tmp_path / "a.svg", headline=OWN)
    found = ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")
    assert OWN in [text.text for text in found]
    assert all(text.get("style").split("'")[1] == "Arial" for text in found)


def test_the_button_leaves_out_details_unless_one_of_its_panels_is_chosen(monkeypatch):
    view, files = explore.som(n_samples=400, shape=4, details=True), []
    monkeypatch.setattr(player(view), "send", lambda _, buffers: files.append(buffers[0].decode()))
    control(view, "As").value = ".svg"
    control(view, "Save").click()
    control(view, "Panel").value = ["score", "relevance map"]
    control(view, "Headline").value = ""
    control(view, "Save").click()
    assert ["Score, and chance" in file for file in files] == [False, True]
    assert [headline(view) in file for file in files] == [True, False]
