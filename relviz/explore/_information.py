"""explore.information: entropy, divergence and Fisher information along one variable."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax

from relviz import plot
from relviz.equations import Array, entropy, fisher_information, kl_divergence, mutual_information
from relviz.explore._base import Exhibit, Menu, Run, Slider, explorer
from relviz.fitting import check_choice, check_number
from relviz.plot import (
    ACCENT,
    GREEN,
    Axis,
    Layer,
    Lines,
    Panel,
    Points,
    Shapes,
    Text,
    by,
    number,
    percent,
)

SHAPES = ("ramp", "bump")
PLACES = np.linspace(-3, 3, 61).round(1)  # one for each frame
FINE = np.linspace(-3, 3, 301)
WHOLE = np.linspace(-6, 6, 2401)  # for means over x
DENSITY = softmax(-(WHOLE**2) / 2)
ACROSS = Axis((-3, 3), "x", {-2: "−2", 0: "0", 2: "2"})
SHOW = plot.Choice("show", "Show", ("doubt", "distance"), front=True)
DOUBT, DISTANCE = ({"show": option} for option in SHOW.options)


@dataclass(frozen=True)
class Profile:
    """Two classes along x ~ N(0, 1). p(c₁|x) stays between `noise` and 1 − `noise`."""

    shape: str
    steepness: float
    noise: float

    def predict_proba(self, x: ArrayLike) -> Array:
        """p(c|x), with the two classes on a new last axis."""
        t = self.steepness * np.asarray(x)
        curve = expit(t) if self.shape == "ramp" else np.exp(-(t**2) / 2)
        p = self.noise + (1 - 2 * self.noise) * curve
        return np.stack([p, 1 - p], axis=-1)

    def fisher_information(self, x: ArrayLike) -> Array:
        """J(x), which in one dimension is a number at each x."""
        left, right = (np.log(self.predict_proba(np.add(x, h))) for h in (-1e-6, 1e-6))
        gradients = (right - left)[..., None] / 2e-6
        return fisher_information(self.predict_proba(x), gradients)[..., 0, 0]

    @cached_property
    def entropy(self) -> float:
        """H(C) in nats."""
        return float(entropy(DENSITY @ self.predict_proba(WHOLE)))

    @cached_property
    def information(self) -> float:
        """I(C;X) in nats."""
        return mutual_information(DENSITY[:, None] * self.predict_proba(WHOLE))


@explorer(
    controls={
        "steepness": Slider("Steepness", 0.0, 20.0, 0.1),
        "noise": Slider("Noise", 0.01, 0.5, 0.01),
        "shape": Menu("Shape", SHAPES),
        "step": Slider("Step δ", -2.0, 2.0, 0.05),
    },
    front=("steepness", "noise"),
    resets={"step": ["show"]},
)
def information(
    run: Run, *, shape: str = "ramp", steepness: float = 3, noise: float = 0.1, step: float = 0.5
) -> Exhibit:
    """Entropy, mutual information, KL divergence and Fisher information in one dimension.

    x is standard normal, and the frames move it from −3 to 3. The view's `show` is "doubt" or
    "distance".

    Parameters
    ----------
    shape : "ramp" or "bump"
        The shape of p(c₁|x).
    steepness : float, from 0 to 20
        How fast p(c₁|x) changes.
    noise : float, from 0.001 to 0.5
        p(c₁|x) stays between `noise` and 1 − `noise`.
    step : float
        The δ from x to the point that it is compared with. Giving it opens on "distance".
    controls, **view
        The controls to offer, and the `frame`, `details` and `show` to open on.

    Returns
    -------
    view : Explorer
        Its `model` has `predict_proba(x)`, `fisher_information(x)`, `entropy` and `information`.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.information(steepness=10)
    >>> round(view.model.entropy, 3)
    0.693
    """
    check_choice("shape", shape, SHAPES)
    check_number("steepness", steepness, 0.0, 20.0)
    check_number("noise", noise, 0.001, 0.5)
    check_number("step", step, -6.0, 6.0)
    profile = Profile(shape, steepness, noise)
    headlines, notes = np.transpose([_headlines(profile, x, step) for x in PLACES])
    curves = plot.Stack([_doubt(profile), _distance(profile, step)], weight=1.2)
    scene = plot.Scene(
        by(headlines, "show", "frame"),
        plot.Row([_classes(profile, step), curves]),
        by(notes, "show", "frame"),
        captions=[f"x = {number(x)}" for x in PLACES],
        opening=35,
        view=DISTANCE if "step" in run.given else {},
        choices=[SHOW],
        description=f"The shares of two classes form a {shape} along x. Beside them are the doubt "
        "that is left at each x, or the length of a step from there.",
    )
    return Exhibit(scene, profile)


def _headlines(profile: Profile, x: float, step: float) -> list[tuple[str, str]]:
    """A headline and a note for each option of `SHOW`."""
    p, q = profile.predict_proba([x, x + step])
    parabola = profile.fisher_information(x) * step**2 / 2
    information, total = profile.information, profile.entropy
    return [
        (
            f"Knowing x removes {percent(information / total)} of the doubt about the class",
            f"That is the mutual information: {information:.3f} of {total:.3f} nats.",
        ),
        (
            f"A step is long if it changes the odds: here from {percent(p[0])} to {percent(q[0])}",
            f"For δ = {number(step)} the divergence is {abs(kl_divergence(p, q)):.4f}. "
            f"For short steps it nears ½Jδ², which is {parabola:.4f}.",
        ),
    ]


def _classes(profile: Profile, step: float) -> Panel:
    p, here, there = (profile.predict_proba(x)[..., 0] for x in (FINE, PLACES, PLACES + step))
    layers: list[Layer] = []
    for c, color in enumerate(plot.class_colors(2)):
        place = (-1.9, 0.9) if c else (1.9 if profile.shape == "ramp" else 0, 0.1)
        layers += [
            Shapes([(-3, c), *_xy(FINE, p), (3, c)], color, 0.55),
            Text(place, ("class c₁", "class c₂")[c], align="center", bold=True),
        ]
    layers += [Lines(_xy(FINE, p), "paper", 0.2), _there(step, there), _here(here)]
    up = Axis((0, 1), "", {0: "0", 1: "100 %"})
    return Panel("classes", ACROSS, up, layers, "The classes at each x", height=19, least=16)


def _doubt(profile: Profile) -> Panel:
    before, after = profile.entropy, profile.entropy - profile.information
    band = [(-3, after), (3, after), (3, before), (-3, before)]
    layers: list[Layer] = [
        Shapes(_xy(WHOLE, 70 * DENSITY)[::10], "faint", 0.5),
        Text((0, 0.03), "how common each x is", "muted", "center"),
        Shapes(band, ACCENT, 0.18, name="information"),
        *(plot.level(value, ACROSS) for value in (before, after)),
        Lines(_xy(FINE, entropy(profile.predict_proba(FINE))), width=0.16),
        # In the margin, where no curve can cross them.
        Text((3, (before + after) / 2), "removed", ACCENT, bold=True, outside=True),
        Text((3, before), "before", "muted", offset=(0, -0.3), outside=True),
        Text((3, after), "mean after", "muted", offset=(0, 0.3), outside=True),
        _here(entropy(profile.predict_proba(PLACES))),
    ]
    up, title = Axis((0, 0.8), "nats", {0: "0", 0.5: "0.5"}), "Entropy: doubt left at x"
    return Panel("entropy", ACROSS, up, layers, title, height=19, least=18, when=DOUBT)


def _distance(profile: Profile, step: float) -> plot.Column:
    p, J = profile.predict_proba(PLACES), profile.fisher_information(PLACES)
    curve = profile.fisher_information(FINE)
    exact = kl_divergence(p[:, None], profile.predict_proba(FINE))
    parabolas = J[:, None] * (FINE - PLACES[:, None]) ** 2 / 2
    top, peak = max(0.1, 0.6 * exact.max()), max(1, 1.15 * curve.max())
    fisher: list[Layer] = [Lines(_xy(FINE, curve), GREEN, 0.16, name="J"), _here(J)]
    divergence: list[Layer] = [
        Lines(by(_xy(FINE, exact), "frame"), width=0.16, name="divergence"),
        Lines(by(_xy(FINE, parabolas), "frame"), GREEN, 0.16, dashed=True, name="parabola"),
        Text((-3, top), "dashed: ½Jδ²", GREEN, offset=(0.4, 0.9), halo=True),
        _there(step, kl_divergence(p, profile.predict_proba(PLACES + step))),
        _here(0),
    ]

    def panel(name: str, high: float, layers: list[Layer], title: str) -> Panel:
        return Panel(name, ACROSS, Axis((-0.08 * high, high)), layers, title, height=7, least=18)

    upper = panel("fisher", peak, fisher, "Fisher information J: how much a step counts")
    lower = panel("divergence", top, divergence, "KL divergence from here to any x")
    return plot.Column([upper, lower], when=DISTANCE)


def _xy(across: ArrayLike, up: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(across, up), axis=-1)


def _here(up: ArrayLike) -> Points:
    return Points(by(_xy(PLACES, up), "frame"), "ink", 0.85, plot.WHITE, name="x")


def _there(step: float, up: Array) -> Points:
    xy = by(_xy(PLACES + step, up), "frame")
    return Points(xy, "paper", 0.7, "ink", name="x + δ", when=DISTANCE)
