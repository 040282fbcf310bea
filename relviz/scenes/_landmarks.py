"""A sweep of the landmark count: the error, the gains, the outputs chosen and their expansion."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np

from relviz.equations import best_landmarks, landmark_information
from relviz.scenes._landmark_outputs import Outputs
from relviz.scenes._parts import bars, legend, level, notes
from relviz.scenes._scene import Axis, Choice, Layer, Lines, Panel, Points, Scene, Targets, Text, by
from relviz.scenes._style import ACCENT, PALETTE, WHITE, number, wrap

RULE_COLORS = dict(
    zip(("paper", "information", "coverage", "group_lasso", "random"), PALETTE, strict=False)
)
MOST_SUBSETS = 15_000  # of any one size, for the exhaustive search
LOWER = Choice("lower", "Lower left", ("gains", "greedy against the optimum"))
ERROR_BOX, GAIN_BOX = (62, 22, 340, 186), (62, 316, 340, 108)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Every rule's model at every count, and held-out rows to judge them on."""

    model: Any  # the rule on show, with its automatic count
    models: Mapping[str, Sequence[Any]]  # by rule, with 1, 2, … landmarks
    X_test: np.ndarray
    Y_test: np.ndarray
    names: Sequence[str]
    origin: str  # a sentence on where the rows came from
    truth: Any = None  # a LandmarkProblem
    grid: tuple[int, int] | None = None  # how the outputs are laid out, if they form a picture

    def error(self, predicted: np.ndarray) -> float:
        return float(np.sqrt(np.mean((predicted - self.Y_test) ** 2)))


