"""Synthetic problems whose truth is known."""

from relviz.datasets._landmarks import LandmarkProblem, make_landmarks
from relviz.datasets._world import World
from relviz.datasets._worlds import (
    WORLDS,
    Cylinder,
    Helix,
    Moons,
    Noise,
    Rings,
    Slab,
    Sphere,
    Spirals,
    ThreeClasses,
    Torus,
    Xor,
)

__all__ = [
    "WORLDS",
    "Cylinder",
    "Helix",
    "LandmarkProblem",
    "Moons",
    "Noise",
    "Rings",
    "Slab",
    "Sphere",
    "Spirals",
    "ThreeClasses",
    "Torus",
    "World",
    "Xor",
    "make_landmarks",
]
