"""The words for a count: a few templates, filled with the numbers on show."""

import numpy as np

from relviz.explore._landmarks._race import Race
from relviz.plot import number, percent

METHODS = {
    "information": "Each dot is picked where the least is known so far.",
    "coverage": "Each pick explains most of what the others leave.",
}


def headline(race: Race, count: int) -> str:
    data, shown, some = race.data, race.shown, counted(race, count)
    if not count:
        return f"With {some}, nothing is known yet"
    if race.rival and (out := count - len(shown.working(count))):
        rest, whole = race.score_text(shown, count), race.score_text(race.rival, count)
        error = "" if race.in_shares else "error "
        return f"With {out} of {some} out: {error}{rest}, where it was {whole}"
    if not (race.opponent or shown.keep):
        if not race.real:
            source = "landmarks tell the others" if data.X is None else "inputs tell the outputs"
            return f"On {len(data.Y_test):,} held-out rows, the {source} no better than chance"
        if race.in_shares:
            tell, share = "tells" if count == 1 else "tell", race.score_text(shown, count)
            return f"{some} {tell} {share} of what all {len(data.names):,} would"
        if data.truth and not data.plate and count == race.model.n_landmarks_ < len(shown.picks):
            return f"Held-out error says to stop at {some}; the true count is {true_count(race)}"
    if not race.rival:
        own, chance = race.score_text(shown, count), race.score_text(race.chance, count)
        floor = number(np.sqrt(race.floor))
        return f"With {some} the error is {own}; at random {chance}, with all {floor}"
    pair = sorted((shown, race.rival), key=lambda picker: picker.error[count])
    best, other = (race.score_text(picker, count) for picker in pair)
    lead = f"{pair[0].name.capitalize()} leads" if pair[0].rule else "You lead"
    lead = "Level" if best == other else lead
    return f"{lead} with {some}: {'' if race.in_shares else 'error '}{best} against {other}"


def note(race: Race, count: int) -> str:
    """What the picture is of, or the numbers behind the headline."""
    data = race.data
    if race.in_shares:
        method = METHODS.get(str(race.shown.rule), "Scores are shares of what all outputs tell.")
        if race.shown.keep:
            method = "Yellow dots are yours, and the rule placed the rest."
        if race.shown.failed:
            method = "A white dot gives no reading."
        if data.plate:
            return f"A plate is warm (red) and cold (blue). {method}"
        predicted = percent(1 - race.floor / race.chance.error[0])
        return method if data.X is None else f"The inputs predict {predicted} of the variance."
    text = "Only a few outputs, the landmarks, are predicted. The rest are built from them."
    if data.truth:
        for name, kind in (("Loners", data.truth.loners), ("Decoys", data.truth.decoys)):
            if len(kind):
                text += f" {name} picked: {np.isin(race.shown.picks[:count], kind).sum()}."
    return text


def true_count(race: Race) -> int:
    """How many landmarks a scenario was made from, or 0."""
    return len(race.data.truth.landmarks) if race.data.truth else 0


def counted(race: Race, count: int) -> str:
    noun = "thermometer" if race.data.plate else "landmark"
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
