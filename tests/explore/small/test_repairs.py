from contextlib import closing

import numpy as np
import pytest
from scipy.special import expit

from relviz import datasets, explore
from relviz.plot import GREEN, percent, rgba
from tests.explore.looks import check_opening, headline, panels
from tests.explore.small.drawn import drawn


def test_each_network_is_drawn_under_its_own_name():
    with closing(explore.repairs()) as view:
        check_opening(view)
        assert "wrongly learns that z matters" in headline(view)
        for name, model in {"as printed": view.printed_model, "repaired": view.model}.items():
            assert model.rule == ("online" if name == "repaired" else "paper")
            assert f"{name} {percent(model.feature_importances_[2])}" in view.scene.note
            inside = np.abs(model.centers_[:, [0, 2]]).max(axis=1) < 2.8
            assert inside.any()
            marks = drawn(view, name, "centres")
            np.testing.assert_allclose(marks[inside], model.centers_[inside][:, [0, 2]])


def test_only_the_repaired_map_lies_flat():
    with closing(explore.repairs("som")) as view:
        check_opening(view)
        assert "repaired, it lies flat" in headline(view)
        assert (view.printed_model.rule, view.model.rule) == ("paper", "online")
        printed, repaired = (som.codebook_ for som in (view.printed_model, view.model))
        assert printed[:, 2].std() > 0.7 > 0.25 > repaired[:, 2].std()
        np.testing.assert_allclose(drawn(view, "repaired", "units"), repaired[:, [0, 2]])


def test_the_headline_and_the_axes_follow_the_world():
    world = datasets.World(lambda X: expit(X @ [1, 3]), 2, ["dose", "age"])
    with closing(explore.repairs(world=world, n_samples=100)) as view:
        assert headline(view).startswith("Here the")
        panel = view.scene.panels()["repaired"]
        assert (panel.x.label, panel.y.label) == ("age", "dose")
        view.update(world="noise")
        assert "pure chance" in headline(view)


def test_a_class_that_never_occurs_colours_no_centre():
    world = datasets.World(lambda X: expit(9 * X[:, :1] * [1, 0, -1]) * [1, 0, 1], 2)
    with closing(explore.repairs(world=world, n_samples=300)) as view:
        colors = panels(view)["repaired"]["centres"].color
        assert np.abs(colors - rgba(GREEN)[:3] ** 1.5).max(axis=1).min() < 0.05


def test_an_unknown_stage_is_named():
    with pytest.raises(ValueError, match="stage"):
        explore.repairs("landmarks")
