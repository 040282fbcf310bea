"""A recorded training, measured at each frame, and what can be said of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from relviz.equations import Array
from relviz.explore import _relevance as shared
from relviz.explore._relevance import Rows, Verdict
from relviz.metric import MetricHistory, RelevanceMetric
from relviz.plot import number, percent, subscript

VISIBLE = 0.03  # the least move that earns a frame, in standard deviations
FAR = 8  # a centre so many standard deviations out has left the rows
LITTLE = 0.05  # a change in skill, or in the share of the information
SHAPES = ("Cylinder", "Slab", "Sphere", "Torus", "Helix", "Rings", "Moons", "Spirals")


@dataclass(frozen=True, eq=False)
class Replay:
    model: RelevanceMetric
    rows: Rows
    states: tuple[RelevanceMetric, ...]
    kept: tuple[float, ...]
    verdicts: tuple[Verdict, ...]

    @property
    def centres(self) -> Array:
        return np.array([state.centers_ for state in self.states])

    def moved(self, frame: int, centres: Array) -> "Replay":
        """The same, with the centres of one frame put elsewhere."""
        frames = list(zip(self.states, self.kept, self.verdicts, strict=True))
        frames[frame] = _measured(self.states[frame].with_centers(centres), self.rows)
        return Replay(self.model, self.rows, *zip(*frames, strict=True))

    def finding(self, k: int) -> str:
        """What is true of the centres at frame k, to follow the words "the centres"."""
        rows, state, verdict = self.rows, self.states[k], self.verdicts[k]
        gain, told = verdict.skill - self.verdicts[0].skill, self.kept[k] - self.kept[0]
        luck, last = max(LITTLE, len(rows.X_test) ** -0.5), k == len(self.states) - 1
        right, found = f"{percent(verdict.score)} right on new rows", verdict.found
        start, now = (np.abs((self.states[i].centers_ - rows.middle) / rows.unit) for i in (0, k))
        if now.max() > max(FAR, 2 * start.max()):  # k-means may start a centre on an outlier
            if verdict.skill < 0.5:
                return "flee from the rows"
            return (
                "fly apart, and cut the space into hard cells"
                if verdict.walls
                else f"fly far out, yet are {right}"
            )
        if not k:
            return f"start with {percent(self.kept[0])} of the information"
        if max(gain, told) < -luck:
            return "lose what they knew at the start"
        if not verdict.real and len(rows.X_test) < 12:
            return "have too few held-out rows to be judged by"
        if not verdict.real:
            return "do no better than guessing on new rows"
        if verdict.faint and last and self.model.sigma_ > 1:
            return "are too blunt to show the border"
        if gain < 2 * LITTLE and told < 3 * LITTLE and not found:  # a rare class shows in `told`
            return "learn next to nothing new" if last else "move, but have learned little so far"
        if not rows.truth:
            how = "learn the classes" if gain > LITTLE else "knew the classes from the start"
            return f"{how}: {right}"
        name, idle = type(rows.truth).__name__, shared.idle(rows)
        thing = f"the {name.lower() if name in SHAPES else 'class border'}"
        if verdict.walls:
            return "cut the space into hard cells"
        if not found:
            return f"find only part of {thing}" if last else f"begin to find {thing}"
        heed = (
            "and ignore"
            if state.feature_importances_[idle].sum() < shared.IDLE
            else "but still heed"
        )
        return f"find {thing}" + (f", {heed} {shared.listed(rows, idle)}" if idle else "")

    def story(self, k: int) -> str:
        """The update that led to frame k, with its own numbers."""
        model, rows, step = self.model, self.rows, self.states[k].n_iter_
        if not k:
            where = "from k-means" if model.init is None else "where you put them"
            return f"The centres start {where}."
        if not (update := self.update(k)):
            goal = "eq. 4" if model.rule == "batch" else "the likelihood, and not I(C;V)"
            return f"Iteration {step}: L-BFGS, on all rows, climbs {goal}."
        j, rival = subscript(update.j + 1), subscript(update.l + 1)
        drawn = f"Step {step:,}: for a row x of {rows.classes[rows.y[update.row]]}, y(x) draws"
        if j == rival:
            return f"{drawn} w{j} twice: log 1 = 0, and nothing moves."
        moves = np.linalg.norm((update.after - update.before) / rows.unit, axis=1)
        equations = f"w{j} += r (x − w{j}) and w{rival} " + (
            "stays, as printed" if model.rule == "paper" else f"−= r (x − w{rival})"
        )
        return (
            f"{drawn} w{j} and w{rival}.\nr = α log(p(c|v{j}) / p(c|v{rival})) = "
            f"{number(update.rate)} × log({update.p_j:.3f} / {update.p_l:.3f}) = "
            f"{number(update.rate * np.log(update.p_j / update.p_l))}\n"
            f"{'Your rule acts' if callable(model.rule) else equations}: "
            f"they move by {number(moves[0], 2)} and {number(moves[1], 2)} sd."
        )

    def update(self, k: int) -> Any:
        updates = self.model.history_.updates or []  # type: ignore[union-attr]
        return updates[k] if k < len(updates) else None


def replays(rows: Rows, variables: tuple[int, ...], *models: Any) -> list[Replay]:
    """The models at each state in which a centre has visibly moved. The last ran the longest."""
    steps, found = models[-1].history_.steps, []
    paths = [m.history_.centers.take(range(len(steps)), axis=0, mode="clip") for m in models]
    seen = rows.pinned(np.hstack(paths), variables) / rows.unit[list(variables)]
    shown = MetricHistory(steps, seen, None).visible(VISIBLE)
    for model in models:
        own = np.unique(shown.clip(max=len(model.history_) - 1))
        model = model.thinned(own).set_params(record=True)
        frames = [_measured(model.at(k), rows) for k in range(len(own))]
        frames += frames[-1:] * (len(shown) - len(own))
        found.append(Replay(model, rows, *zip(*frames, strict=True)))
    return found


def _measured(state: RelevanceMetric, rows: Rows) -> tuple[RelevanceMetric, float, Verdict]:
    return state, shared.kept(state, rows), shared.judge(state, rows)
