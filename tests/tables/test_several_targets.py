import numpy as np
import pandas as pd
import pytest

from relviz import LandmarkSelector
from tests.tables.samples import answer, decided, numbers, outputs

NOISE = np.array([0.2] * 5 + [200])


def test_each_family_gets_one_landmark():
    found = answer(outputs(), "y_*")
    assert found.real
    assert sorted(name[2] for name in found.landmarks.index) == ["a", "b"]
    assert list(found.ranking.query("relevance <= noise").index) == ["idle"]
    for method in ("landmarks", "full ridge"):
        np.testing.assert_allclose(found.errors[method], NOISE, rtol=0.25)
    new = outputs(seed=1)
    errors = (found.predict(new[["a", "b", "idle"]]) - new.filter(like="y_")).std()
    np.testing.assert_allclose(errors, NOISE, rtol=0.3)
    assert found.scene("landmarks").opening == 1


@pytest.mark.parametrize("inputs", [["a", "b"], []])
def test_gaps_lose_cells_and_not_rows(inputs):
    whole = outputs().filter(like="y_")
    table = whole.mask(np.random.default_rng(0).random(whole.shape) < 0.15).join(outputs()[inputs])
    found = answer(table, "y_*")
    assert found.real
    assert found.summary.startswith("All 80 rows")
    assert "missing cells: estimated for learning" in decided(found, "targets")
    assert found.rows.corrwith(whole).min() > 0.8


def test_with_no_inputs_the_landmarks_are_measured():
    found = answer(outputs().filter(like="y_"), "*")
    assert isinstance(found.model, LandmarkSelector)
    assert found.real
    assert list(found.views) == ["landmarks", "errors"]
    assert sorted(name[2] for name in found.landmarks.index) == ["a", "b"]
    new = outputs(seed=1)
    assert found.predict(new[found.landmarks.index]).corrwith(new).min() > 0.9


def test_unrelated_targets_give_nothing():
    rng = np.random.default_rng(0)
    walks = pd.DataFrame(rng.normal(size=(120, 6)).cumsum(axis=0), columns=[*"ab", *"wxyz"])
    for table, target in [
        (outputs().assign(a=outputs(seed=1)["a"], b=outputs(seed=1)["b"]), "y_*"),
        (numbers(rng.normal(size=(80, 6))), "*"),
        (walks, list("wxyz")),
    ]:
        assert "found nothing" in answer(table, target).verdict


def test_rows_sorted_by_group_are_no_series():
    rng = np.random.default_rng(0)
    Y = np.repeat(rng.normal(0, 3, (5, 3)), 20, axis=0) + rng.normal(size=(100, 3))
    found = answer(numbers(Y, arm=np.repeat(list("abcde"), 20)), "x*")
    assert found.real
    assert "shuffled rows" in decided(found, "folds")


def test_too_many_rows_for_the_width_are_refused_before_any_fit():
    cells = np.random.default_rng(0).integers(20, size=(20_000, 60)).astype(float)
    with pytest.raises(ValueError, match="max_rows may be at most"):
        answer(numbers(cells), ["x0", "x1"], categorical="x*", max_rows=20_000)
