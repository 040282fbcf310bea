"""The largest table that is read."""

MAX_ROWS = 1_000_000
MAX_COLUMNS = 5_000
MAX_BYTES = 2_000_000_000


def check_size(rows: int = 0, columns: int = 0, size: int = 0) -> None:
    """Refuse a table that is past a limit."""
    for count, limit, unit in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (size, MAX_BYTES, "bytes"),
    ]:
        if count > limit:
            raise ValueError(f"The table is past the limit of {limit:,} {unit}. Use a part of it.")
