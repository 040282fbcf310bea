"""What every explorer does, tried on small problems."""

import pickle
import sys
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageSequence

from relviz import datasets, explore
from relviz.explore import _metric
from tests.explore.looks import AWKWARD, QUICK, click, panels, pixels, texts, tiny, tiny_regression

SMALL = {
    "training": lambda **options: explore.training(**QUICK | options),
    "metric": lambda **options: explore.metric(**QUICK | options),
    "som": lambda **options: explore.som(**QUICK | {"shape": (3, 3)} | options),
    "landmarks": lambda **options: explore.landmarks(
        **{"n_outputs": 50, "max_landmarks": 4, "n_samples": 60} | options
    ),
    "sandbox": explore.sandbox,
}
every_explorer = pytest.mark.parametrize("make", SMALL.values(), ids=SMALL)


@pytest.fixture
def open_widgets():
    """A function that lists the widgets which were made during the test and are still open."""
    made = []
    ipywidgets.Widget.on_widget_constructed(made.append)
    yield lambda: [widget for widget in made if widget.comm is not None]
    ipywidgets.Widget.on_widget_constructed(None)


@every_explorer
def test_every_control_at_its_extremes(make):
    explorer = make()
    for name, control in explorer._controls.items():
        if isinstance(control, ipywidgets.SelectionSlider):
            usual, stops = control.value, [stop for _, stop in control.options if stop != "auto"]
            for control.value in (stops[0], stops[-1]):
                assert (explorer.error, explorer.settings[name]) == (None, control.value)
                shown = [layer for panel in panels(explorer).values() for layer in panel.values()]
                assert not any("nan" in str(getattr(k, "text", "")).split() for k in shown)
            control.value = usual


def test_online_rules_at_the_largest_rate_stay_finite_or_say_why():
    explorer = SMALL["training"]()
    explorer.update(rule="paper", learning_rate=0.5, sigma=3)
    assert "diverged" in str(explorer.error) or np.isfinite(explorer.model.centers_).all()


@pytest.mark.parametrize("name", ["training", "metric", "som"])
def test_every_world_is_on_offer(name):
    explorer = SMALL[name]()
    assert [world for world, _ in explorer._controls["world"].options] == list(datasets.WORLDS)
    for world in datasets.WORLDS if name == "metric" else ("three classes", "noise"):
        explorer._controls["world"].value = world
        assert explorer.error is None
        assert len(explorer.model.classes_) == len(datasets.WORLDS[world]().classes_)


def test_a_failed_fit_is_shown_and_leaves_the_explorer_usable():
    explorer = SMALL["metric"]()
    model, scene = explorer.model, explorer._player.scene
    explorer.update(sigma=-1)
    assert explorer._player.status["failed"]
    assert "sigma must be" in explorer._player.status["message"]
    assert (explorer.model, explorer._player.scene) == (model, scene)
    explorer._controls["sigma"].value = 1
    assert (explorer.error, explorer._player.status, explorer.model.sigma_) == (None, {}, 1)


def test_a_bug_in_a_callback_is_shown(monkeypatch):
    explorer = SMALL["metric"]()
    monkeypatch.setattr(_metric, "Slices", lambda *_: 1 / 0)
    explorer._controls["random_state"].click()
    assert "ZeroDivisionError" in explorer._player.status["message"]


def test_a_refit_shows_progress_and_a_setting_seen_before_needs_none():
    explorer, seen = SMALL["training"](), []
    first = explorer.model
    explorer._player.observe(lambda change: seen.append(change.new), "status")
    explorer._controls["n_neurons"].value = 4
    done = [status["progress"] for status in seen[:-1]]
    assert len(done) >= 2
    assert done == sorted(done)
    seen.clear()
    explorer._controls["n_neurons"].value = "auto"
    assert explorer.model is first
    assert not seen


def test_a_new_seed_is_a_new_run():
    explorer = SMALL["metric"]()
    first = explorer.model.centers_
    explorer._controls["random_state"].click()
    assert explorer.settings["random_state"] == 1
    assert not np.allclose(first, explorer.model.centers_)
    np.testing.assert_array_equal(SMALL["metric"]().model.centers_, first)


def test_a_preset_sets_the_controls_and_gives_way_to_them():
    explorer = explore.metric(n_samples=60)
    controls = explorer._controls
    controls["preset"].value = "no weight decay"
    assert (
        controls["rule"].value,
        controls["weight_decay"].value,
        explorer.model.weight_decay,
    ) == ("batch", 0, 0)
    assert "fly apart" in explorer._lesson.value
    controls["preset"].value = "σ too large"
    assert explorer.model.weight_decay == "auto"
    controls["sigma"].value = 1
    assert (controls["preset"].value, explorer.model.rule) == (None, "batch")


@every_explorer
def test_the_code_recreates_the_view(make):
    explorer = make(random_state=None, controls=["rule", "code"])
    explorer.frame = explorer.n_frames // 3
    scene = explorer._scene
    last = {choice.key: choice.options[-1] for choice in scene.choices}
    explorer._player.view = {"azimuth": 75} | last | dict.fromkeys(scene.targets, 0)
    if explorer._exhibit.probe:
        click(explorer, next(panel.name for panel in scene.panels if panel.action), (0.51234, 1))
    explorer.children[0].children[-1].value = True
    assert "azimuth=75" in explorer._listing.value
    again = eval(explorer.code)
    assert again.code == explorer.code
    np.testing.assert_array_equal(pixels(again), pixels(explorer))


