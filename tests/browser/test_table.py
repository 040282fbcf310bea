import re

from playwright.sync_api import expect

from relviz.cli import main
from tests.browser.driver import Player
from tests.tables.samples import HOSTILE, birds


def test_a_table_is_uploaded_and_a_unit_gives_its_rows(lab, tmp_path):
    birds(40).to_csv(tmp_path / "birds.csv", index=False, sep=";", decimal=",")
    player = lab.show("explore.table()")
    expect(player.area.locator(".relviz-verdict")).to_contain_text("All 178 rows")
    with lab.page.expect_file_chooser() as chooser:
        player.area.get_by_role("button", name="Upload").click()
    chooser.value.set_files(tmp_path / "birds.csv")
    expect(player.area.locator(".relviz-verdict")).to_contain_text("predicts 'kind'")
    expect(player.canvas).to_have_attribute("aria-label", re.compile("most relevant are wing"))
    player.press("map")
    expect(player.text).to_contain_text("Click a unit")
    lab.page.mouse.click(*player.at(70, 32))
    expect(player.text).to_contain_text("Unit 0")
    lab.until("w._player.view.get('unit') == 0")
    assert lab.value("len(w.selection)") == lab.value("int((w.rows.unit == 0).sum())") > 0


def test_the_report_works_offline_and_keeps_labels_as_text(page, tmp_path):
    birds(40).replace("tern", HOSTILE).to_csv(table := tmp_path / "birds.csv", index=False)
    assert main(["report", str(table), "-t", "kind", "-o", str(tmp_path / "r.html")]) == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    ranking, section, som, tsne = (
        Player(page.locator(".relviz-player").nth(k).locator("..")) for k in range(4)
    )
    for player, change in [
        (ranking, lambda: ranking.choose("Relevance among", f"class {HOSTILE}")),
        (section, lambda: section.press("Step")),
        (som, lambda: som.choose("Component plane", "noise")),
    ]:
        picture = player.picture()
        change()
        player.changes_from(picture)
    expect(tsne.text).to_contain_text(HOSTILE)
    expect(page.locator("th", has_text=HOSTILE)).to_be_visible()
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)
