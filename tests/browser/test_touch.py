"""Pages with no kernel, on a phone: a finger moves the probe, and variants have their controls."""

import numpy as np
import pytest
from playwright.sync_api import expect

from relviz import explore, plot
from tests.browser.driver import PATIENCE, Player
from tests.explore.looks import headline

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def phone(browser, tmp_path):
    """Opens a view, saved or with variants, and gives its player."""
    errors = []
    with browser.new_context(**PHONE) as context:
        context.set_default_timeout(PATIENCE)
        page, path = context.new_page(), tmp_path / "page.html"
        page.on("pageerror", lambda error: errors.append(error))

        def show(view, *variants):
            if variants:
                path.write_text(plot.page("", view.html(variants)), encoding="utf-8")
            else:
                view.save(path)
            assert path.stat().st_size < 3e6
            page.goto(path.as_uri())
            return Player(page.locator("body"))

        yield show
    assert not errors


def place(view, panel, across, up):
    """The middle of one of the 11 x 11 cells of a panel's shading."""
    image = next(k for k in view.scene.panels()[panel].layers if isinstance(k, plot.Image))
    low, high = np.reshape(image.extent, (2, 2)).T
    return tuple((low + (high - low) * (np.array([across, up]) + 0.5) / 11).tolist())


def test_a_tap_places_the_probe_and_a_drag_moves_it(phone):
    view = explore.metric(n_samples=2000, details=True)
    player = phone(view)
    expect(player.text).to_contain_text("Tap the picture to move the probe.")
    first, second = place(view, "learned", 7, 5), place(view, "learned", 5, 3)
    for gesture in [first], [first, first, second]:
        player.touch("learned", *gesture)
        view.update(probe=gesture[-1:])
        summary = view.scene.body.parts[0].parts[1].text
        expect(player.text).to_contain_text(str(plot.look_up(summary, view.scene.state())))
    player.press("Step")
    expect(player.text).not_to_contain_text("Relevance at A")
    player.touch("true", first)
    player.reaches(view.frame)
    expect(player.text).to_contain_text("Relevance at A")


def test_with_two_points_a_tap_moves_b(phone):
    view = explore.metric(model="logistic regression", world="moons", probe=[(1, 0), (-1, 0)])
    player, b = phone(view), place(view, "learned", 2, 8)
    player.touch("learned", b)
    expect(player.text).not_to_contain_text(lengths(view))
    view.update(probe=[(1, 0), b])
    expect(player.text).to_contain_text(lengths(view))


def lengths(view):
    return str(plot.look_up(view.scene.body.parts[0].parts[1].text, view.scene.state()))


def test_a_finger_drags_b_over_the_landscape_and_elsewhere_scrolls(phone):
    a, b = (-1.5, -0.2), (1.5, -0.2)
    view = explore.landscape(probe=[a, b])
    player, before, moved = phone(view), headline(view), place(view, "page", 5, 5)
    player.touch("page", b, b, moved)
    view.update(probe=[a, moved])
    assert headline(view) != before
    expect(player.text).to_contain_text(headline(view))

    swipe = [(-2, up) for up in np.linspace(2, -1, 8)]
    player.at("page", swipe[0])
    top = player.page.evaluate("scrollY")
    player.touch("page", *swipe)
    player.page.wait_for_function(f"scrollY < {top}")
    expect(player.text).to_contain_text(headline(view))


def test_a_swipe_up_a_solid_panel_scrolls_and_a_swipe_across_turns_it(phone):
    player = phone(explore.landscape())
    player.page.add_style_tag(content="body { padding-bottom: 200vh }")
    solid = player.root.evaluate("root => root.layout.parts.find((panel) => panel.solid).name")
    (left, right), (low, high) = player.root.evaluate(
        "root => [0, 1].map((j) => root.layout.parts.find((k) => k.solid).limits.map((k) => k[j]))"
    )
    across = np.linspace((left, high), (right, high), 12)[2:-2] - (0, (high - low) / 20)
    up = np.linspace((left, low), (left, high), 12)[2:-2] - ((left - right) / 20, 0)
    player.at(solid, up[0])
    top, before = player.page.evaluate("scrollY"), player.picture()
    player.touch(solid, *up)
    player.page.wait_for_function(f"scrollY > {top}")
    assert player.picture() == before
    player.page.reload()
    player.touch(solid, *across)
    player.changes_from(before)


