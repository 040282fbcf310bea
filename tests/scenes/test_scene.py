import numpy as np
import pytest

from relviz.scenes._parts import class_entries, legend, magnification, sheet
from relviz.scenes._scene import ANY, Choice, Points, Scene, Targets, Text, by
from relviz.scenes._style import class_colors, listing, number, reading, shorten, text_width, wrap


def test_the_state_selects_what_shows():
    layers = [
        Targets(np.zeros((3, 2)), "unit"),
        Text((0, 0), ("count ", by([[1, 2, 3], [4, 5, 6]], "frame", "unit")), name="count"),
        Points([], name="round", when={"shape": "round"}),
        Points([], name="pointing", when={"unit": ANY}),
    ]
    choices = [Choice("shape", "Shape", ["square", "round"])]
    scene = Scene([sheet((0, 0, 9, 9), layers)], "", ["a", "b"], choices=choices)

    def shown(**view):
        return {layer.name: layer for layer in scene.shown(layers[1:], scene.state(1, view))}

    assert shown() == {}
    assert list(shown(shape="round")) == ["round"]
    assert list(shown(unit=0)) == ["count", "pointing"]
    assert shown(unit=2)["count"].text == "count 6"


def test_text_is_made_to_fit():
    assert shorten("short", 100) == "short"
    cut = shorten("a long name that ends in 17", 100)
    assert (cut[:4], cut[-2:], text_width(cut) <= 100) == ("a lo", "17", True)
    assert wrap("one two three\nfour", 60) == "one two\nthree\nfour"
    assert listing(["one", "two", "three"], 80) == "one, two, …"


def test_numbers_read_well():
    assert [number(v) for v in (-0.0, -0.01234, 12345.6)] == ["0", "−0.0123", "12,346"]
    assert [reading(-0.001), reading(1e9 + 0.5), reading(746.9, 300)] == [
        "0.00",
        "1000000000.50",
        "747",
    ]


def test_a_legend_counts_what_it_leaves_out():
    entries = class_entries([f"class {k}" for k in range(40)])
    *shown, rest = (k.text for k in legend((0, 0, 400, 16), entries).layers if isinstance(k, Text))
    assert rest == f"+{40 - len(shown)} more"
    assert len(set(class_colors(40))) == 40


@pytest.mark.parametrize(
    ("length", "factor"), [(3, 1), (0.4, 2), (0.013, 50), (1e-9, np.nan), (0, np.nan)]
)
def test_magnification(length, factor):
    np.testing.assert_equal(magnification(length, 1), factor)
