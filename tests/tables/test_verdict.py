"""Is it real, what else the verdict says, and predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score, recall_score, roc_auc_score

from relviz import RelevanceMetricCV
from tests.tables.samples import answer, birds, decided, numbers, outputs


@pytest.fixture(scope="module")
def table():
    table = birds(90)
    table["wing"] -= 30 * (table["kind"] == "tern")
    table.iloc[0, 3] = None
    return table


@pytest.fixture(scope="module")
def found(table):
    return answer(table, "kind")


def test_the_verdict_has_the_figures_of_the_held_out_predictions(table, found):
    rows, terns = found.rows[1:], table["kind"][1:] == "tern"
    auc, recall = (
        roc_auc_score(terns, rows["p(tern)"]),
        recall_score(terns, rows.predicted == "tern"),
    )
    assert found.rows.index.equals(table.index)
    assert found.verdict.startswith("The pattern is real. Against shuffled targets, the p-value")
    assert f"AUC is {auc:.2f}, beside a random forest's" in found.verdict
    assert found.quality["relviz"]["recall of tern"] == pytest.approx(recall)
    assert f"{recall:.2f} (" in found.verdict
    assert "copies" not in found.verdict
    assert not np.allclose(rows["p(tern)"], found.predict_proba(table)["tern"][1:], atol=0.01)


def test_raw_new_rows_are_predicted_from_a_frame_or_a_file(found, tmp_path):
    new = pd.DataFrame({"site": ["NORTH", "moon", None], "WING": [170, 250, 250], "noise": None})
    new.to_csv(tmp_path / "new.csv", index=False)
    for rows in (new, tmp_path / "new.csv"):
        assert found.predict(rows).tolist() == ["gull", "tern", "tern"]
        np.testing.assert_allclose(found.predict_proba(rows).sum(axis=1), 1)
    with pytest.raises(ValueError, match="no column 'wing'"):
        found.predict(new.drop(columns="WING"))


def test_a_quantity_is_scored_by_r2_and_a_copy_of_it_is_pointed_out(table):
    noise = np.random.default_rng(0).normal(0, 0.01, len(table))
    found = answer(table.assign(inches=table["wing"] / 25.4 + noise), "wing")
    r2 = r2_score(table["wing"], found.rows["predicted"])
    assert r2 > 0.9
    assert f"R² is {r2:.2f}, beside" in found.verdict
    assert "'wing' was cut into 4 bins" in found.verdict
    assert "'inches' nearly copies the target" in found.verdict


def test_a_recoded_class_and_a_column_that_follows_the_order_are_pointed_out():
    rng, kind = np.random.default_rng(0), np.repeat([0, 1], 40)
    table = numbers(rng.normal(size=(80, 1)), kind=kind)
    ordered = answer(table.assign(ticket=rng.integers(1, 9, 80).cumsum()), "kind")
    assert "'ticket' follows the row order" in ordered.verdict
    kind[:2] = 1
    recoded = answer(table.assign(code=np.array(["lo", "hi"])[kind]), "kind")
    assert "'code' nearly copies the target" in recoded.verdict


def visits(name):
    """Six visits from each of 20 people, whose labels were drawn by lot."""
    rng, person = np.random.default_rng(0), np.repeat(np.arange(20), 6)
    X = rng.normal(size=(20, 4))[person] + rng.normal(0, 0.15, (120, 4))
    return numbers(X, ill=rng.permutation(20)[person] % 2, **{name: person})


@pytest.mark.parametrize("name", ["subject_id", "who"])
def test_a_repeated_identifier_keeps_its_rows_together(name):
    found = answer(visits(name), "ill")
    assert not found.real
    assert f"same {name!r} were held out together" in found.verdict
    assert name not in found.ranking.index


def test_groups_can_be_switched_off():
    assert answer(visits("who").sample(frac=1, random_state=0), "ill", groups="none").real


def test_visits_in_order_are_no_pattern_even_without_their_identifier():
    assert not answer(visits("who").drop(columns="who"), "ill").real


def test_an_effect_within_each_subject_is_found():
    rng, plot, treated = np.random.default_rng(0), np.repeat(np.arange(8), 8), np.arange(64) % 2
    crop = rng.normal(0, 1.5, 8)[plot] + 2 * treated + rng.normal(size=64)
    found = answer(numbers(crop, plot=plot, treated=treated), "treated", groups="plot")
    assert found.real
    assert "8 values share a fold" in decided(found, "plot")


def test_a_plain_effect_in_a_small_sorted_table_is_found():
    rng, feed = np.random.default_rng(0), np.repeat(np.arange(3), 18)
    table = pd.DataFrame({"feed": np.array(list("abc"))[feed], "gain": feed * 0.8})
    found = answer(table.assign(gain=table["gain"] + rng.normal(size=54)), "gain")
    assert found.real
    assert "shuffled rows" in decided(found, "folds")


@pytest.mark.parametrize("classes", [False, True])
def test_unrelated_random_walks_are_no_pattern(classes):
    walks = np.random.default_rng(2).normal(size=(150, 3)).cumsum(axis=0)
    y = walks[:, 2] > np.median(walks[:, 2]) if classes else walks[:, 2]
    table = numbers(walks[:, :2], y=y)
    found = answer(table, "y")
    assert not found.real
    assert "The rows form a series" in found.verdict
    assert classes or answer(table, "y", folds="shuffled").real


def test_a_series_that_follows_another_is_a_pattern():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(150, 2)).cumsum(axis=0)
    found = answer(numbers(walks, y=walks[:, 0] + rng.normal(size=150)), "y")
    assert found.real
    assert "blocks of consecutive rows" in decided(found, "folds")


@pytest.mark.parametrize(("rows", "rare", "copies"), [(20, 10, 1), (100, 7, 1), (30, 15, 4)])
def test_shuffled_labels_give_nothing(rows, rare, copies):
    table = birds(rows).assign(kind=np.random.default_rng(1).permutation(np.arange(rows) < rare))
    found = answer(pd.concat([table] * copies), "kind")
    assert not found.real
    assert "found nothing" in found.verdict
    assert ("90 rows with the inputs of another" in decided(found, "folds")) == (copies > 1)


def test_sampling_is_announced_and_keeps_a_rare_class():
    table = birds(400)
    table.iloc[:6, 3] = "auk"
    found = answer(table, "kind", max_rows=60)
    assert found.summary.startswith("A random sample of 6")
    assert "auk" in found.model.classes_
    assert (found.rows["predicted"] == table["kind"]).mean() > 0.85


def test_tuning_uses_the_cross_validated_metric(monkeypatch):
    monkeypatch.setitem(RelevanceMetricCV.__init__.__kwdefaults__, "n_iter", 2)
    assert isinstance(answer(birds(30), "kind", tune=True).model, RelevanceMetricCV)


@pytest.mark.parametrize(("spread", "measured"), [(1.0, False), (0.15, True)])
def test_subjects_are_found_though_their_rows_vary(spread, measured):
    rng, cow = np.random.default_rng(0), np.repeat(np.arange(30), 8)
    X = rng.normal(size=(30, 5))[cow] + rng.normal(0, spread, (240, 5))
    y = rng.normal(size=30)[cow] + rng.normal(0, 0.4, 240) if measured else cow % 2
    table = numbers(X, y=y, cow=[f"c{k}" for k in cow]).sample(frac=1, random_state=0)
    assert "a repeated identifier" in decided(answer(table, "y"), "cow")


def test_a_subject_is_grouped_as_a_category_or_in_the_index():
    table = visits("subject").sample(frac=1, random_state=0)
    for found in (
        answer(table, "ill", categorical="subject"),
        answer(table.set_index("subject"), "ill"),
        answer(table.assign(subject=table["subject"] / 10 + 1), "ill"),
    ):
        assert not found.real
        assert "same 'subject' were held out together" in found.verdict


def test_growing_totals_are_a_series_but_a_sorted_target_is_not():
    rng = np.random.default_rng(0)
    totals = answer(numbers(rng.normal(0.5, 1, 100).cumsum(), y=rng.poisson(5, 100).cumsum()), "y")
    assert not totals.real
    assert "The rows form a series" in totals.verdict
    x = rng.normal(size=100)
    ranked = answer(numbers(x, y=x + rng.normal(size=100)).sort_values("y"), "y")
    assert ranked.real
    assert "series" not in ranked.verdict


@pytest.mark.parametrize("order", [["date", "site"], ["x0"]])
def test_a_series_is_found_in_whatever_order_its_rows_stand(order):
    walks = np.random.default_rng(0).normal(size=(2, 100, 3)).cumsum(axis=1)
    walks = np.vstack(walks - walks.mean(axis=1, keepdims=True))
    days = np.tile(pd.date_range("2020", periods=100), 2)
    table = numbers(walks, site=np.repeat(["a", "b"], 100), date=days)
    found = answer(table.sort_values(order), "x2")
    assert not found.real
    assert "The rows form a series" in found.verdict


def test_a_pattern_that_only_the_forest_can_learn_is_not_called_weak():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 2))
    curves = {f"y_{k}": k * X[:, 0] ** 2 + rng.normal(0, 0.3, 120) for k in (1, 2, 3)}
    found = answer(numbers(X, **curves), "y_*")
    assert found.verdict.startswith("The pattern is real. ")
    assert "A forest does far better" in found.verdict


def test_a_nearly_empty_target_is_set_aside():
    table = outputs()
    table.loc[2:, "y_a1"] = np.nan
    table.loc[:1, "y_a1"] = [1.0, 1.1]
    found = answer(table, "y_*")
    assert found.quality["relviz"].iloc[0] > 0.8
    assert "nearly empty" in decided(found, "y_a1")


def test_an_empty_answer_names_the_columns_that_were_set_aside():
    rng, heat = np.random.default_rng(0), np.arange(20, 80)
    table = numbers(rng.normal(size=60), heat=heat, y=heat + rng.normal(0, 40, 60))
    assert "Set aside: 'heat'. The option keep" in answer(table, "y").verdict


def test_a_curved_effect_of_the_column_that_sorts_the_rows_is_found():
    rng, arm = np.random.default_rng(0), np.repeat([0, 1], 30)
    x = rng.uniform(0, 6, 60)
    table = numbers(x, arm=arm, y=np.sin(x) + arm + rng.normal(0, 0.2, 60))
    found = answer(table.sort_values(["arm", "x0"]), "y")
    assert found.real
    assert "series" not in found.verdict


def test_a_line_through_thirty_rows_is_predicted_as_a_line():
    x = np.random.default_rng(0).uniform(0, 30, 30)
    guesses = answer(numbers(x, y=2 * x), "y").predict(numbers([8.0, 10.0, 20.0, 22.0]))
    np.testing.assert_allclose(guesses, [16, 20, 40, 44], atol=2)
