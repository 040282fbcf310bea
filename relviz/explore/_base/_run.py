"""What a build function has to hand: a memory of earlier work, and a way to show progress."""

import gc
import pickle
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from sys import getsizeof
from time import monotonic
from types import FrameType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from relviz.explore._base._settings import key_of

Result = TypeVar("Result")
PAUSE = 0.3  # seconds between reports within a stage; each costs the browser a repaint
MEMORY_LIMIT = 200e6  # bytes, for all explorers together; Binder gives a kernel 2 GB


@dataclass(eq=False)
class Call:
    """A remembered result. Its arguments stay too, or another object could take the id of one."""

    result: Any
    arguments: tuple[object, ...]

    @cached_property
    def size(self) -> int:
        """The bytes that it keeps alive, with those that it shares with other calls."""
        sizes: dict[int, int] = {}
        waiting: list[object] = [self]
        while waiting:
            item = waiting.pop()
            if id(item) in sizes or isinstance(item, type | ModuleType | FrameType | Run):
                continue
            # scikit-learn's trees hold their nodes where only pickle sees them.
            is_tree = hasattr(type(item), "node_count")
            sizes[id(item)] = getsizeof(pickle.dumps(item) if is_tree else item)
            if isinstance(item, np.ndarray):
                waiting.append(item.base)
            elif isinstance(item, FunctionType):  # not its globals
                waiting.append(item.__closure__)
            else:
                waiting += gc.get_referents(item)
        return sum(sizes.values())


# The one memory of the kernel, with the call that was used last at its end.
MEMORY: dict[tuple["Run", Hashable], Call] = {}


class Run:
    """One explorer's builds. With `keep`, a setting refits only what it touches."""

    listener: Callable[[str, float], None]  # is told a message, and the share that is done
    given: set[str]  # the settings that were given or changed

    def __init__(self) -> None:
        self._used: set[Hashable] = set()

    def keep(self, function: Callable[..., Result], /, *args: Any, **options: Any) -> Result:
        """`function(*args, **options)`, which is called only if its result is not remembered."""
        key = self, key_of((function, args, options))
        call = MEMORY.pop(key, None) or Call(function(*args, **options), (args, options))
        MEMORY[key] = call
        self._used.add(key)
        return call.result

    @contextmanager
    def building(self, given: Iterable[str]) -> Iterator[None]:
        """After a build, keep what it used, and of all else the newest calls that fit the limit."""
        self.given, self._used = set(given), set()
        try:
            yield
        finally:
            room = MEMORY_LIMIT
            for key, call in reversed(MEMORY.copy().items()):
                if key not in self._used:
                    room -= call.size
                    if room < 0:
                        MEMORY.pop(key, None)

    def forget(self) -> None:
        """Drop all that is remembered for this explorer."""
        self._used.clear()
        for key in list(MEMORY):
            if key[0] is self:
                MEMORY.pop(key, None)

    def stage(self, message: str, start: float = 0, end: float = 1) -> Callable[[float], None]:
        """Announce a part of the work, and return the callback for the share of it that is done."""

        due = 0.0

        def report(done: float) -> None:
            nonlocal due
            if monotonic() >= due:
                due = monotonic() + PAUSE
                self.listener(message, start + done * (end - start))

        report(0)
        return report
