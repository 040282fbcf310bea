"""An explorer without its widgets: what was declared and called, and the states that follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import Parameter, Signature, signature

from relviz.explore._base._code import write_call
from relviz.explore._base._controls import Control
from relviz.explore._base._exhibit import Exhibit, Preset
from relviz.explore._base._run import Run
from relviz.explore._base._settings import Changes, Settings, key_of, plain, plain_settings
from relviz.explore._base._view import check_view, frame_index, valid_part
from relviz.plot import Scene, pack

RULE_FAILED = "Your rule failed, so the picture shows the right one"
NEVER = {"frame": -1}  # a condition that no state meets


@dataclass(frozen=True, eq=False)
class ExplorerState:
    """All that must agree. A change makes a new one, which replaces the old in one step."""

    settings: Settings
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
    data: Sequence[str]
    presets: Mapping[str, Preset]
    resets: Mapping[str, Sequence[str]]
    revise: Callable[[Settings, Settings], Settings] | None
    arguments: Settings = field(default_factory=dict)

    @cached_property
    def signature(self) -> Signature:
        """The public function's: that of `build` less `run`, with what every explorer takes."""
        own = [p for p in signature(self.build).parameters.values() if p.name != "run"]
        common = {"preset": None, "controls": True} if self.presets else {"controls": True}
        own += [Parameter(k, Parameter.KEYWORD_ONLY, default=v) for k, v in common.items()]
        return Signature([*own, Parameter("view", Parameter.VAR_KEYWORD)])

    @cached_property
    def values(self) -> Settings:
        """The arguments, with their defaults filled in."""
        return {k: self.arguments.get(k, p.default) for k, p in self.signature.parameters.items()}

    @cached_property
    def start(self) -> Settings:
        """The settings of the call, to which Reset goes back."""
        others = "preset", "controls", "view", *self.data
        return plain_settings({k: v for k, v in self.values.items() if k not in others})

    @cached_property
    def inputs(self) -> Settings:
        """The data of the call, which no control changes."""
        return {name: self.values[name] for name in self.data}

    @cached_property
    def offered_presets(self) -> Mapping[str, Preset]:
        return {} if self.non_default(self.inputs) else self.presets

    @cached_property
    def named(self) -> Sequence[str] | None:
        """The only controls to offer, or None for all."""
        wanted = plain(self.values["controls"])
        return None if wanted is True else (wanted,) if isinstance(wanted, str) else wanted or ()

    def offers(self, control: str) -> bool:
        return self.named is None or control in self.named

    def non_default(self, arguments: Changes) -> Settings:
        defaults = {k: key_of(plain(p.default)) for k, p in self.signature.parameters.items()}
        return {k: v for k, v in arguments.items() if key_of(v) != defaults.get(k)}

    def first(self, run: Run) -> ExplorerState:
        """The state of the call. A preset fills in the settings that are at their defaults."""
        view = plain_settings(self.arguments.get("view", {}))
        preset = view.pop("preset", self.arguments.get("preset"))
        state = self.from_preset(run, preset, self.non_default(self.start), view)
        selectors = [choice.key for choice in state.exhibit.scene.choices]
        known = {*self.controls, *state.exhibit.controls, *self.start, *selectors}
        known |= {"preset", "reset", "code", "save"}
        for name in self.named or ():
            if name not in known:
                raise ValueError(f"No control {name!r} here. Choose from {sorted(known)}.")
        return state

    def from_preset(
        self,
        run: Run,
        name: str | None,
        settings: Changes,
        view: Changes,
        was: ExplorerState | None = None,
    ) -> ExplorerState:
        """The state of a preset, or with None of the call. `settings` and `view` overrule it."""
        presets = self.offered_presets
        if name and name not in presets:
            raise ValueError(f"No preset {name!r}. For this data there are {list(presets)}.")
        preset = presets[name] if name else Preset("", {})
        settings = plain_settings({**self.start, **preset.settings, **settings})
        return self._state(run, settings, name, {**preset.view, **view}, was)

    def changed(self, run: Run, was: ExplorerState, changes: Changes) -> ExplorerState:
        """The state after changes to the settings, the view or the frame."""
        defaults = {k: p.default for k, p in self.signature.parameters.items()}
        stale = {k: defaults.get(k) for name in changes for k in self.resets.get(name, ())}
        changes = plain_settings({**stale, **changes})
        changes = self.revise(was.settings, changes) if self.revise else changes
        view = {name: changes.pop(name) for name in list(changes) if name not in self.start}
        preset = "(changed)" if was.preset and changes else was.preset
        return self._state(run, was.settings | changes, preset, view, was)

    def decorated(self, scene: Scene, error: str, settings: Settings) -> Scene:
        """The scene with its error. Selectors that were named stand in front, and others go."""
        choices = scene.choices
        if self.named is not None:
            choices = [
                replace(k, front=True)
                if self.offers(k.key)
                else replace(k, front=False, when=NEVER)
                for k in choices
            ]
        headline = RULE_FAILED if error and callable(settings.get("rule")) else scene.headline
        return replace(scene, headline=headline, choices=choices, note=error or scene.note)

    def controls_of(self, exhibit: Exhibit) -> dict[str, Control]:
        """The declared controls and the exhibit's own, less those that are idle."""
        controls = {**self.controls, **exhibit.controls}
        return {name: k for name, k in controls.items() if k and not exhibit.idle.get(name)}

    def code(self, state: ExplorerState) -> tuple[str, str]:
        """The call that recreates a state: alone, and as a cell."""
        scene = state.exhibit.scene
        usual = {"details": False, **scene.view, "frame": scene.opening}
        view = dict(sorted(state.view.items()), frame=state.frame)
        view = {key: value for key, value in view.items() if value != usual.get(key)}
        arguments = self.inputs | state.settings | view | {"controls": self.values["controls"]}
        return write_call(self.build.__name__, self.non_default(arguments), self.data)

    def _state(
        self,
        run: Run,
        settings: Settings,
        preset: str | None,
        view: Changes,
        was: ExplorerState | None,
    ) -> ExplorerState:
        """Build, and keep what still applies of the old view. None in `view` drops a part."""
        try:
            exhibit, packed = run.keep(self._exhibit, run, settings)
        finally:
            run.trim()
        scene, frame, kept = exhibit.scene, exhibit.scene.opening, {}
        if was:
            old, kept = was.exhibit.scene, valid_part(scene, {**was.view, **view})
            if was.frame != old.opening and old.n_frames == scene.n_frames:
                frame = was.frame
        asked = {key: value for key, value in view.items() if value is not None}
        frame = frame_index(exhibit, asked.pop("frame", frame))
        view = kept | check_view(scene, asked, self.start)
        return ExplorerState(settings, preset, exhibit, packed, frame, view)

    def _exhibit(self, run: Run, settings: Settings) -> tuple[Exhibit, bytes]:
        unchanged = [k for k in self.arguments if self.start.get(k) is settings.get(k)]
        run.given = {*unchanged, *self.non_default(settings)}
        wanted = {"run": run} if "run" in signature(self.build).parameters else {}
        built = self.build(**wanted, **self.inputs, **settings)
        exhibit = Exhibit(built) if isinstance(built, Scene) else built
        scene = self.decorated(exhibit.scene, exhibit.error, settings)
        return replace(exhibit, scene=scene), pack(scene)
