"""Is it real? With subjects, series, sorted rows and plain noise."""

import numpy as np
import pandas as pd
import pytest

from tests.tables.samples import answer, birds, doses, numbers, outputs, subjects, walks


def test_a_pattern_is_real_and_shuffled_labels_are_a_guess():
    table = doses()
    assert answer(table, "outcome").real
    found = answer(table.assign(outcome=table["outcome"][::-1].to_numpy()), "outcome")
    assert not found.real and "little better than a guess" in found.verdict
    assert found.ranking[["relevance", "spread", "noise"]].stack().between(0, 1).all()


@pytest.mark.parametrize(
    "disguise",
    [
        lambda t: t,
        lambda t: t.assign(who="dog " + t["who"].astype(str)),
        lambda t: t.assign(who=1.5 * t["who"] + 1000),
        lambda t: t.set_index("who"),
        lambda t: t.set_index("who", append=True).rename_axis([None, None]),
        lambda t: t.sort_values("who"),
    ],
)
def test_subjects_given_their_arm_by_lot_prove_nothing(disguise):
    found = answer(disguise(subjects()), "arm")
    assert not found.real and "With 8 values of" in found.verdict


def test_subjects_are_found_in_a_dropped_column_and_for_a_quantity():
    table = subjects(20, 6)
    assert "held-out values of who" in answer(table, "arm", drop="who").verdict
    ages = np.random.default_rng(1).uniform(20, 70, 20)
    assert not answer(table.assign(arm=ages[table["who"]]), "arm").real


@pytest.mark.parametrize("count", [3, 4, 5])
def test_very_few_subjects_prove_nothing(count):
    assert not answer(subjects(count, effect=5), "arm").real


def test_an_effect_across_many_subjects_is_real_whatever_their_order():
    table = subjects(40, 4, effect=3)
    for rows in table, table.sort_values("who"):
        found = answer(rows, "arm")
        assert found.real and found.ranking.index[0] == "x0" and not found.series


def test_groups_can_be_declared_or_denied():
    table = subjects()
    assert answer(table, "arm", groups="none").real
    found = answer(
        table.sort_values("who").assign(arm=lambda t: t["x0"] + t["x1"]), "arm", groups="who"
    )
    assert found.real and "who" not in found.names
    assert (pd.Series(found.folds).groupby(np.sort(table["who"])).nunique() == 1).all()


def test_copies_of_rows_count_once():
    rng = np.random.default_rng(0)
    table = numbers(rng.normal(size=(40, 4)), y=rng.permutation(40) % 2)
    found = answer(pd.concat([table] * 4, ignore_index=True), "y")
    assert not found.real and len(set(found.members)) == 40


@pytest.mark.parametrize(("levels", "real"), [(4, False), (6, False), (40, True)])
def test_a_dose_that_fixes_the_outcome_still_predicts(levels, real):
    dose = np.tile(np.arange(levels), 240 // levels)
    table = doses(240).assign(dose=dose, outcome=dose >= levels / 2)
    found = answer(table, "outcome")
    assert found.real == real and found.ranking.index[0] == "dose"
    assert (found.predict(table) == table["outcome"]).mean() > 0.95


def test_a_copy_of_the_classes_is_named():
    table = birds()
    found = answer(table.assign(wing=table["noise"] ** 2, code=table["kind"].str.upper()), "kind")
    assert found.real and "'code' nearly gives the target" in found.verdict


def test_a_sweep_is_a_variable_and_its_order_is_named():
    table = doses().sort_values("dose").assign(dose=range(200))
    found = answer(table, "outcome")
    assert found.real and found.ranking.index[0] == "dose"
    assert found.verdict.count("follows the row order") == 1
    assert "'dose' follows the row order" in found.verdict


@pytest.mark.parametrize("count", [np.arange(120), 101 + np.arange(120) // 6])
def test_numbering_sorted_rows_or_subjects_proves_nothing(count):
    table = numbers(np.random.default_rng(0).normal(size=(120, 3)), no=count)
    for y in np.repeat(["a", "b"], 60), np.sort(doses(120)["dose"])[count - count[0]]:
        found = answer(table.assign(y=y), "y")
        assert not found.real and "no" not in found.names
        assert "no" in answer(table.assign(y=y), "y", keep="no").names


@pytest.mark.parametrize("curve", [np.sin, np.sqrt, lambda x: np.exp(-((x - 4) ** 2))])
def test_a_smooth_sweep_is_real(curve):
    step, noise = np.arange(60), np.random.default_rng(0).normal(size=(2, 60))
    table = pd.DataFrame({"step": step, "junk": noise[0], "y": curve(step / 6) + noise[1] / 500})
    found = answer(table, "y")
    assert found.real and not found.series and found.ranking.index[0] == "step"


def test_a_walk_is_no_sweep_of_time():
    found = answer(walks(d=1).assign(day=range(200)), "x0")
    assert found.series and not found.real


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_walks_prove_nothing(seed):
    table = walks(d=3 + 5 * seed, seed=seed)
    found = answer(table, "x0")
    assert found.series and not found.real and (np.diff(found.folds) >= 0).all()
    assert not answer(table.assign(x0=table["x0"] > table["x0"].median()), "x0").real


def test_walks_that_move_together_are_real():
    table = walks(d=3)
    found = answer(table.assign(x0=table["x0"] + table["x1"]), "x0")
    assert found.series and found.real


def test_sorted_rows_are_no_series():
    for table, target in (doses(), "outcome"), (birds(), "wing"), (outputs(), ["y_a1", "y_b1"]):
        found = answer(table.sort_values(target), target)
        assert found.real and not found.series


def test_folds_can_be_chosen():
    assert not answer(walks(), "x0", folds="shuffled").series
    assert (np.diff(answer(birds(), "wing", folds="blocks").folds) >= 0).all()
