"""What a build function has to hand: a memory of its earlier work, and a way to show progress."""

from collections.abc import Callable, Hashable, Mapping
from time import monotonic
from typing import Any, TypeVar

Result = TypeVar("Result")
PAUSE = 0.3  # seconds between reports within a stage; each costs the browser a repaint


def key_of(value: Any) -> Any:
    """Equal for equal plain values, and for one and the same array or table."""
    if isinstance(value, list | tuple):
        return tuple(map(key_of, value))
    if isinstance(value, Mapping):
        return frozenset((name, key_of(part)) for name, part in value.items())
    try:
        hash(value)
    except TypeError:
        return id, id(value)
    return type(value), value


class Memory:
    """Remembers the results of the latest calls."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: dict[Hashable, Any] = {}

    def keep(self, function: Callable[..., Result], /, *args: Any, **options: Any) -> Result:
        """`function(*args, **options)`, which is called only if its result is not at hand."""
        key = key_of((function, args, options))
        # The arguments are kept too, or another object could take the identity of one.
        kept = self._results.pop(key, None) or (function(*args, **options), args, options)
        self._results[key] = kept
        if len(self._results) > self._size:
            del self._results[next(iter(self._results))]
        return kept[0]

    def forget(self) -> None:
        self._results.clear()


class Run(Memory):
    """One explorer's builds. With `keep`, a setting refits only what it touches."""

    def __init__(self) -> None:
        super().__init__(60)
        self.given: frozenset[str] = frozenset()  # the arguments that are not left at defaults
        self.listener: Callable[[str, float], None] = lambda message, done: None
        self._told = 0.0

    def stage(self, message: str, start: float = 0, end: float = 1) -> Callable[[float], None]:
        """Announce a part of the work, and return the callback for the share of it that is done."""

        def report(done: float) -> None:
            if monotonic() - self._told > PAUSE:
                self._told = monotonic()
                self.listener(message, start + done * (end - start))

        self._told = 0
        report(0)
        return report
