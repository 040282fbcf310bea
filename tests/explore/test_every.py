"""What holds for every explorer, tried on small problems."""

import pickle
import sys
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest

from relviz import explore
from tests.explore.looks import (
    AWKWARD,
    QUICK,
    headline,
    pixels,
    text_faults,
    tiny,
    widgets,
    written,
)

SMALL = {
    "training": QUICK,
    "metric": {"n_samples": 60},
    "landscape": {},
    "som": QUICK | {"shape": 3},
    "landmarks": {"n_outputs": 50, "max_landmarks": 4, "n_samples": 60},
    "sandbox": {},
    "information": {},
    "warp": {"n_samples": 100},
}


@pytest.fixture(params=SMALL)
def view(request, open_widgets):
    view = getattr(explore, request.param)(**SMALL[request.param])
    yield view
    pickle.dumps(view.model)
    view.close()
    assert open_widgets() == []
    assert not getattr(sys.modules.get("matplotlib.pyplot"), "get_fignums", list)()


def test_sliders_work_at_both_ends(view):
    sliders = [k for k in widgets(view) if hasattr(k, "readout")]
    for slider in sliders:
        for end in ("min", "max"):
            if slider.comm and not (end == "max" and slider.description == "Samples"):
                before, place = view.settings, getattr(slider, end)
                slider.value = 10**place if isinstance(slider, ipywidgets.FloatLogSlider) else place
                assert view.error is None, (slider.description, end)
                assert "nan" not in headline(view).split()
                view.update(**before)


def test_the_code_recreates_the_view(view):
    last = {choice.key: choice.options[-1] for choice in view.scene.choices}
    view.update(
        frame=view.n_frames // 3, azimuth=75, **last, **dict.fromkeys(view.scene.targets, 0)
    )
    assert view.error is None
    again = eval(view.code)
    assert again.code == view.code
    np.testing.assert_array_equal(pixels(again), pixels(view))
    again.close()


def test_every_panel_makes_a_slide(view):
    view.update(details=True)
    for panel in view.panels:
        figure = view.figure(panel, (10, 5.6), 20)
        assert min(text.get_size() for text in written(figure)) >= 16
        assert text_faults(figure) == [], panel
        words = {word.lower() for text in written(figure) for word in text.get_text().split()}
        assert not words & {"click", "drag", "paint"}


@pytest.mark.filterwarnings("ignore:Glyph .* missing from")  # on a machine with no CJK font
def test_an_awkward_label_stays_text_in_every_export(tmp_path):
    (X, y), awkward = tiny(), "<b>$x_{$長"  # short enough not to be cut
    view = explore.metric(pd.DataFrame(X, columns=["a", "b", awkward]), np.array([AWKWARD, "z"])[y])
    for suffix in ("png", "svg", "pdf", "html"):
        view.save(tmp_path / f"view.{suffix}")
    assert awkward in " ".join(ElementTree.parse(tmp_path / "view.svg").getroot().itertext())
    assert (tmp_path / "view.html").read_text(encoding="utf-8").count("</script>") == 1


@pytest.mark.parametrize("name", ["som", "training", "landmarks"])
def test_the_headline_says_that_a_rule_failed(name):
    def broken(codebook, x, rate=None, h=None):
        return 1 / 0

    rule = (lambda *_: broken(0, 0)) if name == "training" else broken
    view = getattr(explore, name)(rule=rule, n_samples=100)
    assert "failed" in headline(view)
    assert "return 1 / 0" in view.scene.note
    assert "ZeroDivisionError" in str(view.error)