def test_a_lecturer_chooses_the_controls():
    assert list(SMALL["metric"](controls=["sigma"])._controls) == ["sigma"]
    bare = SMALL["metric"](controls=False)
    assert (bare._controls, bare._player.hidden) == ({}, ["glyph"])


def test_the_frame_is_a_two_way_trait():
    explorer = SMALL["metric"]()
    explorer.frame = -1
    assert explorer._player.frame == explorer.frame == 50
    explorer._player.set_state({"frame": 7})
    assert explorer.frame == 7
    with pytest.raises(ValueError, match="frame must be from 0 to 50"):
        explorer.frame = 51
    explorer._player.set_state({"frame": 99, "view": {"unit": 3}})  # meant for an earlier scene
    assert (explorer.frame, explorer._player.view) == (50, {})


@every_explorer
def test_nothing_is_left_open(make, open_widgets):
    explorer = make()
    before = len(open_widgets())
    explorer.update(random_state=1)
    explorer._repr_mimebundle_()
    assert len(open_widgets()) == before > 10
    pickle.dumps(explorer.model)
    explorer.close()
    explorer.close()
    assert open_widgets() == []
    assert (
        "matplotlib.pyplot" not in sys.modules or not sys.modules["matplotlib.pyplot"].get_fignums()
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore.metric(tiny()[0]), "Give both X and its class labels"),
        (lambda: explore.metric(*tiny(1)), "X has 1 columns"),
        (
            lambda: explore.som(pd.DataFrame({"a": [1, 2], "b": [1, None]}), [0, 1]),
            "NaN in column 'b'",
        ),
        (lambda: explore.training(tiny()[0], tiny()[0][:, 0]), "continuous"),
        (lambda: explore.training(world="cube"), "world must be one of 'cylinder'"),
        (lambda: explore.training(preset="x"), "No preset 'x'"),
        (lambda: explore.metric(*tiny(), world="xor"), "but not both"),
        (lambda: explore.som(*tiny(n_rows=4)), "4 rows are too few"),
        (lambda: explore.sandbox([(20, 0, 1)]), "must lie on the canvas"),
        (lambda: explore.som(shape=30), "at most 400 units"),
        (lambda: explore.metric(plane="xw"), "plane must be two of the variables"),
        (lambda: explore.landmarks(tiny()[0], tiny()[1]), "Y has 1 outputs"),
        (lambda: explore.landmarks(*tiny_regression(), grid=(3, 3)), "for 8 outputs"),
        (lambda: explore.sandbox([(0, 0, 7)]), "classes from 0 to 3"),
        (lambda: SMALL["metric"](colour=1), "Unknown argument 'colour'"),
        (lambda: SMALL["metric"](glyph="dots"), "glyph must be one of"),
        (lambda: SMALL["metric"](probe=(1, 2)), "probe must be a list of one or two points"),
        (lambda: SMALL["metric"](probe=[(1, np.nan)]), "probe must be a list of one or two points"),
        (lambda: SMALL["training"](probe=[(1, 1, 5)]), "probe must be a list of one or two points"),
        (lambda: SMALL["metric"](controls=["size"]), "No control 'size'"),
        (lambda: SMALL["metric"](random_state="a"), "random_state must be"),
    ],
)
def test_bad_arguments_are_named_and_leave_no_widget(call, message, open_widgets):
    with pytest.raises(ValueError, match=message):
        call()
    assert open_widgets() == []


def test_a_still_stands_in_for_the_widget():
    explorer = SMALL["metric"]()
    bundle, _ = explorer._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG")
    assert bundle["text/plain"] == "<relviz explorer: metric>"
    assert "application/vnd.jupyter.widget-view+json" in bundle


def test_saving_by_suffix(tmp_path):
    explorer = SMALL["landmarks"](frame=1)
    for suffix in ("PNG", "svg", "pdf", "gif", "html"):
        explorer.save(tmp_path / f"view.{suffix}")
    with Image.open(tmp_path / "view.PNG") as still, Image.open(tmp_path / "view.gif") as film:
        np.testing.assert_array_equal(still, pixels(explorer))
        assert film.n_frames == explorer.n_frames
        small = np.asarray(still.convert("L").resize(film.size), dtype=int)
        misfits = [np.abs(small - shot.convert("L")).sum() for shot in ImageSequence.Iterator(film)]
        assert np.argmin(misfits) == 1
    assert (tmp_path / "view.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=r"Cannot save as '\.txt'"):
        explorer.save(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.filterwarnings("ignore:Glyph .* missing from")  # on a machine with no CJK font
def test_an_awkward_label_stays_text_in_every_export(tmp_path):
    X, y = tiny()
    explorer = explore.metric(
        pd.DataFrame(X, columns=[AWKWARD, "b", "c"]), np.array([AWKWARD, "z"])[y]
    )
    assert texts(explorer).split("\n").count(AWKWARD) >= 2
    for suffix in ("png", "svg", "pdf", "html"):
        explorer.save(tmp_path / f"view.{suffix}")
    assert AWKWARD in ElementTree.parse(tmp_path / "view.svg").getroot().itertext()
    assert (tmp_path / "view.html").read_text(encoding="utf-8").count("</script>") == 1