def test_a_tap_on_a_solid_panel_means_the_place_in_front(page):
    side = plot.Axis((0, 1))

    def scene(where, xy):
        handle = plot.Handle("B", np.array(xy, dtype=float))
        return plot.Scene(where, plot.Panel("cube", side, side, [handle], z=side))

    places = {"hidden": [(0.5, 0.9, 0.5)], "in front": [(0.5, 0.1, 0.55)], "aside": [(0, 0, 0)]}
    touched = plot.stacked([scene(where, xy) for where, xy in places.items()], "place")
    level = {"azimuth": 0, "elevation": 0}
    html = plot.export(scene("", places["aside"]), ".html", view=level, touched=touched)
    page.set_content(html.decode())
    player = Player(page.locator("body"))
    player.click("cube", (0.5, 0.5))
    expect(player.text).to_contain_text("in front")


def test_play_stays_in_sight_in_an_output_that_could_scroll(phone):
    player = phone(explore.landscape())
    player.root.evaluate("root => (root.parentNode.className = 'output')")
    player.page.add_style_tag(content=".output { overflow-x: auto }")
    assert player.root.bounding_box()["height"] > PHONE["viewport"]["height"]
    expect(player.root.get_by_role("button", name="Play")).to_be_in_viewport()


def test_a_picture_starts_before_the_rest_of_its_page_has_come(page):
    html = plot.export(plot.Scene("Early", plot.Label("bird")), ".html").decode()
    split = html.index("<div data-relviz")
    page.evaluate("part => document.write(part)", html[:split])
    page.wait_for_timeout(200)
    page.evaluate("part => document.write(part)", html[split:])
    expect(Player(page.locator("body")).text).to_contain_text("Early")
    assert page.evaluate("document.readyState") == "loading"


def test_variants_stand_behind_the_controls_of_the_notebook(phone):
    view = explore.landmarks(scenario="loners", frame=4)
    player = phone(view, {"rule": "coverage"}, {"random_state": 1}, {"lower": "gains"})
    opening = player.picture()
    player.choose("Rule", "coverage")
    view.update(rule="coverage")
    expect(player.text).to_contain_text(headline(view))
    covered = player.picture()
    player.press("New seed")
    player.changes_from(covered)
    rule = player.area.get_by_role("combobox", name="Rule")
    assert rule.evaluate("menu => menu.selectedIndex") == 0
    seeded = player.picture()
    assert opening not in (covered, seeded)
    player.press("New seed")
    player.changes_from(seeded)
    assert player.picture() == opening


def test_the_sandbox_offers_no_pen(phone):
    player = phone(explore.sandbox())
    expect(player.area.get_by_role("combobox", name="Pen")).to_have_count(0)
    expect(player.text).not_to_contain_text("Paint")


def test_with_scripts_off_a_saved_page_shows_a_still(browser, tmp_path):
    explore.information().save(tmp_path / "page.html")
    with browser.new_context(**PHONE, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        box = page.get_by_role("img").bounding_box()
        assert 300 < box["width"] <= 390 and box["height"] > 100


@pytest.mark.parametrize(("headline", "note"), [("", ""), ("Finding", ""), ("Finding", "Numbers")])
def test_a_page_knows_where_the_headline_and_any_note_end(page, headline, note):
    scene = plot.Scene(headline, plot.Label("Evidence"), note)
    page.set_content(plot.export(scene, ".html").decode())
    root = Player(page.locator("body")).root
    end = root.evaluate("root => parseFloat(root.style.getPropertyValue('--headline'))")
    tops = root.evaluate("root => root.layout.parts.map((text) => text.box[1])")
    assert all(top < end for top in tops[:-1]) and end <= tops[-1]
