"""The widget that every explorer is: controls above the one player."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import ipywidgets
import numpy as np
import traitlets
from matplotlib.figure import Figure

from relviz.explore import _controls
from relviz.explore._clicks import after_click, checked_clicks
from relviz.explore._controls import Control
from relviz.explore._recipe import Recipe, frame_index, plain, seed_from, view_fault
from relviz.render import _still
from relviz.render._export import export
from relviz.render._pack import pack
from relviz.render._player import Player, embed
from relviz.scenes._scene import HEIGHT, WIDTH, Panel, Scene

Shown: TypeAlias = bool | Sequence[str]  # all the controls, none, or those named


class Explorer(ipywidgets.VBox):
    """An interactive picture of a fitted model. The functions of `relviz.explore` make these."""

    frame = traitlets.CInt(help="The frame on show. Set it, or read where the player stopped.")

    def __init__(
        self, recipe: Recipe, arguments: Mapping[str, Any], offered: Mapping[str, Control]
    ) -> None:
        """`arguments` are those of the call to the recipe's function, by name."""
        preset, controls, view = arguments.get("preset"), arguments["controls"], arguments["view"]
        # All that can fail comes before the first widget, so that a failure leaves none open.
        lesson = recipe.preset(preset)
        chosen = {name: plain(arguments[name]) for name in recipe.settings}
        chosen |= {k: v for k, v in lesson.settings.items() if chosen[k] == recipe.defaults[k]}
        if "random_state" in chosen:
            chosen["random_state"] = seed_from(chosen["random_state"])
        self._recipe, self._wanted, self._shown = recipe, chosen, controls
        self._exhibit, self.settings = recipe.exhibit(**chosen), chosen
        self.error: Exception | None = None
        view = dict(lesson.view) | {k: plain(v) for k, v in view.items() if v is not None}
        frame = frame_index(self._scene, view.pop("frame", self._scene.opening))
        self._clicks = checked_clicks(view.pop("probe", ()), self._scene)
        for key, value in view.items():
            if fault := view_fault(self._scene, key, value, recipe.settings):
                raise ValueError(fault)
        keys = [choice.key for choice in self._scene.choices]
        offered = (
            {"preset": _controls.preset_menu(recipe.presets), **offered}
            if recipe.presets
            else offered
        )
        visible = _controls.visible(controls, [*offered, "code", *keys])

        self._player = Player(hidden=[key for key in keys if key not in visible])
        self._quiet = False
        values = chosen | {"preset": preset}
        self._controls = {k: make(values[k]) for k, make in offered.items() if k in visible}
        self._lesson = ipywidgets.HTML(layout={"height": "42px" if recipe.presets else "0"})
        self._listing = ipywidgets.HTML(layout={"display": "none"})
        bar = list(self._controls.values())
        if "code" in visible:
            bar.append(_controls.button("Code", ipywidgets.ToggleButton))
            bar[-1].observe(self._toggle_code, "value")
        children = [*_controls.rows(bar), self._player, self._lesson, self._listing]
        super().__init__(children, layout={"max_width": f"{WIDTH + 4}px"})
        self._present(frame, view)
        self._teach(preset)
        recipe.progress.listener = self._report
        for name, widget in self._controls.items():
            widget.observe(lambda change, name=name: self._on_control(name, change.new), "value")
        self._player.observe(self._on_player, ["frame", "view"])
        self._player.on_msg(lambda _, message, __: self._on_message(message))

    @property
    def model(self) -> Any:
        """The fitted model on show."""
        return self._exhibit.model

    @property
    def n_frames(self) -> int:
        return self._scene.n_frames

    @property
    def code(self) -> str:
        """The Python call that recreates this view."""
        view = dict(self._player.view) | ({"probe": list(self._clicks)} if self._clicks else {})
        view |= {} if self.frame == self._scene.opening else {"frame": self.frame}
        return self._recipe.call(self.settings | view | {"controls": self._shown})

    def update(self, **settings: Any) -> None:
        """Change settings as the controls do. A failure shows in the widget and in `error`."""
        if unknown := set(settings) - set(self._wanted):
            raise ValueError(f"No setting {unknown.pop()!r}. There are {list(self._wanted)}.")
        if "random_state" in settings:
            settings["random_state"] = seed_from(settings["random_state"])
        self._refit({name: plain(value) for name, value in settings.items()})

    def figure(self) -> Figure:
        """The current frame as a matplotlib figure."""
        return _still.figure(self._whole(), self.frame, self._player.view)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the current frame (.png, .svg, .pdf), or all of them (.gif, .html)."""
        suffix = Path(path).suffix.lower()
        scene = self._scene if suffix == ".gif" else self._whole()
        Path(path).expanduser().write_bytes(export(scene, self.frame, self._player.view, suffix))

    def close(self) -> None:
        """Close the explorer and every widget inside it."""
        if self.comm is not None:
            _controls.close_parts(self)
            self._recipe.exhibit.cache_clear()
        super().close()

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and "_exhibit" in vars(self) and name in self._exhibit.extras:
            return self._exhibit.extras[name]
        raise AttributeError(f"This explorer has no attribute {name!r}.")

    def __repr__(self) -> str:
        return f"<relviz explorer: {self._recipe.name}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and a still for readers with no kernel."""
        still = export(self._whole(), self.frame, self._player.view, ".png")
        bundle = super()._repr_mimebundle_(**options) | {"image/png": still}
        return bundle, {"image/png": {"width": WIDTH, "height": HEIGHT}}

    def _embedded(self) -> str:
        """HTML that plays this view with no kernel."""
        return embed(self._whole(), self.frame, self._player.view, self._player.hidden)

    @property
    def _scene(self) -> Scene:
        return self._exhibit.scene

    def _whole(self) -> Scene:
        return replace(self._scene, panels=[*self._scene.panels, *self._overlay])

    def _refit(self, changes: Mapping[str, Any], preset: str | None = None) -> None:
        self._wanted = {**self._wanted, **changes}
        try:
            self._teach(preset)
            exhibit = self._recipe.exhibit(**self._wanted)
            view = self._player.view | dict(self._recipe.preset(preset).view)
            self._exhibit, self.settings, self._clicks = exhibit, self._wanted, ()
            frame = min(view.pop("frame", exhibit.scene.opening), exhibit.scene.n_frames - 1)
            self._present(frame, view)
        except Exception as error:  # a callback's exception would show nowhere
            self._fail(error)

    def _present(self, frame: int, view: Mapping[str, Any]) -> None:
        packed, self.error = pack(self._scene), None
        with self._player.hold_sync(), self._player.hold_trait_notifications():
            self._player.scene, self._player.status = packed, {}
            self._player.view, self._player.frame = self._fitting(view), frame
            self.frame = frame
            self._answer()

    def _fitting(self, view: Mapping[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in view.items() if not view_fault(self._scene, k, v)}

    def _teach(self, preset: str | None) -> None:
        """Show a preset's lesson, and bring the controls in line with the settings."""
        self._quiet = True
        try:
            for name, widget in self._controls.items():
                _controls.show(widget, (self._wanted | {"preset": preset})[name])
        finally:
            self._quiet = False
        lesson = escape(self._recipe.preset(preset).lesson)
        self._lesson.value = f'<div style="line-height: 19px">{lesson}</div>'

    def _report(self, message: str, done: float) -> None:
        self._player.status = {"message": message, "progress": done}

    def _fail(self, error: Exception) -> None:
        self.error = error
        cause = error if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
        message = f"{cause}\n\nThe faded picture is the last one that worked."
        self._player.status = {"message": message, "failed": True}

    def _answer(self) -> None:
        """Bring the probe and the code up to date with the view."""
        probe = self._exhibit.probe
        panels = probe(self.frame, self._clicks) if probe and self._clicks else []
        self._overlay = [
            replace(panel, when={**panel.when, "frame": self.frame}) for panel in panels
        ]
        self._player.overlay = pack(replace(self._scene, panels=self._overlay)) if panels else b""
        if self._listing.layout.display != "none":
            style = "line-height: 1.4; white-space: pre-wrap; user-select: all"
            self._listing.value = f'<pre style="{style}">{escape(self.code)}</pre>'

    def _toggle_code(self, change: Any) -> None:
        self._listing.layout.display = None if change.new else "none"
        self._answer()

    def _on_control(self, name: str, value: Any) -> None:
        if self._quiet:
            return
        if name != "preset":
            return self._refit({name: value})
        recipe = self._recipe
        usual = {
            k: recipe.defaults[k] for preset in recipe.presets.values() for k in preset.settings
        }
        self._refit(usual | dict(recipe.preset(value).settings), value)

    @traitlets.validate("frame")
    def _check_frame(self, proposal: Any) -> int:
        return frame_index(self._scene, proposal.value)

    @traitlets.observe("frame")
    def _on_frame(self, change: Any) -> None:
        self._player.frame = change.new

    def _on_player(self, change: Any) -> None:
        # What the browser sent during a refit may belong to the scene before it.
        self._player.view = self._fitting(self._player.view)
        self.frame = self._player.frame = min(self._player.frame, self.n_frames - 1)
        self._answer()

    def _on_message(self, message: Mapping[str, Any]) -> None:
        try:
            if message["panel"] is None:
                self._clicks = ()
            else:
                panel = self._scene.panels[message["panel"]]
                start, end = panel.limits
                self._on_stroke(panel, start + np.array(message["points"]) * (end - start))
            self._answer()
        except Exception as error:
            self._clicks = ()
            self._fail(error)

    def _on_stroke(self, panel: Panel, points: np.ndarray) -> None:
        self._clicks = after_click(self._clicks, self._scene, panel, points[0])
