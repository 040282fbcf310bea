import numpy as np
import pandas as pd
import pytest

from tests.tables.samples import answer, numbers, outputs


def test_one_landmark_stands_for_each_family():
    table = outputs()
    found = answer(table, "y_*")
    assert found.real and set(found.ranking.index[:2]) == {"a", "b"}
    assert {name[:3] for name in found.landmarks.index[:2]} == {"y_a", "y_b"}
    assert found.errors["landmarks"][["y_a1", "y_b3"]].tolist() == pytest.approx(
        [0.2, 200], rel=0.3
    )
    assert np.allclose(found.predict(table), found.model.predict(found.inputs))


def test_a_curved_effect_is_ranked_and_predicted_through_gaps():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 6))
    Y = np.outer(X[:, 0] ** 2, [1, -1, 2, 3]) + rng.normal(0, 0.2, (300, 4))
    table = numbers(X).join(pd.DataFrame(Y).add_prefix("y_").mask(rng.random(Y.shape) < 0.2))
    found = answer(table, "y_*")
    assert found.ranking["relevance"]["x0"] > 0.95 and found.scores.mean().min() > 0.85
    assert found.rows.notna().all(axis=None)


def test_with_no_inputs_the_landmarks_are_measured():
    table = outputs().filter(like="y_").mask(np.eye(80, 6, dtype=bool))
    found = answer(table, "*")
    assert found.real and found.ranking.empty and found.rows.notna().all(axis=None)
    rebuilt = found.predict(table[found.landmarks.index][6:])
    assert rebuilt.corrwith(table).min() > 0.9


@pytest.mark.parametrize("target", ["*", ["x0", "x1", "x2"]])
def test_unrelated_columns_prove_nothing(target):
    assert not answer(numbers(np.random.default_rng(0).normal(size=(80, 6))), target).real


def test_targets_that_began_late_are_predicted_as_well():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 3)), columns=list("uvw"))
    truth = (X[["u", "v"]] @ rng.normal(size=(2, 8))).add_prefix("y")
    Y = truth + rng.normal(0, 0.1, truth.shape)
    Y.iloc[:240, 4:] = np.nan
    found = answer(X.join(Y), "y*")
    assert (found.predict(X) - truth).std().max() < 0.1
    assert found.quality["forest"]["R²"] > 0.8


def test_a_pattern_leaves_out_what_is_dropped_or_names_groups():
    rng = np.random.default_rng(0)
    gauges = pd.DataFrame(rng.normal(size=(60, 2)) @ rng.normal(size=(2, 4)), columns=list("abcd"))
    table = gauges.assign(when=pd.date_range("2020", periods=60), pay=range(60), site=[1, 2] * 30)
    found = answer(table, "*", drop=["when", "pay"], groups="site")
    assert list(found.errors.index) == list("abcd")
