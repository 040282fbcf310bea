"""The widget that every explorer is: controls round the one player."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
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
from relviz.explore._base._controls import Action, Control
from relviz.explore._base._desk import Desk, close_whole
from relviz.explore._base._exhibit import Changes, Exhibit, Gesture, Live, Preset
from relviz.explore._base._recipe import Recipe, Settings, is_literal, listing, settled
from relviz.explore._base._session import Session, Shown
from relviz.explore._base._tools import Tools
from relviz.explore._base._view import fitting, frame_index, view_keys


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
            return Explorer(recipe, recipe.signature.bind(*args, **keywords).arguments)

        public.__signature__ = recipe.signature  # type: ignore[attr-defined]
        return public

    return decorate


class Explorer(ipywidgets.VBox):
    """An interactive picture of a fitted model. The functions of `relviz.explore` make these."""

    children: Any
    error: Exception | None  # why the last change failed, if it did
    frame = traitlets.CInt(help="The frame on show. Set it, or read where the player stopped.")

    def __init__(self, recipe: Recipe, arguments: Mapping[str, Any]) -> None:
        # All that can fail comes before the first widget, so that a failure leaves none open.
        self._session, self._lock = Session(recipe, arguments), RLock()
        view = dict(arguments.get("view", {}))
        preset = view.pop("preset", arguments.get("preset"))
        with _display.waiting() as self._session.run.listener:
            self._shown = self._session.first(preset, view)

        self._player, self._desk = self._new_player(), Desk(self, self._on_control)
        self._tools = Tools(self._session.offers, self._download, self._listing)
        self._lesson, self._below = ipywidgets.HTML(), ipywidgets.HTML()
        self._back = ipywidgets.VBox([self._desk.back, *self._tools.widgets])
        super().__init__([self._desk.front, self._player, self._lesson, self._back, self._below])
        self.add_class("relviz-explorer")
        self._present(self._shown)
        self._session.run.listener = self._report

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
        return self._exhibit.scene

    @property
    def view(self) -> dict[str, Any]:
        """How the picture is looked at: the options chosen, the items pinned, and the camera."""
        return dict(self._player.view)

    @property
    def n_frames(self) -> int:
        return self.scene.n_frames

    @property
    def panels(self) -> list[str]:
        """The names of the panels on show."""
        return list(self.scene.panels(self.scene.state(self.frame, self.view)))

    @property
    def code(self) -> str:
        """The Python call that recreates this view."""
        return self._session.call(self._now)[0]

    def update(self, **changes: Any) -> None:
        """Change settings or the view, as the controls do. A failure changes nothing.

        It shows in the widget, and in `error`.
        """
        known = [*self.settings, *view_keys(self.scene)]
        changes, unknown = settled(changes), [name for name in changes if name not in known]
        if unknown and not set(changes) & set(self.settings):
            raise ValueError(f"No setting {unknown[0]!r}. There are {known}.")
        with self._guard():
            if "data" in changes or not is_literal(changes):  # files and objects may have changed
                self._session.forget()
            self._apply(changes)
        if self.error and set(unknown) - set(view_keys(self.scene)):  # nor did a new scene know it
            raise self.error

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
            self._session.forget()
            close_whole(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or "_shown" not in vars(self) or name not in self._exhibit.extras:
            raise AttributeError(f"This explorer has no attribute {name!r}.")
        value = self._exhibit.extras[name]
        return value.read(self) if isinstance(value, Live) else value

    def __setattr__(self, name: str, value: Any) -> None:
        plain = "_shown" in vars(self) and not (name.startswith("_") or self.has_trait(name))
        if plain and name in (*self.settings, *view_keys(self.scene)):
            raise AttributeError(f"Assigning {name} changes nothing. Call update({name}=...).")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(self._exhibit.extras if "_shown" in vars(self) else ())]

    def __repr__(self) -> str:
        return f"<relviz explorer: {self._session.recipe.build.__name__}>"

    def _still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle = {"text/plain": repr(self), "image/png": self._export(".png", dpi=96)}
        return bundle, {"image/png": {"width": 840}}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and a still for readers with no kernel."""
        bundle, metadata = self._still()
        return bundle | _display.reference(self), metadata

    def _ipython_display_(self, within: Any = None) -> None:
        """`within` is a widget that holds this one, to show in its place."""
        _display.show(within or self, self._still)

    def _display_(self) -> Any:
        """For marimo, which runs the player but no ipywidgets."""
        return self._player

    # From settings to a picture

    @property
    def _exhibit(self) -> Exhibit:
        return self._shown.exhibit

    @property
    def _now(self) -> Shown:
        return replace(self._shown, frame=self.frame, view=self.view)

    def _apply(self, changes: Changes) -> None:
        self._present(self._session.changed(self._now, changes))

    def _present(self, shown: Shown) -> None:
        player, problem, offers = self._player, shown.exhibit.error, self._session.offers
        self._shown, self.error = shown, ValueError(problem) if problem else None
        with player.hold_sync(), player.hold_trait_notifications():
            player.scene, player.preview, player.view = shown.packed, b"", shown.view
            player.status = {"message": problem, "failed": True} if problem else {}
            player.hidden = [choice.key for choice in self.scene.choices if not offers(choice.key)]
            self.frame = player.frame = shown.frame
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
                kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
                message = f"{kind}{error}\n\nThe picture and its settings are as they were."
                self._player.status = {"message": message, "failed": True}

    def _report(self, message: str, done: float) -> None:
        self._player.status = {"message": message, "progress": float(done)}

    # The controls

    def _furnish(self) -> None:
        """Bring the controls and the texts in line with what is on show."""
        shown, session = self._shown, self._session
        front = session.recipe.front if session.named is None else session.named
        self._desk.show(session.controls(shown), front, shown.settings | {"preset": shown.preset})
        lesson = session.presets.get(shown.preset or "")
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
                self._present(self._session.reset(self._now, value if name == "preset" else None))
            elif changes := value.changes(self) if isinstance(value, Action) else {name: value}:
                self._apply(changes)

    def _listing(self) -> str:
        return listing(*self._session.call(self._now))

    def _export(self, suffix: str, **options: Any) -> bytes:
        if suffix == ".html" and self._exhibit.page and not any(options.values()):
            return self._exhibit.page().encode()
        return plot.export(self.scene, suffix, self.frame, self.view, **options)

    def _download(self, suffix: str, **options: Any) -> None:
        with self._guard():
            self._report("Saving…", 0)
            name = "-".join(
                filter(None, [self._session.recipe.build.__name__, options.get("panel")])
            )
            self._player.send({"name": name + suffix}, [self._export(suffix, **options)])
            self._player.status = {}

    # The player

    def _new_player(self) -> _display.Player:
        player = _display.Player()
        player.answered = 1  # the greeting
        player.observe(self._on_player, ["frame", "view"])
        player.on_msg(lambda _, message, __: self._on_gesture(message))
        return player

    def _replace_player(self) -> None:
        now, old, self._player = self._now, self._player, self._new_player()
        self._present(now)
        self.children = [self._player if child is old else child for child in self.children]
        close_whole(old)

    @traitlets.validate("frame")
    def _check_frame(self, proposal: Any) -> int:
        return frame_index(self._exhibit, proposal.value)

    @traitlets.observe("frame")
    def _on_frame(self, change: Any) -> None:
        self._player.frame = change.new

    def _on_player(self, change: Any) -> None:
        # What the browser sent during a refit may belong to the scene before it.
        self._player.view = fitting(self.scene, self._player.view)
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
            elif message["kind"] == "deaf":
                self._replace_player()
            elif message.get("moving") and exhibit.preview:
                if preview := exhibit.preview(gesture):
                    preview = self._session.dressed(preview, exhibit.error, self.settings)
                    self._player.preview = plot.pack_preview(preview, scene, message["form"], frame)
            elif changes := exhibit.respond and exhibit.respond(gesture):
                self._apply(changes)
            else:
                self._player.preview = b""
        self._player.answered = message["id"]
