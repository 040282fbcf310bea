"""The calls that the Code button of each release printed, for each explorer and preset."""

import ast
import re
import runpy

import pytest
from ipywidgets import Widget
from numpy.testing import assert_equal

from relviz import explore
from tests.released.files import each, recorded

UPGRADES = {"variables='b, a, d'": "variables=('b', 'a', 'd')"}  # steps of CHANGELOG.md
EXTRAS = {"som": ["euclidean_model"], "repairs": ["printed_model"], "sandbox": ["X", "y"]}


@pytest.mark.parametrize(
    ("release", "call"), each("calls", "printed"), ids=lambda text: re.sub(r"\W+", "-", text)[:70]
)
def test_a_printed_call_opens_with_the_settings_that_it_names(release, call):
    members = recorded(release, "api")["attributes"]["Explorer"].split()
    for old, new in UPGRADES.items():
        call = call.replace(old, new)
    scope = {"explore": explore}
    exec(recorded(release, "calls")["data"], scope)
    view, tree = eval(call, scope), ast.parse(call, mode="eval").body
    given = {k.arg: ast.literal_eval(k.value) for k in tree.keywords if k.arg not in ("data", "Y")}
    assert isinstance(view, explore.Explorer)
    assert view.error is None
    assert {*members, *EXTRAS.get(tree.func.attr, ())} <= set(dir(view))
    for name in set(given) & set(view.settings):
        assert_equal(view.settings[name], given[name], name)
    assert view.frame == given.get("frame", view.frame)
    view.close()


@pytest.mark.parametrize(("release", "name"), each("calls", "presets"))
def test_the_released_presets_are_still_offered(release, name):
    presets = recorded(release, "calls")["presets"][name]
    with pytest.raises(ValueError, match="preset") as refusal:
        getattr(explore, name)(preset="none of them")
    assert [preset for preset in presets if preset not in str(refusal.value)] == []


@pytest.mark.parametrize("page", recorded("0.2.0", "manual")["examples"])
def test_the_examples_of_the_released_manual_run(page, tmp_path, monkeypatch):
    """They hold their own assertions, and share their names as the cells of a notebook do."""
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "examples.py"  # an exercise reads its own source
    file.write_text(recorded("0.2.0", "manual")["examples"][page], "utf-8")
    runpy.run_path(str(file))
    Widget.close_all()
