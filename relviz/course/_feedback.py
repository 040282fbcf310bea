"""What a check shows in a notebook: a message, perhaps a picture, and folded help."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

PASSED, WAITING, FAILED = "#009e73", "#8a8a8a", "#d55e00"
COLORS = {
    "Right": PASSED,
    "Ready": PASSED,
    "Not finished": WAITING,
    "Not yet": FAILED,
    "Not ready": FAILED,
}


@dataclass(frozen=True, repr=False)
class Folded:
    """Text that stays hidden until the reader opens it."""

    title: str
    text: str
    is_code: bool = False

    def __repr__(self) -> str:
        return f"<{self.title}: its text is in .text>"

    def _repr_html_(self) -> str:
        tag = "pre" if self.is_code else "p"
        summary = f'<summary style="cursor: pointer">{escape(self.title)}</summary>'
        body = f'<{tag} style="margin: 6px 16px">{escape(self.text)}</{tag}>'
        return f"<details>{summary}{body}</details>"


@dataclass(frozen=True, repr=False)
class Feedback:
    """The outcome of a check. It is true if the check passed."""

    verdict: str  # a key of COLORS
    message: str
    evidence: str = ""  # the call that went wrong, and what it gave
    picture: bytes = b""  # a PNG
    help: Sequence[Folded] = ()

    def __bool__(self) -> bool:
        return COLORS[self.verdict] == PASSED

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
        style = f"border-left: 4px solid {COLORS[self.verdict]}; padding: 4px 12px"
        return f'<div style="{style}">{"".join(parts)}</div>'
