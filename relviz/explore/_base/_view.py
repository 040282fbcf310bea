"""The ways to look at a scene, which need no refit: a frame, a choice, an item, the camera."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from relviz.explore._base._exhibit import Exhibit
from relviz.plot import CAMERA, Node, Panel, Scene, Varying


def view_keys(scene: Scene) -> list[str]:
    return ["frame", "details", *(choice.key for choice in scene.choices), *scene.targets, *CAMERA]


def frame_index(exhibit: Exhibit, frame: Any) -> int:
    """A frame's number, which like a list index may count from the end."""
    count = exhibit.scene.n_frames
    if not isinstance(frame, Integral) or not -count <= int(frame) < max(count, exhibit.reach + 1):
        raise ValueError(f"frame must be from 0 to {count - 1}, not {frame!r}.")
    return min(int(frame), count - 1) % count


def _fault(scene: Scene, key: str, value: Any) -> str | None:
    """What the value should have been, if it does not suit the scene."""
    options = {choice.key: list(choice.options) for choice in scene.choices}
    if key in options:
        wanted, fits = f"one of {options[key]}", value in options[key]
    elif key in CAMERA:
        wanted, fits = "an angle in degrees", isinstance(value, int | float) and np.isfinite(value)
    elif key == "details":
        wanted, fits = "True or False", value in (True, False)
    else:
        count = scene.targets.get(key, 0)
        wanted, fits = f"from 0 to {count - 1}", isinstance(value, int) and 0 <= value < count
    return None if fits else wanted


def fitting(scene: Scene, view: Mapping[str, Any]) -> dict[str, Any]:
    """What still applies of a view of an earlier scene."""
    return {k: v for k, v in view.items() if not _fault(scene, k, v)}


def checked(scene: Scene, view: Mapping[str, Any], settings: Iterable[str]) -> dict[str, Any]:
    """A view that was asked for, with the details open if only they show it."""
    for key, value in view.items():
        if key not in view_keys(scene):
            known = [*settings, *view_keys(scene)]
            raise ValueError(f"Unknown argument {key!r}. This explorer takes {known}.")
        if wanted := _fault(scene, key, value):
            raise ValueError(f"{key} must be {wanted}, not {value!r}.")
    heeded: dict[bool, set[str]] = {False: set(), True: set()}
    for leaf, when in scene.leaves:
        heeded["details" in when].update(when, _keys(leaf))
    only_below = set(view) & heeded[True] - heeded[False]
    return ({"details": True} if only_below else {}) | dict(view)


def _keys(leaf: Node) -> Iterator[str]:
    """The entries of the state that change what a panel's layers show."""
    if not isinstance(leaf, Panel):
        return
    yield from CAMERA if leaf.z else ()
    for layer in leaf.layers:
        yield from layer.when
        yield getattr(layer, "key", "")
        for field in vars(layer).values():
            yield from field.keys if isinstance(field, Varying) else ()
