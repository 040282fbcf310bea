"""A classification problem whose true posterior, and so whose true metric, is known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from sklearn.utils import check_array

from relviz.equations import Array, Indices, mutual_information, shares
from relviz.fitting import Seed, check_finite, check_number, check_size, standard_units
from relviz.metric import Geometry, Metric, choose_step, no_limits

GRID_SIDES = {2: 260, 3: 42}  # for means over a normal x; even, since kinks tend to lie at zero
DRAWS = 20_000  # for means over any other x, and for its units and its range
ROWS = 1000  # for geodesics to pass through
SMALL_STEP = 1e-5  # of the central differences, where the posterior is smooth

Random = np.random.Generator | np.random.RandomState


class World(Metric):
    """Points x, with labels drawn from a known p(c|x). It has the methods of a learned metric.

    Parameters
    ----------
    posterior : a function of X, (n, n_features)
        It gives p(c|x), as (n, classes), or as (n,) for the first of two classes. A subclass may
        instead write `_posterior(self, x, y, z)`, which takes columns and gives a row a class.
    n_features : int, at least 2
    feature_names : a name for each feature, or None for x, y, z or x1, x2, …
    sampler : a function of (n, rng), or None for standard normal points
        It draws X, (n, n_features), with the numpy generator `rng`. Where the posterior is
        undefined beyond the sampler's range, it is taken at the edge of that range.

    Examples
    --------
    >>> from scipy.special import expit
    >>> from relviz.datasets import World
    >>> world = World(lambda X: expit(3 * X[:, 0]), n_features=2)
    >>> world.feature_importances_.round(2), round(world.information, 2)
    (array([1., 0.]), 0.33)
    """

    posterior: Any = None
    sampler: Any = None
    n_features = 3
    feature_names: tuple[str, ...] = ("x", "y", "z")
    _posterior: Any = None

    def __init__(
        self,
        posterior: Callable[[Array], ArrayLike] | None = None,
        n_features: int = 3,
        feature_names: Sequence[str] | None = None,
        sampler: Callable[[int, Random], ArrayLike] | None = None,
    ) -> None:
        if posterior is None and (self.posterior or self._posterior):
            if (n_features, feature_names, sampler) != (3, None, None):
                raise TypeError(f"{type(self).__name__} has its own features and sampler.")
            return
        if not callable(posterior) or not (sampler is None or callable(sampler)):
            raise TypeError("World takes functions: posterior(X), and perhaps sampler(n, rng).")
        d = check_number("n_features", n_features, 2, 1000)
        unnamed = "xyz"[:d] if d <= 3 else [f"x{i + 1}" for i in range(d)]
        names = tuple(map(str, unnamed if feature_names is None else feature_names))
        if not len(names) == len(set(names)) == d:
            raise ValueError(f"feature_names must be n_features={d} different names; got {names}.")
        vars(self).update(posterior=posterior, n_features=d, feature_names=names, sampler=sampler)

    def sample(self, n_samples: int, random_state: Seed | Random = None) -> tuple[Array, Indices]:
        """Draw points, and a class for each from p(c|x).

        Parameters
        ----------
        n_samples : int
        random_state : int, Generator, RandomState or None

        Returns
        -------
        X : (n_samples, n_features)
        y : (n_samples,), classes as 0, 1, …

        Examples
        --------
        >>> from relviz.datasets import Cylinder
        >>> X, y = Cylinder().sample(100, random_state=0)
        >>> X.shape, y.shape
        ((100, 3), (100,))
        """
        n = check_number("n_samples", n_samples, 1, 10**8)
        check_size("The points", (n, self.n_features), "Draw fewer.")
        is_legacy = isinstance(random_state, np.random.RandomState)
        rng: Any = random_state if is_legacy else np.random.default_rng(random_state)
        X = self._draw(n, rng)
        thresholds = self._evaluate(X).T.cumsum(axis=0)[:-1]
        return X, (rng.random(n) >= thresholds).sum(axis=0)

    @cached_property
    def classes_(self) -> Indices:  # type: ignore[override]
        """0, 1, …; class 0 is the paper's c₁."""
        return np.arange(self._probabilities(self._rows).shape[1])

    @cached_property
    def information(self) -> float:
        """I(C;X) in nats: the most that any representation can tell of the class."""
        Z, weights = self._quadrature()
        p = self._probabilities(Z)
        return mutual_information(weights * p.T) if (p != p[0]).any() else 0.0

    @cached_property
    def mean_(self) -> Array:  # type: ignore[override]
        """Each variable's mean."""
        return standard_units(self._draws)[0] if self.sampler else np.zeros(self.n_features)

    @cached_property
    def scale_(self) -> Array:  # type: ignore[override]
        """Each variable's standard deviation."""
        return standard_units(self._draws)[1] if self.sampler else np.ones(self.n_features)

    @property
    def units_(self) -> Array:  # type: ignore[override]
        return self.scale_

    def __repr__(self) -> str:
        name = getattr(vars(self).get("posterior"), "__name__", "")
        return f"{type(self).__name__}({name})"

    def __getstate__(self) -> dict[str, Any]:
        return self._uncached()

    def __setattr__(self, name: str, value: Any) -> None:
        """A changed parameter changes the truth, so forget what was worked out."""
        object.__setattr__(self, "__dict__", self._uncached())
        super().__setattr__(name, value)

    def _make_geometry(self) -> Geometry:
        limits = no_limits(self.n_features)
        return Geometry(self._probabilities, len(self.classes_), self._step, limits)

    def _draw(self, n: int, rng: Random) -> Array:
        shape = n, self.n_features
        X = rng.standard_normal(shape) if self.sampler is None else self.sampler(n, rng)
        if np.shape(X) != shape:
            raise ValueError(f"The sampler gave shape {np.shape(X)}, where {shape} is needed.")
        return check_finite(np.asarray(X, dtype=float), self.feature_names, "the sampler's X")

    def _ask(self, X: Array) -> tuple[Array, np.ndarray]:
        """The user's function, (points, classes), and at which points it gave probabilities."""
        X = X.copy(order="F")
        given = self.posterior(X) if self.posterior else np.transpose(self._posterior(*X.T))
        p = np.asarray(given, dtype=float)
        if p.size == len(X):  # the first of two classes
            p = np.array([p.ravel(), 1 - p.ravel()]).T
        if p.ndim != 2 or len(p) != len(X):
            raise ValueError(
                f"For {len(X)} points the posterior gave shape {p.shape}. It must give "
                f"({len(X)}, classes), or ({len(X)},) for the first of two classes."
            )
        return p, (p.min(axis=1) >= -1e-9) & (np.abs(p @ np.ones(p.shape[1]) - 1) <= 1e-5)

    def _evaluate(self, X: Array) -> Array:
        p, valid = self._ask(X)
        if not valid.all():
            raise ValueError(
                f"At x = {X[valid.argmin()].round(3)} the posterior gave {p[valid.argmin()]}. "
                "Probabilities must be finite, lie between 0 and 1, and sum to 1."
            )
        return p.clip(min=0)

    def _probabilities(self, Z: Array) -> Array:
        """Pictures and paths stray beyond a sampler's range, where the function owes no answer."""
        if self.sampler is None:
            return self._evaluate(Z)
        X, valid = Z * self.units_ + self.mean_, np.zeros(len(Z), dtype=bool)
        with np.errstate(all="ignore"):
            with suppress(Exception):  # if the range is not the cause, it is raised again below
                p, valid = self._ask(X)
            if valid.all():
                return p.clip(min=0)
            draws = self._draws
            X[~valid] = X[~valid].clip(draws.min(axis=0), draws.max(axis=0))
            lost = ~self._ask(X)[1]  # the range need not be a box
        X[lost] = draws[self._tree.query(Z[lost])[1]]
        return self._evaluate(X)

    def _check(self, X: ArrayLike) -> Array:
        rows, names = check_array(X, dtype=np.float64, ensure_all_finite=False), self.feature_names
        if rows.shape[1] != len(names):
            raise ValueError(
                f"X has {rows.shape[1]} features, but a world has {len(names)}: {names}."
            )
        columns = tuple(getattr(X, "columns", names))
        if columns != names and set(columns) == set(names):
            raise ValueError(f"X has the columns {columns}. Put them in the order {names}.")
        return check_finite(rows, names)

    def _quadrature(self) -> tuple[Array, Array]:
        """Standardised points, and weights that make a sum over them a mean over x.

        A grid gives the built-in worlds' truth to more digits than draws do, but it needs a known
        density and few features.
        """
        d = self.n_features
        if self.sampler or d not in GRID_SIDES:
            return self.standardize(self._draws), np.full(DRAWS, 1 / DRAWS)
        axis = np.linspace(-5.5, 5.5, GRID_SIDES[d])
        grid = np.stack(np.meshgrid(*[axis] * d), axis=-1).reshape(-1, d)
        squares = np.vecdot(grid, grid)
        ball = squares < axis[-1] ** 2  # the cube's corners hold a millionth of the mass
        return grid[ball], shares(np.exp(-squares[ball] / 2))

    @cached_property
    def _draws(self) -> Array:
        return self._draw(DRAWS, np.random.default_rng(0))

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.standardize(self._draws))

    @cached_property
    def _rows(self) -> Array:  # type: ignore[override]
        return self.standardize(self._draw(ROWS, np.random.default_rng(0)))

    @cached_property
    def _step(self) -> Array:
        return choose_step(lambda Z: np.sqrt(self._probabilities(Z)), self._rows, SMALL_STEP)

    @cached_property
    def _mean_diagonal(self) -> Array:
        Z, weights = self._quadrature()
        some = slice(None, None, min(1 + self.n_features // 10, 50))  # each costs 2 d evaluations
        return shares(weights[some]) @ self._make_geometry().tensor_diagonal(Z[some])
