"""The ways to look at a scene, which need no refit: a frame, a choice, an item, the camera."""

from collections.abc import Iterable, Sequence

import numpy as np

from relviz.explore._base._exhibit import Exhibit
from relviz.explore._base._settings import Changes, Settings
from relviz.plot import CAMERA, Scene


class UnknownName(ValueError):
    """A name that is neither a setting nor a part of the view: a slip, and no failed fit."""


def view_options(scene: Scene) -> dict[str, Sequence[object] | None]:
    """The values that each part of the view can take. An angle of the camera, None, takes any."""
    items = {key: range(count) for key, count in scene.targets.items()}
    choices = {choice.key: list(choice.options) for choice in scene.choices}
    return {"details": [True, False], **choices, **items, **dict.fromkeys(CAMERA)}


def usual_view(scene: Scene) -> Settings:
    """The view on which a scene opens."""
    return {"details": False, **{k.key: k.options[0] for k in scene.choices}, **scene.view}


def frame_index(exhibit: Exhibit, frame: int) -> int:
    """A frame's number, which like a list index may count from the end."""
    count = exhibit.scene.n_frames
    if not isinstance(frame, int) or frame not in range(-count, max(count, exhibit.reach + 1)):
        raise ValueError(f"frame must be from 0 to {count - 1}, not {frame!r}.")
    return min(frame, count - 1) % count


def valid_part(scene: Scene, view: Changes) -> Settings:
    """What applies to this scene of a view, which may be that of an earlier one."""
    options = view_options(scene)
    return {k: v for k, v in view.items() if k in options and _allows(options[k], v)}


def check_view(scene: Scene, view: Changes, settings: Iterable[str]) -> None:
    """Refuse a view that was asked for, if the scene has no such part or no such value."""
    options = view_options(scene)
    for key, value in view.items():
        if key not in options:
            known = [*settings, "frame", *options]
            raise UnknownName(f"Unknown argument {key!r}. This explorer takes {known}.")
        if not _allows(options[key], value):
            raise ValueError(f"{key} must be one of {options[key] or 'the angles'}, not {value!r}.")


def _allows(options: Sequence[object] | None, value: object) -> bool:
    if options is None:
        return isinstance(value, int | float) and np.isfinite(value)
    return isinstance(value, int | str) and value in options
