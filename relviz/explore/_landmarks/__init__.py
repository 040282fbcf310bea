"""explore.landmarks: a few outputs that stand for all the rest."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from relviz.explore._base import (
    NEW_SEED,
    Action,
    Exhibit,
    Gesture,
    Menu,
    Preset,
    Run,
    Slider,
    explorer,
)
from relviz.explore._landmarks._board import Board
from relviz.explore._landmarks._details import GAINS, OPTIMUM, details, optima
from relviz.explore._landmarks._problem import Problem, held_out, simulated
from relviz.explore._landmarks._race import Entry, Race, baselines, fit, following, judged, study_of
from relviz.explore._landmarks._scene import race_scene
from relviz.fitting import check_choice, check_number
from relviz.landmarks import RULES, Rule, Study, pick
from relviz.plot import Choice

MOST_LANDMARKS, PLATE_COUNT = 60, 12
MOST_GROUPED = 200  # outputs, past which the group lasso runs only if it is asked for
SIMULATED = ("scenario", "n_outputs", "noise", "n_samples")

PRESETS = {
    "too few landmarks": Preset(
        "Each landmark is well chosen, yet the error is far above the noise. "
        "Good picks do not mean enough picks: look for the count where the error stops falling.",
        {},
        {"frame": 7},
    ),
    "the rule as printed": Preset(
        "As printed, eq. 5 takes every output to have unit noise. Past the true 15, the decoys' "
        "noise passes for signal: decoys are picked, and the error rises again.",
        {"rule": "paper", "scenario": "decoys"},
        {"frame": 24},
    ),
    "a small problem": Preset(
        "With 16 outputs every subset can be tried. Submodularity promises greedy 63 % of the best "
        "value of eq. 5, and in practice it comes much closer.",
        {"n_outputs": 16, "n_landmarks": 5},
        {"lower": OPTIMUM, "details": True},
    ),
}


def _revise(settings: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Picks belong to one problem, and the plate has sizes of its own."""
    if {"scenario", "n_outputs"} & set(changes) and settings["picks"] is not None:
        changes = {"picks": ()} | changes
    if (changes.get("scenario", settings["scenario"]) == "plate") != (
        settings["scenario"] == "plate"
    ):
        changes = {"n_outputs": "auto", "n_landmarks": "auto", "grid": None} | changes
    return changes


