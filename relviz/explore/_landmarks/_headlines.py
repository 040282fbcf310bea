"""The words for a count: a few templates, filled with the numbers on show."""

import numpy as np

from relviz.explore._landmarks._race import Race
from relviz.plot import percent


def headline(race: Race, count: int) -> str:
    data, shown, rival, some = race.data, race.shown, race.rival, counted(race, count)
    own, error = race.score_text(shown, count), "" if race.in_shares else "error "
    if not count:
        return f"With {some}, nothing is known yet"
    if not (race.yours or race.real):
        source = "landmarks tell the others" if data.X is None else "inputs tell the outputs"
        return f"On held-out rows, the {source} no better than chance"
    if race.in_shares and not race.yours:
        tell = "tells" if count == 1 else "tell"
        return f"{some} {tell} {own} of what all {len(data.names):,} would"
    if rival:
        other = race.score_text(rival, count)
        if out := np.isin(shown.picks[:count], race.failed).sum():
            return f"With {out} of {some} out (white): {error}{own}, where it was {other}"
        if own == other:
            return f"Level with {some}: {error}{own} each"
        if rival.error[count] < shown.error[count]:
            return f"{rival.name.capitalize()} leads with {some}: {error}{other} against {own}"
        lead = f"{shown.name.capitalize()} leads" if shown.rule else "You lead"
        return f"{lead} with {some}: {error}{own} against {other}"
    if true_count(race) and count == race.model.n_landmarks_ < len(shown.picks):
        return f"Held-out error says to stop at {some}; the true count is {true_count(race)}"
    return f"With {some} the error is {own}; at random, {race.score_text(race.chance, count)}"


def note(race: Race) -> str:
    if race.data.X is None:
        return "Only the dots are measured. The rest is rebuilt from them."
    if race.in_shares:
        return (
            f"The inputs predict {percent(1 - race.floor / race.chance.error[0])} of the variance."
        )
    return "Only a few outputs, the landmarks, are predicted. The rest are built from them."


def true_count(race: Race) -> int:
    """How many landmarks a scenario was made from, or 0."""
    return len(race.data.truth.landmarks) if race.data.truth else 0


def counted(race: Race, count: int) -> str:
    noun = "thermometer" if race.data.plate else "landmark"
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
