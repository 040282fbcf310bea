"""What every picture says of the verdict."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from relviz.plot import Column, Label, Node, Scene, Words, shorten

NOTHING = "Nothing was found"
CAUTION_WORDS = 32


class Finding(NamedTuple):
    real: bool
    weak: bool
    target: str
    figures: str
    test: str
    cautions: Sequence[str]

    def title(self, text: str) -> str:
        """A panel's title, for a panel may be saved alone."""
        return text if self.real else f"{NOTHING}{': ' * bool(text)}{text[:1].lower()}{text[1:]}"

    def scene(self, headline: Words, parts: Sequence[Node | None], **options: Any) -> Scene:
        """A scene whose headline gives way to the verdict if that is that nothing was found."""
        if not self.real:
            headline = f"{NOTHING}: for {shorten(self.target, 14)}, chance could draw this picture"
        said = list(self.cautions)
        while len(" ".join(said).split()) > CAUTION_WORDS and len(said) > 1:
            said.pop()
        caution = Label(" ".join(said), "muted") if said else None
        answer = f"The pattern is real{' but weak' * self.weak}. " * self.real
        return Scene(headline, Column([*parts, caution]), answer + self.figures, **options)
