"""Cross-sections through a table's metric, which move with the rows and fade away from them."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from relviz import plot
from relviz.fitting import blocks
from relviz.plot import Axis, Choice, Key, Legend, Lines, Panel, Points, Scene, by, shorten
from relviz.tables._variables import Variables
from relviz.tables.pictures._finding import Finding

SLICES = 7
PIXELS, STRIDE = 39, 3  # a side; and from one glyph to the next
MOST_DOTS = 250  # in a slice
NEAR, FAR = 0.07, 0.2  # of the picture's side: how far from a row fading starts and ends
CANDIDATES = 60
COPY = 0.95
GLYPHS = Choice("glyph", "Draw the metric as", ("segments", "ellipses"))

Plane = tuple[int, int]


class Space(NamedTuple):
    """The encoded rows, with each variable's leader among near-copies, and the features by rank."""

    variables: Variables
    X: np.ndarray
    leaders: np.ndarray
    ranked: list[int]
    clear: np.ndarray  # whether each variable stands above noise

    def tied(self, feature: int) -> np.ndarray:
        """The features that cannot stay still while this one moves."""
        groups = self.leaders[self.variables.owners]
        return groups == groups[feature]

    def apart(self, a: int, b: int) -> bool:
        with np.errstate(all="ignore"):
            return not (self.tied(a)[b] or abs(np.corrcoef(self.X[:, [a, b]].T)[0, 1]) >= COPY)

    def axis(self, feature: int) -> Axis:
        """It frames the rows, and is marked in the variable's own units."""
        name, values = self.variables.features[feature], self.X[:, feature]
        if name not in self.variables.names:
            return Axis((-0.4, 1.4), name, {0: "no", 1: "yes"})
        ends = np.quantile(values, [0.002, 0.998])
        limits = ends + np.array([-0.06, 0.06]) * (np.ptp(ends) or 1)
        steps = np.linspace(ends[0], ends[1], 200)
        own = self.variables.decode(feature, steps)
        if own is steps:
            return Axis(tuple(limits), name)
        marks = {float(f"{value:.2g}") for value in own[[10, 70, 130, 190]]}
        inside = [mark for mark in marks if own[0] <= mark <= own[-1]]
        ticks = {float(np.interp(mark, own, steps)): plot.number(mark) for mark in inside}
        return Axis(tuple(limits), name, ticks)

    def planes(self, wanted: Sequence[int | None]) -> list[Plane]:
        """The plane asked for, completed by the most relevant features; or the best three."""
        leaders = self.leaders[self.variables.owners[self.ranked]]
        firsts = [self.ranked[k] for k in np.sort(np.unique(leaders, return_index=True)[1])]
        firsts, (across, up) = firsts[:CANDIDATES], [*wanted, None, None][:2]
        noise = ~self.clear[self.variables.owners]
        firsts.sort(key=lambda k: (noise[k], len(np.unique(self.X[:, k])) < 3))  # numbers first
        if across is None and up is None:
            pairs = sorted(combinations(range(len(firsts)), 2), key=lambda pair: pair[::-1])[:20]
            planes = [(firsts[a], firsts[b]) for a, b in pairs]
            return [plane for plane in planes if self.apart(*plane)][:3] or planes[:1]
        if across is not None and up is not None and across != up:
            return [(across, up)]
        given = up if across is None else across
        assert given is not None
        other = min((k for k in firsts if k != given), key=lambda k: not self.apart(given, k))
        return [(other, given) if across is None else (given, other)]


