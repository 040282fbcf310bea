"""Find the columns that a user means, and name things in messages."""

import difflib
import fnmatch
import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence

Names = Hashable | Iterable[Hashable]


def plain(name: object) -> str:
    """A name without its letter case, accents, spaces and underscores."""
    letters = unicodedata.normalize("NFKD", str(name)).casefold()
    return "".join(c for c in letters if not (unicodedata.combining(c) or c.isspace() or c == "_"))


def distinct_names(names: Iterable[object]) -> list[str]:
    """A name of its own for each column: "column 3" for a blank, "age (2)" for a repeat."""
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = stem = _spelled(given) or f"column {position}"
        copy = 1
        while name in taken:
            copy += 1
            name = f"{stem} ({copy})"
        taken[name] = None
    return list(taken)


def _spelled(name: object) -> str:
    return " ".join(unicodedata.normalize("NFC", str(name)).split())


def find_columns(wanted: Names, columns: Sequence[str]) -> list[str]:
    """The columns meant by some names, patterns such as "y_*", or positions from 1."""
    if wanted is None:
        return []
    several = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    return list(dict.fromkeys(name for one in several for name in _find(str(one), columns)))


def _find(wanted: str, columns: Sequence[str]) -> list[str]:
    if wanted in columns:
        return [wanted]
    key = plain(wanted)
    alike = [name for name in columns if plain(name) == key]
    alike = alike or [name for name in columns if plain(name).strip("()") == key.strip("()")]
    if len(alike) > 1:
        raise ValueError(f"{wanted!r} could be {listing(alike)}. Give the exact name.")
    if alike:
        return alike
    pattern = wanted.strip().casefold().replace("[", "[[]")
    if matches := [name for name in columns if fnmatch.fnmatchcase(name.casefold(), pattern)]:
        return matches
    numeral = {"first": "1", "last": "-1"}.get(key, key)
    if re.fullmatch(r"-?\d+", numeral):
        position = int(numeral)
        if not 1 <= abs(position) <= len(columns):
            raise ValueError(
                f"There is no column {position}: positions run from 1 to {len(columns)}, "
                "or back from -1."
            )
        return [columns[position - 1 if position > 0 else position]]
    raise ValueError(
        f"There is no column {wanted!r}. The nearest names are {listing(_nearest(key, columns))}. "
        "A position from 1, 'first' or 'last' works too."
    )


def _nearest(key: str, columns: Sequence[str]) -> list[str]:
    def likeness(name: str) -> float:
        return (key in plain(name)) + difflib.SequenceMatcher(None, key, plain(name)).ratio()

    return sorted(columns, key=likeness, reverse=True)[:3]


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, as "'a', 'b' and 3 more"."""
    shown = [repr(item) if isinstance(item, str) else str(item) for item in items]
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 row", "1,200 rows"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")
