"""What a check shows in a notebook: a message, perhaps a picture, and folded help."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relviz.course._exercise import Exercise

GREEN, GREY, RED = "#009e73", "#8a8a8a", "#d55e00"


class Verdict(StrEnum):
    RIGHT = "Right"
    UNFINISHED = "Not finished"
    WRONG = "Not yet"
    READY = "Ready"
    NOT_READY = "Not ready"


@dataclass(frozen=True, repr=False)
class Folded:
    """Text that stays hidden until the reader opens it."""

    title: str
    text: str
    is_code: bool = False

    def __repr__(self) -> str:
        return f"<{self.title}: its text is in .text>"

    def _repr_html_(self) -> str:
        tag, kind = ("pre", "relviz-solution") if self.is_code else ("p", "relviz-hint")
        summary = f'<summary class="{kind}" style="cursor: pointer">{escape(self.title)}</summary>'
        body = f'<{tag} style="margin: 6px 16px">{escape(self.text)}</{tag}>'
        return f"<details>{summary}{body}</details>"


@dataclass(frozen=True, repr=False)
class Feedback:
    """The outcome of a check. It is true if the check passed."""

    verdict: Verdict
    message: str
    evidence: str = ""  # the call that went wrong, and what it gave
    picture: bytes = b""  # a PNG
    help: Sequence[Folded] = ()
    exercise: "Exercise | None" = None  # that was checked

    def __bool__(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.READY)

    def __repr__(self) -> str:
        return f"{self.verdict}. {self.message}\n{self.evidence}".rstrip()

    def _repr_html_(self) -> str:
        parts = [f'<p style="margin: 0 0 6px"><b>{self.verdict}.</b> {escape(self.message)}</p>']
        if self.evidence:
            parts.append(f'<pre style="white-space: pre-wrap">{escape(self.evidence)}</pre>')
        if self.picture:
            source = f"data:image/png;base64,{b64encode(self.picture).decode()}"
            parts.append(f'<img src="{source}" width="560" alt="Yours beside the right result">')
        parts += [folded._repr_html_() for folded in self.help if folded.text]
        color = GREEN if self else GREY if self.verdict is Verdict.UNFINISHED else RED
        style = f"border-left: 4px solid {color}; padding: 4px 12px"
        return f'<div class="relviz-feedback" style="{style}">{"".join(parts)}</div>'
