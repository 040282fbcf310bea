from contextlib import closing

import numpy as np
import pytest

from relviz import explore
from tests.explore.looks import check_opening, control, gesture, headline, texts
from tests.explore.small.drawn import drawn


@pytest.fixture
def view():
    with closing(explore.sandbox([])) as view:
        yield view


def paint(view, pen, *points):
    view.update(pen=pen)
    gesture(view, "stroke", "canvas", points)
    assert view.error is None


def test_the_example_opens_on_its_border():
    with closing(explore.sandbox()) as view:
        check_opening(view)
        assert "across a border" in headline(view)
        assert control(view, "σ").value == pytest.approx(view.model.sigma_, rel=0.03)
        assert view.model.predict([[0, 0], [0, 1.8]]).tolist() == [0, 1]


def test_a_drawing_comes_back_and_teaches_the_metric(view):
    paint(view, "c₁", (-1, -1.5), (-1, 1.5))
    paint(view, "c₄", *((1, v) for v in np.linspace(-1.5, 1.5, 200)))
    assert view.y.tolist() == [0] * 21 + [3] * 21  # as many from a quick hand as from a slow one
    np.testing.assert_allclose(view.X[:, 0], np.repeat([-1, 1], 21), atol=0.5)
    np.testing.assert_array_equal(drawn(view, "canvas", "drawing"), view.X)
    assert view.model.predict([[-1, 0], [1, 0]]).tolist() == [0, 3]
    assert view.model.local_relevance([[0, 0]])[0, 0] > 0.9
    with closing(eval(view.code)) as again:
        np.testing.assert_array_equal(again.model.centers_, view.model.centers_)


def test_the_eraser_takes_all_that_it_passes_over(view):
    view.update(points=[(0, 0, 0), (2, 2, 1), (-2, 2, 2), (0, 2, 3)])
    paint(view, "eraser", (-1, 2), (2.1, 2))
    assert view.y.tolist() == [0, 2]
    for _ in range(2):
        control(view, "Clear").click()
        assert view.X.shape == (0, 2)
        paint(view, "eraser", (0, 0))
        paint(view, "c₂", (1, -1))
        assert (view.X.tolist(), view.y.tolist()) == ([[1, -1]], [1])


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([], "Nothing to learn"),
        ([(0, 0, 2), (1, 1, 2)], "only one class"),
        ([(-1, 0, 0), (1, 0, 1)], "Nothing to learn"),
        ([(-1, 0, 0), (-1, 1, 0), (1, 0, 1), (1, 1, 1)], "across a border"),
        ([(-1, 0, 0), (1, 0, 0), (-1, 0, 1), (1, 0, 1)], "no clear border"),
        ([(k % 3 - 1, k // 3 - 1, c) for k in range(9) for c in (0, 1)], "no clear border"),
    ],
)
def test_few_or_mixed_points_get_a_true_headline(view, points, words):
    view.update(points=points)
    assert view.error is None
    assert words in headline(view)


def test_every_painted_point_counts(view):
    ends = [(x, k / 5, 0) for x in (-2, 2) for k in range(5)]
    for k in range(4):
        view.update(points=[*ends[:k], (0, 0, 1), (0, 2, 2), *ends[k:]])
        assert view.model.predict(view.X).tolist() == view.y.tolist()


@pytest.mark.parametrize("points", ["circle", 3, [(0, 0)], [(0, 0, 4)], [(4, 0, 0)], [(0, 0, "a")]])
def test_a_bad_drawing_is_explained(points):
    with pytest.raises(ValueError, match="points must"):
        explore.sandbox(points)


def test_no_score_is_claimed_on_the_painted_points(view):
    assert "%" not in texts(view)
