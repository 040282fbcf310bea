"""What every picture says of the verdict."""

from typing import Any

from relviz.plot import Column, Label, Node, Scene, Words, shorten
from relviz.tables._verdict import Verdict


def title(verdict: Verdict, text: str = "") -> str:
    """A panel's title, for a panel may be saved alone."""
    return text if verdict.real else f"{verdict.finding}. {text}"


def scene(verdict: Verdict, headline: Words, parts: list[Node], **options: Any) -> Scene:
    """If the pattern is not real, the headline says so. The gravest caution shows below."""
    note = f"{verdict.finding}. {verdict.figures}"
    if not verdict.real:
        headline = f"{verdict.finding}: for {shorten(verdict.target, 14)}, chance could draw this"
        note = verdict.figures
    cautions = [Label(caution, "muted") for caution in verdict.cautions[:1]]
    return Scene(headline, Column([*parts, *cautions]), note, **options)
