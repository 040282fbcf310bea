"""The decorator that makes an explorer of a build function."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from inspect import Signature, signature
from typing import TypeAlias

from relviz import plot
from relviz.explore._base._controls import Control
from relviz.explore._base._exhibit import Exhibit, Preset
from relviz.explore._base._explorer import Explorer
from relviz.explore._base._settings import Settings, plain, plain_settings, without
from relviz.explore._base._spec import ExplorerSpec

Offer: TypeAlias = bool | str | Sequence[str]  # all controls, none, or those named


def explorer(
    controls: Mapping[str, Control] | None = None,
    front: Sequence[str] = (),
    data: Sequence[str] = (),
    presets: Mapping[str, Preset] | None = None,
    revise: Callable[[Settings, Settings], Settings] | None = None,
    resets: Mapping[str, Sequence[str]] | None = None,
    behind_details: Sequence[str] = (),
) -> Callable[[Callable[..., Exhibit | plot.Scene]], Callable[..., Explorer]]:
    """Turn a build function, from settings to a scene or an `Exhibit`, into an explorer.

    If the function has an argument `run`, it can call `run.keep(function, *arguments)` to reuse
    an earlier result, and `run.stage(message)` to show progress.

    Parameters
    ----------
    controls : mapping
        A control for each setting that has one.
    front : sequence of str
        The controls that stand above the picture. The others wait behind Details.
    data : sequence of str
        The function's first parameters, if they are data and not settings.
    presets : mapping
        Named settings, for the Preset menu.
    revise : callable
        From the settings and some changes to them, to the changes that are to be made.
    resets : mapping
        For a setting, the settings and parts of the view that go back to their defaults when it
        changes, such as `{"world": ["plane", "probe"]}`.
    behind_details : sequence of str
        The parts of the view that only Details shows. Giving one opens it.

    Returns
    -------
    decorator : callable
        The function that it makes takes the settings, `controls`, `frame`, `details` and the
        scene's choices, and returns an `Explorer`.

    Examples
    --------
    >>> from relviz import explore, plot
    >>> @explore.explorer(controls={"side": explore.Slider("Side", 1, 9)}, front=["side"])
    ... def square(side=2):
    ...     return plot.Scene(f"Its area is {side**2}", plot.Label("A square"))
    >>> square(side=3).scene.headline
    'Its area is 9'
    """

    def decorate(build: Callable[..., Exhibit | plot.Scene]) -> Callable[..., Explorer]:
        own = without(signature(build).parameters, ["run"])
        defaults = {name: parameter.default for name, parameter in without(own, data).items()}
        declared = controls or {}

        def public(
            *args: object, preset: str | None = None, controls: Offer = True, **view: object
        ) -> Explorer:
            given = without(whole.bind(*args, **view).arguments, ["view"])
            inputs = without(given, defaults)
            spec = ExplorerSpec(
                build,
                declared,
                front,
                presets if presets and all(k is None for k in inputs.values()) else {},
                revise,
                resets or {},
                behind_details,
                defaults,
                inputs,
                given=plain_settings(without(given, data)),
                named=_named(plain(controls)),
            )
            return Explorer(spec, preset, without(view, given))

        shared = signature(public).parameters
        common = without(shared, ["args"] if presets else ["args", "preset"]).values()
        whole = public.__signature__ = Signature([*own.values(), *common])  # type: ignore[attr-defined]
        return wraps(build)(public)

    return decorate


def _named(controls: Offer) -> Sequence[str] | None:
    """The only controls to offer, or None for all."""
    if controls is True:
        return None
    return (controls,) if isinstance(controls, str) else controls or ()
