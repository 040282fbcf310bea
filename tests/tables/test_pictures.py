"""The pictures and the report say what the analysis found, and hold nothing else."""

import base64
import html
import re
import zlib
from contextlib import suppress

import numpy as np
import pytest

from relviz import tables
from tests.tables.samples import answer, doses, numbers


def unpacked(page):
    for packed in re.findall(r"[A-Za-z0-9+/]{200,}={0,2}", html.unescape(page)):
        with suppress(ValueError, zlib.error):
            page += zlib.decompress(base64.b64decode(packed)).decode("latin-1")
    return page


def test_a_report_holds_no_index_and_nothing_of_a_dropped_column(tmp_path):
    table = doses(60).assign(pay=["ask the clinic", *range(900_100, 900_159)])
    table.to_csv(tmp_path / "t.csv", index=False)
    named = table.set_axis([f"Person{k}" for k in range(60)])
    for data, first_row in (tmp_path / "t.csv", "Line 2."), (named, "Position 0."):
        page = unpacked(tables.report(answer(data, "outcome", drop="pay")))
        assert first_row in page
        assert not re.search("Person|the clinic|900,?158", page)


def test_every_picture_says_when_nothing_was_found():
    found = answer(doses(60).drop(columns="dose"), "outcome")
    for view in found.views:
        assert found.conclusion.finding in tables.draw(found, view).headline


def test_slices_differ_or_there_is_one():
    assert len(tables.draw(answer(doses(), "outcome"), "sections").captions) == 1
    X = np.random.default_rng(0).normal(size=(300, 3))
    scene = tables.draw(answer(numbers(X, y=X.sum(axis=1) > 0), "y"), "sections")
    assert len(scene.captions) == 3


def test_a_section_takes_categories_and_refuses_what_the_model_lacks():
    table = doses(60).assign(site=["north", "south"] * 30)
    found = answer(table, "outcome", drop="pulse")
    assert (
        "site = south and dose"
        in tables.draw(found, "sections", ("site = south", "auto")).description
    )
    with pytest.raises(ValueError, match="does not use 'pulse'"):
        tables.draw(found, "sections", ("pulse", "auto"))
