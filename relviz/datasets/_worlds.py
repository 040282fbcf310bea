"""The paper's cylinder, and more worlds. In each, the classes are about equally common."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from relviz.datasets._world import World
from relviz.equations import Array, activations
from relviz.fitting import blocks

N_GAUSSIANS = 64  # along each curve of a flat world


def _two_classes(lean: Array) -> Array:
    """Both classes' probabilities: p(c₁|x) runs from 0.1 to 0.9 as `lean` runs from 0 to 1."""
    p = 0.1 + 0.8 * lean
    return np.array([p, 1 - p])


class Cylinder(World):
    """The paper's experiment: p(c₁|x) = 0.1 + 0.8 exp(−(x² + y²)/2). Only the radius matters.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Cylinder().predict_proba([[0, 0, 5], [3, 0, 0]]).round(1).tolist()
    [[0.9, 0.1], [0.1, 0.9]]
    """

    def _posterior(self, x: Array, y: Array, z: Array) -> Array:
        return _two_classes(np.exp(-(x * x + y * y) / 2))


class Slab(World):
    """c₁ fills a slab about the plane x = 0: p(c₁|x) = 0.1 + 0.8 exp(−3x²/2). Only x matters.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Slab().predict_proba([[0, 3, 3], [3, 0, 0]]).round(1).tolist()
    [[0.9, 0.1], [0.1, 0.9]]
    """

    def _posterior(self, x: Array, y: Array, z: Array) -> Array:
        return _two_classes(np.exp(-1.5 * x * x))


class Sphere(World):
    """c₁ fills a ball about the origin. Every variable matters, but only along the radius.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Sphere().predict_proba([[0, 0, 0], [0, 0, 5]]).round(1).tolist()
    [[0.9, 0.1], [0.1, 0.9]]
    """

    def _posterior(self, x: Array, y: Array, z: Array) -> Array:
        return _two_classes(np.exp(-(2 ** (2 / 3) - 1) * (x * x + y * y + z * z) / 2))


class Xor(World):
    """c₁ is likely where x and y have the same sign. Neither says anything alone.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Xor().predict_proba([[2, 2, 0], [2, -2, 0]]).round(1).tolist()
    [[0.9, 0.1], [0.1, 0.9]]
    """

    def _posterior(self, x: Array, y: Array, z: Array) -> Array:
        return _two_classes((1 + np.tanh(2 * x) * np.tanh(2 * y)) / 2)


class Helix(World):
    """The classes wind round each other: their border turns about the z axis as z rises.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Helix().predict_proba([[2, 0, 0], [2, 0, 2]]).round(1).tolist()
    [[0.9, 0.1], [0.1, 0.9]]
    """

    def _posterior(self, x: Array, y: Array, z: Array) -> Array:
        return _two_classes((1 + np.tanh(1.5 * (x * np.cos(1.5 * z) + y * np.sin(1.5 * z)))) / 2)


class ThreeClasses(World):
    """Three sectors of the xy plane. Where they meet, J has rank two.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.ThreeClasses().predict_proba([[0, 3, 0], [0, 0, 0]]).round(1).tolist()
    [[1.0, 0.0, 0.0], [0.3, 0.3, 0.3]]
    """

    def _posterior(self, x: Array, y: Array, z: Array) -> Array:
        angles = np.radians([90, 210, 330])
        scores = [2 * (x * np.cos(angle) + y * np.sin(angle)) for angle in angles]
        return 0.02 + 0.94 * softmax(scores, axis=0)


class Noise(World):
    """Labels are coin tosses, so J is zero. Whatever a method finds here is not there.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Noise().predict_proba([[0, 0, 0], [1, 2, 3]]).round(1).tolist()
    [[0.5, 0.5], [0.5, 0.5]]
    """

    def _posterior(self, x: Array, y: Array, z: Array) -> Array:
        return _two_classes(0.5 + 0 * x)


class Torus(World):
    """c₁ fills a ring doughnut about the z axis, and c₂ its hole and all around it.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Torus().predict_proba([[1.3, 0, 0], [0, 0, 3]]).round(1).tolist()
    [[0.9, 0.1], [0.1, 0.9]]
    """

    def _posterior(self, x: Array, y: Array, z: Array) -> Array:
        return _two_classes(np.exp(-((np.square(np.hypot(x, y) - 1.3) + z * z) ** 2) / 1.1))


class _TwoCurves(World):
    """Two noisy curves in the plane, one a class. p(c|x) follows from the distances to them."""

    n_features, feature_names = 2, ("x", "y")
    noise: float

    def _curves(self, t: Array) -> NDArray[np.complex128]:
        """Each class's curve, as complex numbers, for t from 0 to 1."""
        raise NotImplementedError

    def sampler(self, n: int, rng: np.random.Generator) -> Array:
        first, second = self._curves(rng.random(n))
        points = np.where(rng.random(n) < 0.5, first, second)
        return np.column_stack([points.real, points.imag]) + rng.normal(0, self.noise, (n, 2))

    def posterior(self, X: Array) -> Array:
        # Bayes' rule, with each curve as a row of overlapping Gaussians: eq. 3 summed by class.
        points = np.ravel(self._curves((np.arange(N_GAUSSIANS) + 0.5) / N_GAUSSIANS))
        centers = np.column_stack([points.real, points.imag])
        parts = (activations(X[i], centers, self.noise) for i in blocks(len(X), len(centers)))
        return np.concatenate([y[:, :N_GAUSSIANS].sum(axis=1) for y in parts])


class Rings(_TwoCurves):
    """One ring inside another, in two dimensions.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Rings().predict_proba([[0.9, 0], [1.9, 0]]).round(1).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    noise = 0.25

    def _curves(self, t: Array) -> NDArray[np.complex128]:
        return np.outer([0.9, 1.9], np.exp(2j * np.pi * t))


class Moons(_TwoCurves):
    """Two half circles that reach into each other, in two dimensions.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Moons().predict_proba([[-0.7, 1.05], [0.7, -1.05]]).round(1).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    noise = 0.3

    def _curves(self, t: Array) -> NDArray[np.complex128]:
        return np.outer([1, -1], 1.4 * np.exp(1j * np.pi * t) - 0.7 - 0.35j)


class Spirals(_TwoCurves):
    """Two arms that wind round each other one and a quarter times, in two dimensions.

    Examples
    --------
    >>> from relviz import datasets
    >>> datasets.Spirals().predict_proba([[0.3, 0], [-0.3, 0]]).round(1).tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    noise = 0.2

    def _curves(self, t: Array) -> NDArray[np.complex128]:
        return np.outer([1, -1], (0.3 + 2.2 * t) * np.exp(2.5j * np.pi * t))


WORLDS: dict[str, type[World]] = {
    "cylinder": Cylinder,
    "slab": Slab,
    "sphere": Sphere,
    "xor": Xor,
    "helix": Helix,
    "three classes": ThreeClasses,
    "noise": Noise,
    "torus": Torus,
    "rings": Rings,
    "moons": Moons,
    "spirals": Spirals,
}
