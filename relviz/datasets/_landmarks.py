"""Regression problems whose outputs can be rebuilt from a few of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isqrt
from typing import TypeAlias

import numpy as np
from scipy.linalg import block_diag

from relviz.equations import Array, Indices
from relviz.fitting import check_choice, check_number, check_size

Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None
SCENARIOS = ("paper", "decoys", "loners", "plate")
DECOY_SD = 6.0  # the standard deviation of a decoy, without noise
PATCH_WIDTH = 0.18  # the standard deviation of a heater's patch, in sides of the plate
PATCH_HEAT = 5.0  # at the middle of the patch, for an input of 1
MOST = 10**9  # of any one setting; the limit on memory comes first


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
    _hidden : (factors, outputs); what each factor that X does not reach adds to Y

    Examples
    --------
    >>> from relviz import datasets
    >>> problem = datasets.make_landmarks("decoys", random_state=0)
    >>> len(problem.landmarks), len(problem.decoys)
    (15, 30)
    """

    X: Array
    Y: Array
    landmarks: Indices
    coefficients: Array
    expansion: Array
    noise: float
    _hidden: Array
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

    def sample(self, n_samples: int, random_state: Seed = None) -> tuple[Array, Array]:
        """Fresh rows from the same problem.

        Parameters
        ----------
        n_samples : int
        random_state : int, Generator, RandomState or None

        Returns
        -------
        X, Y : arrays of shape (n_samples, features) and (n_samples, outputs)

        Examples
        --------
        >>> from relviz import datasets
        >>> X, Y = datasets.make_landmarks(random_state=0).sample(20, random_state=1)
        >>> X.shape, Y.shape
        ((20, 50), (20, 100))
        """
        n_features = self.coefficients.shape[1]
        _check_memory(n_samples, n_features + self.expansion.shape[1])
        rng = _generator(random_state)
        X = rng.normal(size=(n_samples, n_features))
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
    random_state: Seed = None,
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

    Returns
    -------
    LandmarkProblem
        It unpacks as `X, Y`.

    Examples
    --------
    >>> from relviz import datasets
    >>> X, Y = datasets.make_landmarks("plate", n_samples=100, random_state=0)
    >>> X.shape, Y.shape
    ((100, 40), (100, 1024))
    """
    check_choice("scenario", scenario, SCENARIOS)
    check_number("noise", noise, 0.0, MOST)
    plate, rng = scenario == "plate", _generator(random_state)
    n_features = _count("n_features", n_features, 40 if plate else 50)
    n_outputs = _count("n_outputs", n_outputs, 32**2 if plate else 100)
    if plate and n_landmarks is not None:
        raise ValueError("The plate has no true landmarks, so it takes no n_landmarks.")
    n_sources = _count("n_landmarks", n_landmarks, n_features if plate else 15)
    n_factors = max(1, n_outputs // 10) if scenario == "decoys" else 0
    _check_memory(n_samples, n_features + n_outputs, n_sources + n_factors)

    # `weights` has a column for each output, and a row for each source and then each factor.
    if plate:
        side = isqrt(n_outputs)
        if side**2 != n_outputs:
            raise ValueError(f"The plate needs a square n_outputs, such as {side**2}.")
        landmarks, grid = np.arange(0), (side, side)
        coefficients, weights = np.eye(n_features), _heat_patches(n_features, side, rng)
    else:
        if (n_others := n_outputs - n_sources - 3 * n_factors) < 0:
            raise ValueError(
                f"{n_outputs} outputs cannot hold {n_sources} landmarks and {3 * n_factors} "
                "decoys. Raise n_outputs or lower n_landmarks."
            )
        make = _crowds_and_loners if scenario == "loners" else _mixtures
        coefficients, others = make(n_sources, n_features, n_others, rng)
        decoys = DECOY_SD * np.eye(n_factors).repeat(3, axis=1)
        weights = block_diag(np.hstack([np.eye(n_sources), others]), decoys)
        # Shuffle the outputs, and list the landmarks in their new order.
        shuffle = rng.permutation(n_outputs)
        landmarks, grid = np.flatnonzero(shuffle < n_sources), None
        coefficients, weights = coefficients[shuffle[landmarks]], weights.take(shuffle, axis=1)
        weights[:n_sources] = weights[shuffle[landmarks]]

    expansion, hidden = np.split(weights, [n_sources])
    empty = np.empty(0)
    problem = LandmarkProblem(empty, empty, landmarks, coefficients, expansion, noise, hidden, grid)
    # A stream of its own, so that `sample` gives fresh rows even when handed the same seed.
    X, Y = problem.sample(n_samples, int(rng.integers(2**32)))
    return replace(problem, X=X, Y=Y)


def _count(name: str, value: int | None, default: int) -> int:
    return default if value is None else check_number(name, value, 1, MOST)


def _check_memory(n_samples: int, n_columns: int, n_sources: int = 0) -> None:
    """Refuse a problem whose rows and weights, with their working copies, would not fit."""
    n_rows = check_number("n_samples", n_samples, 1, MOST) + 2 * n_sources
    advice = "Lower n_samples, n_features, n_outputs or n_landmarks."
    check_size("Making the problem", (2, n_rows, n_columns), advice)


def _heat_patches(n_heaters: int, side: int, rng: np.random.Generator) -> Array:
    """What each heater adds to each thermometer. Shape (heaters, side²)."""
    apart = (np.arange(side) + 0.5) / side - rng.uniform(size=(2, n_heaters, 1))
    down, across = np.exp(-((apart / PATCH_WIDTH) ** 2) / 2)
    return (PATCH_HEAT * down[:, :, None] * across[:, None]).reshape(n_heaters, -1)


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


def _generator(seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.RandomState):
        seed = seed.randint(2**31)
    return np.random.default_rng(seed)
