"""What a build function has to hand: a memory of earlier work, and a way to show progress."""

import gc
import pickle
from collections import Counter
from collections.abc import Callable, Hashable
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
    def sizes(self) -> Counter[int]:
        """The bytes that it keeps alive. Arrays go by their own ids, as calls often share them."""
        sizes, seen, waiting = Counter[int](), set(), [self.result, self.arguments]
        while waiting:
            item = waiting.pop()
            if id(item) in seen or isinstance(item, type | ModuleType | FrameType | Run):
                continue
            seen.add(id(item))
            # scikit-learn's trees hold their nodes where only pickle sees them.
            size = len(pickle.dumps(item)) if hasattr(type(item), "node_count") else getsizeof(item)
            sizes[id(item if hasattr(type(item), "shape") else self)] += size
            if isinstance(item, np.ndarray):
                waiting.append(item.base)
            elif isinstance(item, FunctionType):  # not its globals
                waiting.append(item.__closure__)
            else:
                waiting += gc.get_referents(item)
        return sizes


# The one memory of the kernel, with the call that was used last at its end.
MEMORY: dict[tuple["Run", Hashable], Call] = {}


class Run:
    """One explorer's builds. With `keep`, a setting refits only what it touches."""

    def __init__(self, listener: Callable[[str, float], None]) -> None:
        self.listener = listener  # is told a message, and the share of the work that is done
        self.given: set[str] = set()  # the arguments that were given or changed
        self._used: set[Hashable] = set()
        self._next_report = 0.0

    def keep(self, function: Callable[..., Result], /, *args: Any, **options: Any) -> Result:
        """`function(*args, **options)`, which is called only if its result is not remembered."""
        key = self, key_of((function, args, options))
        call = MEMORY.pop(key, None) or Call(function(*args, **options), (args, options))
        MEMORY[key] = call
        self._used.add(key)
        return call.result

    def trim(self) -> None:
        """After a build, keep what it used, and of all else the newest calls that fit the limit."""
        room, counted = MEMORY_LIMIT, set[int]()
        for key, call in reversed(MEMORY.copy().items()):
            if key not in self._used:
                room -= sum(call.sizes[part] for part in call.sizes.keys() - counted)
                counted.update(call.sizes)
                if room < 0:
                    MEMORY.pop(key, None)
        self._used.clear()

    def forget(self) -> None:
        """Drop all that is remembered for this explorer."""
        for key in list(MEMORY):
            if key[0] is self:
                MEMORY.pop(key, None)

    def stage(self, message: str, start: float = 0, end: float = 1) -> Callable[[float], None]:
        """Announce a part of the work, and return the callback for the share of it that is done."""

        def report(done: float) -> None:
            if monotonic() >= self._next_report:
                self._next_report = monotonic() + PAUSE
                self.listener(message, start + done * (end - start))

        self._next_report = 0
        report(0)
        return report
