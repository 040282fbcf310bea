"""One call of an explorer, with no widgets: from changes to what is shown next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from relviz.explore._base._controls import Action, Control, Menu, Slider
from relviz.explore._base._exhibit import Changes, Exhibit, Preset
from relviz.explore._base._recipe import Recipe, Settings, plain, settled
from relviz.explore._base._run import Memory, Run
from relviz.explore._base._view import checked, fitting, frame_index
from relviz.plot import Scene, pack

REMEMBERED = 12  # settings whose pictures come back without a new fit
CHANGED = "(changed)"  # in the Preset menu, once the settings have left the preset's
RULE_FAILED = "Your rule failed, so the picture shows the right one"


@dataclass(frozen=True)
class Shown:
    """All that must agree. It is replaced in one step, whichever thread refits."""

    settings: Settings
    exhibit: Exhibit
    packed: bytes
    preset: str | None
    frame: int  # to start from, as is the view
    view: dict[str, Any]


class Session:
    def __init__(self, recipe: Recipe, arguments: Mapping[str, Any]) -> None:
        values = recipe.defaults | dict(arguments)
        self.recipe, self.given, self.wanted = recipe, set(arguments), plain(values["controls"])
        self.data = {name: values[name] for name in recipe.data}
        others = ("preset", "controls", "view", *recipe.data)
        self.start = settled({k: v for k, v in values.items() if k not in others})
        self.presets = {} if recipe.changed(self.data) else recipe.presets
        self.run, self._exhibits = Run(), Memory(REMEMBERED)
        # The controls that the call asks for by name, or None for all.
        named = (self.wanted,) if isinstance(self.wanted, str) else self.wanted
        self.named = None if named is True else named or ()

    def first(self, preset: str | None, view: Changes) -> Shown:
        """A preset fills in the settings that the call leaves at their defaults."""
        lesson = self._preset(preset)
        settings = self.start | settled(lesson.settings) | self.recipe.changed(self.start)
        shown = self._shown(settings, preset, {**lesson.view, **settled(view)})
        keys = [choice.key for choice in shown.exhibit.scene.choices]
        known = {*self.recipe.controls, *self.start, *keys, "preset", "reset", "code", "save"}
        if unknown := [name for name in self.named or () if name not in known]:
            raise ValueError(f"No control {unknown[0]!r} here. Choose from {sorted(known)}.")
        return shown

    def changed(self, was: Shown, changes: Changes) -> Shown:
        changes = settled(changes)
        changes = self.recipe.revise(was.settings, changes) if self.recipe.revise else changes
        view = {name: changes.pop(name) for name in list(changes) if name not in self.start}
        preset = CHANGED if was.preset and changes else was.preset
        return self._shown(was.settings | changes, preset, view, was)

    def reset(self, was: Shown, preset: str | None) -> Shown:
        lesson = self._preset(preset)
        return self._shown(self.start | settled(lesson.settings), preset, lesson.view, was)

    def forget(self) -> None:
        self._exhibits.forget()
        self.run.forget()

    def offers(self, name: str) -> bool:
        return self.named is None or name in self.named

    def controls(self, shown: Shown) -> dict[str, Control]:
        controls = {**self.recipe.controls, **shown.exhibit.controls}
        for name, control in controls.items():  # "auto" stands where the fitted model says
            fitted = isinstance(control, Slider) and getattr(shown.exhibit.model, f"{name}_", None)
            if isinstance(control, Slider) and isinstance(fitted, float):
                controls[name] = replace(control, auto=fitted)
        names = [*self.presets, *[CHANGED] * (shown.preset == CHANGED)]
        if self.presets:
            controls["preset"] = Menu("Preset", {"none": None} | {name: name for name in names})
        if self.recipe.controls:
            controls["reset"] = Action("Reset", lambda _: None)
        return {name: k for name, k in controls.items() if k and self.offers(name)}

    def dressed(self, scene: Scene, error: str, settings: Settings) -> Scene:
        """The scene with its error, and with the selectors that were asked for by name in front."""
        choices = [replace(k, front=k.front or k.key in (self.named or ())) for k in scene.choices]
        headline = RULE_FAILED if error and callable(settings.get("rule")) else scene.headline
        return replace(scene, headline=headline, choices=choices, note=error or scene.note)

    def call(self, shown: Shown) -> tuple[str, Settings]:
        scene = shown.exhibit.scene
        usual = {"details": False, **scene.view, "frame": scene.opening}
        view = dict(sorted(shown.view.items())) | {"frame": shown.frame}
        view = {key: value for key, value in view.items() if value != usual.get(key)}
        return self.recipe.call(self.data | shown.settings | view | {"controls": self.wanted})

    def _preset(self, name: str | None) -> Preset:
        if name is not None and name not in self.presets:
            known = f"Choose from {list(self.presets)}" if self.presets else "Your data has none"
            raise ValueError(f"No preset {name!r} here. {known}.")
        return Preset("", {}) if name is None else self.presets[name]

    def _shown(
        self, settings: Settings, preset: str | None, view: Changes, was: Shown | None = None
    ) -> Shown:
        """What can be kept of the old view is kept, and so is a frame that was chosen."""
        untouched = {name for name in self.given if self.start.get(name) is settings.get(name)}
        given = frozenset(untouched | set(self.recipe.changed(settings)))
        exhibit, packed = self._exhibits.keep(self._build, given, settings)
        scene, frame = exhibit.scene, exhibit.scene.opening
        if was and was.frame != (old := was.exhibit.scene).opening:
            frame = was.frame if old.n_frames == scene.n_frames else frame
        asked = {key: value for key, value in view.items() if value is not None}
        frame = frame_index(exhibit, asked.pop("frame", frame))
        view = fitting(scene, {**was.view, **view} if was else {})
        view |= checked(scene, asked, self.start)
        return Shown(settings, exhibit, packed, preset, frame, view)

    def _build(self, given: frozenset[str], settings: Settings) -> tuple[Exhibit, bytes]:
        exhibit = self.recipe.exhibit(self.run, given, self.data | settings)
        exhibit = replace(exhibit, scene=self.dressed(exhibit.scene, exhibit.error, settings))
        return exhibit, pack(exhibit.scene)
