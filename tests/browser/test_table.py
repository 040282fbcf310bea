import re

from playwright.sync_api import expect

from relviz.cli import main
from tests.browser.driver import Player
from tests.tables.samples import HOSTILE, birds, outputs


def upload(player, path):
    with player.page.expect_file_chooser() as chooser:
        player.press("Upload")
    chooser.value.set_files(path)


def test_uploads_large_repeated_bad_and_too_large(lab, tmp_path):
    file, huge = tmp_path / "mine.csv", tmp_path / "huge.csv"
    outputs().to_csv(first := tmp_path / "first.csv", index=False)
    player = lab.show(f"explore.table({str(first)!r})")

    # Far past what a Jupyter server takes in one message.
    outputs(120).assign(remark="x" * 100_000).to_csv(file, index=False)
    lab.traffic.clear()
    upload(player, file)
    lab.until("len(w.inputs) == 120")
    assert max(lab.traffic) < 3e6 < 12e6 < sum(lab.traffic)

    file.write_text("a,b\n1,2\n3,4,5\n6,7\n8,9\n")
    upload(player, file)
    expect(player.status).to_contain_text("Line 3 has 3 cells")
    expect(player.area.get_by_role("combobox", name="Separator")).to_be_visible()

    with huge.open("wb") as opened:
        opened.truncate(100_000_001)
    lab.traffic.clear()
    upload(player, huge)
    expect(player.area.get_by_text("past the upload limit of 100 MB")).to_be_visible()
    assert sum(lab.traffic) < 1e5

    birds(40).to_csv(file, index=False, sep=";", decimal=",")
    upload(player, file)
    expect(player.text).to_have_attribute("aria-label", re.compile("wing"))


def test_the_report_works_offline_and_keeps_labels_as_text(page, tmp_path):
    birds(40).replace("tern", HOSTILE).to_csv(table := tmp_path / "birds.csv", index=False)
    assert main(["report", str(table), "-t", "kind", "-o", str(tmp_path / "r.html")]) == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    players = [Player(page.locator("body"), k) for k in range(4)]
    assert len({player.picture() for player in players}) == 4
    expect(page.locator("th", has_text=HOSTILE).first).to_be_attached()
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)
