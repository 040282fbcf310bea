"""What the scenes and the report show."""

import re

import numpy as np
import pytest

from relviz import plot, tables
from tests.explore.looks import text_faults, written
from tests.tables.samples import HOSTILE, answer, birds, outputs

LONG = "a rather long name that is all alike until its {} and then goes on for a good while yet"


def said(scene, **options):
    return " ".join(text.get_text() for text in written(plot.figure(scene, **options)))


def shown(scene, name, frame=None, **view):
    state = scene.state(frame, view)
    panel = scene.panels(state)[name]
    return panel, {layer.name: layer for layer in scene.layers(panel, state)}


@pytest.fixture(scope="module")
def table():
    table = birds(90).assign(year=np.resize([2007, 2008, 2009], 90))
    table["mass"] = np.exp(np.random.default_rng(0).normal(5, 1.5, 90))
    table["kind"] = table["kind"].map(LONG.format)
    return table.rename(columns={"noise": HOSTILE})


@pytest.fixture(scope="module")
def found(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "birds.csv"
    path.write_text("Seen on the coast\n\n" + table.to_csv(index=False), encoding="utf-8")
    return answer(path, "kind")


@pytest.fixture(scope="module")
def several():
    return answer(outputs(), "y_*")


def test_the_opening_says_which_variable_matters_and_where_noise_ends(found):
    scene = found.scene("variables")
    assert scene.headline == "Only wing clearly matters for kind"
    assert "noise from here on" in said(scene)
    panel, layers = shown(scene, "relevance")
    assert panel.y.ticks[0] == "wing"
    np.testing.assert_allclose(layers["shares"].xy[0, :, 0].max(), found.ranking.iloc[0, 0])


def test_every_picture_is_brief_and_fits_a_phone(found, several):
    for analysis in (found, several):
        for view in analysis.views:
            figure = plot.figure(analysis.scene(view), size=(4, None), font_size=12)
            words = " ".join(text.get_text() for text in written(figure)).split()
            assert sum(bool(re.search(r"\w", word)) for word in words) <= 100
            assert not text_faults(figure)
            assert plot.solve(analysis.scene(view), plot.NORMAL).height <= plot.TALLEST + 0.01


def test_a_section_is_in_the_variables_own_units_and_fades_away_from_the_rows(table, found):
    panel, layers = shown(found.scene("sections", ("WING", "mass")), "section", 0)
    image, dots = layers["posterior"].values, layers["rows"].xy
    assert panel.x.limits[0] < table["wing"].min() < table["wing"].max() < panel.x.limits[1]
    marks = sorted(float(text.replace(",", "")) for text in panel.y.ticks.values())
    assert table["mass"].min() <= marks[0] < 100 < marks[-1] <= table["mass"].max()
    start, end = panel.limits
    column, row = ((dots - start) / (end - start) * len(image)).astype(int).T
    assert image[row, column, 3].min() > 0.9 > 0.1 > image[..., 3].min()
    red, _, blue, _ = image[row, column].T  # gulls are orange, and terns blue
    assert (red > blue)[dots[:, 0] < 215].all()
    assert (red < blue)[dots[:, 0] > 235].all()


def test_across_equal_to_up_shows_another_variable_and_says_so(found):
    scene = found.scene("sections", ("year", "year"))
    panel = shown(scene, "section")[0]
    assert (panel.x.label, panel.y.label) == ("year", "wing")
    text = said(scene)
    assert "Up shows another" in text
    assert "2008" in text
    assert "2,00" not in text


def test_names_that_differ_only_in_the_middle_stay_apart(found):
    for view in ("sections", "map", "t-SNE"):
        text = said(found.scene(view))
        assert "gull" in text
        assert "tern" in text


def test_a_point_and_a_unit_give_their_lines_in_the_file(table, found):
    (position,) = found.selection({"row": 3}).index
    assert f"Line {position + 4}," in said(found.scene("t-SNE"), view={"row": 3})
    assert f"<th>{position + 4}</th>" in tables.below(found, "t-SNE", {"row": 3})
    unit = found.rows["unit"].mode()[0]
    members = found.selection({"unit": unit}).index
    assert members.equals(found.rows.index[found.rows["unit"] == unit])
    text = said(found.scene("map"), view={"unit": unit})
    assert f"has {len(members)} rows" in text
    assert f"Lines: {members[0] + 4}," in text


def test_when_nothing_was_found_every_picture_and_every_panel_says_so():
    noise = birds().assign(kind=birds(seed=3)["kind"].to_numpy())
    unrelated = outputs().assign(a=outputs(seed=1)["a"], b=outputs(seed=1)["b"])
    for analysis in (answer(noise, "kind"), answer(unrelated, "y_*")):
        assert tables.report(analysis).count("<b>Nothing was found") == len(analysis.views)
        for view in analysis.views:
            scene = analysis.scene(view)
            assert scene.headline.startswith("Nothing was found")
            assert all(p.title.startswith("Nothing was found") for p in scene.panels().values())


def test_the_report_has_every_view_and_keeps_text_as_text(found, several):
    page = tables.report(found)
    assert page.count("data-relviz=") == 4
    assert "<b>The pattern is real.</b>" in page
    assert HOSTILE not in page
    assert "&lt;/script&gt;&lt;b&gt;" in page
    assert not re.search(
        r"[-−]0\.0\b(?!\d)", re.sub(r"(?s)<(script|div data).*?</(script|div)>", "", page)
    )
    with pytest.raises(ValueError, match="no cross-section"):
        tables.report(several, ("a", "auto"))
    with pytest.raises(ValueError, match="show must be one of"):
        several.scene("map")
