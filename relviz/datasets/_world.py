"""A classification problem in three dimensions whose true posterior and metric are known."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from relviz.equations._arrays import Array, Indices, shares
from relviz.equations._geodesics import MOST_NODES
from relviz.equations._geometry import default_blend, tensor_diagonal
from relviz.equations._information import mutual_information
from relviz.equations._paths import Field
from relviz.estimators._checks import check_finite, check_number
from relviz.estimators._methods import MetricMethods, Space


class Formula(Field):
    """A posterior given as a smooth function of x, y and z."""

    def __init__(self, posterior: Callable[..., Any]) -> None:
        self.posterior = posterior
        self.n_classes = len(posterior(0.0, 0.0, 0.0))
        self.width = 3 + self.n_classes

    def lift(self, Z: Array) -> Array:
        return Z.T

    def roots(self, lifted: Array) -> Array:
        return np.sqrt(self.posterior(*lifted))

    def factor(self, Z: Array) -> Array:
        # f(x + ih) = f(x) + ih f′(x) for a tiny h: a derivative that is exact to rounding.
        slopes = [np.imag(self.posterior(*(Z + 1e-20j * axis).T)) * 1e20 for axis in np.eye(3)]
        return (np.array(slopes) / self.roots(Z.T)).T  # √p ∇log p = ∇p / √p


@dataclass(frozen=True)
class World(MetricMethods):
    """x ~ N(0, I₃), with labels drawn from a known p(c|x).

    A world needs no fit, and has the prediction and metric methods of a learned metric.
    """

    feature_names = ("x", "y", "z")

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        """p(c|x), one row a class. It must take complex numbers too."""
        raise NotImplementedError

    def sample(self, n_samples: int, random_state: Any = None) -> tuple[Array, Indices]:
        """Draw points X, (n_samples, 3), and their classes y."""
        n = check_number("n_samples", n_samples, 1, 10**8)
        legacy = isinstance(random_state, np.random.RandomState)
        rng = random_state if legacy else np.random.default_rng(random_state)
        X = rng.standard_normal((n, 3))
        thresholds = np.cumsum(self._posterior(*X.T), axis=0)[:-1]
        return X, (rng.random(n) >= thresholds).sum(axis=0)

    @property
    def classes_(self) -> Indices:
        """0, 1, …; class 0 is the paper's c₁."""
        return np.arange(self._space.field.n_classes)

    @property
    def information(self) -> float:
        """I(C;X) in nats: the most that any representation can tell of the class."""
        return _truth(self)[0]

    @property
    def feature_importances_(self) -> Array:
        """Each variable's share of the mean tr J."""
        return shares(_truth(self)[1])

    @property
    def scale_(self) -> Array:
        """Each variable's standard deviation."""
        return np.ones(3)

    @property
    def blend_(self) -> float:
        """λ, the weight of the squared Euclidean distance."""
        return self._space.blend

    @property
    def _space(self) -> Space:
        return _truth(self)[2]

    def _standardize(self, X: ArrayLike) -> Array:
        rows = check_array(X, dtype=np.float64, ensure_all_finite=False)
        if rows.shape[1] != 3:
            raise ValueError(f"X has {rows.shape[1]} features, but a world has 3: x, y and z.")
        return check_finite(rows, self.feature_names)


@cache
def _truth(world: World) -> tuple[float, Array, Space]:
    """I(C;X), the mean diagonal of J, and the space. Means are sums over an even grid."""
    field, axis = Formula(world._posterior), np.linspace(-5.5, 5.5, 41)
    grid = np.stack(np.meshgrid(axis, axis, axis), axis=-1).reshape(-1, 3)
    weights = shares(np.exp(-np.square(grid).sum(axis=1) / 2))
    information = mutual_information(weights * np.array(world._posterior(*grid.T)))
    diagonal = weights @ tensor_diagonal(field, grid)
    rows = world.sample(MOST_NODES, random_state=0)[0]
    space = Space(field, default_blend(diagonal), np.zeros(3), np.ones(3), rows)
    return information if diagonal.any() else 0.0, diagonal, space
