"""What a user may decide in place of the analysis, and the record of what it decided."""

from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

from ._names import Names

READING = ("header", "numeric", "text", "decimal", "separator", "encoding", "sheet")


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `explore.table`, which documents them."""

    drop: Names = None
    keep: Names = None
    numeric: Names = None
    categorical: Names = None
    missing: str = "fill"
    bins: int | None = None
    min_class_size: int = 5
    folds: str = "auto"
    max_rows: int | None = None
    tune: bool = False
    random_state: int = 0

    def __post_init__(self) -> None:
        choices = {"missing": ("fill", "drop"), "folds": ("auto", "shuffled", "blocks")}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, not {value!r}.")
        least = {
            "bins": 2,
            "min_class_size": 2,
            "max_rows": 50,
            "random_state": 0,
        }
        for name, bound in least.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= bound):
                raise ValueError(f"{name} must be a whole number from {bound} up, not {value!r}.")


class Decision(NamedTuple):
    """One thing that was done to the table, and the option that overrides it."""

    about: str
    decision: str
    option: str = ""
