"""A question with choices. It is HTML and a style sheet, so it needs no kernel and no script."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from zlib import crc32

RIGHT = "<b>Right.</b> Read on to see why."
SKIP = "Skip this question"


@dataclass(frozen=True, repr=False)
class Question:
    text: str
    replies: Mapping[str, str]  # HTML, by choice, in the order in which they are offered

    def __repr__(self) -> str:
        return "\n- ".join([f"Predict. {self.text}", *self.replies])

    def _repr_html_(self) -> str:
        # A page keeps the reader's choice under this name, which lasts as long as the words do.
        name = f"predict-{crc32(repr(self).encode()):x}"
        # An untrusted notebook loses the style sheet, but keeps the style that hides a reply.
        choices = "".join(
            f'<div><label><input type="radio" name="{name}" value="{escape(choice)}" '
            f"data-lm-suppress-shortcuts> <span>{escape(choice or SKIP)}</span></label>"
            f'<p style="display: none">{reply}</p></div>'
            for choice, reply in {**self.replies, "": ""}.items()
        )
        style = (files("relviz.course") / "predict.css").read_text(encoding="utf-8")
        return (
            f'<fieldset class="relviz-predict" data-name="{name}" aria-live="polite">'
            f"<legend><b>Predict.</b> {escape(self.text)}</legend>{choices}</fieldset>"
            f"<style>{style}</style>"
        )


def predict(question: str, right: str, wrong: Mapping[str, str]) -> Question:
    """Ask what a picture will show, in a notebook, on the site and in a deck.

    End a cell with this call, and collapse its code. Draw the picture in the next cell, and
    explain it in a Markdown cell after that. The picture's headline and the explanation wait
    until the reader has chosen or skipped. The choices stand in alphabetical order.

    Parameters
    ----------
    question : str
        Plain text, as are the choices and the replies.
    right : str
        The right choice.
    wrong : mapping
        Each wrong choice, with the reply to a reader who picks it.

    Returns
    -------
    question : object
        It shows as radio buttons.

    Examples
    --------
    >>> from relviz import course
    >>> course.predict("Where is J largest?", "On the flank", {"At the top": "It is level there."})
    Predict. Where is J largest?
    - At the top
    - On the flank
    """
    if not isinstance(wrong, Mapping) or not wrong:
        raise TypeError(f"wrong must be a dict from wrong choices to their replies, not {wrong!r}.")
    replies = {str(choice): f"<b>Not so.</b> {escape(str(why))}" for choice, why in wrong.items()}
    if str(right) in replies or "" in (right, *replies):
        raise ValueError(f"The choices must differ and none be empty, unlike {[right, *wrong]}.")
    replies[str(right)] = RIGHT
    return Question(str(question), {k: replies[k] for k in sorted(replies, key=str.casefold)})
