"""A Euclidean and a relevance map, trained side by side: the paper's Fig. 2 as it forms."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from relviz.scenes._maps import mesh
from relviz.scenes._parts import (
    class_entries,
    growing,
    legend,
    level,
    line_of,
    magnification,
    magnified,
    notes,
    sheet,
    step_axis,
)
from relviz.scenes._scene import ANY, Axis, Layer, Lines, Panel, Points, Scene, Targets, by
from relviz.scenes._som_replay import Replay, scored_by_information
from relviz.scenes._som_views import TOPS, MapViews, winner_mark
from relviz.scenes._space import cloud, most_relevant, sample_mark, scatter
from relviz.scenes._study import Study
from relviz.scenes._style import ACCENT, WHITE, number, shorten

COLORS = {"Euclidean": "faint", "Relevance": "ink"}
MOST_PLANES = 12
STEPS = {
    "Euclidean": "m += α h (x − m)",
    "online": "m += α h (J + λI)(x − m) / (t + λ)",
    "paper": "m += α h J (x − m)",
}


class TwoMaps:
    """The scene of two maps that were fitted with `record=True` on the same rows."""

    def __init__(self, euclidean: Replay, relevance: Replay, study: Study) -> None:
        self.replays = {"Euclidean": euclidean, "Relevance": relevance}
        self.study, self.space, self.model = study, study.space, relevance.model
        importances = self.model.metric_.feature_importances_
        self.variables = most_relevant(importances)
        self.views = MapViews(self.replays, self.space, most_relevant(importances, MOST_PLANES))
        self.steps, self.online = self.model.history_.steps, bool(self.model.history_.updates)
        self.word = "step" if self.online else "epoch"
        self.moves = self._moves() if self.online else {}
        lengths = [
            np.linalg.norm((m / self.space.unit)[:, self.variables], axis=1)
            for m in self.moves.values()
        ]
        self.factors = np.array([magnification(n, 1.5) for n in np.max(lengths or [[0]], axis=0)])
        self.scene = self._scene()

    def _moves(self) -> dict[str, np.ndarray]:
        """Each map's winner's move, at each frame after the first."""
        return {
            name: np.array([(u.after - u.before)[u.winner] for u in r.model.history_.updates[1:]])
            for name, r in self.replays.items()
        }

    def _scene(self) -> Scene:
        marks = [("sample", sample_mark([])), ("winner", winner_mark([]))] if self.online else []
        stories = [self._story(k) for k in range(len(self.steps))]
        panels = [
            *(self._lattice(name, top) for name, top in zip(self.replays, TOPS, strict=True)),
            *self.views.panels(),
            *self._scores(),
            *self._counts(),
            legend((8, 396, 828, 16), [*marks, *class_entries(self.space.classes)]),
            notes((8, 412, 828, 80), by(stories, "frame"), name="notes"),
        ]
        description = (
            "Two self-organizing maps learn from the same start and samples, one in the Euclidean "
            "metric and one in the relevance metric. Each is shown as a lattice among the rows and "
            "as flat maps of the classes. Curves give their held-out scores."
        )
        captions = [f"{self.word} {step:,} of {self.steps[-1]:,}" for step in self.steps]
        return Scene(panels, description, captions, len(captions) - 1, self.views.choices)

    def _lattice(self, name: str, top: float) -> Panel:
        space, shown, history = self.space, self.variables, self.replays[name].model.history_
        units = space.pinned(history.codebooks, shown)
        rows = scatter(space, self.study.X[:, shown], self.study.y, size=2.5)
        layers: list[Layer] = [rows, *mesh(units, self.views.shape)]
        if self.online:
            updates, nowhere = history.updates[1:], np.full(len(shown), np.nan)
            samples = space.pinned(self.study.X[[u.row for u in updates]], shown)
            tails = space.pinned(np.array([u.before[u.winner] for u in updates]), shown)
            arrows = np.stack(
                [tails, tails + self.factors[:, None] * self.moves[name][:, shown]], 1
            )
            winners = [units[k, update.winner] for k, update in enumerate(updates, 1)]
            layers += [
                Lines(by([[nowhere] * 2, *arrows], "frame"), ACCENT, 2, arrow=True, name="move"),
                winner_mark(by([nowhere, *winners], "frame")),
                sample_mark(by([nowhere, *samples], "frame")),
            ]
        layers += [
            Points(by(units, "frame", "unit"), ACCENT, 11, WHITE, "square", name="pointed"),
            Targets(by(units, "frame"), "unit", 8),
        ]
        box = (16, top, 168, 168) if len(shown) == 3 else (8, top, 190, 168)
        return cloud(box, space, shown, layers, title=f"{name} map", name=f"{name} lattice")

    def _scores(self) -> Iterator[Panel]:
        across, places = step_axis(self.steps, self.word)
        layers: list[Layer] = []
        key: list[tuple[str, Any]] = []
        for name, replay in self.replays.items():
            for kind, values in replay.scores.items():
                options = {"dashed": kind == "smoothed", "name": f"{name} {kind}"}
                layers += growing(places, values, COLORS[name], **options)
        informed = scored_by_information(self.study)
        if informed:
            key.append(("smoothed on the lattice", Lines([], dashed=True)))
        else:
            guess = np.mean(self.study.y_test == np.bincount(self.study.y).argmax())
            layers.insert(0, level(guess, across, color=ACCENT))
            key.append(("always the largest class", layers[0]))
        label = "I(winner; C) / I(C;X)" if informed else "accuracy"
        up = Axis((0, 1.03), label, {0: "0", 0.5: "0.5", 1: "1"})
        title = "Held-out score" if informed else "Held-out accuracy"
        yield Panel((668, 20, 164, 132), across, up, layers, title, name="scores")
        lines: list[Layer] = []
        for k, (name, replay) in enumerate(self.replays.items()):
            first, *others = ([f"{v:.2f}" for v in values] for values in replay.scores.values())
            now = [f"{name} {v}" for v in first]
            now = (
                [f"{text} ({v})" for text, v in zip(now, others[0], strict=True)] if others else now
            )
            sample = Lines([(1, 8 + 16 * k), (20, 8 + 16 * k)], COLORS[name], 2)
            lines += [sample, line_of(by(now, "frame"), k, 24, name=name)]
        yield sheet((636, 192, 200, 32), lines, name="scores now")
        yield legend(
            (636, 224, 200, 16), [(f"({key[0][0]})" if informed else key[0][0], key[0][1])]
        )

    def _counts(self) -> Iterator[Panel]:
        """The held-out rows of each class that the unit pointed at wins, on both maps."""
        classes, pages = self.space.classes, self.views.class_pages
        hits = [r.hits.reshape(len(self.steps), -1, len(classes)) for r in self.replays.values()]
        places = [f"Row {r + 1}, column {c + 1}" for r, c in np.ndindex(self.views.shape)]
        invitation = "Point at a unit to count\nits held-out rows."
        paged = f"\n\nHit maps show 3 of the\n{len(classes)} classes at a time." * (len(pages) > 1)
        yield notes((636, 256, 200, 80), invitation + paged)
        groups = {None: range(len(classes))} if len(classes) <= 5 else pages
        for label, group in groups.items():
            rows = [(shorten(classes[c], 112), [h[..., c] for h in hits]) for c in group]
            rows.append(("all", [h.sum(axis=-1) for h in hits]))
            layers = [line_of(by(places, "unit"), bold=True)]
            layers += [
                line_of(name[:3] + ".", 1, 152 + 44 * k, align="right")
                for k, name in enumerate(COLORS)
            ]
            for line, (name, counts) in enumerate(rows, 2):
                layers.append(line_of(name, line))
                layers += [
                    line_of(
                        by(n, "frame", "unit"),
                        line,
                        152 + 44 * k,
                        align="right",
                        name=f"{name} {k}",
                    )
                    for k, n in enumerate(counts)
                ]
            when = {"unit": ANY} | ({} if label is None else {"classes": label})
            yield sheet((636, 256, 200, 132), layers, opaque=True, name="counts", when=when)

    def _story(self, frame: int) -> str:
        origin = self.study.origin
        if not frame:
            return f"The start: both maps have their units on the same random rows.\n{origin}"
        if not self.online:
            return (
                f"Epoch {self.steps[frame]}: each unit moves to the mean of all rows, weighted by "
                f"how near their winners are to it on the lattice.\n{origin}"
            )
        space, shown = self.space, self.variables
        update = self.model.history_.updates[frame]
        label = shorten(space.classes[self.study.y[update.row]], 170)
        lines = [
            f"Step {self.steps[frame]:,}: x = {space.spell(self.study.X[update.row], shown)}, "
            f"labelled {label}. Rate α = {number(update.rate)}.",
            f"A unit d from the winner has h = exp(−d² / (2 × {update.width:.2f}²)): "
            f"{np.exp(-0.5 / update.width**2):.2f} at d = 1. {space.order(shown, 330)}",
        ]
        for name, replay in self.replays.items():
            row, column = divmod(replay.model.history_.updates[frame].winner, self.views.shape[1])
            move = space.spell(self.moves[name][frame - 1], shown, move=True)
            step = STEPS.get(name, STEPS[self.model.rule])
            lines.append(
                f"{name} winner: row {row + 1}, column {column + 1}. {step} moves it {move}."
            )
        bound = "t is tr J(x), or its median if that is larger. " * (self.model.rule == "online")
        return "\n".join([*lines, f"{bound}{magnified(self.factors[frame - 1])} {origin}"])
