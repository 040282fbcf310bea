"""What a user may decide in place of the analysis."""

from dataclasses import dataclass

from relviz.fitting import check_choice, check_number
from relviz.tables.reading import Names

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
        check_choice("missing", self.missing, ("fill", "drop"))
        check_choice("folds", self.folds, ("auto", "shuffled", "blocks"))
        for name, least in LEAST.items():
            if (value := getattr(self, name)) is not None:
                check_number(name, value, least, 2**32)
