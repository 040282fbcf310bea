"""The answer in sentences, with all that a reader should know before trusting it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from relviz.tables import _columns as columns
from relviz.tables._folds import Sample
from relviz.tables._prepare import Problem
from relviz.tables._series import follows_order
from relviz.tables.reading import listing

NOTHING = "The analysis found nothing that chance would not explain."
WEAK = {"AUC": 0.6, "R²": 0.1}
OUTDONE = {"AUC": 0.15, "R²": 0.3}
SUSPECTS = 5  # the leading variables, among which a leak would be
FEW = 40


def decimals(value: float) -> str:
    return f"{round(value, 2) + 0:.2f}".replace("-", "−")


def spread(values: pd.Series) -> str:
    return f"{round(100 * values.mean(), 1) + 0:.1f} ± {100 * values.std():.1f} %".replace("-", "−")


def is_weak(quality: pd.DataFrame) -> bool:
    return bool(quality.iloc[0].max() < WEAK[quality.index[0]])


def finding(real: bool, quality: pd.DataFrame, sample: Sample) -> str:
    if real:
        return f"The pattern is real{' but weak' * is_weak(quality)}."
    groups = int(sample.groups.max()) + 1
    few = f" With {groups} independent rows or groups, even a strong pattern may go unproved."
    return f"{NOTHING} Do not read meaning into the ranking or the pictures.{few * (groups < FEW)}"


def evidence(p: float, quality: pd.DataFrame) -> str:
    """The test, and the first figure beside a forest's."""
    measure, (ours, forest) = quality.index[0], quality.iloc[0].map(decimals)
    value = f"{p:.2f}" if p >= 0.01 else f"at most {np.ceil(1000 * p) / 1000:.3f}"
    return (
        f"Against shuffled targets, the p-value is {value}. "
        f"On held-out rows, {measure} is {ours}, beside a random forest's {forest}."
    )


def recalls(quality: pd.DataFrame) -> str:
    each = [
        f"{decimals(ours)} ({decimals(forest)}) for {name.removeprefix('recall of ')!r}"
        for name, ours, forest in quality.iloc[1:].itertuples()
    ]
    more = f", and {len(each) - 8} more in the table of figures" * (len(each) > 8)
    return f"Recall, with the forest's, is {', '.join(each[:8])}{more}." * bool(each)


def cautions(
    problem: Problem, sample: Sample, ranking: pd.DataFrame, quality: pd.DataFrame, real: bool
) -> Iterator[str]:
    """The gravest first."""
    ours, forest = quality.iloc[0]
    if real and not is_weak(quality) and forest - ours > OUTDONE[quality.index[0]]:
        yield "A forest does far better than this model, so the ranking may miss what matters."
    leaders = ranking.index[ranking["relevance"] > 0][: SUSPECTS * real]
    values, target = problem.values.iloc[problem.usable], problem.targets.iloc[problem.usable]
    for name in [name for name in leaders if _copies_target(problem, sample, name)]:
        yield f"{name!r} nearly copies the target: if it was derived from it, drop it."
    for name in [name for name in leaders if follows_order(values[name])]:
        yield f"{name!r} follows the row order: if it only numbers the rows, drop it."
    if problem.subjects is not None:
        yield f"Rows with the same {problem.subjects.name!r} were held out together, as a group."
    if sample.series:
        way_out = ' If they are only sorted, set folds="shuffled".' * (not real)
        yield f"The rows form a series, so drift that they share does not count.{way_out}"
    if wild := [d.about for d in problem.decisions if columns.WILD in d.decision]:
        yield f"Wild cells in {listing(wild, 3)} were taken as missing."
    for tiny in (d for d in problem.decisions if d.option == "min_class_size"):
        yield f"Of {tiny.about!r}, the analysis {tiny.decision.partition(' in all')[0]}."
    aside = [d for d in problem.decisions if d.option == "keep" and "set aside" in d.decision]
    if aside and (is_weak(quality) or not real):
        names = listing([d.about for d in aside], 3)
        yield f"Set aside: {names}. The option keep overrides this."
    if problem.classes is not None and problem.measured:
        yield f"{target.columns[0]!r} was cut into {len(problem.classes.categories)} bins."


def _copies_target(problem: Problem, sample: Sample, name: str) -> bool:
    """Whether one variable, by itself, all but gives a target."""
    whole = problem.values if columns.is_numeric(problem.values[name]) else problem.table.typed
    column, targets = whole[name].iloc[sample.rows], problem.targets.iloc[sample.rows]
    if problem.measured and columns.is_numeric(column):
        x, Y = (columns.normal_scores(part.to_numpy()) for part in (column, targets))
        lengths = np.linalg.norm(x) * np.linalg.norm(Y, axis=0)
        if (np.abs(x @ Y) > 0.98 * lengths).any():
            return True
    if problem.classes is None:
        return False
    y, codes = problem.classes.codes[sample.rows], pd.factorize(column, sort=True)[0]
    wrong = 1 - np.bincount(y).max() / len(y)
    if not columns.is_numeric(column) or codes.max() <= y.max() + 1:
        return bool(1 - pd.crosstab(codes, y).max(axis=1).sum() / len(y) <= 0.12 * wrong)
    tree = DecisionTreeClassifier(max_leaf_nodes=int(y.max()) + 1).fit(codes[:, None], y)
    return bool(1 - tree.score(codes[:, None], y) <= 0.04 * wrong)
