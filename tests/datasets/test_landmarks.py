import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from relviz.datasets import make_landmarks

SCENARIOS = ["paper", "decoys", "loners"]
FIRST_OUTPUTS = {
    "paper": [-1.9649, 1.82216, -1.17701],
    "decoys": [-4.14705, -0.31888, -1.88609],
    "loners": [3.83286, 3.80986, -0.92852],
    "plate": [0.26271, -0.04783, 0.78767],
}


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize(("count", "noise"), [(2, 0), (None, 0.5), (30, 2)])
def test_the_stated_truth_is_the_truth(scenario, count, noise):
    problem = make_landmarks(scenario, 20, n_landmarks=count, noise=noise, random_state=0)
    count = count or 15
    assert [part.shape for part in problem] == [(20, 50), (20, 100)]
    assert_array_equal(problem.expansion[:, problem.landmarks], np.eye(count))
    truth = problem.coefficients.T @ problem.expansion
    assert np.linalg.matrix_rank(truth) == count
    X, Y = problem.sample(3000, random_state=1)
    rmse = np.sqrt(np.mean((Y - X @ truth) ** 2))
    assert rmse == pytest.approx(problem.noise_floor, rel=0.02, abs=1e-12)


def test_other_outputs_are_weighted_means_of_three_landmarks():
    problem = make_landmarks(random_state=0)
    others = np.delete(problem.expansion, problem.landmarks, axis=1)
    assert_array_equal(np.count_nonzero(others, axis=0), 3)
    assert_allclose(others.sum(axis=0), 1)
    assert problem.landmarks.max() > 15 and problem.decoys.size == 0


def test_decoys_are_copies_of_ten_factors_that_the_inputs_do_not_reach():
    problem = make_landmarks("decoys", noise=0, random_state=0)
    decoys = problem.Y[:, problem.decoys]
    assert decoys.shape[1] == 30 and np.linalg.matrix_rank(decoys) == 10
    assert decoys.std() == pytest.approx(6, rel=0.05)
    assert not problem.expansion[:, problem.decoys].any()


def test_loners_are_stronger_than_the_five_crowds():
    problem = make_landmarks("loners", random_state=0)
    sizes, norms = problem.expansion.sum(axis=1), np.linalg.norm(problem.coefficients, axis=1)
    assert sorted(sizes) == [1] * 10 + [18] * 5
    assert_allclose(norms, np.where(sizes == 1, 3, 2))
    assert_array_equal(problem.loners, problem.landmarks[sizes == 1])


def test_each_heater_warms_one_smooth_patch_of_the_plate():
    problem = make_landmarks("plate", random_state=0)
    assert (problem.X.shape, problem.Y.shape, problem.grid) == ((500, 40), (500, 1024), (32, 32))
    assert problem.landmarks.size == problem.loners.size == 0
    residuals = problem.Y - problem.X @ problem.coefficients.T @ problem.expansion
    assert residuals.std() == pytest.approx(problem.noise_floor, rel=0.01)
    patches = problem.expansion.reshape(40, 32, 32)
    for axis in (1, 2):  # a Gaussian's logarithm has one curvature, everywhere
        curvature = np.diff(np.log(patches), 2, axis)
        assert_allclose(curvature, -abs(curvature.mean()))
    assert len(set(problem.expansion.argmax(axis=1))) > 35


@pytest.mark.parametrize("scenario", FIRST_OUTPUTS)
def test_a_seed_gives_the_rows_that_it_gave_in_earlier_releases(scenario):
    first = make_landmarks(scenario, 50, random_state=0).Y[0, :3]
    assert_allclose(first, FIRST_OUTPUTS[scenario], atol=1e-5)


def test_too_large_a_sample_is_refused():
    with pytest.raises(ValueError, match="limit is 4 GB"):
        make_landmarks().sample(10**8)


def test_a_seed_fixes_the_model_and_the_same_seed_still_samples_fresh_rows():
    problem = make_landmarks(random_state=3)
    assert_array_equal(problem.Y, make_landmarks(random_state=3).Y)
    other = make_landmarks(n_samples=30, noise=2, random_state=3)
    assert_array_equal(problem.expansion, other.expansion)
    assert not np.isin(problem.sample(500, random_state=3)[0], problem.X).any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"scenario": "papers"}, "'paper', 'decoys', 'loners', 'plate'"),
        ({"n_landmarks": 101}, "cannot hold 101 landmarks"),
        ({"scenario": "decoys", "n_landmarks": 80}, "and 30 decoys"),
        ({"noise": np.nan}, "noise must be"),
        ({"n_samples": 0}, "n_samples"),
        ({"scenario": "plate", "n_outputs": 50}, "square n_outputs, such as 49"),
        ({"scenario": "plate", "n_landmarks": 5}, "no true landmarks"),
        ({"n_samples": 10**9}, "limit is 4 GB"),
        ({"n_features": 10**8}, "limit is 4 GB"),
        ({"n_outputs": 10**7}, "limit is 4 GB"),
        ({"scenario": "decoys", "n_samples": 5, "n_outputs": 10**5}, "limit is 4 GB"),
        ({"n_samples": 5, "n_outputs": 10**5, "n_landmarks": 10**5}, "limit is 4 GB"),
    ],
)
def test_impossible_problems_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        make_landmarks(**settings)
