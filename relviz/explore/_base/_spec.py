"""An explorer without its widgets: what was declared and called, and the states that follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import signature

from relviz.explore._base._code import write_call
from relviz.explore._base._controls import Control
from relviz.explore._base._exhibit import Exhibit, Preset
from relviz.explore._base._run import Run
from relviz.explore._base._settings import Changes, Settings, key_of, plain_settings, without
from relviz.explore._base._view import check_view, frame_index, usual_view, valid_part
from relviz.plot import Scene, pack

RULE_FAILED = "Your rule failed, so the picture shows the right one"
NEVER = {"frame": -1}  # a condition that no state meets


@dataclass(frozen=True, eq=False)
class ExplorerState:
    """All that must agree. A change makes a new one, which replaces the old in one step."""

    given: Settings  # by the call, a preset or a control
    settings: Settings  # those, and the defaults of the rest
    preset: str | None
    exhibit: Exhibit
    packed: bytes  # the scene, as the player takes it
    frame: int
    view: Settings


@dataclass(frozen=True, eq=False)
class ExplorerSpec:
    """What `explorer` was told about a build function, and the arguments of one call."""

    build: Callable[..., Exhibit | Scene]
    controls: Mapping[str, Control]
    front: Sequence[str]
    presets: Mapping[str, Preset]
    revise: Callable[[Settings, Settings], Settings] | None
    resets: Mapping[str, Sequence[str]]
    behind_details: Sequence[str]
    defaults: Settings  # of every setting
    inputs: Settings  # the data of the call, which no control changes
    given: Settings  # the settings of the call, to which Reset goes back
    named: Sequence[str] | None  # the only controls to offer, or None for all

    @cached_property
    def run(self) -> Run:
        return Run()

    def offers(self, control: str) -> bool:
        return self.named is None or control in self.named

    def first(self, preset: str | None, view: Changes) -> ExplorerState:
        """The state of the call. A preset fills in the settings that are at their defaults."""
        own = {k: v for k, v in self.given.items() if key_of(v) != key_of(self.defaults[k])}
        state = self._from_preset(preset, {**own, **view}, None)
        known = {*self.controls_of(state.exhibit), *self.defaults, *usual_view(state.exhibit.scene)}
        known |= {"preset", "reset", "code", "save"}
        for name in self.named or ():
            if name not in known:
                raise ValueError(f"No control {name!r} here. Choose from {sorted(known)}.")
        return state

    def changed(self, was: ExplorerState, changes: Changes) -> ExplorerState:
        """The state after changes to the settings, the view, the frame or the preset."""
        if "preset" in changes:
            return self._from_preset(changes["preset"], without(changes, ["preset"]), was)
        changes = self.revise(was.settings, dict(changes)) if self.revise else changes
        stale = {key for name in changes for key in self.resets.get(name, ())}
        preset = "(changed)" if was.preset and changes.keys() & self.defaults else was.preset
        was = replace(was, view=without(was.view, stale))
        return self._state({**without(was.given, stale), **changes}, preset, was)

    def decorated(self, scene: Scene, error: str, settings: Settings) -> Scene:
        """The scene with its error. Selectors that were named stand in front, and others go."""
        if self.named is not None:
            choices = [
                replace(k, front=True)
                if self.offers(k.key)
                else replace(k, front=False, when=NEVER)
                for k in scene.choices
            ]
            scene = replace(scene, choices=choices)
        headline = RULE_FAILED if error and callable(settings.get("rule")) else scene.headline
        return replace(scene, headline=headline, note=error or scene.note)

    def controls_of(self, exhibit: Exhibit) -> dict[str, Control]:
        """The declared controls and the exhibit's own, less those that are idle."""
        controls = {**self.controls, **exhibit.controls}
        return {name: k for name, k in controls.items() if k and not exhibit.idle.get(name)}

    def code(self, state: ExplorerState) -> tuple[str, str]:
        """The call that recreates a state: alone, and as a cell."""
        scene = state.exhibit.scene
        usual = usual_view(scene) | {"frame": scene.opening, "controls": None}
        view = dict(sorted(state.view.items()), frame=state.frame, controls=self.named)
        view = {key: value for key, value in view.items() if value != usual.get(key)}
        given = {name: state.given[name] for name in self.defaults if name in state.given}
        return write_call(self.build.__name__, self.inputs | given | view)

    def _from_preset(
        self, name: str | None, changes: Changes, was: ExplorerState | None
    ) -> ExplorerState:
        """The state of a preset, or with None of the call, after some changes."""
        if name and name not in self.presets:
            raise ValueError(f"No preset {name!r}. For this data there are {list(self.presets)}.")
        preset = self.presets[name] if name else Preset("", {})
        return self._state({**self.given, **preset.settings, **preset.view, **changes}, name, was)

    def _state(
        self, arguments: Changes, preset: str | None, was: ExplorerState | None
    ) -> ExplorerState:
        """Build, and keep what still applies of the old view. None drops a part of the view."""
        arguments = plain_settings(arguments)
        view = without(arguments, self.defaults)
        given = without(arguments, view)
        exhibit, packed = self.run.keep(self._exhibit, given)
        scene, frame, kept = exhibit.scene, exhibit.scene.opening, {}
        if was:
            old, kept = was.exhibit.scene, valid_part(scene, without(was.view, view))
            if was.frame != old.opening and old.n_frames == scene.n_frames:
                frame = was.frame
        view = {key: value for key, value in view.items() if value is not None}
        frame = frame_index(exhibit, view.pop("frame", frame))
        check_view(scene, view, self.defaults)
        if view.keys() & self.behind_details:
            kept["details"] = True
        return ExplorerState(
            given, self.defaults | given, preset, exhibit, packed, frame, kept | view
        )

    def _exhibit(self, given: Settings) -> tuple[Exhibit, bytes]:
        wanted = {"run": self.run} if "run" in signature(self.build).parameters else {}
        with self.run.building(given):
            built = self.build(**wanted, **self.inputs, **given)
        exhibit = Exhibit(built) if isinstance(built, Scene) else built
        scene = self.decorated(exhibit.scene, exhibit.error, given)
        return replace(exhibit, scene=scene), pack(scene)
