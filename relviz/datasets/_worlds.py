"""The paper's cylinder, and six more worlds. In each, the classes are equally common."""

from typing import Any

import numpy as np

from relviz.datasets._world import World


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
        odds = np.exp(scores - scores.real.max(axis=0))
        return 0.02 + 0.94 * odds / odds.sum(axis=0)


class Noise(World):
    """Labels are coin tosses, so J is zero. Whatever a method finds here is not there."""

    @staticmethod
    def _posterior(x: Any, y: Any, z: Any) -> Any:
        return _two_classes(0.5 + 0 * x)


WORLDS: dict[str, type[World]] = {
    "cylinder": Cylinder,
    "slab": Slab,
    "sphere": Sphere,
    "xor": Xor,
    "helix": Helix,
    "three classes": ThreeClasses,
    "noise": Noise,
}
