"""The paper's cylinder, and more worlds. In each, the classes are about equally common."""

from typing import Any

import numpy as np

from relviz.datasets._world import World
from relviz.equations import Array, activations
from relviz.fitting import blocks

BEADS = 64  # on each curve of a flat world


def _two_classes(lean: Any) -> Any:
    """p(c₁|x) runs from 0.1 to 0.9 as `lean` runs from 0 to 1."""
    p = 0.1 + 0.8 * lean
    return [p, 1 - p]


class Cylinder(World):
    """The paper's experiment: p(c₁|x) = 0.1 + 0.8 exp(−(x² + y²)/2). Only the radius matters."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        return _two_classes(np.exp(-(x * x + y * y) / 2))


class Slab(World):
    """c₁ fills a slab about the plane x = 0: p(c₁|x) = 0.1 + 0.8 exp(−3x²/2). Only x matters."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        return _two_classes(np.exp(-1.5 * x * x))


class Sphere(World):
    """c₁ fills a ball about the origin. Every variable matters, but only along the radius."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        return _two_classes(np.exp(-(2 ** (2 / 3) - 1) * (x * x + y * y + z * z) / 2))


class Xor(World):
    """c₁ is likely where x and y have the same sign. Neither says anything alone."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        return _two_classes((1 + np.tanh(2 * x) * np.tanh(2 * y)) / 2)


class Helix(World):
    """The classes wind round each other: their border turns about the z axis as z rises."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        return _two_classes((1 + np.tanh(1.5 * (x * np.cos(1.5 * z) + y * np.sin(1.5 * z)))) / 2)


class ThreeClasses(World):
    """Three sectors of the xy plane. Where they meet, J has rank two."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        angles = np.radians([90, 210, 330])
        scores = np.array([2 * (x * np.cos(angle) + y * np.sin(angle)) for angle in angles])
        odds = np.exp(scores - scores.max(axis=0))
        return 0.02 + 0.94 * odds / odds.sum(axis=0)


class Noise(World):
    """Labels are coin tosses, so J is zero. Whatever a method finds here is not there."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        return _two_classes(0.5 + 0 * x)


class Torus(World):
    """c₁ fills a ring doughnut about the z axis, and c₂ its hole and all around it."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        return _two_classes(np.exp(-((np.square(np.hypot(x, y) - 1.3) + z * z) ** 2) / 1.1))


class _Arms(World):
    """Two noisy curves in the plane, one a class. p(c|x) follows from the distances to them."""

    n_features, feature_names = 2, ("x", "y")
    noise: float

    @staticmethod
    def _arms(t: Array) -> Any:
        """Each class's curve, as complex numbers, for t from 0 to 1."""
        raise NotImplementedError

    def sampler(self, n: int, rng: Any) -> Array:
        first, second = self._arms(rng.random(n))
        points = np.where(rng.random(n) < 0.5, first, second)
        return np.column_stack([points.real, points.imag]) + rng.normal(0, self.noise, (n, 2))

    def posterior(self, X: Array) -> Array:
        # Bayes' rule, with each curve as a row of overlapping Gaussians: eq. 3 summed by class.
        beads = np.ravel(self._arms((np.arange(BEADS) + 0.5) / BEADS))
        centers = np.column_stack([beads.real, beads.imag])
        parts = (activations(X[i], centers, self.noise) for i in blocks(len(X), len(centers)))
        return np.concatenate([y[:, :BEADS].sum(axis=1) for y in parts])


class Rings(_Arms):
    """One ring inside another, in two dimensions."""

    noise = 0.25

    @staticmethod
    def _arms(t: Array) -> Any:
        return np.outer([0.9, 1.9], np.exp(2j * np.pi * t))


class Moons(_Arms):
    """Two half circles that reach into each other, in two dimensions."""

    noise = 0.3

    @staticmethod
    def _arms(t: Array) -> Any:
        return np.outer([1, -1], 1.4 * np.exp(1j * np.pi * t) - 0.7 - 0.35j)


class Spirals(_Arms):
    """Two arms that wind round each other one and a quarter times, in two dimensions."""

    noise = 0.2

    @staticmethod
    def _arms(t: Array) -> Any:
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
