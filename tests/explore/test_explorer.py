"""What all explorers share, tried on one that fits nothing."""

import gc
import threading
import tracemalloc
import weakref
from html import unescape

import ipywidgets
import numpy as np
import pytest
from PIL import Image
from sklearn.tree import DecisionTreeRegressor

from relviz import explore, plot
from relviz.explore._base import _run
from tests.explore.looks import control, gesture, headline, pixels, player, widgets
from tests.explore.toy import toy


def labels(view):
    """Of the controls on show."""
    found = widgets(view, hidden=False)
    return [k.description for k in found if getattr(k, "description", "")]


def html(view):
    return unescape(" ".join(k.value for k in widgets(view) if isinstance(k, ipywidgets.HTML)))


def test_the_other_controls_and_panels_wait_behind_details():
    view = toy()
    assert (labels(view), view.panels) == (["Colour"], ["board", "canvas"])
    player(view).set_state({"view": {"details": True}})
    assert {"Size", "New seed", "Preset", "Code", "Save"} < set(labels(view))
    assert view.panels == ["board", "canvas", "cube"]


def test_an_argument_opens_the_view_that_shows_it():
    assert "cube" in toy(azimuth=10).panels
    assert "cube" not in toy(azimuth=10, details=False).panels
    assert "cube" not in toy(walker="hidden", corner=1).panels


def test_a_lecturer_chooses_the_controls():
    chosen, bare = toy(controls=["size", "walker"]), toy(controls=False, details=True)
    assert (labels(chosen), chosen.scene.choices[0].front) == (["Size"], True)
    assert labels(bare) == []
    assert not bare.scene.shows(bare.scene.choices[0].when, bare.scene.state())


def test_controls_and_settings_follow_each_other():
    view = toy()
    control(view, "Size").value = 7
    control(view, "New seed").click()
    assert (view.model, view.area, view.settings["random_state"]) == ({"size": 7}, 49, 1)
    assert "area" in dir(view)
    view.update(size=30, color="#123456", walker="hidden")
    assert (control(view, "Size").value, control(view, "Colour").value) == (30, "#123456")
    assert view.view == {"walker": "hidden"}


def test_a_change_resets_what_depended_on_it_unless_that_is_given_too():
    @explore.explorer(resets={"world": ["plane", "walker"]})
    def slices(world="a", plane="auto"):
        return toy().scene

    view = slices(plane="xz", walker="hidden")
    view.update(world="b")
    assert (view.settings, view.view) == ({"world": "b", "plane": "auto"}, {})
    view.update(world="c", plane="yz")
    assert view.settings == {"world": "c", "plane": "yz"}


def test_an_exhibit_adds_controls_and_hides_idle_ones():
    @explore.explorer(controls={"size": explore.Slider("Size", 1, 9)}, front=["dots", "size"])
    def square(size=2, dots=False):
        controls = {"dots": explore.Tick("Dots")}
        return explore.Exhibit(toy().scene, controls=controls, idle={"size": dots})

    view = square()
    assert labels(view) == ["Dots", "Size"]
    view.update(dots=True)
    assert labels(view) == ["Dots"]


def test_a_setting_refits_only_what_it_touches():
    fits = []
    view = toy(work=fits.append)
    for changes in ({"color": plot.GREEN}, {"size": 4}, {"size": 3}):
        view.update(**changes)
    assert fits == [3, 4]


def test_an_object_that_is_given_again_is_fitted_again():
    fits = []
    toy(work=fits.append).update(work=fits.append)
    assert fits == [3, 3]


def test_a_refused_setting_is_shown_and_does_not_come_back():
    view = toy()
    view.update(size=60)
    assert "at most 50" in str(view.error)
    assert player(view).status["failed"]
    assert (view.settings["size"], view.model, control(view, "Size").value) == (3, {"size": 3}, 3)
    view.update(color=plot.GREEN)
    assert (view.error, player(view).status, view.settings["size"]) == (None, {}, 3)


@pytest.mark.parametrize("changes", [{"colour": 1}, {"colour": 1, "size": 4}])
def test_an_unknown_setting_is_an_error_and_changes_nothing(changes):
    view = toy()
    with pytest.raises(ValueError, match="'colour'"):
        view.update(**changes)
    assert view.settings["size"] == 3


def test_a_bug_in_a_callback_is_shown():
    view = toy(work=lambda size: 1 / (size - 4))
    control(view, "Size").value = 4
    assert "ZeroDivisionError" in player(view).status["message"]


def test_an_interrupt_leaves_all_as_it_was():
    def work(size):
        if size == 8:
            assert player(view).status["message"] == "Fitting…"
            raise KeyboardInterrupt

    view = toy(work=work)
    with pytest.raises(KeyboardInterrupt):
        control(view, "Size").value = 8
    assert (player(view).status, control(view, "Size").value) == ({}, 3)
    view.update(color=plot.GREEN)
    assert (view.settings["size"], view.model) == (3, {"size": 3})


