"""What is true at each count, in words."""

import numpy as np

from relviz.explore._landmarks._race import Entry, Race
from relviz.plot import number, percent

FLAT = 0.02  # the share of the whole fall in RMSE that may be left where the error stops falling
CLEAR = 1.05  # the ratio of two RMSEs that is worth a word
METHODS = {
    "information": "Each dot is picked where the least is known so far.",
    "coverage": "Each pick explains most of what the others leave.",
}


def headline(race: Race, count: int) -> str:
    problem, error = race.problem, race.shown.error
    some = counted(race, count)
    if race.opponent:
        return _standing(race, race.opponent, count)
    if race.hopeless:
        told_by = "the others" if problem.X is None else "the inputs"
        return f"No output can be told from {told_by}, so landmarks do not help"
    if error[count] >= error[0]:
        return f"With {some}, the error is no less than with none"
    if race.in_shares:
        tell, share = "tells" if count == 1 else "tell", percent(race.score(error[count]))
        return f"{some} {tell} {share} of what all {len(problem.names):,} would"
    rmse = np.sqrt(error)
    knee = int(np.argmax(rmse <= rmse.min() + FLAT * (rmse[0] - rmse.min())))
    if rmse[count] > CLEAR * np.sqrt(race.chance[count]) and race.shown.rule != "random":
        return f"With {some}, random picks do better than {race.shown.name}"
    if count < knee or (knee == len(rmse) - 1 and rmse[knee] > CLEAR * np.sqrt(race.full)):
        return f"With {some}, the error is still falling"
    if count > knee and rmse[count] > 1.01 * rmse[knee]:
        return f"Past {counted(race, knee)}, the error rises again"
    true = problem.truth and len(problem.truth.landmarks)
    verdict = "the true count" if knee == true else f"though the true count is {true}"
    return f"The error stops falling at {counted(race, knee)}, {verdict}"


def note(race: Race, count: int) -> str:
    """What the picture is of, or the numbers behind the headline."""
    problem = race.problem
    if race.in_shares:
        told = METHODS.get(str(race.shown.rule), "Scores are shares of what all outputs tell.")
        if problem.plate:
            return f"A plate is warm (red) and cold (blue). {told}"
        predicted = percent(1 - race.full / race.chance[0])
        return told if problem.X is None else f"The inputs predict {predicted} of the variance."
    told = "Only a few outputs, the landmarks, are predicted. The rest are built from them."
    if problem.truth:
        picks, truth = race.shown.picks[:count], problem.truth
        for name, kind in (("Loners", truth.loners), ("Decoys", truth.decoys)):
            told += f" {name} picked: {np.isin(picks, kind).sum()}." * bool(len(kind))
    return told


def counted(race: Race, count: int) -> str:
    noun = "thermometer" if race.problem.plate else "landmark"
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"


def _standing(race: Race, rival: Entry, count: int) -> str:
    """The user's picks against the rival's."""
    mine, some = race.shown, counted(race, count)
    if not count:
        return f"With {some}, nothing is known yet"
    if set(mine.picks[:count]) == set(rival.picks[:count]):
        return f"A tie: {mine.name} and {rival.name} pick the same {some}"
    first, second = sorted((mine, rival), key=lambda entry: entry.error[count])
    best, other = (said(race, entry.error[count]) for entry in (first, second))
    scores = f"{best} against {other}" if race.in_shares else f"error {best} against {other}"
    lead = "lead" if first.name == "you" else "leads"
    verdict = "Level" if best == other else f"{first.name.capitalize()} {lead}"
    return f"{verdict} with {some}: {scores}"


def said(race: Race, error: float) -> str:
    return percent(race.score(error)) if race.in_shares else number(race.score(error))
