"""What the picture of a training says at each frame."""

import numpy as np

from relviz.explore import _relevance as shared
from relviz.explore._training._replay import Replay
from relviz.metric import RelevanceMetric
from relviz.plot import number, percent, subscript
from relviz.slices import Rows


def headline(replay: Replay, k: int, right: Replay | None = None) -> str:
    """`right` is the right rule's run, if `replay` is that of a student's own."""
    if right and not np.ptp(replay.centres, axis=0).any():
        return "Your rule does not move the centres"
    if right:
        more = shared.more_or_less(replay.information[k], right.information[k])
        learns = "as much as" if more == "no more" else f"{more} than"
        return f"Your rule learns {learns} the right one"
    if not k:
        return "The centres have yet to learn where the classes change"
    if (more := shared.more_or_less(replay.information[k], replay.information[0])) != "more":
        return f"The centres know {more} of the class than at their start"
    useless = shared.useless_variables(replay.rows)
    now, then = (replay.metrics[i].feature_importances_[useless].sum() for i in (k, 0))
    less = f", and rely less on {shared.listed(replay.rows, useless)}" if now < then else ""
    return f"The centres learn the classes{less}"


def note(replay: Replay, k: int, right: Replay | None = None) -> str:
    """The numbers behind the headline, and what the marks are."""
    hold = f"centres (big dots) hold {percent(replay.information[k])} of the information"
    if right:
        return f"Your {hold}; the right rule’s, {percent(right.information[k])}.\n"
    if useless := shared.useless_variables(replay.rows):
        share = percent(replay.metrics[k].feature_importances_[useless].sum())
        hold += f"; the relevance of {shared.listed(replay.rows, useless)} is {share}"
    return f"The {hold}.\n"


def outcome(model: RelevanceMetric, rows: Rows) -> str:
    """The note's second line, which is the same at every frame."""
    if callable(model.rule) and model.weight_decay:
        return "Besides the rule, weight decay pulls them toward the middle."
    aim = (
        " This rule fits p(c|x), and does not aim at I(C;V)." if model.rule == "likelihood" else ""
    )
    if shared.has_true_metric(rows):
        match = percent(shared.match(model, rows))
        return f"In the end their segments match {match} of the true metric.{aim}"
    return f"In the end they are {shared.held_out_score(model, rows)}.{aim}"


def equation(replay: Replay, k: int) -> str:
    """The update that led to frame k, with its own numbers."""
    model, rows = replay.model, replay.rows
    assert model.history_
    update = model.history_.updates[k] if model.history_.updates else None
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
