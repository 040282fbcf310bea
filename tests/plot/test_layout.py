from itertools import combinations

import numpy as np
import pytest
from matplotlib.transforms import Bbox

from relviz import plot
from tests.explore.looks import text_faults, written
from tests.plot.cards import crowded, panel_boxes

LONG = "Mean diameter of the nucleus, as seen at the second visit (µm)"
SIDE = plot.bare((0, 1))


def squares(count, **options):
    return [plot.Panel(f"{k}", SIDE, SIDE, [], aspect=1, **options) for k in range(count)]


def boxes(body, width):
    return np.array([*panel_boxes(plot.solve(plot.Scene("", body), width)).values()])


def words(body, width):
    contents = (part.content for part in plot.solve(plot.Scene("", body), width).parts)
    return [text for text in contents if text and isinstance(text, str)]


@pytest.mark.parametrize("width", plot.WIDTHS)
@pytest.mark.parametrize("name", [LONG, "W" * 90])
def test_nothing_overlaps_or_is_cut_off(name, width):
    scene = crowded(name)
    form = plot.solve(scene, width)
    panels = [Bbox.from_bounds(*box) for box in panel_boxes(form).values()]
    assert all(
        0 < k.x0 < k.x1 < width and 0 < k.y0 < k.y1 < form.height + form.below for k in panels
    )
    assert not any(a.overlaps(b) for a, b in combinations(panels, 2))
    figure = plot.figure(scene, view={"details": True}, size=(width / 9, None), font_size=8)
    assert text_faults(figure) == []


def test_a_row_breaks_into_even_lines():
    wide, narrow = (boxes(plot.Row(squares(7, least=4.5)), width) for width in (56, 24))
    assert len(set(wide[:, 1])) == 1
    assert np.unique(narrow[:, 1], return_counts=True)[1].tolist() == [4, 3]
    assert narrow[:, 2:].min() >= 4.5


def test_a_grid_turns_its_rows_into_columns_where_they_would_break():
    panels = squares(6, least=9)
    grid = plot.Grid([plot.Row(panels[:3]), plot.Row(panels[3:])])
    for width, below_the_first in (42, "3"), (24, "1"):
        places = panel_boxes(plot.solve(plot.Scene("", grid), width))
        assert places[below_the_first][0] == places["0"][0]
        assert len(places) == 6 and min(box[2] for box in places.values()) >= 9


def test_weights_share_what_the_margins_leave():
    plain = plot.Panel("plain", SIDE, SIDE, [], weight=2)
    labelled = plot.Panel("labelled", SIDE, plot.Axis((0, 1000), "up"), [], "A title")
    a, b = boxes(plot.Row([plain, labelled]), 56)
    assert a[2] == pytest.approx(2 * b[2])
    assert (a[1], a[3]) == pytest.approx((b[1], b[3]))


def test_panels_shrink_to_keep_a_wide_form_low():
    scene = plot.Scene("Tall", plot.Column([plot.Row(squares(3)), plot.Row(squares(3))]))
    assert plot.solve(scene, 56).height == pytest.approx(plot.TALLEST)
    assert plot.solve(scene, 56, 20).height == 20


def test_a_label_has_room_for_its_longest_value():
    def height(text):
        return plot.solve(plot.Scene("", plot.Label(text)), 24).height

    assert height(plot.by(["short", LONG], "frame")) == height(LONG) > height("short")


def test_a_legend_counts_the_keys_that_it_leaves_out():
    keys = plot.class_keys([f"class {k}" for k in range(100)])
    *names, rest = words(plot.Legend(keys), 24)
    assert rest == f"+{100 - len(names)} more"


