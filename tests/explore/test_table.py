from datetime import UTC, datetime

import pandas as pd
import pytest
from ipywidgets.widgets import widget as registry

from relviz import explore
from relviz.explore._table_sources import SAMPLES, likely_target
from tests.tables.samples import HOSTILE, birds, outputs


@pytest.fixture(scope="module")
def shown():
    table = birds(40).replace("tern", HOSTILE)
    explorer = explore.table(table, "Kind")
    yield explorer, table
    explorer.close()


@pytest.fixture
def several():
    explorer = explore.table(outputs(), "y_*")
    yield explorer
    explorer.close()


def upload(explorer, name, text):
    file = {"name": name, "type": "", "size": len(text), "last_modified": datetime.now(UTC)}
    explorer._controls["data"].upload.value = [file | {"content": memoryview(text.encode())}]


def test_results_are_frames_and_the_model_takes_the_inputs(shown):
    explorer, table = shown
    assert explorer.ranking.index[0] == "wing"
    assert explorer.rows.index.equals(table.index)
    assert (explorer.model.predict(explorer.inputs) == table["kind"]).mean() > 0.9
    assert "The pattern is real." in explorer._above.value
    assert "The pattern is real." in explorer._embedded()
    assert HOSTILE not in explorer._below.value
    assert "&lt;/script&gt;" in explorer._below.value


def test_tabs_and_menus_change_the_picture_with_no_new_fit(shown):
    explorer, _ = shown
    ranking = explorer.ranking
    explorer._controls["show"].value = "sections"
    explorer._controls["across"].value = "noise"
    assert explorer.error is None
    assert explorer.figure().axes[0].get_xlabel() == "noise"
    assert explorer.ranking is ranking


def test_a_clicked_unit_gives_its_rows(shown):
    explorer, table = shown
    explorer.update(show="map")
    unit = int(explorer.rows["unit"].iloc[0])
    explorer._player.view = {"unit": unit}
    pd.testing.assert_frame_equal(explorer.selection, table[explorer.rows["unit"] == unit])
    assert table.index[0] in explorer._picked.value


def test_an_upload_replaces_the_table_and_a_bad_one_can_be_mended(several):
    assert len(several.landmarks) == 2
    numbered = pd.DataFrame(birds(30)[["noise", "wing"]].to_numpy()).assign(k=[0, 1] * 15)
    upload(several, "mine.csv", numbered.set_axis(range(3), axis=1).to_csv(index=False))
    assert "may be a header or data" in str(several.error)
    assert "opacity: 0.3" in several._above.value
    several._controls["header"].value = 1
    assert several.error is None
    assert sorted(several.ranking.index) == ["0", "1"]
    assert several._controls["target"].label == "2 (a guess)"
    assert several.code == "explore.table(data='mine.csv', header=1)"


def test_a_bad_target_shows_in_the_widget_which_stays_usable(several):
    several.update(target="y_c*")
    assert "no column 'y_c*'" in several._player.status["message"]
    several.update(target="y_a*")
    assert several.error is None
    assert len(several.errors) == 3


def test_saving_html_writes_the_whole_report(several, tmp_path):
    several.save(tmp_path / "all.html")
    assert (tmp_path / "all.html").read_text(encoding="utf-8").count("<div data-relviz=") == 3


def test_closing_leaves_no_widget_and_so_does_a_mistake():
    before = set(registry._instances)
    explore.table(outputs(), "y_*").close()
    explore.table(outputs(), ["y_a1", "y_a2"], controls=False).close()
    for arguments, cause in [
        ({"data": [[1, 2]]}, "a path or a pandas DataFrame"),
        ({"data": birds(), "target": birds()["kind"]}, "names of columns"),
        ({"data": birds(), "header": None, "decimal": ","}, "is for files"),
        ({"data": outputs(), "target": "y_*", "show": "map"}, "show must be one of"),
    ]:
        with pytest.raises(ValueError, match=cause):
            explore.table(**arguments)
    assert set(registry._instances) == before


def test_each_sample_suggests_its_own_target():
    assert [likely_target(load()) for load in SAMPLES.values()] == ["target"] * 4 + ["y_*"]
