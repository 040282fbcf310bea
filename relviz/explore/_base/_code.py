"""The call that recreates a view, as Python."""

from relviz.explore._base._settings import Changes, is_literal


def write_call(function: str, arguments: Changes) -> tuple[str, str]:
    """The call alone, and as a cell that says what the names in it must stand for."""
    parts, cell = [], "from relviz import explore\n\n"
    for name, value in arguments.items():
        if is_literal(value):
            parts.append(f"{name}={value!r}")
        else:
            own = getattr(value, "__name__", "")
            variable = own if own.isidentifier() else name
            parts.append(f"{name}={variable}")
            cell += f"# First set {variable} to the {type(value).__name__} that was given.\n"
    call = f"explore.{function}({', '.join(parts)})"
    return call, cell + call