@pytest.mark.parametrize(
    ("limits", "labels"),
    [
        ((-3, 3), ["−2", "0", "2"]),
        ((0.3, -0.1), ["0.3", "0.2", "0.1", "0", "−0.1"]),
        ((0, 4.1e6), ["0", "2e+06", "4e+06"]),
        ((0, 1.2e12), ["0", "5e+11", "1e+12"]),
        ((60.16995, 60.17025), ["60.17", "60.1701", "60.1702"]),
        ((1.7e12 - 1, 1.7e12 + 1.1), ["1699999999999", "1700000000000", "1700000000001"]),
        ((2006.5, 2009.5), ["2007", "2008", "2009"]),
        ((1e9 - 1, 1e9 + 1.1), ["999999999", "1000000000", "1000000001"]),
    ],
)
def test_ticks_are_round_and_distinct(limits, labels):
    assert words(plot.Panel("p", plot.Axis(limits), SIDE, []), 56) == labels


@pytest.mark.parametrize(
    "names",
    [
        [f"{LONG} {k} and {LONG}" for k in range(3)],
        [f"{LONG}{k}" for k in ("", "a", "ab")],
        [f"{a}{LONG}{b}{LONG}{c}" for a in "x" for b in "12" for c in "34"],
    ],
)
def test_names_that_are_cut_stay_distinct(names):
    short = plot.short_names(names, 10)
    assert len(set(short)) == len(names)
    assert max(map(plot.text_width, short)) < 11


def test_names_that_would_be_cut_alike_keep_the_part_that_differs():
    names = [f"Net revenue of the {k} quarter" for k in ("first", "second")]
    first, second = plot.short_names(names, 10)
    assert "first" in first and "second" in second


def test_a_flat_panel_keeps_a_line_for_each_name():
    names = list("abcdef")
    assert (
        len(words(plot.Panel("p", plot.bare((0, 1)), plot.named_axis(names), [], aspect=9), 24))
        == 6
    )


@pytest.mark.parametrize("width", [14, 20, 33])
def test_text_wraps_between_words_and_loses_none(width):
    scene = plot.Scene("", plot.Label(LONG))
    lines = [
        k.get_text() for k in written(plot.figure(scene, size=(width / 6, None), font_size=12))
    ]
    assert " ".join(lines) == LONG
    assert max(map(plot.text_width, lines)) <= width


def test_a_word_that_is_wider_than_its_box_is_broken_and_kept():
    figure = plot.figure(plot.Scene("", plot.Label("W" * 90)), size=(4, None), font_size=12)
    assert "".join(text.get_text() for text in written(figure)) == "W" * 90


def test_the_label_of_a_curve_stays_whole_in_a_narrow_panel():
    curve = plot.growing([0, 1], [0, 1], "ink", "relevance")
    scene = plot.Scene("", plot.Panel("curve", SIDE, SIDE, curve))
    figure = plot.figure(scene, size=(13 / 6, None), font_size=12)
    assert [text.get_text() for text in written(figure)] == ["relevance"]


def test_a_part_shows_while_any_item_or_none_is_pointed_at():
    labels = [plot.Label(name, when={"row": k}) for name, k in (("a", plot.ANY), ("b", plot.NONE))]
    scene = plot.Scene("", plot.Stack([*labels, plot.Label("c", when={"row": 2})]))
    for row, shown in ((None, "b"), (0, "a"), (2, "ac")):
        figure = plot.figure(scene, view={"row": row})
        assert "".join(text.get_text() for text in written(figure)) == shown


def test_numbers_read_well():
    values = 2007.0, -0.0, 12345.6, -0.012345
    assert list(map(plot.number, values)) == ["2007", "0", "12,346", "−0.0123"]
    assert [plot.percent(k)[:-2] for k in (0.003, 0.5, 0.998, -1e-9)] == ["0.3", "50", "99.8", "0"]


def test_parts_that_already_vary_are_stacked_by_one_more_key():
    labels = [plot.Label(plot.by([f"{name} 0", f"{name} 1"], "frame")) for name in "ab"]
    assert plot.look_up(plot.stacked(labels, "pick").text, {"pick": 1, "frame": 0}) == "b 0"
