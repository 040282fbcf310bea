"""The widget that every explorer is: controls round the one player."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import wraps
from html import escape
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any

import ipywidgets
import numpy as np
import traitlets
from matplotlib.figure import Figure

from relviz import plot
from relviz._files import check_writable, write_file
from relviz.explore._base import _display
from relviz.explore._base._controls import Action, Control, Menu, Slider
from relviz.explore._base._desk import Desk, close_whole
from relviz.explore._base._exhibit import Changes, Exhibit, Gesture, Live, Preset
from relviz.explore._base._recipe import Recipe, Settings, is_literal, listing, plain, settled
from relviz.explore._base._run import Memory, Run
from relviz.explore._base._tools import Tools
from relviz.explore._base._view import checked, fitting, frame_index, view_keys

REMEMBERED = 12  # settings whose pictures come back without a new fit
CHANGED = "(changed)"  # in the Preset menu, once the settings have left the preset's


def explorer(
    controls: Mapping[str, Control] | None = None,
    front: Sequence[str] = (),
    data: Sequence[str] = (),
    presets: Mapping[str, Preset] | None = None,
    revise: Callable[[Settings, Settings], Settings] | None = None,
) -> Callable[[Callable[..., Exhibit | plot.Scene]], Callable[..., "Explorer"]]:
    """Turn `build(**settings)`, which returns a scene or an `Exhibit`, into an explorer's function.

    `controls` are by setting, and those named in `front` stand above the picture. The arguments
    named in `data` are not settings. `revise(settings, changes)` may add to the changes. If
    `build` has an argument `run`, it is given a `Run`.
    """

    def decorate(build: Callable[..., Exhibit | plot.Scene]) -> Callable[..., Explorer]:
        recipe = Recipe(build, controls or {}, front, data, presets or {}, revise)

        @wraps(build)
        def public(*args: Any, **keywords: Any) -> Explorer:
            return Explorer(recipe, dict(recipe.signature.bind(*args, **keywords).arguments))

        public.__signature__ = recipe.signature  # type: ignore[attr-defined]
        return public

    return decorate


@dataclass(frozen=True)
class _Shown:
    """All that must agree. It is replaced in one step, whichever thread refits."""

    settings: Settings
    exhibit: Exhibit
    preset: str | None


class Explorer(ipywidgets.VBox):
    """An interactive picture of a fitted model. The functions of `relviz.explore` make these."""

    error: Exception | None  # why the last change failed, if it did
    frame = traitlets.CInt(help="The frame on show. Set it, or read where the player stopped.")

    def __init__(self, recipe: Recipe, given: Settings) -> None:
        # All that can fail comes before the first widget, so that a failure leaves none open.
        view = {k: plain(v) for k, v in given.pop("view", {}).items() if v is not None}
        preset, self._wanted = given.pop("preset", None), plain(given.pop("controls", True))
        usual = {
            k: v for k, v in recipe.defaults.items() if k not in ("preset", "controls", "view")
        }
        self._data = {name: given.get(name, usual.pop(name)) for name in recipe.data}
        self._recipe, self._given, self._start = (
            recipe,
            set(given),
            settled({k: given.get(k, v) for k, v in usual.items()}),
        )
        self._presets = {} if recipe.changed(self._data) else recipe.presets
        self._run, self._exhibits, self._lock = Run(), Memory(REMEMBERED), RLock()
        lesson = self._preset(preset)
        settings = self._start | settled(lesson.settings) | recipe.changed(self._start)
        with _display.waiting() as self._run.listener:
            self._shown = _Shown(settings, self._build(settings), preset)
        frame, view = self._looked(self._exhibit, {**lesson.view, **view}, self.scene.opening)
        offered, packed = self._offered(), plot.pack(self.scene)

        self._player, self._desk = _display.Player(), Desk(self, self._on_control)
        self._tools = Tools(offered, self._download, lambda: listing(*self._call()))
        self._lesson, self._below = ipywidgets.HTML(), ipywidgets.HTML()
        self._back = ipywidgets.VBox([self._desk.back, *self._tools.widgets])
        super().__init__([self._desk.front, self._player, self._lesson, self._back, self._below])
        self.add_class("relviz-explorer")
        self._present(self._shown, packed, frame, view)
        self._run.listener = self._report
        self._player.observe(self._on_player, ["frame", "view"])
        self._player.on_msg(lambda _, message, __: self._on_gesture(message))

    @property
    def settings(self) -> Settings:
        """The settings of the picture on show."""
        return dict(self._shown.settings)

    @property
    def model(self) -> Any:
        """The fitted model on show."""
        return self._exhibit.model

    @property
    def scene(self) -> plot.Scene:
        """The picture, as data."""
        return self._dressed(self._exhibit)

    @property
    def view(self) -> dict[str, Any]:
        """How the picture is looked at: the options chosen, the items pinned, and the camera."""
        return dict(self._player.view)

    @property
    def n_frames(self) -> int:
        return self._exhibit.scene.n_frames

    @property
    def panels(self) -> list[str]:
        """The names of the panels on show."""
        return list(self.scene.panels(self.scene.state(self.frame, self.view)))

    @property
    def code(self) -> str:
        """The Python call that recreates this view."""
        return self._call()[0]

    def update(self, **changes: Any) -> None:
        """Change settings or the view, as the controls do. A failure changes nothing.

        It shows in the widget, and in `error`.
        """
        known = [*self._start, *view_keys(self.scene)]
        if unknown := [name for name in changes if name not in known]:
            raise ValueError(f"No setting {unknown[0]!r}. There are {known}.")
        changes = settled(changes)
        with self._guard():
            if "data" in changes or not is_literal(changes):  # files and objects may have changed
                self._exhibits.forget()
                self._run.forget()
            self._apply(changes)

    def figure(
        self,
        panel: str | None = None,
        size: plot.Size | None = None,
        font_size: float | None = None,
    ) -> Figure:
        """The current frame, or one of its `panels`, in a size in inches and a type in points."""
        return plot.figure(self.scene, self.frame, self.view, panel, size, font_size)

    def save(
        self,
        path: str | PathLike[str],
        panel: str | None = None,
        size: plot.Size | None = None,
        font_size: float | None = None,
    ) -> None:
        """Write the current frame (.png, .svg, .pdf), or all of them (.gif, .html), as `figure`."""
        check_writable(path)
        options = {"panel": panel, "size": size, "font_size": font_size}
        write_file(path, self._export(Path(path).suffix.lower(), **options))

    def html(self) -> str:
        """A player of this view that needs no kernel, for a page that has `plot.ASSETS`."""
        player = plot.embed(self.scene, self.frame, self.view, self._player.hidden)
        return player + self._below.value

    def close(self) -> None:
        """Close the explorer and every widget inside it."""
        if getattr(self, "comm", None) is not None:
            self._exhibits.forget()
            self._run.forget()
            close_whole(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "_shown" not in vars(self) or name not in self._exhibit.extras:
            raise AttributeError(f"This explorer has no attribute {name!r}.")
        value = self._exhibit.extras[name]
        return value.read(self) if isinstance(value, Live) else value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(self._exhibit.extras if "_shown" in vars(self) else ())]

    def __repr__(self) -> str:
        return f"<relviz explorer: {self._recipe.build.__name__}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and a still for readers with no kernel."""
        bundle = {"text/plain": repr(self), "image/png": self._export(".png", dpi=108)}
        live = _display.reference(self) if self.comm else {}
        return bundle | live, {"image/png": {"width": 840}}

    def _ipython_display_(self, within: Any = None) -> None:
        """`within` is a widget that holds this one, to show in its place."""
        bundle, metadata = self._repr_mimebundle_()
        _display.show(bundle | (_display.reference(within) if within else {}), metadata)

    def _display_(self) -> Any:
        """For marimo, which runs the player but no ipywidgets."""
        return self._player

    # From settings to a picture

    @property
    def _exhibit(self) -> Exhibit:
        return self._shown.exhibit

    def _preset(self, name: str | None) -> Preset:
        if name is not None and name not in self._presets:
            known = f"Choose from {list(self._presets)}" if self._presets else "Your data has none"
            raise ValueError(f"No preset {name!r} here. {known}.")
        return Preset("", {}) if name is None else self._presets[name]

    def _build(self, settings: Settings) -> Exhibit:
        changed = set(self._recipe.changed(settings))
        given = frozenset(
            changed | {k for k in self._given if self._start.get(k) is settings.get(k)}
        )
        return self._exhibits.keep(self._recipe.exhibit, self._run, given, self._data | settings)

    def _dressed(self, exhibit: Exhibit) -> plot.Scene:
        """The scene with its error, and with the selectors that were asked for by name in front."""
        scene, named = exhibit.scene, self._named or ()
        choices = [replace(k, front=True) if k.key in named else k for k in scene.choices]
        return replace(scene, choices=choices, note=exhibit.error or scene.note)

    def _looked(self, exhibit: Exhibit, view: Changes, frame: int) -> tuple[int, dict[str, Any]]:
        view = dict(view)
        frame = frame_index(exhibit, view.pop("frame", frame))
        return frame, checked(exhibit.scene, view, self._start)

    def _apply(self, changes: Changes, preset: str | None = CHANGED) -> None:
        was, changes = self._shown, settled(changes)
        if preset == CHANGED and self._recipe.revise:
            changes = self._recipe.revise(self.settings, changes)
        view = {k: v for k, v in changes.items() if k not in self._start}
        settings = was.settings | {k: v for k, v in changes.items() if k not in view}
        if preset == CHANGED and (not was.preset or len(view) == len(changes)):
            preset = was.preset
        exhibit = self._build(settings)
        scene, old = exhibit.scene, was.exhibit.scene
        stays = self.frame != old.opening and scene.n_frames == old.n_frames
        asked = {k: v for k, v in view.items() if v is not None}
        frame, asked = self._looked(exhibit, asked, self.frame if stays else scene.opening)
        view = fitting(scene, self.view | view) | asked
        packed = self._player.scene if exhibit is was.exhibit else plot.pack(self._dressed(exhibit))
        self._present(_Shown(settings, exhibit, preset), packed, frame, view)

    def _present(self, shown: _Shown, packed: bytes, frame: int, view: dict[str, Any]) -> None:
        player, problem = self._player, shown.exhibit.error
        self._shown, self.error = shown, ValueError(problem) if problem else None
        with player.hold_sync(), player.hold_trait_notifications():
            player.scene, player.preview, player.view, player.frame = packed, b"", view, frame
            player.status = {"message": problem, "failed": True} if problem else {}
            player.hidden = [k.key for k in self.scene.choices if k.key not in self._offered()]
            self.frame = frame
        self._furnish()

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """One change at a time. If it fails or is interrupted, all is as it was."""
        with self._lock:
            try:
                yield
            except BaseException as error:  # a callback's exception would show nowhere
                self._player.status, self._player.preview = {}, b""
                self._furnish()
                if not isinstance(error, Exception):
                    raise
                self.error = error
                cause = (
                    error if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
                )
                message = f"{cause}\n\nThe picture and its settings are as they were."
                self._player.status = {"message": message, "failed": True}

    def _report(self, message: str, done: float) -> None:
        self._player.status = {"message": message, "progress": float(done)}

    # The controls

    @property
    def _named(self) -> tuple[str, ...] | None:
        """The controls that the call asked for, unless it asked for all."""
        if isinstance(self._wanted, bool):
            return None if self._wanted else ()
        return (self._wanted,) if isinstance(self._wanted, str) else self._wanted

    def _offered(self) -> list[str]:
        keys = [choice.key for choice in self._exhibit.scene.choices]
        known = [*self._recipe.controls, *self._start, *keys, "preset", "reset", "code", "save"]
        if not hasattr(self, "_player") and (
            odd := [k for k in self._named or () if k not in known]
        ):
            raise ValueError(
                f"No control {odd[0]!r} here. Choose from {list(dict.fromkeys(known))}."
            )
        return known if self._named is None else list(self._named)

    def _furnish(self) -> None:
        """Bring the controls and the texts in line with what is on show."""
        shown, names = self._shown, {"none": None} | {name: name for name in self._presets}
        names |= {CHANGED: CHANGED} if shown.preset == CHANGED else {}
        controls = {**self._recipe.controls, **shown.exhibit.controls}
        for name, slider in controls.items():  # "auto" stands where the fitted model says
            if isinstance(slider, Slider) and isinstance(getattr(self.model, f"{name}_", 0), float):
                controls[name] = replace(slider, auto=getattr(self.model, f"{name}_"))
        controls["preset"] = Menu("Preset", names) if self._presets else None
        controls["reset"] = Action("Reset", lambda _: None) if self._recipe.controls else None
        offered = {name: k for name, k in controls.items() if k and name in self._offered()}
        front = self._recipe.front if self._named is None else self._named
        self._desk.show(offered, front, shown.settings | {"preset": shown.preset})
        lesson = self._presets.get(shown.preset or "")
        self._lesson.value = escape(lesson.lesson) if lesson else ""
        self._follow()

    def _follow(self) -> None:
        """Bring up to date what depends on the frame and the view."""
        below, scene = self._exhibit.below, self._exhibit.scene
        self._below.value = below(self) if below else ""
        self._back.layout.display = None if scene.state(view=self.view)["details"] else "none"
        self._tools.refresh(self.panels)

    def _on_control(self, name: str, value: Any) -> None:
        with self._guard():
            if name in ("preset", "reset"):
                chosen = value if name == "preset" else None
                lesson = self._preset(chosen)
                self._apply({**self._start, **lesson.settings, **lesson.view}, chosen)
            elif changes := value.changes(self) if isinstance(value, Action) else {name: value}:
                self._apply(changes)

    def _call(self) -> tuple[str, Settings]:
        shown = self._shown
        view = {k: v for k, v in self.view.items() if v != {"details": 0, **self.scene.view}.get(k)}
        view |= {} if self.frame == shown.exhibit.scene.opening else {"frame": self.frame}
        return self._recipe.call(self._data | shown.settings | view | {"controls": self._wanted})

    def _export(self, suffix: str, **options: Any) -> bytes:
        if suffix == ".html" and self._exhibit.page and not any(options.values()):
            return self._exhibit.page().encode()
        return plot.export(self.scene, suffix, self.frame, self.view, **options)

    def _download(self, suffix: str, **options: Any) -> None:
        with self._guard():
            self._report("Saving…", 0)
            name = "-".join(filter(None, [self._recipe.build.__name__, options.get("panel")]))
            self._player.send({"name": name + suffix}, [self._export(suffix, **options)])
            self._player.status = {}

    # The player

    @traitlets.validate("frame")
    def _check_frame(self, proposal: Any) -> int:
        return frame_index(self._exhibit, proposal.value)

    @traitlets.observe("frame")
    def _on_frame(self, change: Any) -> None:
        self._player.frame = change.new

    def _on_player(self, change: Any) -> None:
        # What the browser sent during a refit may belong to the scene before it.
        self._player.view = fitting(self._exhibit.scene, self._player.view)
        self.frame = self._player.frame = min(self._player.frame, self.n_frames - 1)
        self._follow()

    def _on_gesture(self, message: Mapping[str, Any]) -> None:
        with self._guard():
            exhibit, scene = self._exhibit, self.scene
            frame = min(message.get("frame", self.frame), scene.n_frames - 1)
            view = {choice.key: choice.options[0] for choice in scene.choices} | dict(scene.view)
            gesture = Gesture(
                message["kind"],
                *(message.get("panel", ""), message.get("key", ""), message.get("index", 0)),
                np.array(message.get("points", []), dtype=float),
                frame,
                view | fitting(scene, message.get("view", self.view)),
            )
            if message["kind"] == "close":
                self._player.status = {}
            elif message.get("moving") and exhibit.preview:
                if preview := exhibit.preview(gesture):
                    preview = self._dressed(replace(exhibit, scene=preview))
                    self._player.preview = plot.pack_preview(preview, scene, message["form"], frame)
            elif changes := exhibit.respond and exhibit.respond(gesture):
                self._apply({"frame": frame, **changes} if gesture.kind == "drag" else changes)
            else:
                self._player.preview = b""
        self._player.answered = message["id"]