def sections(
    finding: Finding,
    space: Space,
    wanted: Sequence[int | None],
    posterior: Callable[[np.ndarray], np.ndarray],
    y: np.ndarray,
    classes: Sequence[str],
) -> Scene:
    """One section for each plane. Frames move it along the most relevant feature that it hides."""
    planes, features = space.planes(wanted), space.variables.features
    labels = [" and ".join(features[k] for k in plane) for plane in planes]
    slices = [_slices(space, plane) for plane in planes]
    n_frames = max(map(len, slices))
    panels, headlines, told = [], [], []
    for label, plane, own in zip(labels, planes, slices, strict=True):
        slabs, words = zip(*(own[k * len(own) // n_frames] for k in range(n_frames)), strict=True)
        axes = space.axis(plane[0]), space.axis(plane[1])
        layers, along = _layers(space, plane, axes, slabs, posterior, y)
        when, title = {"section": label} if planes[1:] else {}, finding.title("")
        panels.append(Panel("section", *axes, layers, title, aspect=1.2, least=16, when=when))
        names = plot.short_names([features[k] for k in plane], 13)
        headlines.append([_headline(finding.target, names, sums) for sums in along])
        told.append(words)
    keys = ["section"] * (len(planes) > 1) + ["frame"]
    shape = (len(planes), n_frames)[-len(keys) :]
    twice = "Across and Up named one variable, so Up shows another. "
    twice *= len(wanted) == 2 and wanted[0] == wanted[1] is not None
    steepest = Key("steepest", Lines([], width=0.12))
    legend = Legend([*plot.class_keys(plot.short_names(classes)), steepest])
    side = plot.Column([plot.Label((twice, by(np.reshape(told, shape), *keys))), legend])
    return finding.scene(
        by(np.reshape(headlines, shape), *keys),
        [plot.Row([plot.Stack(panels, weight=1.2), side])],
        captions=[f"slice {k + 1} of {n_frames}" for k in range(n_frames)],
        opening=n_frames // 2,
        speed=2,
        choices=[*[Choice("section", "Plane", labels, front=True)] * (len(planes) > 1), GLYPHS],
        description=f"A cross-section of {labels[0]}, shaded by the class probabilities.",
    )


def _headline(target: str, names: Sequence[str], along: np.ndarray) -> str:
    """`along` is the mean of J's diagonal, with the picture's side as the unit."""
    if along.sum() < 0.1:
        return f"In this slice, {shorten(target)} hardly changes"
    if along.min() > 0.2 * along.sum():
        return f"Here {shorten(target)} changes with both {names[0]} and {names[1]}"
    return f"Here {shorten(target)} changes mostly with {names[int(along.argmax())]}"


def _slices(space: Space, plane: Plane) -> list[tuple[np.ndarray, str]]:
    """Overlapping thirds of the rows, or each of a few values' rows; with words for each."""
    shown = space.tied(plane[0]) | space.tied(plane[1])
    hidden = [k for k in space.ranked if not shown[k]]
    if not hidden:
        return [(np.arange(len(space.X)), f"All {len(space.X):,} rows lie in this plane.")]
    name, values, slices = space.variables.features[hidden[0]], space.X[:, hidden[0]], []
    spans = np.unique(values)[:, None].repeat(2, axis=1)
    if len(spans) > SLICES:
        thirds = np.linspace((0, 1 / 3), (2 / 3, 1), SLICES)
        spans = np.unique(np.quantile(values, thirds, method="nearest"), axis=0)
    for span in spans:
        rows = np.flatnonzero((values >= span[0]) & (values <= span[1]))
        ends = dict.fromkeys(plot.number(v, 4) for v in space.variables.decode(hidden[0], span))
        where = f"{shorten(name)} is {' to '.join(ends)}"
        if name not in space.variables.names:
            owner = space.variables.names[space.variables.owners[hidden[0]]]
            level = shorten(name.removeprefix(f"{owner} = "))
            where = f"{shorten(owner)} is {'not ' * bool(span[0] < 0.5)}{level}"
        rest = " Hidden variables sit at their means." * (len(hidden) > 1)
        slices.append((rows, f"The {len(rows):,} rows where {where}.{rest}"))
    return slices


def _layers(
    space: Space,
    plane: Plane,
    axes: Sequence[Axis],
    slabs: Sequence[np.ndarray],
    posterior: Callable[[np.ndarray], np.ndarray],
    y: np.ndarray,
) -> tuple[list[plot.Layer], np.ndarray]:
    """The layers; and for each slab the mean of J's diagonal near its rows."""
    low, high = np.transpose([axis.limits for axis in axes])
    steps = (np.arange(PIXELS) + 0.5) / PIXELS
    square = np.stack(np.meshgrid(steps, steps), axis=-1)
    grid, xy = low + square * (high - low), space.X[:, plane]
    p = np.array([_posterior_on(grid, space, plane, slab, posterior) for slab in slabs])
    gaps = [KDTree((xy[slab] - low) / (high - low)).query(square)[0] for slab in slabs]
    near = np.interp(gaps, (NEAR, FAR), (1, 0))
    pixels = np.concatenate([plot.class_shades(p, 0.6), 0.06 + 0.94 * near[..., None]], axis=-1)

    slopes = np.stack(np.gradient(2 * np.sqrt(p), 1 / PIXELS, axis=(2, 1)), axis=-1)
    J = slopes.swapaxes(-1, -2) @ slopes
    along = np.einsum("fyx,fyxkk->fk", near, J) / np.maximum(near.sum(axis=(1, 2)), 1)[:, None]
    some = np.s_[:, STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
    sizes, directions = np.linalg.eigh(J[some].reshape(len(slabs), -1, 2, 2))
    sizes, seen = np.sqrt(sizes.clip(0)), near[some].reshape(len(slabs), -1) > 0.3
    sizes /= max(np.quantile(sizes[seen, 1], 0.95) if seen.any() else 0, 1)
    places, room = grid[None][some].reshape(-1, 2), 0.45 * STRIDE / PIXELS * (high - low)
    arms = np.where(seen[..., None, None], directions.swapaxes(-1, -2) * room, np.nan)
    half = np.where(sizes[..., 1:] > 0.12, arms[..., 1, :] * sizes[..., 1:].clip(max=1), np.nan)
    segments, rings = (
        np.stack([places - half, places + half], axis=-2),
        arms / np.hypot(1, 3 * sizes)[..., None],
    )
    layers: list[plot.Layer] = [
        plot.Image(
            by(pixels, "frame"), (low[0], high[0], low[1], high[1]), smooth=True, name="posterior"
        )
    ]
    colors = plot.rgba(plot.class_colors(p.shape[-1]))
    # Rows of a yes-or-no feature would hide each other.
    flags = np.array([axis.limits == (-0.4, 1.4) for axis in axes])
    xy = xy + np.random.default_rng(0).uniform(-0.08, 0.08, xy.shape) * flags
    for frame, slab in enumerate(slabs):
        rows, when = slab[:MOST_DOTS], {"frame": frame}
        layers.append(Points(xy[rows], colors[y[rows]], 0.42, plot.WHITE, name="rows", when=when))
    layers.append(
        Lines(by(segments, "frame"), width=0.12, name="segments", when={"glyph": "segments"})
    )
    layers.append(plot.Ellipses(places, by(rings, "frame"), width=0.07, when={"glyph": "ellipses"}))
    return layers, along


def _posterior_on(
    grid: np.ndarray,
    space: Space,
    plane: Plane,
    slab: np.ndarray,
    posterior: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """Hidden features sit at the slab's means, but those tied to an axis follow it."""
    through, centred = (
        space.X[slab].mean(axis=0),
        space.X[:, plane] - space.X[:, plane].mean(axis=0),
    )
    moves = centred.T @ space.X * [space.tied(k) for k in plane]
    moves /= np.maximum(moves[[0, 1], plane], 1e-300)[:, None]
    moves[:, plane] = np.eye(2)
    places = grid.reshape(-1, 2) - through[list(plane)]
    parts = [
        posterior(through + places[k] @ moves) for k in blocks(len(places), len(through), 2**20)
    ]
    return np.vstack(parts).reshape(*grid.shape[:2], -1)
