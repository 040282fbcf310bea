"""explore.landmarks: a few outputs that stand for all the rest."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from warnings import warn

from numpy.typing import ArrayLike

from relviz.explore._base import (
    NEW_SEED,
    Action,
    Changes,
    Control,
    Exhibit,
    Gesture,
    Menu,
    Preset,
    Run,
    Slider,
    explorer,
)
from relviz.explore._landmarks._board import Board
from relviz.explore._landmarks._data import simulate, split
from relviz.explore._landmarks._details import OPTIMUM, details
from relviz.explore._landmarks._race import run_race
from relviz.explore._landmarks._scene import race_scene
from relviz.fitting import check_choice, check_columns
from relviz.landmarks import RULES, Columns, Rule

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
        {"lower": OPTIMUM},
    ),
}


@explorer(
    controls={
        "scenario": Menu("Scenario", ("paper", "decoys", "loners", "plate")),
        "picks": Action("Pick by hand", lambda view: {"picks": view.settings["keep"], "keep": ()}),
        "keep": Action(
            "Let the rule go on", lambda view: {"keep": view.settings["picks"], "picks": None}
        ),
        "random_state": NEW_SEED,
        "n_landmarks": Slider("True count", 2, 30, auto=15),
        "n_outputs": Slider("Outputs", 16, 200, auto=100),
        "noise": Slider("Noise", 0, 4, 0.05),
        "n_samples": Slider("Samples", 30, 2000, log=True),
    },
    front=("scenario", "rule", "keep", "picks"),
    data=("X", "Y"),
    presets=PRESETS,
    behind_details=("lower",),
    resets={
        "scenario": ["n_outputs", "n_landmarks", "grid", "picks", "keep", "failed"],
        "n_outputs": ["picks", "keep", "failed"],
    }
    | {name: ["failed"] for name in ("rule", "picks", "keep", "random_state")},
)
def landmarks(
    run: Run,
    X: ArrayLike | None = None,
    Y: ArrayLike | None = None,
    *,
    scenario: str = "paper",
    rule: Rule = "auto",
    n_landmarks: int | str = "auto",
    n_outputs: int | str = "auto",
    noise: float = 0.5,
    n_samples: int = 500,
    max_landmarks: int | str = "auto",
    grid: tuple[int, int] | None = None,
    picks: Columns = None,
    keep: Columns = (),
    failed: Columns = (),
    random_state: int = 0,
) -> Exhibit:
    """Add landmark outputs one by one, and watch the rest follow. Frame k has k + 1 landmarks.

    The curves are held-out errors, and "at random" is the mean of ten draws. They expand by ridge
    with one penalty, so they can differ a little from the model's own error.

    Parameters
    ----------
    X, Y : your inputs and outputs, of which a quarter are held out
        With Y alone, as on the plate, landmarks are measured and not predicted, and NaN is a gap,
        which is not scored. Errors count in each output's standard deviations, unless the outputs
        form a `grid`.
    scenario, n_outputs, noise, n_samples : without data, as in `datasets.make_landmarks`
        With your data they have no effect, and warn of it.
    rule : "auto", a rule of the estimators, or a function like `equations.greedy_step`
        "auto" is "information", or with Y alone "coverage". A function races "information".
    n_landmarks : the scenario's true count; with data or on the plate, the count to use
    max_landmarks : where the sweep ends, at most 60
    grid : (rows, columns), if the outputs form a picture
    picks : outputs picked by hand, by name or position, which race the rule; `[]` starts with none
    keep : measured outputs that are placed first; the rule goes on from them
    failed : the rule's measured picks that give no reading, so that the rest stand in
    random_state : int
    preset : "too few landmarks", "the rule as printed" or "a small problem", optional
    controls : bool, or the names of the controls to offer
    **view : `frame`, `details`, `landmark` or `lower`

    Returns
    -------
    Explorer
        `model` is the fitted `LandmarkRegressor`, or `LandmarkSelector` if landmarks are measured.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.landmarks(n_outputs=20, n_landmarks=4)
    >>> view.model.n_landmarks_
    4
    """
    seed, count, plate = random_state, n_landmarks, scenario == "plate" and Y is None
    own = X is not None or Y is not None
    rules = ("auto", *(name for name in RULES if name != "paper" or X is not None or not own))
    if not callable(rule):
        check_choice("rule, unless it is a function,", rule, rules)
    if own:
        for name in run.given.intersection(SIMULATED):
            warn(f"{name} describes simulated outputs, and has no effect on yours.", stacklevel=2)
        data = run.keep(split, X, Y, grid, seed)
    else:
        sizes = {"n_outputs": n_outputs, "noise": noise, "n_samples": n_samples}
        if not plate:
            sizes["n_landmarks"], count = n_landmarks, "auto"
        data = run.keep(simulate, scenario, plate and rule != "paper", grid, seed, **sizes)
    measured, error = data.X is None, ""
    mine = None if picks is None else check_columns("picks", picks, data.names)
    first, out = (
        check_columns("keep", keep, data.names),
        check_columns("failed", failed, data.names),
    )
    if (first or out) and (mine is not None or not measured):
        raise ValueError("keep and failed need measured landmarks, as on the plate, and no picks.")
    race_under = partial(run_race, run, data, mine, first, out, count, max_landmarks, seed)
    try:
        race = race_under(rule)
    except ValueError as fault:
        if not callable(rule):
            raise
        race, error = race_under("information"), str(fault)
    board = Board(data)

    def respond(gesture: Gesture) -> Changes | None:
        """A click knocks out a rule's measured pick, or adds to yours. A second undoes it."""
        if gesture.kind != "click":
            return None
        placed = race.shown.picks[: gesture.frame + 1].tolist() if measured and mine is None else []
        before = mine or first
        output = board.nearest(gesture.point, placed or before)
        if output in placed:
            return {"failed": _toggled(out, output)}
        return {"picks": _toggled(before, output), "keep": (), "frame": -1}

    controls: dict[str, Control] = {"rule": Menu("Rule", rules)}
    if picks is not None:
        controls["picks"] = Action("Back to the rule", lambda _: {"picks": None})
    idle = dict.fromkeys(SIMULATED, own) | {"n_landmarks": own or plate, "n_outputs": own or plate}
    idle["rule" if measured and picks else "keep"] = True  # they share a place
    scene = race_scene(race, board, *details(run, race))
    return Exhibit(scene, race.model, {}, controls, respond, idle=idle, error=error)


def _toggled(outputs: Sequence[int], output: int) -> list[int]:
    return [k for k in outputs if k != output] if output in outputs else [*outputs, output]
