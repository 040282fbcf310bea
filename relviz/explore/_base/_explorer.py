"""The widget that every explorer is: controls round the one player."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any, NoReturn, cast
from weakref import proxy

import numpy as np
import traitlets
from ipywidgets import HTML, VBox, Widget
from matplotlib.figure import Figure

from relviz import plot
from relviz._files import check_writable, write_file
from relviz.explore._base._controls import Action
from relviz.explore._base._display import Player, reference, show, waiting
from relviz.explore._base._exhibit import Gesture, Live
from relviz.explore._base._lifetime import CollectableBox, close_whole, hold_while_shown, weakly
from relviz.explore._base._panel import ControlPanel
from relviz.explore._base._settings import (
    Changes,
    Settings,
    is_literal,
    plain,
)
from relviz.explore._base._spec import ExplorerSpec, ExplorerState
from relviz.explore._base._tools import ToolBar
from relviz.explore._base._variants import embed, take
from relviz.explore._base._view import (
    UnknownName,
    frame_index,
    usual_view,
    valid_part,
    view_options,
)


class ReadOnly(traitlets.TraitType):
    """An extra of the exhibit on show, a setting or a part of the view, as an attribute."""

    def get(self, view: Any, cls: object = None) -> object:
        values = view.settings | view.view | dict(view._state.exhibit.extras)
        if self.name not in values:
            raise AttributeError(f"This explorer has no attribute {self.name!r}.")
        value = values[self.name]
        return value.read(view) if isinstance(value, Live) else value

    def set(self, view: traitlets.HasTraits, value: object) -> NoReturn:
        raise AttributeError(
            f"Assigning {self.name} changes nothing. Call update({self.name}=...)."
        )


class Explorer(CollectableBox):
    """An interactive picture of a fitted model. The functions of `relviz.explore` make these.

    It lives while you hold it or a cell shows it, and then closes itself.

    Attributes
    ----------
    frame : int
        The frame on show. Set it, or observe it to learn where the player stopped.
    error : Exception or None
        Why the last change failed, if it did.

    Examples
    --------
    >>> from relviz import explore
    >>> view = explore.information(steepness=5)
    >>> view.frame = 10
    >>> view.code
    'explore.information(steepness=5, frame=10)'
    """

    children: Sequence[Widget]
    error: Exception | None = None
    frame = traitlets.CInt()

    def __init__(self, spec: ExplorerSpec, preset: str | None, view: Changes) -> None:
        # All that can fail comes before the first widget, so that a failure leaves none open.
        self._spec, self._lock = spec, RLock()
        with waiting() as listener:
            spec.run.listener = listener
            self._state = spec.first(preset, view)
        # What is inside refers to the explorer only weakly, or it could never be freed.
        spec.run.listener = weakly(self._report)
        weak_self = cast(Explorer, proxy(self))
        self._panel = ControlPanel(weak_self, spec, weakly(self._choose))
        self._tools = ToolBar(spec, weakly(self._download))
        self._lesson, self._below = HTML(), HTML()
        self._back = VBox([self._panel.back, self._tools.box])
        super().__init__()
        self.add_class("relviz-explorer")
        self._start_player(self._state)

    @property
    def settings(self) -> Settings:
        """The settings of the picture on show, by name."""
        return dict(self._state.settings)

    @property
    def model(self) -> Any:
        """The fitted model on show."""
        return self._state.exhibit.model

    @property
    def scene(self) -> plot.Scene:
        """The picture, as data."""
        return self._state.exhibit.scene

    @property
    def view(self) -> Settings:
        """How the picture is looked at: the options chosen, the items pinned, and the camera."""
        return dict(self._player.view)

    @property
    def n_frames(self) -> int:
        """The number of frames."""
        return self.scene.n_frames

    @property
    def panels(self) -> list[str]:
        """The names of the panels on show."""
        return list(self.scene.panels(self.scene.state(self.frame, self.view)))

    @property
    def code(self) -> str:
        """The Python call that recreates this view."""
        return self._spec.code(self._now())[0]

    def update(self, **changes: object) -> None:
        """Change settings or the view, as the controls do.

        A change that fails leaves all as it was. Its cause shows in the widget, and in `error`.

        Parameters
        ----------
        **changes
            Any settings, parts of the view, `frame` and `preset`. An unknown name raises a
            ValueError.

        Examples
        --------
        >>> from relviz import explore
        >>> view = explore.information()
        >>> view.update(noise=0.2, show="distance")
        >>> view.settings["noise"], view.view
        (0.2, {'show': 'distance'})
        """
        with self._changing():
            if "data" in changes or not is_literal(plain(list(changes.values()))):
                self._spec.run.forget()  # a file or an object may have changed since it was used
            self._apply(changes)

    def figure(
        self,
        panel: plot.Panels = None,
        size: plot.Size | None = None,
        font_size: float | None = None,
        headline: bool | str = True,
    ) -> Figure:
        """Draw the current frame with matplotlib.

        Parameters
        ----------
        panel : str or list of str
            Some of `panels`, to draw side by side with their legends. By default all are drawn.
        size : (float, float)
            The width and height in inches.
        font_size : float
            The least type in the figure, in points. Where large type leaves little room, the
            panels come first and the grey explanations may be left out.
        headline : bool or str
            True for the computed one, False for none, or a text of your own.

        Returns
        -------
        figure : matplotlib.figure.Figure

        Examples
        --------
        >>> from relviz import explore
        >>> explore.information().figure("entropy", size=(8, 5))
        <Figure size ...>
        """
        return plot.figure(self.scene, self.frame, self.view, panel, size, font_size, headline)

    def save(
        self,
        path: str | PathLike[str],
        panel: plot.Panels = None,
        size: plot.Size | None = None,
        font_size: float | None = None,
        headline: bool | str = True,
    ) -> None:
        """Write the picture to a file, whole or not at all.

        Parameters
        ----------
        path : str or path
            .png, .svg and .pdf hold the current frame, and .gif and .html all the frames.
        panel, size, font_size, headline
            As for `figure`.

        Examples
        --------
        >>> from relviz import explore
        >>> explore.information().save("doubt.png", size=(10, 5.6))
        """
        check_writable(path)
        suffix = Path(path).suffix.lower()
        write_file(
            path,
            self._export(suffix, self.view, headline, panel=panel, size=size, font_size=font_size),
        )

    def html(self, variants: Sequence[Changes] = ()) -> str:
        """A player of this view that needs no kernel, for a page that has `plot.ASSETS`.

        Parameters
        ----------
        variants : list of dict
            Changes, as `update` takes them, each made to this view. The player offers each one
            by the control of the first setting that it names.

        Returns
        -------
        html : str

        Examples
        --------
        >>> from relviz import explore
        >>> "Steepness" in explore.information().html([{"steepness": 10}])
        True
        """
        with self._lock:
            return embed(self._spec, self._now(), variants) + self._below.value

    def close(self) -> None:
        """Close the explorer and every widget inside it, and forget its earlier fits.

        Examples
        --------
        >>> from relviz import explore
        >>> explore.information().close()
        """
        self._spec.run.forget()
        if hasattr(self, "twin"):
            close_whole(self.twin)

    # In a notebook

    def __repr__(self) -> str:
        return f"<relviz explorer: {self._spec.build.__name__}>"

    def _still(self) -> tuple[dict, dict]:
        hold_while_shown(self)
        bundle = {"text/plain": repr(self), "image/png": self._export(".png", self.view, dpi=96)}
        return bundle, {"image/png": {"width": 840}}

    def _repr_mimebundle_(self, **options: object) -> tuple[dict, dict]:
        """The widget, and a still for readers with no kernel."""
        bundle, metadata = self._still()
        return bundle | reference(self.twin), metadata

    def _ipython_display_(self, within: Widget | None = None) -> None:
        """`within` is a widget that holds this one, to show in its place."""
        show(within or self.twin, self._still)

    def _display_(self) -> Player:
        """For marimo, which runs the player but no ipywidgets."""
        hold_while_shown(self)
        return self._player

    # From one state to the next

    def _now(self) -> ExplorerState:
        """The state, with the frame and the view as the player has left them."""
        return replace(self._state, frame=self.frame, view=self.view)

    def _apply(self, changes: Changes) -> None:
        self._present(self._spec.changed(self._now(), changes))

    def _present(self, state: ExplorerState) -> None:
        player, problem = self._player, state.exhibit.error
        self._state, self.error = state, ValueError(problem) if problem else None
        names = [*state.exhibit.extras, *state.settings, *view_options(self.scene)]
        if new := {name: ReadOnly() for name in names if not hasattr(type(self), name)}:
            self.add_traits(**new)
        with player.hold_sync(), player.hold_trait_notifications():
            player.scene, player.preview, player.view = state.packed, b"", state.view
            player.status = {"message": problem, "failed": True} if problem else {}
            player.version += 1
            self.frame = player.frame = state.frame
        preset = self._spec.presets.get(state.preset or "")
        self._lesson.value = escape(preset.lesson) if preset else ""
        self._panel.follow(state)
        self._sync_view()

    def _sync_view(self) -> None:
        below = self._state.exhibit.below
        self._below.value = below(self) if below else ""
        self._back.layout.display = None if self.scene.state(0, self.view)["details"] else "none"
        self._tools.follow(self.panels, self._spec.code(self._now())[1])

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """One change at a time. If it fails or is interrupted, all is as it was."""
        with self._lock:
            try:
                yield
            except BaseException as error:  # a callback's exception would show nowhere
                self._player.status, self._player.preview = {}, b""
                self._panel.follow(self._state)
                if isinstance(error, UnknownName) or not isinstance(error, Exception):
                    raise
                self.error = error
                kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
                message = f"{kind}{error}\n\nThe picture and its settings are as they were."
                self._player.status = {"message": message, "failed": True}

    def _report(self, message: str, done: float) -> None:
        self._player.status = {"message": message, "progress": float(done)}

    # The controls

    def _choose(self, name: str, value: Any) -> None:
        with self._changing():
            if changes := value.changes(self) if isinstance(value, Action) else {name: value}:
                self._apply(changes)

    def _export(
        self, suffix: str, view: Settings, headline: bool | str = True, **options: Any
    ) -> bytes:
        page = self._state.exhibit.page
        if suffix == ".html" and page and headline is True and not any(options.values()):
            return page().encode()
        if suffix == ".html" and not options.get("panel"):
            options["touched"] = take(self._spec, self._now()).touched
        return plot.export(self.scene, suffix, self.frame, view, headline=headline, **options)

    def _download(
        self, suffix: str, panels: Sequence[str], headline: bool | str, **options: object
    ) -> None:
        """Details is open only to reach the button, so it is not saved."""
        with self._changing():
            self._report("Saving…", 0)
            name = "-".join([self._spec.build.__name__, *panels]) + suffix
            view = self.view | {"details": False}
            file = self._export(suffix, view, headline, panel=panels or None, **options)
            self._player.send({"name": name}, [file])
            self._player.status = {}

    # The player

    def _start_player(self, state: ExplorerState) -> None:
        self._player = player = Player()
        player.answered = 1  # the greeting, by which the browser knows that it hears the kernel
        player.observe(weakly(self._on_player), ["frame", "view"])
        player.on_msg(weakly(self._on_message))
        self._present(state)
        self.children = [self._panel.front, player, self._lesson, self._back, self._below]

    @traitlets.validate("frame")
    def _check_frame(self, proposal: traitlets.Bunch) -> int:
        return frame_index(self._state.exhibit, proposal.value)

    @traitlets.observe("frame")
    def _on_frame(self, change: traitlets.Bunch) -> None:
        self._player.frame = change.new

    def _on_player(self, _: traitlets.Bunch) -> None:
        # What the browser sent during a refit may belong to the scene before it.
        self._player.view = valid_part(self.scene, self._player.view)
        self.frame = self._player.frame = min(self._player.frame, self.n_frames - 1)
        self._sync_view()

    def _on_message(self, sender: Player, message: Changes, buffers: list[bytes]) -> None:
        with self._changing():
            if message["kind"] == "deaf":  # it loaded too slowly to hear the kernel
                self._start_player(self._now())
                close_whole(sender)
            else:
                self._on_gesture(message)
        self._player.answered = message["id"]

    def _on_gesture(self, message: Changes) -> None:
        """Gestures come in order, and each acts on the state that the one before has left."""
        exhibit, scene = self._state.exhibit, self.scene
        # The frame of a scene that has since been replaced says nothing about this one.
        frame = message["frame"] if message["version"] == self._player.version else self.frame
        gesture = Gesture(
            message["kind"],
            message.get("panel", ""),
            message.get("key", ""),
            message.get("index", 0),
            np.array(message.get("points", []), dtype=float),
            frame,
            usual_view(scene) | valid_part(scene, message["view"]),
        )
        if message.get("moving") and exhibit.preview:
            if preview := exhibit.preview(gesture):
                preview = self._spec.decorated(preview, exhibit.error, self.settings)
                self._player.preview = plot.pack_preview(preview, scene, message["form"], frame)
        elif changes := exhibit.respond and exhibit.respond(gesture):
            self._apply(changes)
        else:
            self._player.preview = b""
