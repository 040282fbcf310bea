"""An explorer for a page with no kernel, with what its controls and a touch would bring about."""

from collections.abc import Sequence

from relviz import plot
from relviz.explore._base._controls import Action, Control, Menu, labelled, spelled
from relviz.explore._base._settings import Changes
from relviz.explore._base._spec import ExplorerSpec, ExplorerState


def take(spec: ExplorerSpec, state: ExplorerState) -> plot.Take:
    """A state as a page holds it, with the answers to a touch worked out."""
    exhibit, touched = state.exhibit, None
    if exhibit.touched:
        touched = spec.decorated(exhibit.touched(state.frame), exhibit.error, state.settings)
    return plot.Take(exhibit.scene, state.frame, state.view, touched)


def embed(spec: ExplorerSpec, now: ExplorerState, variants: Sequence[Changes]) -> str:
    """The player's HTML. It offers each variant by the control of its first setting."""
    offered: dict[str, list[tuple[str, plot.Take | None]]] = {}
    for changes in variants:
        state = spec.changed(now, changes)
        # A change of the view alone needs no variant: the player has its own selectors.
        if name := next((key for key in changes if key in now.settings), None):
            control = spec.controls_of(now.exhibit).get(name)
            before, after = (_option(control, each.settings[name]) for each in (now, state))
            options = offered.setdefault(getattr(control, "label", name), [(before, None)])
            options.append((after, take(spec, state)))
    return plot.embed(*take(spec, now), offered)


def _option(control: Control | None, value: object) -> str:
    """What the control reads at this value. A button reads nothing."""
    if isinstance(control, Action):
        return ""
    pairs = labelled(control.options) if isinstance(control, Menu) else []
    return next((label for label, option in pairs if option == value), spelled(value))
