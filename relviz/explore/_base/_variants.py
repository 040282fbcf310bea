"""An explorer for a page with no kernel, with what its controls and a touch would bring about."""

from collections.abc import Sequence

from relviz import plot
from relviz.explore._base._controls import Action, Control, Menu, labelled, spelled
from relviz.explore._base._run import Run
from relviz.explore._base._settings import Changes
from relviz.explore._base._spec import ExplorerSpec, ExplorerState


def take(state: ExplorerState) -> plot.Take:
    touched = state.exhibit.touched
    return plot.Take(state.exhibit.scene, state.frame, state.view, touched and touched(state.frame))


def embed(spec: ExplorerSpec, run: Run, now: ExplorerState, variants: Sequence[Changes]) -> str:
    controls = {**spec.controls, **now.exhibit.controls}
    offered: dict[str, list[tuple[str, plot.Take | None]]] = {}
    for changes in variants:
        state = spec.changed(run, now, changes)
        # A change of the view alone needs no variant: the player has its own selectors.
        if name := next((key for key in changes if key in now.settings), None):
            control = controls.get(name)
            before, after = (_option(control, each.settings[name]) for each in (now, state))
            options = offered.setdefault(getattr(control, "label", name), [(before, None)])
            options.append((after, take(state)))
    return plot.embed(*take(now), offered)


def _option(control: Control | None, value: object) -> str:
    """What the control reads at this value. A button reads nothing."""
    if isinstance(control, Action):
        return ""
    pairs = labelled(control.options) if isinstance(control, Menu) else []
    return next((label for label, option in pairs if option == value), spelled(value))
