"""The call that recreates a view, as Python."""

from collections.abc import Sequence
from pprint import pformat

from relviz.explore._base._settings import Changes, is_literal

LINE = 70  # characters of arguments, beyond which each has a line of its own


def write_call(function: str, arguments: Changes, data: Sequence[str]) -> tuple[str, str]:
    """The call alone, and as a cell that says what the names in it must stand for.

    `data` names the function's first parameters. They are written by name, unless they are short.
    """
    parts: list[str] = []
    cell = "from relviz import explore\n\n"
    for name, value in arguments.items():
        if is_literal(value) and (name not in data or len(repr(value)) < LINE):
            text = pformat(value, width=88, compact=True, sort_dicts=False)
        else:
            text = getattr(value, "__name__", "")
            text = text if text.isidentifier() else name
            cell += (
                f"# First set {text} to the {type(value).__name__} that this explorer was given.\n"
            )
        positional = list(data[: len(parts) + 1]) == [*parts, name]
        parts.append(text if positional else f"{name}={text}")
    line = ", ".join(parts)
    if len(line) > LINE:
        line = "".join(f"\n    {part}," for part in parts) + "\n"
    call = f"explore.{function}({line})"
    return call, cell + call
