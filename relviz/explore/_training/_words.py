"""What the picture of a training says at each frame."""

import numpy as np

from relviz.explore import _relevance as shared
from relviz.explore._training._replay import Replay
from relviz.plot import number, percent, subscript


def headline(replay: Replay, k: int, right: Replay | None = None) -> str:
    """`right` is the right rule's run, if `replay` is that of a student's own."""
    rows, state = replay.rows, replay.states[k]
    if why := shared.no_pattern(rows):
        return f"{why}, so the centres have nothing to find"
    hold = f"centres hold {percent(state.information)} of the information"
    if right:
        return f"Your {hold}; the right rule’s, {percent(right.states[k].information)}"
    if replay.guessing:
        return f"On {len(rows.X_test):,} held-out rows, this run cannot be told from guessing"
    if rows.truth:
        return f"The {hold}{shared.useless_share(state.metric, rows)}"
    return f"The {hold}: {percent(state.score)} right on held-out rows"


def note(replay: Replay, k: int) -> str:
    if shared.no_pattern(replay.rows):
        return "Any segment in the slices is noise."
    if replay.model.rule == "likelihood":
        return "This rule fits p(c|x) directly, and does not aim at I(C;V)."
    if shared.has_true_metric(replay.rows):
        return (
            f"Segments: their metric, matching {percent(replay.states[k].score)} of the true one."
        )
    return "Segments: the way the class changes."


def caption(replay: Replay, k: int) -> str:
    name = "Step" if replay.states[-1].update else "Iteration"
    return f"{name} {replay.states[k].metric.n_iter_:,}"


def equation(replay: Replay, k: int) -> str:
    """The update that led to frame k, with its own numbers."""
    model, rows, update = replay.model, replay.rows, replay.states[k].update
    if not k:
        return "The centres are at their start."
    if not update:
        goal = "eq. 4" if model.rule == "batch" else "the likelihood, and not I(C;V)"
        return f"L-BFGS, on all rows, climbs {goal}."
    j, rival = subscript(update.j + 1), subscript(update.l + 1)
    drawn = f"For a row x of {rows.classes[rows.y[update.row]]}, y(x) draws"
    if update.j == update.l:
        return f"{drawn} w{j} twice: log 1 = 0, and nothing moves."
    second = "stays, as printed" if model.rule == "paper" else f"−= r (x − w{rival})"
    rule = f"w{j} += r (x − w{j}) and w{rival} {second}"
    return (
        f"{drawn} w{j} and w{rival}.\nr = α log(p(c|v{j}) / p(c|v{rival})) = "
        f"{number(update.rate)} × log({update.p_j:.3f} / {update.p_l:.3f}) = "
        f"{number(update.rate * np.log(update.p_j / update.p_l))}\n"
        f"{'Your rule acts' if callable(model.rule) else rule}."
    )
