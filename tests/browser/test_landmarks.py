"""Picking landmarks by hand, faster than the kernel answers."""

from playwright.sync_api import expect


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
