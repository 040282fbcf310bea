"""Regression problems whose outputs are mixtures of a few known landmark outputs."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from relviz.equations._arrays import Array, Indices

DEFAULT_LANDMARKS = 15
DECOY_SD = 6.0


@dataclass(frozen=True, eq=False, repr=False)
class LandmarkProblem:
    """A sample with the truth behind it, from `make_landmarks`. Unpacks as `X, Y`.

    Attributes
    ----------
    X, Y : arrays of shape (samples, features) and (samples, outputs)
    landmarks : the true landmarks' columns of Y, in rising order
    coefficients : (landmarks, features); the landmarks without noise are X @ coefficients.T
    expansion : (landmarks, outputs); the true model is X @ coefficients.T @ expansion
    noise : the standard deviation of the noise on every output
    decoys : the columns of Y that X cannot predict
    noise_floor : the true model's RMSE over all outputs, decoys included
    """

    X: Array
    Y: Array
    landmarks: Indices
    coefficients: Array
    expansion: Array
    noise: float
    _hidden: Array = field(repr=False)  # (factors, outputs): what each unseen factor adds to Y

    @property
    def decoys(self) -> Indices:
        return np.flatnonzero(self._hidden.any(axis=0))

    @property
    def noise_floor(self) -> float:
        return float(np.sqrt(self.noise**2 + np.sum(self._hidden**2, axis=0).mean()))

    def sample(self, n_samples: int, random_state: Any = None) -> tuple[Array, Array]:
        """Fresh X and Y from the same problem."""
        check_scalar(n_samples, "n_samples", Integral, min_val=1)
        rng = _generator(random_state)
        X = rng.normal(size=(n_samples, self.coefficients.shape[1]))
        Y = X @ self.coefficients.T @ self.expansion
        Y += rng.normal(size=(n_samples, len(self._hidden))) @ self._hidden
        return X, Y + self.noise * rng.normal(size=Y.shape)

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
    n_features: int = 50,
    n_outputs: int = 100,
    n_landmarks: int | None = DEFAULT_LANDMARKS,
    noise: float = 0.5,
    random_state: Any = None,
) -> LandmarkProblem:
    """A problem with white Gaussian inputs and known landmarks, its columns shuffled.

    Parameters
    ----------
    scenario : {"paper", "decoys", "loners"}
        "paper": landmarks have uniform coefficients; every other output is a weighted mean of
        three of them. "decoys": the same, but three outputs in ten are loud copies of hidden
        factors that X cannot predict. "loners": a third of the landmarks each have a crowd of
        equal outputs; the rest are stronger, and stand alone.
    n_samples, n_features, n_outputs : int
    n_landmarks : int or None
        None means the scenario's default, which is 15 in all three.
    noise : float
        Standard deviation of the noise added to every output after mixing.
    random_state : int, Generator, RandomState or None
        One seed gives one true model, whatever `n_samples` and `noise` are.
    """
    if scenario not in ("paper", "decoys", "loners"):
        raise ValueError(f"scenario must be 'paper', 'decoys' or 'loners', not {scenario!r}.")
    n_landmarks = DEFAULT_LANDMARKS if n_landmarks is None else n_landmarks
    check_scalar(n_features, "n_features", Integral, min_val=1)
    check_scalar(n_outputs, "n_outputs", Integral, min_val=1)
    check_scalar(n_landmarks, "n_landmarks", Integral, min_val=1)
    if not isinstance(noise, Real) or not 0 <= noise < np.inf:
        raise ValueError(f"noise must be a finite number, zero or more, not {noise!r}.")
    n_factors = max(1, n_outputs // 10) if scenario == "decoys" else 0
    n_others = n_outputs - n_landmarks - 3 * n_factors
    if n_others < 0:
        decoys = f" and {3 * n_factors} decoys" if n_factors else ""
        raise ValueError(
            f"{n_outputs} outputs cannot hold {n_landmarks} landmarks{decoys}. "
            "Raise n_outputs or lower n_landmarks."
        )

    rng = _generator(random_state)
    build = _crowds_and_loners if scenario == "loners" else _mixtures
    coefficients, others = build(n_landmarks, n_features, n_others, rng)
    expansion = np.hstack([np.eye(n_landmarks), others, np.zeros((n_landmarks, 3 * n_factors))])
    hidden = np.zeros((n_factors, n_outputs))
    hidden[:, n_landmarks + n_others :] = DECOY_SD * np.eye(n_factors).repeat(3, axis=1)

    shuffle = rng.permutation(n_outputs)
    landmarks = np.flatnonzero(shuffle < n_landmarks)
    order = shuffle[landmarks]
    problem = LandmarkProblem(
        X=np.empty((0, n_features)),
        Y=np.empty((0, n_outputs)),
        landmarks=landmarks,
        coefficients=coefficients[order],
        expansion=expansion[np.ix_(order, shuffle)],
        noise=noise,
        _hidden=hidden[:, shuffle],
    )
    # A stream of its own, so that `sample` gives fresh rows even when handed the same seed.
    X, Y = problem.sample(n_samples, int(rng.integers(2**32)))
    return replace(problem, X=X, Y=Y)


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
