"""Picking landmarks by hand, faster than the kernel answers."""

from playwright.sync_api import expect

from tests.browser.conftest import projector
from tests.browser.driver import Lab


def test_quick_clicks_all_count_and_race_the_rule(lab):
    player = lab.show("explore.landmarks(scenario='plate', n_outputs=64, n_samples=60, picks=[])")
    for point in player.at("rebuilt", (1, 1), (6, 2), (3, 6)):
        player.page.mouse.click(*point)
    expect(player.text).to_contain_text("with 3 thermometers")
    assert lab.value("w.settings['picks']") == [9, 22, 51]
    assert lab.value("'rival' in w.panels")

    player.click("rebuilt", (6, 2))
    expect(player.text).to_contain_text("with 2 thermometers")
    assert lab.value("[w.settings['picks'], 'rival' in w.panels]") == [[9, 51], True]

    player.press("Back to the rule")
    expect(player.text).to_contain_text("of what all 64 would")


def test_the_rule_goes_on_from_a_hand_and_a_thermometer_is_knocked_out(lab):
    player = lab.show("explore.landmarks(scenario='plate', n_outputs=81, n_samples=60, picks=[40])")
    player.press("Let the rule go on")
    expect(player.text).to_contain_text("12 thermometers")
    player.click("rebuilt", (4, 4))
    expect(player.text).to_contain_text("With 1 of 12 thermometers out")
    assert lab.value("[w.settings['keep'], w.settings['failed']]") == [[40], [40]]

    player.root.get_by_role("application", name="pointer in rebuilt").press("Enter")  # the middle
    lab.until("w.settings['failed'] == ()")


def test_a_finger_knocks_a_thermometer_out(browser, server):
    with projector(browser, has_touch=True) as page:
        lab = Lab(page, server)
        player = lab.show("explore.landmarks(scenario='plate', n_outputs=81, keep=[40])")
        player.touch("rebuilt", (4, 4))
        expect(player.text).to_contain_text("With 1 of 12 thermometers out")
