"""An explorer without its widgets: its arguments, and the call that writes them down."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, Signature, signature
from numbers import Integral
from os import PathLike, fspath
from pprint import pformat
from typing import Any

import numpy as np

from relviz.explore._base._controls import Control
from relviz.explore._base._exhibit import Exhibit, Preset
from relviz.explore._base._run import Run, key_of
from relviz.plot import Scene

Settings = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Recipe:
    build: Callable[..., Exhibit | Scene]
    controls: Mapping[str, Control]
    front: Sequence[str]
    data: Sequence[str]
    presets: Mapping[str, Preset]
    revise: Callable[[Settings, Settings], Settings] | None

    @cached_property
    def signature(self) -> Signature:
        """The public function's: that of `build` less `run`, with what every explorer takes."""
        own = [p for name, p in signature(self.build).parameters.items() if name != "run"]
        common = {"preset": None, "controls": True}
        more = [Parameter(k, Parameter.KEYWORD_ONLY, default=v) for k, v in common.items()]
        view = Parameter("view", Parameter.VAR_KEYWORD)
        return Signature([*own, *more[not self.presets :], view], return_annotation="Explorer")

    @cached_property
    def defaults(self) -> Settings:
        return {name: p.default for name, p in self.signature.parameters.items()}

    def exhibit(self, run: Run, given: frozenset[str], arguments: Settings) -> Exhibit:
        run.given = given
        wanted = {"run": run} if "run" in signature(self.build).parameters else {}
        built = self.build(**wanted, **arguments)
        return Exhibit(built) if isinstance(built, Scene) else built

    def changed(self, arguments: Mapping[str, Any]) -> Settings:
        """The arguments that are not at their defaults."""
        usual = {name: key_of(plain(value)) for name, value in self.defaults.items()}
        return {k: v for k, v in arguments.items() if key_of(v) != usual.get(k)}

    def call(self, arguments: Mapping[str, Any]) -> tuple[str, Settings]:
        """The Python for a call, and the objects that it mentions by name."""
        parts: list[str] = []
        named: Settings = {}
        slots = [k for k, p in self.signature.parameters.items() if p.kind < p.KEYWORD_ONLY]
        for name, value in self.changed(arguments).items():
            if is_literal(value) and (name not in self.data or np.size(value) < 4):
                text = pformat(value, width=88, compact=True, sort_dicts=False)
            else:
                text = getattr(value, "__name__", name) if callable(value) else name
                named[text := text if text.isidentifier() else name] = value
            bare = name in self.data and slots[: len(parts) + 1] == [*parts, name]
            parts.append(text if bare else f"{name}={text}")
        if len(line := ", ".join(parts)) > 70:
            line = "".join(f"\n    {part}," for part in parts) + "\n"
        return f"explore.{self.build.__name__}({line})", named


def listing(call: str, named: Settings) -> str:
    """The call as a cell that can be pasted. It says which names must stand for what."""
    lines = ["from relviz import explore", ""]
    for name, value in named.items():
        shape = " × ".join(map(str, getattr(value, "shape", ())))
        what = f"{type(value).__name__} ({shape})" if shape else type(value).__name__
        lines.append(f"# First set {name} to the {what} that this explorer was given.")
    return "\n".join([*lines, call])


def is_literal(value: Any) -> bool:
    if isinstance(value, tuple | list | dict):
        return all(map(is_literal, value.items() if isinstance(value, dict) else value))
    return isinstance(value, str | int | None) or (type(value) is float and np.isfinite(value))


def plain(value: Any) -> Any:
    """A setting as Python's own immutable values, where it can be."""
    if isinstance(value, list | range | np.ndarray) or type(value) is tuple:
        return plain(value.item()) if getattr(value, "ndim", 1) == 0 else tuple(map(plain, value))  # type: ignore[union-attr]
    if isinstance(value, PathLike):
        return fspath(value)
    return value.item() if isinstance(value, np.generic) else value


def settled(settings: Mapping[str, Any]) -> Settings:
    """Plain settings. The seed becomes a number, so that the code for a view can recreate it."""
    settings = {name: plain(value) for name, value in settings.items()}
    if (seed := settings.get("random_state", 0)) is None:
        settings["random_state"] = int(np.random.default_rng().integers(10**6))
    elif not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"random_state must be a whole number from 0, not {seed!r}.")
    return settings
