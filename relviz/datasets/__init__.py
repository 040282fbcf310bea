"""Synthetic problems whose truth is known."""

from relviz.datasets._landmarks import LandmarkProblem, make_landmarks
from relviz.datasets._world import World
from relviz.datasets._worlds import WORLDS, Cylinder, Helix, Noise, Slab, Sphere, ThreeClasses, Xor

__all__ = [
    "WORLDS",
    "Cylinder",
    "Helix",
    "LandmarkProblem",
    "Noise",
    "Slab",
    "Sphere",
    "ThreeClasses",
    "World",
    "Xor",
    "make_landmarks",
]