def landmark_scene(sweep: Sweep) -> Scene:
    models = sweep.models[sweep.model.rule]
    errors = {
        rule: np.array([sweep.error(model.predict(sweep.X_test)) for model in fitted])
        for rule, fitted in sweep.models.items()
    }
    ridge = sweep.error(sweep.model.predict_ridge(sweep.X_test))
    counts = np.arange(1, len(models) + 1)
    marks = [1, *range(5, len(models) + 1, 5)] if len(models) > 10 else counts.tolist()
    across = Axis((0.3, len(models) + 0.7), "landmarks", {float(k): str(k) for k in marks})
    small = comb(len(sweep.names), min(len(models), len(sweep.names) // 2)) <= MOST_SUBSETS
    stories = [
        _story(sweep, model, e, ridge)
        for model, e in zip(models, errors[sweep.model.rule], strict=True)
    ]
    panels = [
        *_errors(sweep, errors, ridge, across),
        _gains(models[-1], across, {"lower": "gains"} if small else {}),
        *(_optimum(models, across) if small else []),
        *Outputs(models, sweep.Y_test, sweep.names, sweep.truth, sweep.grid).panels(),
        notes((8, 460, 828, 32), by(stories, "frame"), name="notes"),
    ]
    description = (
        f"Held-out error against the landmark count, for {len(errors)} rules and full ridge, on "
        f"{len(sweep.names)} outputs. For the rule {sweep.model.rule}: what each pick gains, which "
        f"outputs are chosen, and the expansion matrix. It suggests {sweep.model.n_landmarks_}."
    )
    captions = [f"{count} landmark{'s' * (count > 1)}" for count in counts.tolist()]
    opening = min(sweep.model.n_landmarks_, len(models)) - 1
    return Scene(panels, description, captions, opening, [LOWER] if small else [])


def _errors(sweep: Sweep, errors: dict[str, np.ndarray], ridge: float, across: Axis) -> list[Panel]:
    shown = sweep.model.rule
    counts = np.arange(1, len(errors[shown]) + 1)
    floor = sweep.truth.noise_floor if sweep.truth else ridge
    low, high = (
        min(floor, ridge, *map(min, errors.values())),
        max(ridge, *map(max, errors.values())),
    )
    margin = 0.06 * (high - low) or 0.1 * high or 1
    up = Axis((low - margin, high + margin), "RMSE")
    curves = {
        rule: Lines(
            np.column_stack([counts, values]),
            RULE_COLORS[rule],
            3 if rule == shown else 1.5,
            name=rule,
        )
        for rule, values in sorted(errors.items(), key=lambda item: item[0] == shown)
    }
    references = {"full ridge": level(ridge, across, name="full ridge")}
    if sweep.truth:
        references["noise floor"] = level(
            floor, across, color="faint", dashed=False, name="noise floor"
        )
        true = len(sweep.truth.landmarks)
        references["true count"] = level(true, up, upright=True, color=ACCENT, name="true count")
    now = Points(by(curves[shown].xy, "frame"), RULE_COLORS[shown], 11, "ink", name="now")
    layers = [*references.values(), *curves.values(), now]
    entries = [*((rule, curves[rule]) for rule in errors), *references.items()]
    return [
        Panel(ERROR_BOX, across, up, layers, "Held-out error", name="error"),
        legend((8, 244, 430, 48), entries),
    ]


def _gains(model: Any, across: Axis, when: dict[str, str]) -> Panel:
    gains, color = model.gains_, RULE_COLORS[model.rule]
    width = min(18, 0.7 * GAIN_BOX[2] / len(gains))
    tips = np.column_stack([np.arange(len(gains)) + 1, gains])
    taken = np.where(np.tri(len(gains), dtype=bool), gains, np.nan)
    layers = [
        bars(gains, "faint", width, first=1, alpha=0.35, name="gains"),
        bars(taken, color, width, first=1, name="taken"),
        Points(by(tips, "landmark"), ACCENT, 9, WHITE, name="pointed"),
        Targets(
            by(np.where(np.isnan(taken)[..., None], np.nan, tips), "frame"), "landmark", width, "x"
        ),
    ]
    up = Axis((0, 1.1 * gains.max() or 1), "nats")
    return Panel(
        GAIN_BOX, across, up, layers, "Each pick's information gain", name="gains", when=when
    )


def _optimum(models: Sequence[Any], across: Axis) -> Iterator[Panel]:
    """Eq. 5 for the picks, as a share of the best that any set of that size reaches."""
    W, counts = models[-1].channel_, np.arange(1, len(models) + 1)
    best = np.array([best_landmarks(W, count)[1] for count in counts.tolist()])
    reached = np.array([landmark_information(W, model.landmarks_) for model in models])
    xy = np.column_stack([counts, np.divide(reached, best, out=np.ones_like(best), where=best > 0)])
    color, middle = RULE_COLORS[models[-1].rule], float(np.mean(across.limits))
    now = [f"{share:.1%} of the optimum" for share in xy[:, 1]]
    layers: list[Layer] = [
        level(1, across, color="faint", dashed=False, name="optimum"),
        level(1 - 1 / np.e, across, color=ACCENT, name="bound"),
        Lines(xy, color, 2.5, name="share"),
        Points(by(xy, "frame"), color, 9, "ink"),
        Text(
            (middle, 1 - 1 / np.e),
            "1 − 1/e, the least for greedy on eq. 5",
            ACCENT,
            "center",
            (0, 10),
        ),
        Text((middle, 0.8), by(now, "frame"), align="center", halo=True),
    ]
    up = Axis((min(0.45, xy[:, 1].min() - 0.05), 1.05), "share", {0.5: "0.5", 1: "1"})
    title, when = "Eq. 5 against the exhaustive optimum", {"lower": LOWER.options[1]}
    yield Panel(GAIN_BOX, across, up, layers, title, name="optimum", when=when)


def _story(sweep: Sweep, model: Any, error: float, ridge: float) -> str:
    told = f"With {model.n_landmarks_} by the rule {model.rule}: RMSE {number(error)}, "
    told += f"against {number(ridge)} for full ridge."
    if sweep.truth:
        found = np.isin(model.landmarks_, sweep.truth.landmarks).sum()
        told += f" It has {found} of the {len(sweep.truth.landmarks)} true landmarks."
    return wrap(f"{told}\nThe suggested count is {sweep.model.n_landmarks_}. {sweep.origin}", 828)
