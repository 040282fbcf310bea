"""The guard round a function that a user gives as a rule."""

import inspect
import linecache
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import takewhile
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any

import numpy as np

Place = tuple[FrameType, int]  # a frame, and the line that it was on


def guarded(
    rule: Callable[..., Any],
    shape: tuple[int, ...] = (),
    complaint: Callable[[Any], str | None] = lambda result: None,
) -> Callable[..., Any]:
    """`rule` as a function of (step, *arguments) that gives a new, finite array of this shape.

    The rule gets copies of the arguments. If it raises, or returns anything else, or something of
    which `complaint` has a complaint, a ValueError names the step and the user's own line.
    """

    def call(step: int, *arguments: Any) -> Any:
        slips: list[list[Place]] = []  # the stack at each division by zero, overflow or NaN

        def note(*_: Any) -> None:
            stack = walk_stack(inspect.currentframe())
            slips.append([*takewhile(lambda place: place[0].f_code is not call.__code__, stack)])

        try:
            with np.errstate(all="call", under="ignore", call=note):
                result = rule(*map(copy, arguments))
        except Exception as error:
            places = list(walk_tb(error.__traceback__))
            raised = f"raised {type(error).__name__}: {error}"
            raise ValueError(_message(rule, step, raised, places)) from error
        try:
            return _numbers(result, shape, complaint)
        except ValueError as fault:
            not_finite = slips and isinstance(fault, _NotFinite)
            places = slips[0][::-1] if not_finite else _returns(rule, arguments)
            raise ValueError(_message(rule, step, str(fault), places)) from None

    return call


class _NotFinite(ValueError):
    """A result that holds NaN or infinity."""


def _numbers(result: Any, shape: tuple[int, ...], complaint: Callable[[Any], str | None]) -> Any:
    """The result as a new array, or a ValueError that says what was returned instead."""
    if result is None or result is Ellipsis:
        raise ValueError("returned nothing. End it with `return` and the result")
    try:
        numbers = np.array(result).astype(float, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise ValueError(f"returned a {type(result).__name__} that is not real numbers") from None
    if numbers.shape != shape:
        wanted = f"shape {shape}" if shape else "one number"
        raise ValueError(f"returned shape {numbers.shape}, where {wanted} is needed")
    if not np.isfinite(numbers).all():
        raise _NotFinite(f"returned {'NaN' if np.isnan(numbers).any() else 'infinity'}")
    if fault := complaint(numbers):
        raise ValueError(fault)
    return numbers


def _returns(rule: Callable[..., Any], arguments: tuple[Any, ...]) -> list[Place]:
    """Where each function returns, the rule itself last. Found by making the call again."""
    places: list[Place] = []

    def watch(frame: FrameType, event: str, _: Any) -> Any:
        if event == "return":
            places.append((frame, frame.f_lineno))
        return watch

    copies, tracer = list(map(copy, arguments)), sys.gettrace()
    with suppress(Exception), np.errstate(all="ignore"):
        sys.settrace(watch)
        try:
            rule(*copies)
        finally:
            sys.settrace(tracer)
    return places


def _message(rule: Any, step: int, fault: str, places: list[Place]) -> str:
    """The fault, with the last of the places that is in the user's own code."""
    function = _function(rule)
    code, home = getattr(function, "__code__", None), getattr(function, "__globals__", None)
    lines = [(code.co_filename, code.co_firstlineno)] if code else []
    lines += [(frame.f_code.co_filename, n) for frame, n in places if frame.f_globals is home]
    name = getattr(function, "__name__", type(rule).__name__)
    text = f"At step {step:,}, your rule {name} {fault.rstrip('.')}"
    if not lines:
        return f"{text}."
    source = linecache.getline(*lines[-1]).strip()
    return f"{text} (see line {lines[-1][1]}" + (f": {source})." if source else ").")


def _function(rule: Any) -> Any:
    """The function that the user wrote, inside any decorator, `partial` or callable object."""
    rule = inspect.unwrap(rule)
    if isinstance(rule, partial):
        return _function(rule.func)
    return rule if inspect.isroutine(rule) else type(rule).__call__
