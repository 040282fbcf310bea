"""Measuring text, and making it fit. Widths are in ems.

Text wraps between words; a word is broken only if it alone is wider than its box. A name that
must stay on one line loses its middle.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from os.path import commonprefix

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font

from relviz.plot._state import Words, as_varying

FAMILY = "DejaVu Sans"  # it comes with matplotlib, and is wider than what browsers fall back on
LEADING = 1.3  # the height of a line
STEPS = sorted(np.arange(-12, 13) * 0.4, key=abs)  # where a tag tries to stand, from its level


@cache
def _font_file(bold: bool) -> str:
    return findfont(FontProperties(family=FAMILY, weight="bold" if bold else "normal"))


@cache
def has_glyph(letter: str) -> bool:
    """Whether matplotlib's own font can draw the letter."""
    return bool(get_font(_font_file(False)).get_char_index(ord(letter)))


@cache
def _letter_width(letter: str, bold: bool = False) -> float:
    if not has_glyph(letter):
        return 1.25 if ord(letter) > 0xFFFF else 1  # emoji, and East Asian scripts
    font = get_font(_font_file(bold))
    font.set_size(1000, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 1000


@lru_cache(4096)
def text_width(text: str, bold: bool = False) -> float:
    """The width of the text on one line."""
    return sum(_letter_width(letter, bold) for letter in text)


@lru_cache(4096)
def wrap(text: str, width: float, bold: bool = False, most: int | None = None) -> list[str]:
    """The text's lines at this width. Past `most` lines it ends in an ellipsis."""
    lines, width = [], width + 1e-6
    for paragraph in text.split("\n"):
        if text_width(paragraph, bold) <= width:
            lines.append(paragraph)
            continue
        line = ""
        for word in re.split("(?= )", paragraph):  # each keeps the space before it
            for piece in [word] if text_width(word.lstrip(), bold) <= width else word:
                if line and text_width(line + piece, bold) > width:
                    lines.append(line)
                    line, piece = "", piece.lstrip()
                line += piece
        lines.append(line)
    if most and len(lines) > most:
        lines[most - 1 :] = [_head(lines[most - 1], width - 1, bold) + "…"]
    return lines


def _head(text: str, width: float, bold: bool = False) -> str:
    """As many of the first letters as fit, and at least one."""
    ends = list(accumulate(_letter_width(letter, bold) for letter in text))
    return text[: max(1, bisect(ends, width))]


def longest(words: Words | list[str]) -> list[str]:
    """The longest few of the texts that the words can be."""
    if isinstance(words, tuple):
        return ["".join(max(longest(part), key=text_width) for part in words)]
    return [words] if isinstance(words, str) else as_varying(words).longest_texts


def count_lines(words: Words, width: float, bold: bool = False) -> int:
    """The most lines that the words can take."""
    return max((len(wrap(text, width, bold)) for text in longest(words) if text), default=0)


def shorten(text: str, width: float = 12) -> str:
    """The text on one line, cut in the middle if it is too wide."""
    text = " ".join(text.splitlines())
    if not text or text_width(text) <= width + 1e-6:
        return text
    head, tail = _head(text, 0.6 * (width - 1)), _head(text[::-1], 0.4 * (width - 1))
    return f"{head.rstrip()}…{tail[::-1].lstrip()}"


def short_names(names: Sequence[str], width: float = 12) -> list[str]:
    """The names shortened, and still distinct.

    Those that would be cut alike lose the start that they share. Any still alike are numbered.
    """
    short = {name: shorten(name, width) for name in names}
    for text, count in Counter(short.values()).items():
        if count > 1:
            alike = [name for name in short if short[name] == text]
            start = len(commonprefix(alike)[:-2])  # noqa: RUF071 (these are no paths)
            short |= {name: shorten(f"…{name[start:]}", width) for name in alike}
    uses = Counter(short.values())
    for number, (name, text) in enumerate(short.items(), 1):
        if uses[text] > 1:
            short[name] = f"{shorten(name, width - 2.5)} ({number})"
    return [short[name] for name in names]
