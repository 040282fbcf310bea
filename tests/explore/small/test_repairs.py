from contextlib import closing

import numpy as np
import pytest
from scipy.special import expit

from relviz import datasets, explore
from relviz.plot import GREEN, rgba
from tests.explore.counts import percents
from tests.explore.looks import check_opening, headline, panels
from tests.explore.small.drawn import drawn


def test_each_network_is_drawn_under_its_own_name():
    with closing(explore.repairs()) as view:
        check_opening(view)
        printed, repaired = (m.feature_importances_[2] for m in (view.printed_model, view.model))
        assert "z matters more than" in headline(view)
        assert percents(view.scene.note)[:3] == pytest.approx([printed, repaired, 0], abs=0.006)
        assert printed > max(0.02, 2 * repaired)
        for name, model in {"as printed": view.printed_model, "repaired": view.model}.items():
            assert model.rule == ("online" if name == "repaired" else "paper")
            inside = np.abs(model.centers_[:, [0, 2]]).max(axis=1) < 2.8
            assert inside.any()
            marks = drawn(view, name, "centres")
            np.testing.assert_allclose(marks[inside], model.centers_[inside][:, [0, 2]])


def test_only_the_repaired_map_lies_flat():
    with closing(explore.repairs("som")) as view:
        check_opening(view)
        kept = percents(view.scene.note)
        assert "repaired map tells more" in headline(view)
        assert kept[1] > kept[0] + 0.05
        assert (view.printed_model.rule, view.model.rule) == ("paper", "online")
        printed, repaired = (som.codebook_ for som in (view.printed_model, view.model))
        assert printed[:, 2].std() > 0.7 > 0.25 > repaired[:, 2].std()
        np.testing.assert_allclose(drawn(view, "repaired", "centres"), repaired[:, [0, 2]])


def test_the_headline_and_the_axes_follow_the_world():
    world = datasets.World(lambda X: expit(X @ [1, 3]), 2, ["dose", "age"])
    with closing(explore.repairs(world=world, n_samples=100)) as view:
        assert percents(view.scene.note)[2] == pytest.approx(0.1, abs=0.006)
        panel = view.scene.panels()["repaired"]
        assert (panel.x.label, panel.y.label) == ("age", "dose")
        view.update(world="noise")
        assert "coin tosses" in headline(view)


def test_a_class_that_never_occurs_colours_no_centre():
    world = datasets.World(lambda X: expit(9 * X[:, :1] * [1, 0, -1]) * [1, 0, 1], 2)
    with closing(explore.repairs(world=world, n_samples=300)) as view:
        colors = panels(view)["repaired"]["centres"].color
        assert np.abs(colors - rgba(GREEN)[:3] ** 1.5).max(axis=1).min() < 0.05


def test_an_unknown_stage_is_named():
    with pytest.raises(ValueError, match="stage"):
        explore.repairs("landmarks")
