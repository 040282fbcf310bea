"""The rows in two or three variables, with the true class border and the neurons' centres."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz.equations import Array, Indices
from relviz.plot import (
    BLACK,
    ORANGE,
    WHITE,
    Layer,
    Lines,
    Panel,
    Points,
    Surface,
    Text,
    bare,
    class_shades,
)
from relviz.slices import Rows, Slice, framed

NODES = 22  # along each side of the grid in which the border is sought
INSET = 0.75  # the share of the cube that it fills, so that it does not hide the rows


def cloud(
    name: str, rows: Rows, variables: Sequence[int], layers: Sequence[Layer], **options: Any
) -> Panel:
    """Layers in two variables, or in three, where the panel turns."""
    x, y, *z = (rows.axis(i, ticks=i in rows.levels) for i in variables)
    if not z:
        return Panel(name, x, y, layers, aspect=1, **options)
    limits = rows.limits[list(variables)]
    centre, arms = limits.mean(axis=1), np.diag(np.ptp(limits, axis=1) / 2)
    cross = Lines(np.stack([centre - arms, centre + arms], axis=1), "faint", 0.06)
    names = [
        Text(centre + 1.08 * arm, rows.names[i], "muted", "center", halo=True)
        for i, arm in zip(variables, arms, strict=True)
    ]
    reach = arms.diagonal() * (1.2 if rows.fades else 1)  # a table's rows may fill the corners
    x, y, up = map(bare, np.column_stack([centre - reach, centre + reach]))
    return Panel(name, x, y, [cross, *layers, *names], z=up, aspect=1, frame=None, **options)


def centre_marks(xy: Array, shares: Array | None = None) -> Points:
    """Centres in the colours of their p(c|v). Both may have a first axis of frames."""
    colors = WHITE if shares is None else framed(class_shades(shares) ** 1.5, 2)
    size = min(0.95, 3.8 / np.sqrt(xy.shape[-2]))  # many centres share the ink of sixteen
    return Points(framed(xy, 2), colors, size, BLACK, name="centres")


def border(rows: Rows, variables: Sequence[int]) -> list[Layer]:
    """Where the likeliest class truly changes, with the other variables at their middles."""
    if not rows.truth:
        return []
    if len(variables) == 2:
        return [Slice(rows, tuple(variables)).border(dashed=True)]
    limits = rows.limits[list(variables)]
    size = np.ptp(limits, axis=1) * (1 if rows.fades else INSET)
    low, step = limits.mean(axis=1) - size / 2, size / (NODES - 1)
    points = np.tile(rows.middle, (NODES**3, 1))
    points[:, variables] = low + step * np.indices((NODES,) * 3).reshape(3, -1).T
    corners, faces = _mesh(rows.truth.predict_proba(points).reshape(NODES, NODES, NODES, -1))
    if not len(faces):
        return []
    corners = low + step * corners
    sides = np.sort(np.stack([faces, np.roll(faces, 1, axis=1)], axis=-1).reshape(-1, 2))
    sides, uses = np.unique(sides, axis=0, return_counts=True)
    color, ink = (ORANGE, "#b07400") if len(rows.classes) == 2 else ("faint", "muted")
    rims = Lines(corners[sides[uses == 1]], color, 0.1, name="rims")
    spot = max(corners[faces[:, 0]], key=lambda corner: corner / size @ (0.4, 0.2, 1))
    tag = Text(spot, "true border", ink, offset=(0.6, -0.3), bold=True, halo=True)
    return [Surface(corners[faces], color, name="border"), rims, tag]


def _mesh(p: Array) -> tuple[Array, Indices]:
    """Gibson's surface net round the leading classes of p (n, n, n, classes), in grid steps.

    Each grid edge whose ends differ in class gets a face, which joins the four cells round that
    edge. A cell's corner lies at the mean of the places where its edges are crossed.
    """
    leader, n = p.argmax(axis=-1), len(p)
    sums, counts, faces = np.zeros(((n + 1) ** 3, 3)), np.zeros((n + 1) ** 3), []
    for axis, (along, u, v) in enumerate(np.roll(np.eye(3, dtype=int), -k, 0) for k in range(3)):
        starts = np.argwhere(np.diff(leader, axis=axis))
        near, far = tuple(starts.T), tuple((starts + along).T)
        a, b = leader[near], leader[far]
        lead, lag = p[*near, a] - p[*near, b], p[*far, b] - p[*far, a]
        crossings = starts + along * (lead / (lead + lag))[:, None]
        ring = along + np.array([0 * v, v, u + v, u])
        cells = (starts[:, None] + ring) @ [(n + 1) ** 2, n + 1, 1]
        np.add.at(sums, cells, crossings[:, None])
        np.add.at(counts, cells, 1)
        faces.append(np.where((a < b)[:, None], cells, cells[:, ::-1]))
    return sums / counts.clip(1)[:, None], np.vstack(faces)
