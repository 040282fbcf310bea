from contextlib import closing

import numpy as np
import pytest
from scipy.special import expit

from relviz import datasets, explore
from tests.explore.looks import check_opening, headline
from tests.explore.small.drawn import drawn


def angle(p):
    """With two classes, a route on which p only rises or only falls is as long as this changes."""
    return 2 * np.arcsin(np.sqrt(p))


@pytest.mark.parametrize("seed", range(3))
def test_the_learned_length_hardly_changes_with_the_warp(seed):
    with closing(explore.warp(random_state=seed)) as view:
        learned = drawn(view, "lengths", "learned")[:, 1]
    assert learned == pytest.approx(learned.mean(), rel=0.15)


def test_a_warp_changes_the_euclidean_length_and_no_other():
    with closing(explore.warp(n_samples=500)) as view:
        check_opening(view)
        before, after = (drawn(view, panel, "route") for panel in ("before", "after"))
        ends = datasets.Cylinder().predict_proba(np.c_[before[[0, -1]], [0, 0]])[:, 0]
        assert drawn(view, "lengths", "true")[:, 1] == pytest.approx(np.ptp(angle(ends)), rel=1e-3)

        flat = [np.linalg.norm(np.diff(route, axis=0), axis=1).sum() for route in (before, after)]
        assert drawn(view, "lengths", "euclidean")[[0, -1], 1] == pytest.approx(flat)
        assert f"{flat[1] / flat[0]:.1f} times as long, but not in the metric" in headline(view)

        p = view.model.predict_proba(np.c_[after, 0 * after[:, 0]])[:, 0]
        learned = np.abs(np.diff(angle(p))).sum()
        assert drawn(view, "lengths", "learned")[-1] == pytest.approx([1, learned], rel=1e-2)
        view.frame = 0
        assert headline(view).startswith("Before the warp")


def test_any_world_is_bent_in_its_two_most_relevant_variables():
    world = datasets.World(
        lambda X: expit(4 * np.log(X[:, 3] / 1500) + X[:, 1] - 1.5),
        4,
        ["age", "dose", "height", "income"],
        lambda n, rng: rng.uniform(1, 2, (n, 4)) * [1, 1, 1, 1000],
    )
    with closing(explore.warp(world=world, n_samples=200)) as view:
        panel = view.scene.panels()["after"]
        assert (panel.x.label, panel.y.label) == ("dose", "income")
        true = drawn(view, "lengths", "true")[:, 1]
        assert true == pytest.approx(true[0], rel=1e-2)
        assert true[0] > 0.1


def test_where_nothing_matters_the_route_has_no_length():
    with closing(explore.warp(world="noise", n_samples=60)) as view:
        assert drawn(view, "lengths", "true")[:, 1] == pytest.approx(0, abs=1e-6)
