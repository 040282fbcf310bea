import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg

from relviz.render._scales import ticks
from relviz.render._still import figure, rasters
from relviz.scenes._scene import Axis
from tests.render.cards import PLACES, VIEW, card, found


def still():
    with rc_context(
        {"figure.constrained_layout.use": True, "image.origin": "upper", "axes.grid": True}
    ):
        canvas = FigureCanvasAgg(figure(card(), 1, VIEW))
        canvas.draw()
    return canvas.buffer_rgba()


@pytest.mark.parametrize("render", [still, lambda: list(rasters(card(), VIEW))[1]])
def test_every_layer_is_drawn_in_its_place(render):
    for color, place in found(render()).items():
        np.testing.assert_allclose(place, PLACES[color], atol=1.5, err_msg=color)


@pytest.mark.parametrize(
    ("limits", "labels"),
    [
        ((-3, 3), ["−2", "0", "2"]),
        ((0.3, -0.1), ["−0.1", "0.0", "0.1", "0.2", "0.3"]),
        ((0, 4.1e6), ["0", "2e6", "4e6"]),
        ((1e9 - 1, 1e9 + 1.1), ["999999999", "1e9", "1000000001"]),
    ],
)
def test_ticks_are_round_and_distinct(limits, labels):
    assert list(ticks(Axis(limits), 200).values()) == labels
