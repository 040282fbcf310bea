"""The calls that the Code button of release 0.1.0 printed, for each explorer and preset."""

import ast
import re

import pytest
from numpy.testing import assert_equal

from relviz import explore
from tests.released.files import recorded

CALLS = recorded("calls")
MEMBERS = recorded("api")["attributes"]["Explorer"].split()
EXTRAS = {"som": ["euclidean_model"], "repairs": ["printed_model"], "sandbox": ["X", "y"]}


@pytest.mark.parametrize("call", CALLS["printed"], ids=lambda call: re.sub(r"\W+", "-", call)[8:70])
def test_a_printed_call_opens_with_the_settings_that_it_names(call):
    scope = {"explore": explore}
    exec(CALLS["data"], scope)
    view, tree = eval(call, scope), ast.parse(call, mode="eval").body
    given = {k.arg: ast.literal_eval(k.value) for k in tree.keywords if k.arg != "data"}
    assert isinstance(view, explore.Explorer)
    assert view.error is None
    assert {*MEMBERS, *EXTRAS.get(tree.func.attr, ())} <= set(dir(view))
    for name in set(given) & set(view.settings):
        assert_equal(view.settings[name], given[name], name)
    assert view.frame == given.get("frame", view.frame)
    view.close()


@pytest.mark.parametrize("name", CALLS["presets"])
def test_the_released_presets_are_still_offered(name):
    with pytest.raises(ValueError, match="preset") as refusal:
        getattr(explore, name)(preset="none of them")
    assert [preset for preset in CALLS["presets"][name] if preset not in str(refusal.value)] == []
