import io

import pandas as pd
import pytest
from sklearn.datasets import load_wine

from relviz import explore
from tests.explore.looks import check_opening, control, headline, panels, texts, widgets
from tests.tables.samples import HOSTILE, birds, outputs


@pytest.fixture(scope="module")
def _birds():
    table = birds(40).replace("tern", HOSTILE)
    view = explore.table(table, "Kind")
    yield view, table
    view.close()


@pytest.fixture
def shown(_birds):
    yield _birds
    _birds[0].update(show="auto", across="auto", up="auto")


@pytest.fixture(scope="module")
def _outputs():
    view = explore.table(outputs(40), "y_*")
    yield view
    view.close()


@pytest.fixture
def several(_outputs):
    yield _outputs
    control(_outputs, "Reset").click()


@pytest.fixture(scope="module")
def host():
    """An explorer whose table each test replaces."""
    view = explore.table(few(), "y_*")
    yield view
    view.close()


def few(rows=30):
    return outputs(rows)[["a", "y_a1", "y_a2"]]


def send(view, content, name="mine.csv", start=0, size=None):
    """Send one piece of a file, as the browser does. By default it is the last."""
    content = content.encode() if isinstance(content, str) else content
    piece = {"name": name, "start": start, "size": size or start + len(content)}
    control(view, "Upload")._handle_custom_msg(piece, [memoryview(content)])


def pick(view, label, *names):
    """Choose columns in a list, and press the button beside it."""
    picks = control(view, label)
    picks.value = names
    next(k for k in widgets(view) if picks in getattr(k, "children", ())).children[1].click()


def below(view):
    return view.children[-1].value


def test_it_opens_on_a_finding(shown, several):
    assert "wing" in headline(shown[0])
    check_opening(shown[0])
    check_opening(several)


def test_results_are_attributes_and_the_model_takes_the_inputs(shown, several):
    view, table = shown
    assert view.ranking.index[0] == "wing"
    assert view.rows.index.equals(table.index)
    assert (view.model.predict(view.inputs) == table["kind"]).mean() > 0.9
    assert (view.predict(table.drop(columns="kind")) == table["kind"]).mean() > 0.9
    always = {"verdict", "real", "p_value", "scores", "ranking", "decisions", "inputs", "predict"}
    assert always | {"class_ranking", "rows", "selection", "predict_proba"} <= set(dir(view))
    assert always | {"landmarks", "errors"} <= set(dir(several))
    assert "class_ranking" not in dir(several)


def test_editing_a_result_changes_nothing(shown):
    ranking = shown[0].ranking
    ranking["relevance"] *= 100
    assert shown[0].ranking["relevance"].max() <= 1


def test_the_users_text_stays_text(shown):
    shown[0].update(show="map")
    shown[0].update(unit=int(shown[0].rows["unit"][shown[1]["kind"] == HOSTILE].iloc[0]))
    assert HOSTILE not in below(shown[0])
    assert "&lt;/script&gt;" in below(shown[0])


def test_menus_change_the_picture_with_no_new_fit(shown):
    view, model = shown[0], shown[0].model
    assert control(view, "Across") is None
    control(view, "Show").label = "sections"
    control(view, "Across").value = "noise"
    assert (view.error, view.settings["across"]) == (None, "noise")
    assert "noise" in texts(view)
    assert view.model is model


def test_across_set_equal_to_up_swaps_them(shown):
    view, _ = shown
    view.update(across="noise", up="wing")
    control(view, "Across").value = "wing"
    assert view.error is None
    assert (control(view, "Across").value, control(view, "Up").value) == ("wing", "noise")


def test_a_chosen_unit_gives_its_rows(shown):
    view, table = shown
    unit = int(view.rows["unit"].iloc[0])
    view.update(show="map")
    view.update(unit=unit)
    pd.testing.assert_frame_equal(view.selection, table[view.rows["unit"] == unit])
    assert f"<td>{table['wing'].iloc[0]}</td>" in below(view)


def test_clicked_rows_are_saved_without_the_index_or_unused_columns():
    table = birds().assign(phone="0700 123", ring=[f"ring {k}" for k in range(60)])
    view = explore.table(table, target="kind", drop="phone", show="map")
    view.update(unit=int(view.rows["unit"].iloc[0]))
    page = view.html()
    assert f"<td>{table['wing'].iloc[0]}</td>" in page
    assert not any(cell in page for cell in (table.index[0], "0700 123", "ring 0"))


def test_an_upload_arrives_in_pieces_and_an_abandoned_one_is_ignored(host):
    text, before = few(31).to_csv(index=False), host.model
    send(host, "x" * 900, "other.csv", size=5000)
    send(host, text[:500], size=len(text))
    assert host.model is before
    send(host, text[500:], start=500)
    assert len(host.inputs) == 31
    assert control(host, "Target").label == "2 columns (a guess)"
    assert host.code == "explore.table(data='mine.csv')"


