"""What a user may decide in place of the analysis."""

from dataclasses import dataclass
from numbers import Integral

from relviz.tables.reading import Names

CHOICES = {
    "missing": ("fill", "drop"),
    "folds": ("auto", "shuffled", "blocks"),
    "tune": (False, True),
}
LEAST = {"bins": 2, "min_class_size": 2, "max_rows": 50, "random_state": 0}


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `explore.table`, which documents them."""

    drop: Names = None
    keep: Names = None
    numeric: Names = None
    categorical: Names = None
    groups: Names = None
    missing: str = "fill"
    bins: int | None = None
    min_class_size: int = 5
    folds: str = "auto"
    max_rows: int | None = None
    tune: bool = False
    random_state: int | None = 0

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, not {value!r}.")
        for name, bound in LEAST.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= bound):
                raise ValueError(f"{name} must be a whole number from {bound} up, not {value!r}.")
