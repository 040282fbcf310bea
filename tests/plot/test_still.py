from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.text import Text
from PIL import Image

from relviz import plot
from tests.explore.looks import text_faults, written
from tests.plot.cards import VIEW, card, crowded, misplaced


@pytest.mark.parametrize("suffix", [".png", ".gif"])
def test_every_layer_is_drawn_in_its_place(suffix):
    habits = {"figure.constrained_layout.use": True, "image.origin": "upper", "axes.grid": True}
    with rc_context(habits), Image.open(BytesIO(plot.export(card(), suffix, view=VIEW))) as image:
        image.seek(suffix == ".gif")
        errors = misplaced(image.convert("RGB"))
    assert all(error < 0.1 for error in errors.values()), errors


def test_a_figure_is_the_same_picture_with_an_axes_for_each_panel():
    figure, file = plot.figure(card(), view=VIEW), BytesIO()
    assert [ax.get_label() for ax in figure.axes] == ["flat", "cube", "turned"]
    figure.savefig(file, dpi=100)
    errors = misplaced(Image.open(file))
    assert all(error < 0.1 for error in errors.values()), errors


@pytest.mark.parametrize("panel", ["square 1", "curves", "bars", "matrix"])
def test_one_panel_fills_a_slide(panel):
    figure = plot.figure(crowded(), panel=panel, size=(10, 5.6), font_size=20)
    np.testing.assert_allclose(figure.get_size_inches(), (10, 5.6))
    assert [ax.get_label() for ax in figure.axes] == [panel]
    assert min(text.get_size() for text in written(figure)) == 20
    texts = [text.get_text() for text in written(figure)]
    assert {"All about a name", "second"} <= set(texts)
    assert "Click here" not in texts
    assert ("a name 5" in texts) or panel != "square 1"  # its legend comes along
    assert text_faults(figure) == []


def test_many_panels_in_large_type_are_warned_of():
    with pytest.warns(UserWarning, match="Choose one panel"):
        plot.figure(card(), size=(10, 3), font_size=20)


def test_a_size_alone_takes_the_largest_type_that_fits():
    small, large = (plot.figure(card(), size=(k, k / 2)) for k in (6, 12))
    np.testing.assert_allclose(large.get_size_inches(), (12, 6))
    assert written(large)[0].get_size() == pytest.approx(2 * written(small)[0].get_size())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"panel": "round"}, "No panel 'round' here. Choose from"),
        ({"size": 5}, "size must be"),
        ({"size": (800, 600)}, "size must be"),
        ({"font_size": "large"}, "font_size must be"),
        ({"size": (10, 1), "font_size": 20}, "overfills"),
        ({"size": (2, 9), "font_size": 20}, "too large"),
    ],
)
def test_impossible_figures_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        plot.figure(crowded(), **options)


@pytest.mark.filterwarnings("ignore:Glyph .* missing from")  # on a machine with no such font
@pytest.mark.parametrize("headline", ["Latin", "長さ and Latin"])
def test_a_bold_headline_asks_for_no_font_that_is_missing(headline, caplog):
    assert plot.export(replace(card(), headline=headline), ".png").startswith(b"\x89PNG")
    assert "findfont" not in caplog.text


def test_a_film_shows_each_frame_with_its_caption():
    scene = plot.Scene("Still", plot.Label("the same"), captions=["one", "two", "three"])
    with Image.open(BytesIO(plot.export(scene, ".gif"))) as film:
        assert film.n_frames == 3  # equal frames would have been merged


@pytest.mark.parametrize(("suffix", "most_pixels"), [(".png", 16e6), (".gif", 3e6)])
def test_a_huge_picture_keeps_its_shape_with_fewer_pixels(suffix, most_pixels, monkeypatch):
    monkeypatch.setattr("relviz.plot._paper.MOST_BYTES", 1e7)  # a hundredth, to be quick
    scene = plot.Scene("Still", plot.Label("the same"), captions=list(map(str, range(50))))
    with Image.open(BytesIO(plot.export(scene, suffix, size=(60, 40)))) as image:
        assert most_pixels / 200 < image.width * image.height < most_pixels / 100
        assert image.width / image.height == pytest.approx(1.5, abs=0.02)


@pytest.mark.parametrize("panel", [[], ["bars", "round"], 3])
def test_a_bad_list_of_panels_is_explained(panel):
    with pytest.raises(ValueError, match="No panel"):
        plot.figure(crowded(), panel=panel)


def test_the_parts_of_a_text_are_joined_even_if_none_varies():
    figure = plot.figure(plot.Scene(("one ", "line"), plot.Label("a body")))
    assert "one line" in [text.get_text() for text in figure.findobj(Text)]


@pytest.mark.parametrize(
    "sample",
    [
        plot.Points(plot.by([[(9, 9)]], "frame"), "#ff0000", when={"frame": 5}),
        plot.Lines([], "#ff0000", 0.3, upto=plot.by([0], "frame")),
        plot.Ellipses([], [], "#ff0000", 0.3),
        plot.Shapes([], "#ff0000"),
        plot.Surface([], "#ff0000"),
        plot.Image([[0]], (0, 1, 0, 1), ("#ffffff", "#ff0000")),
    ],
    ids=lambda layer: layer.kind,
)
def test_a_legend_shows_any_kind_of_mark_in_its_colour(sample):
    png = plot.export(plot.Scene("", plot.Legend([plot.Key("key", sample)])), ".png")
    red, green, *_ = np.asarray(Image.open(BytesIO(png)), dtype=int).T
    assert (red - green > 60).sum() > 50
