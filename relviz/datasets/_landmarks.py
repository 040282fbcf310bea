"""Regression problems whose outputs can be rebuilt from a few of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from math import isqrt
from numbers import Real
from typing import Any

import numpy as np

from relviz.equations import Array, Indices
from relviz.fitting import check_choice, check_fits, check_number

SCENARIOS = ("paper", "decoys", "loners", "plate")
DECOY_SD = 6.0
PATCH_WIDTH = 0.18  # the standard deviation of a heater's patch, in sides of the plate
PATCH_HEAT = 5.0  # at the middle of the patch, for an input of 1
MOST = 10**9  # of any one count; the limit on memory comes first


@dataclass(frozen=True, eq=False, repr=False)
class LandmarkProblem:
    """A sample with the truth behind it, from `make_landmarks`. Unpacks as `X, Y`.

    Attributes
    ----------
    X, Y : arrays of shape (samples, features) and (samples, outputs)
    landmarks : the true landmarks' columns of Y, in rising order; the plate has none
    coefficients : (landmarks, features); the landmarks without noise are X @ coefficients.T
    expansion : (landmarks, outputs); the true model is X @ coefficients.T @ expansion
        On the plate, the heaters take the place of the landmarks in these two.
    noise : the standard deviation of the noise on every output
    decoys : the columns of Y that X cannot predict
    loners : the true landmarks that no other output draws on
    grid : the plate's (rows, columns) of outputs, otherwise None
    noise_floor : the true model's RMSE over all outputs, decoys included
    """

    X: Array
    Y: Array
    landmarks: Indices
    coefficients: Array
    expansion: Array
    noise: float
    _hidden: Array = field(repr=False)  # (factors, outputs): what each unseen factor adds to Y
    grid: tuple[int, int] | None = None

    @property
    def loners(self) -> Indices:
        return self.landmarks[np.count_nonzero(self.expansion[: len(self.landmarks)], axis=1) == 1]

    @property
    def decoys(self) -> Indices:
        return np.flatnonzero(self._hidden.any(axis=0))

    @property
    def noise_floor(self) -> float:
        return float(np.sqrt(self.noise**2 + np.sum(self._hidden**2, axis=0).mean()))

    def sample(self, n_samples: int, random_state: Any = None) -> tuple[Array, Array]:
        """Fresh X and Y from the same problem."""
        _check_size(n_samples, self.coefficients.shape[1], self.expansion.shape[1], 0)
        rng = _generator(random_state)
        X = rng.normal(size=(n_samples, self.coefficients.shape[1]))
        Y = X @ self.coefficients.T @ self.expansion
        Y += rng.normal(size=(n_samples, len(self._hidden))) @ self._hidden
        Y += rng.normal(0, self.noise, Y.shape)
        return X, Y

    def __iter__(self) -> Iterator[Array]:
        return iter((self.X, self.Y))

    def __repr__(self) -> str:
        return (
            f"<LandmarkProblem: {len(self.X)} samples, {self.X.shape[1]} features, "
            f"{self.Y.shape[1]} outputs, {len(self.landmarks)} landmarks>"
        )


def make_landmarks(
    scenario: str = "paper",
    n_samples: int = 500,
    n_features: int | None = None,
    n_outputs: int | None = None,
    n_landmarks: int | None = None,
    noise: float = 0.5,
    random_state: Any = None,
) -> LandmarkProblem:
    """A problem with white Gaussian inputs and a known truth. Making it may take up to 4 GB.

    Parameters
    ----------
    scenario : {"paper", "decoys", "loners", "plate"}
        "paper": landmarks have uniform coefficients; every other output is a weighted mean of
        three of them. "decoys": the same, but three outputs in ten are loud copies of hidden
        factors that X cannot predict. "loners": a third of the landmarks each have a crowd of
        equal outputs; the rest are stronger, and stand alone. These three have shuffled columns.
        "plate": the outputs are a square of thermometers, row by row, and each input is a heater
        that warms or cools a Gaussian patch at a random place.
    n_samples, n_features, n_outputs, n_landmarks : int
        By default 50 features, 100 outputs and 15 landmarks. The plate has 40 features, 32 x 32
        outputs and no true landmarks.
    noise : float
        Standard deviation of the noise added to every output after mixing.
    random_state : int, Generator, RandomState or None
        One seed gives one true model, whatever `n_samples` and `noise` are.
    """
    check_choice("scenario", scenario, SCENARIOS)
    if not isinstance(noise, Real) or not 0 <= noise < np.inf:
        raise ValueError(f"noise must be a finite number, zero or more, not {noise!r}.")
    plate, rng = scenario == "plate", _generator(random_state)
    n_features = _count("n_features", n_features, 40 if plate else 50)
    n_outputs = _count("n_outputs", n_outputs, 32**2 if plate else 100)
    if plate:
        if n_landmarks is not None:
            raise ValueError("The plate has no true landmarks, so it takes no n_landmarks.")
        _check_size(n_samples, n_features, n_outputs, n_features)
        truth = _plate(n_features, n_outputs, rng)
    else:
        n_landmarks = _count("n_landmarks", n_landmarks, 15)
        n_factors = max(1, n_outputs // 10) if scenario == "decoys" else 0
        _check_size(n_samples, n_features, n_outputs, n_landmarks + n_factors)
        build = _crowds_and_loners if scenario == "loners" else _mixtures
        truth = _shuffled(build, n_features, n_outputs, n_landmarks, n_factors, rng)
    problem = LandmarkProblem(np.empty(0), np.empty(0), noise=noise, **truth)
    # A stream of its own, so that `sample` gives fresh rows even when handed the same seed.
    X, Y = problem.sample(n_samples, int(rng.integers(2**32)))
    return replace(problem, X=X, Y=Y)


def _count(name: str, value: int | None, default: int) -> int:
    return default if value is None else check_number(name, value, 1, MOST)


def _check_size(n_samples: int, n_features: int, n_outputs: int, n_sources: int) -> None:
    n_rows = check_number("n_samples", n_samples, 1, MOST) + 2 * n_sources
    advice = "Lower n_samples, n_features, n_outputs or n_landmarks."
    check_fits("Making the problem", (2, n_rows, n_features + n_outputs), advice)


def _plate(n_heaters: int, n_outputs: int, rng: np.random.Generator) -> dict[str, Any]:
    side = isqrt(n_outputs)
    if side**2 != n_outputs:
        raise ValueError(f"The plate needs a square n_outputs, such as {side**2}; got {n_outputs}.")
    apart = (np.arange(side) + 0.5) / side - rng.uniform(size=(2, n_heaters, 1))
    down, across = np.exp(-((apart / PATCH_WIDTH) ** 2) / 2)
    patches = PATCH_HEAT * down[:, :, None] * across[:, None]
    return {
        "landmarks": np.arange(0),
        "coefficients": np.eye(n_heaters),
        "expansion": patches.reshape(n_heaters, n_outputs),
        "_hidden": np.zeros((0, n_outputs)),
        "grid": (side, side),
    }


def _shuffled(
    build: Callable[..., tuple[Array, Array]],
    n_features: int,
    n_outputs: int,
    n_landmarks: int,
    n_factors: int,
    rng: np.random.Generator,
) -> dict[str, Any]:
    """Landmarks, the outputs that `build` makes of them, and three decoys for each factor."""
    n_others = n_outputs - n_landmarks - 3 * n_factors
    if n_others < 0:
        decoys = f" and {3 * n_factors} decoys" if n_factors else ""
        raise ValueError(
            f"{n_outputs} outputs cannot hold {n_landmarks} landmarks{decoys}. "
            "Raise n_outputs or lower n_landmarks."
        )
    coefficients, others = build(n_landmarks, n_features, n_others, rng)
    expansion = np.hstack([np.eye(n_landmarks), others, np.zeros((n_landmarks, 3 * n_factors))])
    hidden = np.zeros((n_factors, n_outputs))
    hidden[:, n_landmarks + n_others :] = DECOY_SD * np.eye(n_factors).repeat(3, axis=1)
    shuffle = rng.permutation(n_outputs)
    landmarks = np.flatnonzero(shuffle < n_landmarks)
    return {
        "landmarks": landmarks,
        "coefficients": coefficients[shuffle[landmarks]],
        "expansion": expansion[np.ix_(shuffle[landmarks], shuffle)],
        "_hidden": hidden[:, shuffle],
    }


def _mixtures(
    n_landmarks: int, n_features: int, n_others: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The landmarks' coefficients, and each other output's weights on (up to) three of them."""
    coefficients = rng.uniform(-1, 1, size=(n_landmarks, n_features))
    n_parents = min(3, n_landmarks)
    weights = np.zeros((n_landmarks, n_others))
    weights[:n_parents] = rng.dirichlet([3] * n_parents, size=n_others).T
    return coefficients, rng.permuted(weights, axis=0)


def _crowds_and_loners(
    n_landmarks: int, n_features: int, n_others: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Coefficients of norm 2 for landmarks that the other outputs copy, and 3 for the loners."""
    n_crowds = max(1, round(n_landmarks / 3))
    directions = rng.normal(size=(n_landmarks, n_features))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    norms = np.where(np.arange(n_landmarks) < n_crowds, 2, 3)
    return directions * norms[:, None], np.eye(n_landmarks)[:, np.arange(n_others) % n_crowds]


def _generator(seed: Any) -> np.random.Generator:
    legacy = isinstance(seed, np.random.RandomState)
    return np.random.default_rng(seed.randint(2**31) if legacy else seed)