def test_a_bad_upload_replaces_the_answer_until_a_control_mends_it(host, tmp_path):
    names, rows = few(32).to_csv(index=False).split("\n", 1)
    send(host, f"{names}\nHow old are you?,How tall are you?,And now?\n{rows}")
    assert "option header to [1, 2]" in str(host.error)
    assert "mine.csv" in headline(host)
    assert host.model is None
    for use in (lambda: host.real, lambda: host.save(tmp_path / "r.html")):
        with pytest.raises(ValueError, match=r"mine\.csv has no answer"):
            use()
    assert control(host, "Separator") in widgets(host, hidden=False)
    control(host, "Header").label = "lines 1 and 2"
    assert (host.error, host.real, len(host.inputs)) == (None, True, 32)


def test_a_workbook_offers_its_sheets_and_no_separator(host):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        few(7).to_excel(book, sheet_name="first", index=False)
        few(33).to_excel(book, sheet_name="second", index=False)
    send(host, content.getvalue(), "book.xlsx")
    assert control(host, "Separator") is None
    control(host, "Sheet").value = "second"
    assert len(host.inputs) == 33


def test_a_table_with_no_inputs_gives_the_columns_to_measure(host):
    host.update(data=outputs(30).filter(like="y_"), target="*")
    assert type(host.model).__name__ == "LandmarkSelector"
    assert {name[:3] for name in host.landmarks.index[:2]} == {"y_a", "y_b"}


def test_the_groups_menu_reaches_the_analysis(host):
    host.update(data=few().assign(ward=[f"w{k // 3}" for k in range(30)]), target="y_*")
    before = host.scores
    control(host, "Groups").value = "ward"
    assert "ward" in host.verdict
    assert not host.scores.equals(before)


def test_a_sample_replaces_the_users_table(host):
    control(host, "Sample").value = "iris"
    assert host.ranking.index[0].startswith("petal")
    assert host.code == "explore.table(data='iris')"


def test_several_targets_are_picked_and_columns_left_out(several):
    assert len(control(several, "Several targets").value) == 6
    assert control(several, "Header") is None
    pick(several, "Several targets", "y_a1", "y_a2", "y_b1")
    assert list(several.errors.index.sort_values()) == ["y_a1", "y_a2", "y_b1"]
    assert control(several, "Target").label == "3 columns"
    pick(several, "Leave out", "idle")
    assert "idle" not in several.ranking.index


def test_a_bad_target_changes_nothing(several):
    several.update(target="y_c*")
    assert "no column 'y_c*'" in str(several.error)
    assert (several.settings["target"], len(several.errors)) == ("y_*", 6)


def test_saving_html_writes_the_whole_report(several, tmp_path):
    several.save(tmp_path / "all.html")
    assert (tmp_path / "all.html").read_text(encoding="utf-8").count("<div data-relviz=") == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"data": [[1, 2]]}, "a path or a.* DataFrame"),
        ({"target": outputs()["a"]}, "names of columns"),
        ({"header": None}, "header"),
        ({"show": "map"}, "show must be one of"),
        ({"folds": "random"}, "folds must be"),
    ],
)
def test_a_mistake_names_its_cause_and_leaves_no_widget(arguments, cause, open_widgets):
    with pytest.raises(ValueError, match=cause):
        explore.table(**{"data": few(), "target": "y_*"} | arguments)
    assert open_widgets() == []


@pytest.mark.parametrize("option", [{"across": "a"}, {"bins": 3}, {"tune": True}])
def test_an_option_for_one_target_is_warned_of_with_several(option):
    with pytest.warns(UserWarning, match=f"{next(iter(option))}.* no effect with several"):
        explore.table(few(), "y_*", **option)


def test_closing_leaves_no_widget(open_widgets):
    view = explore.table(few(), pd.Index(["y_a1", "y_a2"]))
    send(view, "")
    assert open_widgets()
    view.close()
    assert open_widgets() == []


def test_the_longest_bar_fills_the_picture_among_any_rows():
    wine = load_wine(as_frame=True).frame
    view = explore.table(wine, "target")
    for among in "all rows", "class 0":
        view.update(among=among)
        ends = panels(view)["relevance"]["shares"].xy[..., 0].max(axis=1)
        assert ends.max() > 0.75 * view.scene.panels()["relevance"].x.limits[1]
        if among == "all rows":
            first, second = view.ranking["relevance"].nlargest(2)
            assert ends[1] / ends[0] == pytest.approx(second / first, rel=1e-3)


def test_a_narrow_range_far_from_zero_gets_ticks_that_differ():
    wine = load_wine(as_frame=True).frame
    wine["proline"] = 60.17 + wine["proline"] / 1e6
    view = explore.table(wine, "target", show="sections", across="proline")
    (section,) = view.scene.panels(view.scene.state()).values()
    assert len(set(section.x.ticks.values())) == 4
