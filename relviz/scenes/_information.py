"""Entropy, mutual information, KL divergence and Fisher information along one variable."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from relviz.equations import entropy, fisher_information, kl_divergence, mutual_information
from relviz.scenes._parts import class_entries, legend, level, notes
from relviz.scenes._scene import (
    Axis,
    Box,
    Layer,
    Lines,
    Numbers,
    Panel,
    Points,
    Scene,
    Text,
    Varying,
    by,
)
from relviz.scenes._style import ACCENT, PALETTE, WHITE, class_colors, number, reading

PLACES = np.linspace(-3, 3, 61).round(1)  # one for each frame
OPENING = 35
FINE = np.linspace(-3, 3, 301)
ACROSS = Axis((-3, 3), "x")
GREEN = PALETTE[2]


@dataclass(frozen=True)
class Profile:
    """Two classes along x ~ N(0, 1). p(c₁|x) stays between `noise` and 1 − `noise`."""

    shape: str  # "ramp" or "bump"
    steepness: float
    noise: float

    def predict_proba(self, x: ArrayLike) -> np.ndarray:
        """p(c|x), with the two classes on a new last axis."""
        p = self.noise + (1 - 2 * self.noise) * self._lean(x)[0]
        return np.stack([p, 1 - p], axis=-1)

    def fisher_information(self, x: ArrayLike) -> np.ndarray:
        """J(x), which in one dimension is a number at each x."""
        p, slope = self.predict_proba(x), (1 - 2 * self.noise) * self._lean(x)[1]
        gradients = np.stack([slope, -slope], axis=-1) / p
        return fisher_information(p, gradients[..., None])[..., 0, 0]

    @property
    def entropy(self) -> float:
        """H(C) in nats."""
        return float(entropy(self._joint().sum(axis=0)))

    @property
    def information(self) -> float:
        """I(C;X) in nats."""
        return mutual_information(self._joint())

    def _joint(self) -> np.ndarray:
        x = np.linspace(-6, 6, 2401)
        density = np.exp(-(x**2) / 2)
        return density[:, None] / density.sum() * self.predict_proba(x)

    def _lean(self, x: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """A curve between 0 and 1, and its slope."""
        t = self.steepness * np.asarray(x, dtype=float)
        if self.shape == "ramp":
            return expit(t), self.steepness * expit(t) * expit(-t)
        return np.exp(-(t**2) / 2), -self.steepness * t * np.exp(-(t**2) / 2)


def information_scene(profile: Profile, step: float) -> Scene:
    """Each frame stands at one x, and compares it with x + `step`."""
    panels = [
        _posterior((58, 22, 340, 138), profile, step),
        _entropy((488, 22, 340, 138), profile),
        _divergence((58, 232, 340, 138), profile, step),
        _fisher((488, 232, 340, 138), profile),
        legend(
            (8, 414, 828, 16),
            [
                *class_entries(["p(c₁ | x)", "p(c₂ | x)"]),
                ("density of x", Lines([], "faint", 1)),
                ("at x", _here([])),
                ("at x + δ", _there([])),
                ("KL divergence", Lines([], width=2)),
                ("parabola ½ J δ²", Lines([], GREEN, 2, dashed=True)),
            ],
        ),
        notes((8, 438, 828, 48), by([_story(profile, x, step) for x in PLACES], "frame")),
    ]
    description = (
        f"Two class probabilities form a {profile.shape} along one variable x. Curves show their "
        "entropy, the KL divergence from one x to the others, and the Fisher information. "
        f"The mutual information is {profile.information:.3f} nats."
    )
    return Scene(panels, description, [f"x = {reading(x)}" for x in PLACES], OPENING)


def _posterior(box: Box, profile: Profile, step: float) -> Panel:
    density = np.exp(-(FINE**2) / 2) / np.sqrt(2 * np.pi)
    layers: list[Layer] = [_curve(density, color="faint", width=1)]
    for c, color in enumerate(class_colors(2)):
        layers.append(_curve(profile.predict_proba(FINE)[:, c], color=color, name=f"class {c}"))
    layers += [
        _there(_moving(PLACES + step, profile.predict_proba(PLACES + step)[:, 0])),
        _here(_moving(PLACES, profile.predict_proba(PLACES)[:, 0])),
    ]
    return Panel(box, ACROSS, Axis((0, 1), "p(c | x)"), layers, "The classes", name="posterior")


def _entropy(box: Box, profile: Profile) -> Panel:
    before, after = profile.entropy, profile.entropy - profile.information
    layers = [
        level(before, ACROSS, color="faint", name="H(C)"),
        level(after, ACROSS, color="faint", name="H(C|X)"),
        _curve(entropy(profile.predict_proba(FINE)), name="entropy"),
        Lines([(-2.8, after), (-2.8, before)], ACCENT, 4, name="information"),
        Text((-3, 0.8), f"I(C;X) = {profile.information:.3f}", ACCENT, offset=(6, 0)),
        Text((3, before), "H(C)", align="right", offset=(-5, -9), halo=True),
        Text((3, after), "H(C | X)", align="right", offset=(-5, 9), halo=True),
        _here(_moving(PLACES, entropy(profile.predict_proba(PLACES)))),
    ]
    title = "Entropy: the doubt left at x"
    return Panel(box, ACROSS, Axis((0, 0.88), "nats"), layers, title, name="entropy")


def _divergence(box: Box, profile: Profile, step: float) -> Panel:
    here = profile.predict_proba(PLACES)
    exact = kl_divergence(here[:, None], profile.predict_proba(FINE))
    parabolas = profile.fisher_information(PLACES)[:, None] * (FINE - PLACES[:, None]) ** 2 / 2
    stepped = kl_divergence(here, profile.predict_proba(PLACES + step))
    layers = [
        Lines(_moving(FINE, exact), width=2, name="divergence"),
        Lines(_moving(FINE, parabolas), GREEN, 2, dashed=True, name="parabola"),
        _there(_moving(PLACES + step, stepped)),
        _here(_moving(PLACES, 0 * PLACES)),
    ]
    top, title = max(0.1, 0.6 * exact.max()), "KL divergence from x to x + δ"
    up = Axis((-0.05 * top, top), "nats")
    return Panel(box, Axis(ACROSS.limits, "x + δ"), up, layers, title, name="divergence")


def _fisher(box: Box, profile: Profile) -> Panel:
    J = profile.fisher_information(FINE)
    dot = _here(_moving(PLACES, profile.fisher_information(PLACES)))
    top = max(1.0, 1.1 * J.max())
    up, title = Axis((-0.05 * top, top), "J(x)"), "Fisher information"
    return Panel(box, ACROSS, up, [_curve(J, color=GREEN, name="J"), dot], title, name="fisher")


def _story(profile: Profile, x: float, step: float) -> str:
    p, q = profile.predict_proba([x, x + step])
    J = float(profile.fisher_information(x))
    H, told = round(profile.entropy, 3), round(profile.information, 3)  # so that the sum adds up
    return (
        f"Over all x: I(C;X) = H(C) − H(C | X) = {H:.3f} − {H - told:.3f} = {told:.3f} nats.\n"
        f"At x = {reading(x)}: p(c | x) = ({p[0]:.2f}, {p[1]:.2f}), with entropy {entropy(p):.3f} "
        f"nats, and J = {J:.3f}.\n"
        f"A step of δ = {number(step)} leads to ({q[0]:.2f}, {q[1]:.2f}). The KL divergence is "
        f"{abs(kl_divergence(p, q)):.4f} nats, and ½ J δ² = {J * step**2 / 2:.4f}."
    )


def _curve(values: np.ndarray, color: str = "ink", width: float = 2, name: str = "") -> Lines:
    return Lines(np.column_stack([FINE, values]), color, width, name=name)


def _moving(across: np.ndarray, up: np.ndarray) -> Varying:
    return by(np.stack(np.broadcast_arrays(across, up), axis=-1), "frame")


def _here(xy: Numbers) -> Points:
    return Points(xy, ACCENT, 9, WHITE, name="x")


def _there(xy: Numbers) -> Points:
    return Points(xy, "paper", 8, ACCENT, name="x + δ")
