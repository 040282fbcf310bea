"""Behind Details: every rule's curve, each pick's gain, the optimum and the expansion."""

from math import comb

import numpy as np

from relviz import plot
from relviz.equations import Array, best_landmarks, landmark_gains
from relviz.explore._base import Run
from relviz.explore._landmarks._curve import count_axis
from relviz.explore._landmarks._race import Picker, Race
from relviz.landmarks import RULES
from relviz.plot import Axis, Layer, Lines, Panel, Row, Text, by

MOST_SUBSETS = 15_000  # of any one size, for the exhaustive search
GAINS, EXPANSION, OPTIMUM = "gains", "expansion", "greedy against the optimum"


def _optima(W: Array, most: int) -> Array | None:
    """The best value of eq. 5 at each count, if every subset can be tried."""
    if comb(len(W), min(most, len(W) // 2)) > MOST_SUBSETS:
        return None
    return np.array([best_landmarks(W, count)[1] for count in range(1, most + 1)])


def details(run: Run, race: Race) -> tuple[plot.Node, plot.Choice]:
    """The panels, and the choice between two of them."""
    W, most = race.shown.outputs.channel, len(race.chance.picks)
    data, across = race.data, count_axis(race)
    gains, best = landmark_gains(W, race.shown.picks), run.keep(_optima, W, most)
    heights = np.r_[0, gains]
    taken = np.where(np.arange(len(heights)) <= race.counts[:, None], heights, 0)
    layers = [plot.bars(heights, "faint", name="gains"), plot.bars(taken, plot.ACCENT, jumps=True)]
    up = Axis((0, 1.1 * heights.max() or 1), "nats")
    lower = [Panel("nats", across, up, layers, "What each pick adds", when={"lower": GAINS})]
    lower.append(_expansion(race))
    if best is not None:
        lower.append(_optimum(gains.cumsum(), best[: len(gains)], across))
    facts = (
        f"Trained on {len(data.Y):,} rows, and scored on {len(data.Y_test):,} others. "
        "The error is the RMSE over all outputs, in "
        f"{'standard deviations' if np.ndim(data.unit) else 'their own units'}."
    )
    row = Row([_rules(race.rules, across), plot.Stack(lower)])
    choice = plot.Choice("lower", "Show", [GAINS, EXPANSION, OPTIMUM][: len(lower)])
    return plot.Column([row, plot.Label(facts, "muted")]), choice


def _rules(rules: list[Picker], across: Axis) -> plot.Node:
    colors = dict(zip(RULES, plot.PALETTE, strict=False))
    lines = [Lines(np.c_[: len(k.error), np.sqrt(k.error)], colors[k.name], 0.16) for k in rules]
    errors = np.sqrt([rule.error for rule in rules])
    up = Axis((0.95 * errors.min(), 1.05 * errors.max() or 1), "error")
    keys = [plot.Key(rule.name, line) for rule, line in zip(rules, lines, strict=True)]
    return plot.Column(
        [Panel("rules", across, up, lines, "Each rule", least=18), plot.Legend(keys)]
    )


def _optimum(reached: Array, best: Array, across: Axis) -> Panel:
    """Eq. 5 for the picks, as a share of the best that any set of that size reaches."""
    shares, bound = np.divide(reached, best, np.ones_like(best), where=best > 0), 1 - 1 / np.e
    layers: list[Layer] = [
        plot.level(bound, across, name="bound"),
        Text((0.5, bound), "1 − 1/e, greedy's guarantee", "muted", offset=(0, 0.8)),
        Lines(np.c_[1 : len(shares) + 1, shares], plot.ACCENT, 0.2, name="share"),
    ]
    titles = [f"{plot.percent(share)} of the best set's information" for share in shares]
    up = Axis((min(0.45, shares.min(initial=1) - 0.05), 1.05), "", {0.5: "50 %", 1: "100 %"})
    return Panel(
        "optimum", across, up, layers, by(titles or [""], "frame"), when={"lower": OPTIMUM}
    )


def _expansion(race: Race) -> Panel:
    """The model's weights in standard deviations, so that outputs in any units compare."""
    model, spread = race.model, race.shown.outputs.scale
    A = model.expansion_ * spread[model.landmarks_, None] / spread
    image = plot.Image(A, (0, 1, 0, 1), "BrBG", (-1, 1), name="expansion")
    across, up = plot.bare((0, 1), "outputs"), plot.bare((1, 0), f"{len(A)} landmarks")
    return Panel(
        "expansion", across, up, [image], "Weights A: green +, brown −", when={"lower": EXPANSION}
    )
