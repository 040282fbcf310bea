import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from relviz import RelevanceMetric
from relviz.tables import _relevance
from relviz.tables._answer import analyse
from relviz.tables._evidence import LEVEL, METHODS, chance_of_votes, nearest_by_path, verdict
from relviz.tables._folds import Sample, draw_sample
from relviz.tables._options import Options
from relviz.tables._prepare import prepare
from tests.tables.samples import birds, outputs


def answer(table, target, **options):
    return analyse(table, target, Options(**options), lambda *_: None)


def sample(table, target, **options):
    options, decisions = Options(**options), []
    return draw_sample(prepare(table, target, options), options, decisions), str(decisions)


@pytest.fixture(scope="module")
def table():
    table = birds(90)
    table.iloc[0, 3], table.iloc[1, 0] = None, np.nan
    return table


@pytest.fixture(scope="module")
def found(table):
    return answer(table, "kind")


def test_a_planted_variable_is_found_and_called_real(found):
    assert found.real
    assert found.verdict.startswith("The pattern is real.")
    assert found.ranking.index[0] == "wing"
    assert sorted(found.ranking.index) == ["noise", "site", "wing"]
    assert found.ranking["relevance"].sum() == pytest.approx(1)
    assert found.class_ranking["tern"]["relevance"].idxmax() == "wing"
    assert "89 of the 90 rows" in found.summary


def test_every_row_has_its_unit_and_relevance_under_its_own_index(table, found):
    assert found.rows.index.equals(table.index)
    np.testing.assert_allclose(found.rows.drop(columns="unit").sum(axis=1), 1)
    purity = table.groupby(found.rows["unit"])["kind"].agg(lambda kinds: kinds.nunique() <= 1)
    assert purity.mean() > 0.8


def test_the_euclidean_score_is_scikit_learns_on_the_same_folds(found):
    for fold, (held_out, X) in enumerate(found.sample.splits()):
        peer = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(
            X[~held_out], found.y[~held_out]
        )
        assert found.scores["Euclidean"][fold] == peer.score(X[held_out], found.y[held_out])


def test_the_pruned_search_finds_the_nearest_paths():
    X = np.random.default_rng(0).normal(size=(150, 2))
    model = RelevanceMetric(random_state=0).fit(X, X.prod(axis=1) > 0)
    Z, exact = model._standardize(X), model.pairwise_distances(X[:30], X[30:]).argsort()[:, :5]
    np.testing.assert_array_equal(
        np.sort(nearest_by_path(model._space, Z[:30], Z[30:], 5)), np.sort(exact)
    )


@pytest.mark.parametrize(
    ("rows", "rare", "copies"),
    [(20, 10, 1), (100, 7, 1), (30, 15, 4)],
    ids=["few", "rare", "copied"],
)
def test_shuffled_labels_give_nothing(rows, rare, copies):
    table = birds(rows).assign(kind=np.random.default_rng(1).permutation(np.arange(rows) < rare))
    analysis = answer(pd.concat([table] * copies), "kind")
    assert not analysis.real
    assert "found nothing" in analysis.verdict


def test_neighbours_that_vote_for_each_other_seldom_pass_by_chance():
    rng, n, passed = np.random.default_rng(0), 60, 0
    folds = np.arange(n) % 5
    for seed in range(40):
        x, y = rng.normal(size=n), rng.permutation(np.arange(n) % 2)
        gaps = np.where(folds[:, None] == folds, np.inf, np.abs(x[:, None] - x))
        votes = np.eye(2)[y][gaps.argsort()[:, :5]].mean(axis=1)
        passed += (
            chance_of_votes(votes, y, Sample(np.arange(n), x, np.arange(n), folds), seed) < LEVEL
        )
    assert passed <= 1


def test_the_verdict_admits_a_weak_pattern_and_a_better_peer():
    def said(*means):
        return verdict("y", pd.DataFrame([means] * 5, columns=METHODS), True, 100)

    assert "real but weak" in said(0.9, 0.9, 0.9, 0.9)
    assert "ahead of Euclidean distance and behind LDA" in said(0.8, 0.7, 0.9, 0.5)


def test_tuning_uses_the_cross_validated_metric(monkeypatch):
    monkeypatch.setattr(
        _relevance, "RelevanceMetricCV", lambda **kw: RelevanceMetric(n_iter=2, **kw)
    )
    assert answer(birds(), "kind", tune=True).model.n_iter == 2