def test_settings_code_and_model_agree_while_another_thread_refits():
    begun, free = threading.Event(), threading.Event()
    view = toy(work=lambda size: size == 8 and (begun.set(), free.wait(30)))
    slow = threading.Thread(target=view.update, kwargs={"size": 8})
    quick = threading.Thread(target=view.update, kwargs={"size": 5})
    slow.start()
    assert begun.wait(30)
    quick.start()
    assert (view.settings["size"], view.model, "size" in view.code) == (3, {"size": 3}, False)
    free.set()
    slow.join()
    quick.join()
    assert (view.settings["size"], view.model, "size=5" in view.code) == (5, {"size": 5}, True)


def test_a_preset_gives_way_to_the_controls_and_none_resets_them():
    view = toy(spot=(1, 1))
    start = view.settings
    control(view, "Preset").value = "large"
    assert (view.settings["size"], view.frame, "All is large." in html(view)) == (9, 2, True)
    control(view, "Colour").value = plot.GREEN
    assert (control(view, "Preset").label, "All is large." in html(view)) == ("(changed)", False)
    control(view, "Preset").label = "none"
    assert (view.settings, control(view, "Preset").label) == (start, "none")
    view.update(preset="large", color=plot.GREEN)
    assert view.settings == start | {"size": 9, "color": plot.GREEN}
    control(view, "Reset").click()
    assert view.settings == start
    assert toy(preset="large", size=4).settings["size"] == 4
    assert toy(preset="large", size=3).settings["size"] == 9


def test_a_drag_is_previewed_and_then_becomes_a_setting():
    view = toy()
    gesture(view, "drag", "board", (1, 2), key="spot", moving=True)
    assert player(view).preview
    assert view.settings["spot"] == (5, 5)
    gesture(view, "drag", "board", (3, 4), key="spot")
    assert (player(view).preview, headline(view)) == (b"", "The spot is at 3.0, 4.0")


def test_the_code_recreates_the_view():
    view = toy(random_state=None, controls=["size", "code"], azimuth=75, corner=1, frame=3)
    gesture(view, "click", "board", (1.234, 2))
    again = eval(view.code.replace("explore.", ""))
    assert again.code == view.code
    np.testing.assert_array_equal(pixels(again), pixels(view))


def test_the_code_keeps_a_default_that_was_given_since_a_build_may_ask_for_that():
    assert toy(size=3).code == "explore.toy(size=3)"


def test_the_listing_has_its_import_and_says_what_its_names_stand_for():
    view = toy(np.zeros((7, 2)), work=print)
    (listing,) = (k for k in widgets(view) if "<pre>" in str(getattr(k, "value", "")))
    assert listing.layout.display == "none"
    control(view, "Code").value = True
    assert listing.layout.display is None
    assert view.code == "explore.toy(X=X, work=print)"
    assert "from relviz import explore" in html(view)
    assert "# First set X" in html(view)


def test_the_frame_is_a_two_way_trait():
    view = toy()
    view.frame = -1
    assert player(view).frame == view.frame == 39
    player(view).set_state({"frame": 7})
    view.update(size=4)
    assert view.frame == 7
    with pytest.raises(ValueError, match="frame must be from 0 to 39"):
        view.frame = 40
    player(view).set_state({"frame": 99, "view": {"unit": 3}})  # meant for an earlier scene
    assert (view.frame, view.view) == (39, {})


def test_nothing_is_left_open(open_widgets):
    view = toy(preset="large")
    before = len(open_widgets())
    view.update(size=4)
    assert len(open_widgets()) == before > 10
    view.close()
    view.close()
    assert open_widgets() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"size": 60}, "at most 50"),
        ({"preset": "x"}, "No preset 'x'"),
        ({"X": [[1]], "preset": "large"}, "No preset 'large'"),
        ({"colour": 1}, "Unknown argument 'colour'"),
        ({"walker": "gone"}, "walker must be one of"),
        ({"corner": 2}, "corner must be"),
        ({"frame": 40}, "frame must be from 0 to 39"),
        ({"controls": ["shape"]}, "No control 'shape'"),
        ({"random_state": "a"}, "random_state must be"),
    ],
)
def test_bad_arguments_are_named_and_leave_no_widget(arguments, message, open_widgets):
    with pytest.raises(ValueError, match=message):
        toy(**arguments)
    assert open_widgets() == []


def test_a_still_stands_in_for_the_widget():
    bundle, _ = toy()._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG")
    assert bundle["text/plain"] == "<relviz explorer: toy>"
    assert "application/vnd.jupyter.widget-view+json" in bundle


