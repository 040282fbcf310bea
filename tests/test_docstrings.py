"""Each public name says what goes in and what comes out, with an example that runs."""

import doctest
import inspect
import re
from functools import reduce
from pathlib import Path

import pytest
from ipywidgets import Widget

import relviz

API = (Path(__file__).parents[1] / "docs/api.md").read_text(encoding="utf-8")
MODULES = ("course", "datasets", "equations", "explore", "plot")
NAMES = [name for name in relviz.__all__ if name not in MODULES] + [
    f"{module}.{name}"
    for module in MODULES
    for name in getattr(relviz, module).__all__
    if re.search(rf"`{name}[`(]", API)
]
PUBLIC = {name: reduce(getattr, name.split("."), relviz) for name in NAMES}
PUBLIC = {name: k for name, k in PUBLIC.items() if inspect.isclass(k) or inspect.isfunction(k)}


@pytest.mark.parametrize("name", PUBLIC)
def test_it_names_its_parameters_and_its_result(name):
    thing = PUBLIC[name]
    text = inspect.getdoc(thing)
    if inspect.isfunction(thing):
        assert re.search(r"^Returns\n-+$", text, re.MULTILINE)
    if thing not in (relviz.explore.Explorer, *relviz.datasets.WORLDS.values()):  # none to give
        parameters = inspect.signature(thing).parameters
        listed = " ".join(re.findall(r"^\*{0,2}(\w[\w, *]*?)(?: :.*)?$", text, re.MULTILINE))
        common = {"controls", "view", "preset"} if name.startswith("explore.") else set()
        assert set(parameters) - common <= set(re.findall(r"\w+", listed))


@pytest.mark.parametrize("name", PUBLIC)
def test_its_examples_run_and_print_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for test in doctest.DocTestFinder().find(PUBLIC[name], name):
        runner.run(test)
    Widget.close_all()
    assert runner.tries > 0
    assert runner.failures == 0