@explorer(
    controls={
        "scenario": Menu("Scenario", ("paper", "decoys", "loners", "plate")),
        "rule": Menu("Rule", ("auto", *RULES)),
        "picks": Action("Pick by hand", lambda _: {"picks": ()}),
        "random_state": NEW_SEED,
        "n_landmarks": Slider("True count", 2, 30, auto=15),
        "n_outputs": Slider("Outputs", 16, 200, auto=100),
        "noise": Slider("Noise", 0, 4, 0.05),
        "n_samples": Slider("Samples", 30, 2000, log=True),
    },
    front=("scenario", "rule", "picks"),
    data=("X", "Y"),
    presets=PRESETS,
    revise=_revise,
)
def landmarks(
    run: Run,
    X: Any = None,
    Y: Any = None,
    *,
    scenario: str = "paper",
    rule: Rule = "auto",
    n_landmarks: int | str = "auto",
    n_outputs: int | str = "auto",
    noise: float = 0.5,
    n_samples: int = 500,
    max_landmarks: int | str = "auto",
    grid: tuple[int, int] | None = None,
    picks: Sequence[int] | None = None,
    random_state: int | None = 0,
) -> Exhibit:
    """Add landmark outputs one by one, and watch the rest follow. Frame k has k + 1 landmarks.

    Parameters
    ----------
    X, Y : your inputs and outputs, of which a quarter are held out
        With Y alone, as on the plate, landmarks are measured and not predicted.
    scenario, n_outputs, noise, n_samples : without data, as in `datasets.make_landmarks`
    rule : "auto", a rule of the estimators, or a function like `equations.greedy_step`
        "auto" is "information", or with Y alone "coverage". A function races "information".
    n_landmarks : the scenario's true count; with data or on the plate, the count to use
    max_landmarks : where the sweep ends, at most 60
    grid : (rows, columns), if the outputs form a picture
    picks : outputs picked by hand, which race the rule; `[]` starts with none

    `model` is the fitted `LandmarkRegressor` or `LandmarkSelector`. `view` takes `frame`,
    `landmark`, `lower` and, with a grid, `example`.
    """
    seed, count = random_state or 0, n_landmarks
    if X is None and Y is None:
        sizes = {"n_outputs": n_outputs, "noise": noise, "n_samples": n_samples}
        if scenario != "plate":
            sizes["n_landmarks"], count = n_landmarks, "auto"
        problem = run.keep(simulated, scenario, grid, seed, **sizes)
    elif unused := [name for name in SIMULATED if name in run.given]:
        raise ValueError(f"{unused[0]} describes simulated outputs. With your own, leave it out.")
    else:
        problem = run.keep(held_out, X, Y, grid, seed)
    rules = [name for name in RULES if name != "paper" or problem.X is not None]
    if not callable(rule):
        check_choice("rule, unless it is a function,", rule, ("auto", *rules))
    usual = "coverage" if problem.X is None and not callable(rule) else "information"
    rule = usual if rule == "auto" else rule
    named = usual if callable(rule) else rule
    mine = None if picks is None else _checked(picks, len(problem.names))

    run.stage("Choosing landmarks…", 0, 0.3)
    model, most = run.keep(_suggest, problem, named, count, max_landmarks, seed)
    study = run.keep(study_of, problem, model)
    repaired = run.keep(_study, problem, "information") if named == "paper" else study

    def entry(rule: Rule, name: str) -> Entry:
        studied = run.keep(_study, problem, "paper") if rule == "paper" else repaired
        return run.keep(_entry, run, problem, studied, rule, name, most, seed)

    shown = entry(rule, "your rule" if callable(rule) else "greedy" if rule == usual else named)
    rival = None if rule == usual else entry(usual, "greedy" if callable(rule) else usual)
    if mine is not None:
        if len(mine) > most:
            raise ValueError(
                f"The sweep ends at {most} picks. Take one back, or raise max_landmarks."
            )
        shown, rival = judged(problem, repaired, mine, "you"), shown
    own = mine is not None or callable(rule)
    if own and len(shown.picks):
        count = model.n_landmarks_ if mine is None else len(mine)
        model = fit(problem, following(shown.picks), count, seed)
        model.rule = rule if mine is None else model.rule
    chance, full = run.keep(baselines, problem, repaired, most, seed)
    race = Race(problem, model, rule, shown, rival, own, chance, full)

    skipped = {"paper": problem.measures(rule), "group_lasso": len(problem.names) > MOST_GROUPED}
    others = [entry(name, name) for name in rules if name == rule or not skipped.get(name)]
    best = run.keep(optima, shown.study.outputs.channel, most)
    lower = Choice("lower", "Picks", [GAINS] if best is None else [GAINS, OPTIMUM])
    board = run.keep(Board, problem)

    def respond(gesture: Gesture) -> dict[str, Any] | None:
        """A click adds the nearest output to the picks on show, or takes it back."""
        if gesture.kind != "click":
            return None
        before = [] if mine is None else mine[: gesture.frame + 1].tolist()
        output = board.nearest(gesture.point)
        after = [k for k in before if k != output] if output in before else [*before, output]
        return {"picks": after[:most], "frame": max(0, len(after[:most]) - 1)}

    controls: dict[str, Any] = {"rule": Menu("Rule", ("auto", *rules))}
    if not problem.truth or problem.plate:
        controls |= dict.fromkeys(("n_landmarks", *(["n_outputs"] if problem.plate else SIMULATED)))
    if mine is not None:
        controls["picks"] = Action("Back to the rule", lambda _: {"picks": None})
    scene = race_scene(race, board, details(race, others, best), [lower])
    return Exhibit(scene, model, controls=controls, respond=respond)


def _checked(picks: Any, n_outputs: int) -> np.ndarray:
    if np.ndim(picks) != 1 or len(set(picks)) < len(picks):
        raise ValueError(f"picks must be a list of different outputs' numbers; got {picks!r}.")
    return np.array([check_number("Each pick", k, 0, n_outputs - 1) for k in picks], dtype=np.intp)


def _suggest(problem: Problem, rule: str, count: Any, most: Any, seed: int) -> tuple[Any, int]:
    """The model, and where the sweep ends. The model's count is never past that."""
    limit = min(MOST_LANDMARKS, len(problem.names))
    given = check_number("max_landmarks", most, 1, MOST_LANDMARKS, auto=0)
    limit = min(limit, given or limit)
    check_number("n_landmarks", count, 1, limit, auto=0)
    model = fit(
        problem, rule, min(PLATE_COUNT, limit) if problem.plate and count == "auto" else count, seed
    )
    if model.n_landmarks_ > limit:
        model = fit(problem, rule, limit, seed)
    true = len(problem.truth.landmarks) if problem.truth else 0
    return model, min(limit, given or max(30, true + 15, model.n_landmarks_ + 10))


def _study(problem: Problem, rule: str) -> Study:
    return Study.predicted(problem.X, problem.Y, problem.X_test, rule)


def _entry(
    run: Run, problem: Problem, study: Study, rule: Rule, name: str, most: int, seed: int
) -> Entry:
    report = run.stage("Running your rule…", 0.3, 1) if callable(rule) else float
    return judged(problem, study, pick(rule, study.outputs, most, seed, report), name)
