"""The points of a probe. Each is (across, up), and then its slice's number unless that is 0."""

from typing import Any, TypeAlias

import numpy as np

from relviz.scenes._scene import Panel, Scene

Clicks: TypeAlias = tuple[tuple[Any, ...], ...]


def _slices(scene: Scene) -> list[Panel]:
    return [panel for panel in scene.panels if panel.action == "probe"]


def after_click(clicks: Clicks, scene: Scene, panel: Panel, point: np.ndarray) -> Clicks:
    """A click starts a probe, and a second completes it. It is rounded to read well as code."""
    decimals = 3 - np.floor(np.log10(np.ptp(panel.limits, axis=0))).astype(int)
    click = tuple(map(round, point.tolist(), decimals.tolist()))
    if number := _slices(scene).index(panel):
        click = (*click, number)
    return (*clicks, click) if len(clicks) == 1 else (click,)


def checked_clicks(clicks: Any, scene: Scene) -> Clicks:
    if clicks and not _slices(scene):
        raise ValueError("This explorer has no cross-section to probe.")
    endings = [(), *((number,) for number in range(len(_slices(scene))))]

    def is_click(click: Any) -> bool:
        if not isinstance(click, tuple) or len(click) < 2 or click[2:] not in endings:
            return False
        return all(isinstance(value, int | float) and np.isfinite(value) for value in click)

    if not isinstance(clicks, tuple) or len(clicks) > 2 or not all(map(is_click, clicks)):
        raise ValueError(f"probe must be a list of one or two points (across, up), not {clicks!r}.")
    return clicks
