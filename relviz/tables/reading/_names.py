"""Find the columns that a user means, and name things in messages."""

import difflib
import fnmatch
import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from itertools import count

import pandas as pd

Names = Hashable | Iterable[Hashable]


def plain(name: object) -> str:
    """A name without its letter case, accents, spaces, underscores and round brackets."""
    letters = unicodedata.normalize("NFKD", str(name)).casefold()
    return "".join(c for c in letters if not (unicodedata.combining(c) or c in " \t\n_()"))


def distinct_names(names: Iterable[object]) -> list[str]:
    """A name of its own for each column: "column 3" for a blank, "age (2)" for a repeat."""
    taken: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        stem = " ".join(unicodedata.normalize("NFC", str(given)).split()) or f"column {position}"
        copies = (f"{stem} ({copy})" if copy > 1 else stem for copy in count(1))
        taken[next(name for name in copies if name not in taken)] = None
    return list(taken)


def find_columns(wanted: Names, columns: Sequence[str]) -> list[str]:
    """The columns meant by some names, patterns such as "y_*", or positions from 1."""
    if wanted is None:
        return []
    if isinstance(wanted, pd.Series | pd.DataFrame):
        raise ValueError("Give the names of columns of data, not their values.")
    several = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    return list(dict.fromkeys(name for one in several for name in _find(str(one), columns)))


def _find(wanted: str, columns: Sequence[str]) -> list[str]:
    if wanted in columns:
        return [wanted]
    key = plain(wanted)
    alike = [name for name in columns if plain(name) == key]
    if len(alike) > 1:
        raise ValueError(f"{wanted!r} could be {listing(alike)}. Give the exact name.")
    pattern = wanted.strip().casefold().replace("[", "[[]")
    if found := alike or [x for x in columns if fnmatch.fnmatchcase(x.casefold(), pattern)]:
        return found
    numeral = {"first": "1", "last": "-1"}.get(key, key)
    if re.fullmatch(r"-?\d+", numeral) and 1 <= abs(position := int(numeral)) <= len(columns):
        return [columns[position - 1 if position > 0 else position]]
    names = {plain(name): name for name in columns}
    nearest = [names[near] for near in difflib.get_close_matches(key, names, cutoff=0)]
    raise ValueError(
        f"There is no column {wanted!r}. The nearest names are {listing(nearest)}. "
        f"A position from 1 to {len(columns)}, 'first' or 'last' works too."
    )


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, as "'a', 'b' and 3 more"."""
    shown = [repr(item) if isinstance(item, str) else str(item) for item in items]
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 row", "1,200 rows"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")
