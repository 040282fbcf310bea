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
    if right:
        if not replay.moves:
            return "Your rule does not move the centres"
        more = shared.more_or_less(state.information, right.states[k].information)
        learns = "as much as" if more == "no more" else f"{more} than"
        return f"Your rule learns {learns} the right one"
    if replay.guessing:
        return f"On {len(rows.X_test):,} held-out rows, this run cannot be told from guessing"
    if not k:
        return "The centres have yet to learn where the classes change"
    start, useless = replay.states[0], shared.useless_variables(rows)
    if (more := shared.more_or_less(state.information, start.information)) != "more":
        return f"The centres know {more} of the class than at their start"
    now, then = (each.metric.feature_importances_[useless].sum() for each in (state, start))
    less = f", and rely less on {shared.listed(rows, useless)}" if now < then else ""
    return f"The centres learn the classes{less}"


def note(replay: Replay, k: int, right: Replay | None = None) -> str:
    """The numbers behind the headline, and what the marks are."""
    rows, state = replay.rows, replay.states[k]
    if shared.no_pattern(rows):
        return "Big dots: neurons’ centres. Any segment in the slices is noise."
    hold = f"centres (big dots) hold {percent(state.information)} of the information"
    if right:
        decay = "\nBesides the rule, weight decay pulls them toward the middle."
        decay = decay if replay.model.weight_decay else ""
        return f"Your {hold}; the right rule’s, {percent(right.states[k].information)}.{decay}"
    score = f"{percent(state.score)} right on held-out rows"
    if rows.truth:
        score = "Segments: the way the class changes"
    if shared.has_true_metric(rows):
        score = f"Their segments match {percent(state.score)} of the true metric"
    if replay.model.rule == "likelihood":
        score += ". This rule fits p(c|x), and does not aim at I(C;V)"
    return f"The {hold}{shared.useless_share(state.metric, rows)}.\n{score}."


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
