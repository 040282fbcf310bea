"""Landmark selection and expansion beside their plain peers, and their errors on real tables."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale

from relviz import LandmarkRegressor, select_landmarks
from relviz.datasets import make_landmarks
from relviz.equations import best_landmarks, expansion_matrix
from relviz.landmarks import RULES
from tests.benchmarks.measure import Row, peak_megabytes, seconds

SHARES = (0.1, 0.25, 0.5)
RANDOM_DRAWS = 5
LASSO_PENALTY = 1e-3


def run(tables):
    yield greedy_speed()
    yield expansion_speed()
    yield from scaling()
    yield from synthetic()
    yield from real(tables)


def slogdet_picks(B, n):
    picks = []
    for size in range(1, n + 1):
        identity, scores = np.eye(size), np.full(len(B), -np.inf)
        for k in set(range(len(B))) - set(picks):
            rows = B[[*picks, k]]
            scores[k] = np.linalg.slogdet(identity + rows @ rows.T)[1]
        picks.append(int(scores.argmax()))
    return picks


def greedy_speed():
    B, plain = np.random.default_rng(0).normal(size=(10_000, 50)), []
    ours = seconds(lambda: select_landmarks(B, 40))
    peer = seconds(lambda: plain.extend(slogdet_picks(B, 40)), repeats=1)
    same = plain == list(select_landmarks(B, 40)[0])
    return Row(
        "Greedy, 40 of 10,000 outputs, 50 inputs",
        f"{ours * 1e3:.0f} ms, {peer / ours:,.0f} x, {'same' if same else 'other'} picks",
        f"`slogdet` loop {peer:.1f} s",
    )


def expansion_speed():
    X, Y = make_landmarks(random_state=0)
    model = LandmarkRegressor(40).fit(X, Y)
    outputs = (model.predict_ridge(X) - Y.mean(axis=0)) / Y.std(axis=0)
    landmarks, counts, plain = outputs[:, model.landmarks_], range(1, 41), []

    def fit_each():
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            plain.extend(
                Lasso(LASSO_PENALTY).fit(landmarks[:, :c], outputs).coef_.T for c in counts
            )

    def objective(A):
        error = np.sum((outputs - landmarks[:, : len(A)] @ A) ** 2) / (2 * len(X))
        return error + LASSO_PENALTY * np.abs(A).sum()

    def sweep():
        # As in the estimator, a few rows with the same second moments stand for all.
        rows = np.linalg.qr(outputs, mode="r")[: X.shape[1]] * np.sqrt(X.shape[1] / len(X))
        A, picked = np.zeros((40, outputs.shape[1])), rows[:, model.landmarks_]
        for c in counts:
            A[:c] = expansion_matrix(picked[:, :c], rows, start=A[:c], tolerance=0.1)
            yield A[:c].copy()

    ours, peer = seconds(lambda: list(sweep())), seconds(fit_each, repeats=1)
    excess = max(objective(A) / objective(B) for A, B in zip(sweep(), plain, strict=True)) - 1
    return Row(
        "All 40 expansions of a sweep",
        f"{ours:.2f} s, {peer / ours:.0f} x, objective at worst {excess:+.2%}",
        f"`Lasso` for each {peer:.1f} s",
    )


def scaling():
    X, Y = make_landmarks(random_state=0)
    sweeps = seconds(lambda: [LandmarkRegressor(rule=r).sweep(X, Y, 40) for r in RULES])
    yield Row("Sweep of five rules to 40 landmarks", f"{sweeps:.2f} s")
    few, many = (
        seconds(partial(LandmarkRegressor().fit, *make_landmarks("paper", n, 20, 30, 5, 0.5, 0)), 1)
        for n in (20_000, 200_000)
    )
    yield Row(
        "`LandmarkRegressor.fit`, 200,000 rows",
        f"{many:.1f} s, {many / few:.1f} x",
        f"20,000 rows {few:.2f} s",
    )
    for features in (50, 500):
        peak = peak_megabytes(
            "from relviz import LandmarkRegressor, datasets\n"
            f"X, Y = datasets.make_landmarks('paper', 300, {features}, 20_000, random_state=0)\n"
            "LandmarkRegressor().fit(X, Y).predict(X)"
        )
        work = f"Peak memory, 20,000 outputs on 300 x {features}"
        yield Row(work, f"{peak:.0f} MB")


def synthetic():
    shares = []
    for seed in range(20):
        X, Y = make_landmarks(n_features=6, n_outputs=16, n_landmarks=16, random_state=seed)
        model = LandmarkRegressor(5).fit(X, Y)
        shares.append(model.gains_.sum() / best_landmarks(model.channel_, 5)[1])
    yield Row(
        "Greedy's share of the exhaustive optimum, 5 of 16 outputs, 6 inputs, 20 problems",
        f"mean {np.mean(shares):.1%}, worst {min(shares):.1%}",
        f"the bound, {1 - 1 / np.e:.0%}",
    )
    for scenario in ("paper", "decoys", "loners"):
        problems = (make_landmarks(scenario, random_state=seed) for seed in range(20))
        right = sum(LandmarkRegressor().fit(*problem).n_landmarks_ == 15 for problem in problems)
        yield Row(f"Automatic count, `{scenario}`", f"right on {right} of 20 seeds")


def regression_tables(folder):
    """Every CSV with x_* and y_* columns. With no folder, the digits, top half to bottom half."""
    if folder is None:
        yield "digits", *np.hsplit(load_digits().data, 2)
        return
    for path in sorted(folder.rglob("*.csv")):
        table = pd.read_csv(path, usecols=lambda name: name.startswith(("x_", "y_")))
        X, Y = table.filter(regex="^x_"), table.filter(regex="^y_")
        if X.size and Y.size:
            yield path.stem, X.to_numpy(float), Y.to_numpy(float)


def held_out(X, Y, counts):
    """RMSE over five unshuffled folds, on standardised outputs, as a ratio to full ridge's."""
    Y = scale(Y)
    errors, automatic = dict.fromkeys([*RULES, "auto", "ridge"], 0.0), []
    for train, test in KFold(5).split(X):
        for rule in RULES:
            draws = range(RANDOM_DRAWS if rule == "random" else 1)
            sweeps = [
                LandmarkRegressor(rule=rule, random_state=draw).sweep(
                    X[train], Y[train], counts[-1]
                )
                for draw in draws
            ]
            errors[rule] += np.array(
                [
                    [np.sum((s[c - 1].predict(X[test]) - Y[test]) ** 2) for c in counts]
                    for s in sweeps
                ]
            )
        model = LandmarkRegressor().fit(X[train], Y[train])
        errors["auto"] += np.sum((model.predict(X[test]) - Y[test]) ** 2)
        errors["ridge"] += np.sum((model.predict_ridge(X[test]) - Y[test]) ** 2)
        automatic.append(model)
    ratios = {name: np.sqrt(error / errors["ridge"]) for name, error in errors.items()}
    return {rule: ratios[rule].mean(axis=0) for rule in RULES}, ratios["auto"], automatic


def real(folder):
    wins, at_half = [], []
    for name, X, Y in regression_tables(folder):
        counts = [max(1, round(share * Y.shape[1])) for share in SHARES]
        ratios, auto, models = held_out(X, Y, counts)
        better = np.minimum(ratios["information"], ratios["coverage"])
        wins += list(better < ratios["random"])
        at_half.append(better[-1])
        cells = [f"`{rule}` {', '.join(f'{r:.3f}' for r in ratios[rule])}" for rule in RULES]
        work = f"{name}: RMSE / ridge's at {', '.join(map(str, counts))} of {Y.shape[1]} outputs"
        yield Row(work, "; ".join(cells[:3]), "; ".join(cells[3:]))
        chosen = [model.n_landmarks_ for model in models]
        yield Row(
            f"{name}: RMSE / ridge's at the automatic count",
            f"{auto:.3f} with {min(chosen)} to {max(chosen)}",
        )
    if wins:
        yield Row(
            "The better of `information` and `coverage` beats `random`",
            f"{sum(wins)} of {len(wins)} cases",
            f"mean of {RANDOM_DRAWS} draws",
        )
        yield Row(
            "The same, at half of the outputs",
            f"at worst {max(at_half):.3f} x",
            "full ridge",
        )