def test_saving_by_suffix(tmp_path):
    view = toy(frame=1)
    for suffix in ("PNG", "pdf", "svg"):
        view.save(tmp_path / f"view.{suffix}")
    view.save(tmp_path / "slide.png", panel="board", size=(10, 5.6), font_size=20)
    with Image.open(tmp_path / "view.PNG") as still, Image.open(tmp_path / "slide.png") as slide:
        assert np.abs(np.asarray(still, int) - pixels(view)).mean() < 0.1
        assert slide.width / slide.height == pytest.approx(10 / 5.6, abs=0.01)
    assert (tmp_path / "view.pdf").read_bytes().startswith(b"%PDF")
    drawing = (tmp_path / "view.svg").read_text(encoding="utf-8")
    assert ("step 1<" in drawing, "Drag" in drawing) == (True, False)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=r"Cannot save as '\.txt'"):
        view.save(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["size", "walker", "azimuth", "details"])
def test_assigning_a_setting_or_a_view_points_to_update(name):
    view = toy()
    with pytest.raises(AttributeError, match=rf"update\({name}="):
        setattr(view, name, 1)
    view.frame = 1
    assert player(view).frame == 1


def test_a_gesture_on_a_replaced_scene_acts_on_the_frame_that_is_current():
    frames = []

    @explore.explorer()
    def restarting(moves=0):
        def respond(gesture):
            frames.append(gesture.frame)
            return {"moves": moves + 1, "frame": 0}

        return explore.Exhibit(toy().scene, respond=respond)

    view = restarting()
    seen = {"frame": 30, "version": player(view).version}
    for _ in range(2):
        gesture(view, "drag", "board", (1, 2), **seen)
    assert (frames, view.settings["moves"]) == ([30, 0], 2)


def heavy(make, fits):
    """An explorer whose fit is `make(seed)`, and whose picture does not hold on to that fit."""

    def fit(seed):
        fits.append(seed)
        return make(seed)

    def build(run, seed=0, title="A title"):
        run.keep(fit, seed)
        return plot.Scene(title, plot.Label("A label"))

    return explore.explorer()(build)


def in_a_closure(seed):
    part = np.ones(10**6 // 8)[:1]
    return lambda: part


def in_a_tree(seed):
    x = np.arange(7000.0)
    return DecisionTreeRegressor().fit(x[:, None], x)


@pytest.mark.parametrize("make", [lambda seed: np.ones(10**6 // 8), in_a_closure, in_a_tree])
def test_all_explorers_share_one_memory_that_is_bounded_in_bytes(make, monkeypatch):
    monkeypatch.setattr(_run, "MEMORY_LIMIT", 2.6e6)  # room for two fits of 1 MB
    fits = []
    first, second = heavy(make, fits)(seed=0), heavy(make, fits)(seed=10)
    for view, seed in (first, 1), (second, 11), (first, 2):
        view.update(seed=seed)
    second.update(title="Another")
    first.update(seed=1, title="Another")
    assert fits == [0, 10, 1, 11, 2]
    first.update(seed=0, title="Another")
    assert fits == [0, 10, 1, 11, 2, 0]


def test_memory_does_not_grow_with_the_settings_tried(monkeypatch):
    monkeypatch.setattr(_run, "MEMORY_LIMIT", 10e6)
    view = heavy(lambda seed: np.ones(10**6), [])()  # 8 MB each
    tracemalloc.start()
    for seed in range(12):
        view.update(seed=seed)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 8e6 < held < 20e6


def test_what_the_picture_on_show_used_is_kept_whatever_its_size(monkeypatch):
    monkeypatch.setattr(_run, "MEMORY_LIMIT", 0)
    fits = []
    view = heavy(np.ones, fits)(seed=1000)
    for title in "One", "Two":
        view.update(details=True)
        view.update(title=title)
    assert fits == [1000]


def test_an_explorer_that_nobody_holds_frees_its_widgets_and_fits(open_widgets):
    view = toy(work=(work := lambda size: None))
    view.update(size=4)
    fit = weakref.ref(work)
    del view, work
    assert (fit(), open_widgets()) == (None, [])


def test_an_explorer_inside_another_widget_keeps_working():
    box = ipywidgets.VBox([toy()])
    gc.collect()
    control(box, "Size").value = 4
    assert box.children[0].model == {"size": 4}


def test_an_explorer_reaches_the_browser_as_any_box_does():
    view = toy().add_class("mine")
    view.layout = {"width": "50%"}
    (name,) = ipywidgets.VBox([view]).get_state()["children"]
    shown = ipywidgets.widget_serialization["from_json"](name, None)
    assert (shown.children, shown.layout.width) == (view.children, "50%")
    assert "mine" in shown.get_state()["_dom_classes"]