def test_missing_cells_are_filled_from_the_training_rows_alone(table):
    drawn, _ = sample(table, "kind")
    row = np.isnan(drawn.X[:, 0]).argmax()
    for held_out, X in drawn.splits():
        assert X[row, 0] == np.nanmedian(drawn.X[~held_out, 0])


def test_copies_share_a_fold_but_repeats_of_coarse_variables_do_not():
    copied = pd.concat([birds()] * 3)
    drawn, told = sample(copied, "kind")
    assert (pd.Series(drawn.folds).groupby(drawn.rows % 60).nunique() == 1).all()
    assert "120 rows with the inputs of another" in told
    coarse = pd.DataFrame(
        np.random.default_rng(0).integers(2, size=(200, 5)), columns=list("abcdy")
    )
    assert len(set(sample(coarse, "y")[0].groups)) == 200


def test_sampling_is_announced_and_keeps_a_rare_class():
    table = birds(400)
    table.iloc[:6, 3] = "auk"
    analysis = answer(table, "kind", max_rows=60)
    assert np.bincount(analysis.y)[0] == 6
    assert analysis.summary.startswith(f"A random sample of {len(analysis.y)} of the 400 rows")
    assert len(analysis.y) < 70
    assert len(analysis.rows) == 400


def test_a_series_is_cut_into_blocks_unless_told_otherwise():
    series = outputs().cumsum()
    drawn, told = sample(series, "y_*")
    assert (np.diff(drawn.folds[drawn.rows.argsort()]) >= 0).all()
    assert "neighbouring rows are alike" in told
    assert "shuffled" in sample(series, "y_*", folds="shuffled")[1]
    assert "shuffled" in sample(outputs(), "y_*")[1]
    assert "shuffled" in sample(outputs().sort_values("y_a1"), "y_a1")[1]


def test_several_targets_give_one_landmark_for_each_family():
    analysis = answer(outputs(), "y_*")
    assert analysis.real
    assert sorted(name[2] for name in analysis.landmarks.index) == ["a", "b"]
    assert analysis.ranking.index[-1] == "idle"
    noise = np.array([0.2] * 5 + [200])
    for method in ("landmarks", "full ridge"):
        np.testing.assert_allclose(analysis.errors[method], noise, rtol=0.25)
    assert analysis.scene("landmarks").opening == 1


def test_shuffled_outputs_give_nothing():
    table = outputs().assign(a=outputs(seed=1)["a"], b=outputs(seed=1)["b"])
    assert "found nothing" in answer(table, "y_*").verdict


def test_a_section_is_in_the_variables_own_units_and_fades_away_from_the_rows(table, found):
    scene = found.scene("sections", ("WING", "noise"))
    (panel,) = (p for p in scene.shown(scene.panels, scene.state(0, {})) if p.name == "section")
    image, dots = (
        k for k in scene.shown(panel.layers, scene.state(0, {})) if k.name in ("posterior", "rows")
    )
    assert panel.x.label == "wing"
    assert panel.x.limits[0] < table["wing"].min() < table["wing"].max() < panel.x.limits[1]
    start, end = panel.limits
    column, row = ((dots.xy - start) / (end - start) * len(image.values)).astype(int).T
    assert image.values[row, column, 3].min() > 0.55
    assert image.values[..., 3].min() < 0.1
    red, _, blue, _ = image.values[row, column].T  # gulls are orange, and terns blue
    assert (red > blue)[dots.xy[:, 0] < 215].all()
    assert (red < blue)[dots.xy[:, 0] > 235].all()


def test_the_map_and_t_sne_tell_of_the_rows_that_are_there(table, found):
    unit = found.rows["unit"].iloc[5]
    story = found.scene("map").panel("readout").layer("story").text.values[unit]
    assert table.index[5] in story.replace("\n", " ") or "…" in story
    assert f"{(found.rows['unit'].iloc[1:] == unit).sum()} row" in story
    scene = found.scene("t-SNE")
    for name in ("Euclidean", "Relevance"):
        assert len(scene.panel(name).layer("held out").xy) == (found.sample.folds == 0).sum()
    first = scene.panel("readout").layer("story").text.values[0]
    assert first.startswith(f"Row {table.index[found.sample.rows[0]]}\n")
