import numpy as np

from relviz import explore
from tests.explore.looks import click, pixels, text_faults, texts


def paint(sandbox, pen, *points):
    sandbox._player.view = {"pen": pen}
    click(sandbox, "canvas", *points)
    assert sandbox.error is None


def test_a_drawing_comes_back_and_teaches_the_metric():
    sandbox, line = explore.sandbox([]), np.linspace(-2, 2, 20)
    paint(sandbox, "c₁", *((-1, v) for v in line))
    assert sandbox.model is None
    assert "at least two classes" in texts(sandbox)
    paint(sandbox, "c₄", *((1, v) for v in line))
    assert sandbox.y.tolist() == [0] * 20 + [3] * 20
    np.testing.assert_allclose(sandbox.X[:, 0], np.repeat([-1, 1], 20), atol=0.5)
    assert sandbox.model.predict([[-1, 0], [1, 0]]).tolist() == [0, 3]
    assert sandbox.model.local_relevance([[0, 0]])[0, 0] > 0.9
    assert not text_faults(sandbox)
    np.testing.assert_array_equal(pixels(eval(sandbox.code)), pixels(sandbox))


def test_erasing_and_clearing():
    sandbox = explore.sandbox([(0, 0, 0), (2, 2, 1), (-2, 2, 2)])
    paint(sandbox, "eraser", (2.1, 2))
    assert sandbox.y.tolist() == [0, 2]
    for _ in range(2):
        sandbox._controls["points"].click()
        assert sandbox.X.shape == (0, 2)
        paint(sandbox, "eraser", (0, 0))
        paint(sandbox, "c₂", (0, 0))
        assert sandbox.y.tolist() == [1]
