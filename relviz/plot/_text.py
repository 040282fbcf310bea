"""Text that fits, and numbers that read well. Widths are in ems."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import takewhile
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font

from relviz.plot._state import Varying, Words

FAMILY = "DejaVu Sans"  # it comes with matplotlib, and is wider than what browsers fall back on
LEADING = 1.3
_LONGEST: WeakKeyDictionary[Varying, list[str]] = WeakKeyDictionary()


@cache
def _font_file(bold: bool) -> str:
    return findfont(FontProperties(family=FAMILY, weight="bold" if bold else "normal"))


@cache
def has_glyph(letter: str) -> bool:
    return bool(get_font(_font_file(False)).get_char_index(ord(letter)))


@cache
def _advance(letter: str, bold: bool) -> float:
    font = get_font(_font_file(bold))
    if not font.get_char_index(ord(letter)):
        return 1.25 if ord(letter) > 0xFFFF else 1  # emoji, and East Asian scripts
    font.set_size(1000, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 1000


@lru_cache(4096)
def text_width(text: str, bold: bool = False) -> float:
    return sum(_advance(letter, bold) for letter in text)


def wrap(text: str, width: float, bold: bool = False, most: int | None = None) -> list[str]:
    """The text's lines at this width. Past `most` lines it ends in an ellipsis."""
    lines: list[str] = []
    for paragraph in text.split("\n"):
        line, taken = "", 0.0
        for word in paragraph.split(" "):
            more = text_width(f" {word}", bold)
            if line and taken + more <= width + 1e-6:
                line, taken = f"{line} {word}", taken + more
                continue
            lines += [line] * bool(line)
            while (fits := _fitting(word, width, bold)) < len(word):
                lines.append(word[:fits])
                word = word[fits:]
            line, taken = word, text_width(word, bold)
        lines.append(line)
    if most and len(lines) > most:
        last = lines[most - 1]
        lines[most - 1 :] = [last[: _fitting(last, width - 1, bold)] + "…"]
    return lines


def _fitting(text: str, width: float, bold: bool = False) -> int:
    """How many of the first letters fit: at least one."""
    if len(text) < 80 and text_width(text, bold) <= width + 1e-6:
        return len(text)
    ends = np.cumsum([_advance(letter, bold) for letter in text[: int(abs(width) * 8) + 1]])
    return max(1, int(np.searchsorted(ends, width + 1e-9)))


def longest(words: Words | list[str]) -> list[str]:
    """The longest few of the texts that the words can be."""
    if isinstance(words, tuple):
        return ["".join(max(longest(part), key=text_width) for part in words)]
    if isinstance(words, Varying):
        if words not in _LONGEST:
            _LONGEST[words] = longest(words.values.ravel().tolist())
        return _LONGEST[words]
    texts = {words} if isinstance(words, str) else set(map(str, words))
    return sorted(texts, key=lambda text: (len(text), text))[-20:] or [""]


def count_lines(words: Words, width: float, bold: bool = False) -> int:
    """The most lines that the words can take."""
    return max(_count_lines(text, width, bold) for text in longest(words))


@lru_cache(4096)
def _count_lines(text: str, width: float, bold: bool) -> int:
    if "\n" not in text and len(text) < 200 and text_width(text, bold) <= width:
        return int(bool(text))
    return len(wrap(text, width, bold))


def shorten(text: str, width: float = 12) -> str:
    """The text on one line, cut in the middle if it is too wide."""
    text = " ".join(text.splitlines())
    if _fitting(text, width) >= len(text):
        return text
    head, tail = _fitting(text, 0.6 * (width - 1)), _fitting(text[::-1], 0.4 * (width - 1))
    return f"{text[:head].rstrip()}…{text[-tail:].lstrip()}"


def short_names(names: Sequence[str], width: float = 12) -> list[str]:
    """Each name shortened, keeping what tells it from those that would be cut to the same."""
    cut = {name: shorten(name, width) for name in names}
    for alike in _clashes(cut):
        start = max(0, _common(alike) - 2)
        end = max(0, _common([name[start:][::-1] for name in alike]) - 2)
        for name in alike:
            core = shorten(name[start : len(name) - end], width - 2)
            cut[name] = "…" * bool(start) + core + "…" * bool(end)
    for alike in _clashes(cut):
        cut |= {
            name: f"{shorten(name, width - 2.5)} ({list(cut).index(name) + 1})" for name in alike
        }
    return [cut[name] for name in names]


def _clashes(cut: dict[str, str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for name, short in cut.items():
        groups.setdefault(short, []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def _common(names: list[str]) -> int:
    """How many first letters the names share."""
    columns = zip(*names, strict=False)
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, columns)))


def number(value: float, digits: int = 3) -> str:
    """A number to that many significant digits, with a true minus sign. Years have no comma."""
    text = f"{value + 0:.{digits}g}"
    if 10**digits <= abs(value) + 0.5 < 1e7:
        text = f"{value:,.0f}" if abs(value) >= 9999.5 else f"{value:.0f}"
    return text.replace("-", "−")


def percent(share: float) -> str:
    """A share as a percentage: whole, or to a tenth where that would hide it from 0 or 100."""
    value = 100 * share
    near_an_end = 0.05 <= value < 0.95 or 99.5 <= value < 99.95
    return f"{round(value, int(near_an_end)) + 0:g}\u00a0%".replace("-", "−")


def reading(value: float, unit: float = 1) -> str:
    """A coordinate to a hundredth of its variable's unit, or a little finer."""
    decimals = max(0, 2 - int(np.floor(np.log10(unit) + 0.3)))
    return f"{round(float(value), decimals) + 0:.{decimals}f}".replace("-", "−")


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
