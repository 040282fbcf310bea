import ast
import subprocess
import sys
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

import relviz

PACKAGE = Path(relviz.__file__).parent
LAYERS = [
    *(
        "cli",
        "course",
        "explore",
        "tables",
        "slices",
        "plot",
        "evaluation",
        "estimators",
        "datasets",
    ),
    *("som", "landmarks", "metric", "evaluation", "fitting", "equations"),
]
CORE = LAYERS[LAYERS.index("estimators") :]
FORBIDDEN = dict.fromkeys(CORE, frozenset({"matplotlib", "ipywidgets"})) | {
    "equations": {"sklearn", "pandas", "matplotlib", "ipywidgets"},
    "plot": {"sklearn", "pandas", "ipywidgets"},
    "tables": {"ipywidgets"},
}


def imported(source, package):
    """Each dotted name that the source imports, as a list of its parts."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


def imports(layer):
    """(the importing file's package, the name) for all that a layer imports."""
    files = [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]
    assert files
    for file in files:
        package = list(file.relative_to(PACKAGE.parent).parts[:-1])
        for name in imported(file.read_text(encoding="utf-8"), ".".join(package)):
            yield package, name


def test_relative_imports_are_seen():
    found = imported("from ..explore import som\nfrom . import _map", "relviz.som")
    assert list(found) == [["relviz", "explore", "som"], ["relviz", "som", "_map"]]


def test_every_folder_is_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    allowed = ["plot"] if layer == "plot" else LAYERS[LAYERS.index(layer) :]
    ours = [name for _, name in imports(layer) if name[0] == "relviz" and name[1:]]
    homes = {k: getattr(relviz, k).__module__.split(".")[1] for _, k, *_ in ours if k[0].isupper()}
    assert [k for k in ours if homes.get(k[1], k[1]) not in allowed and k[1][0] != "_"] == []
    assert not {name[0] for _, name in imports(layer)} & set(FORBIDDEN.get(layer, ()))


@pytest.mark.parametrize("layer", LAYERS)
def test_packages_are_entered_by_the_front_door(layer):
    for package, name in imports(layer):
        home = name[:-1]
        while home[:1] == ["relviz"] and not (PACKAGE.parent / "/".join(home)).is_dir():
            home.pop()
        if home[:1] == ["relviz"] and home != package[: len(home)]:
            door, wanted = import_module(".".join(home)), name[len(home)]
            offered = getattr(door, "__all__", None) or [k for k in vars(door) if k[0] != "_"]
            inner_door = (PACKAGE.parent / "/".join(name)).is_dir() and wanted[0] != "_"
            assert wanted in offered or inner_door, f"{'.'.join(package)}: {'.'.join(name)}"


def test_the_core_loads_no_plotting_or_widgets():
    names = "RelevanceMetric, SelfOrganizingMap, LandmarkSelector, datasets"
    code = f"import sys; from relviz import {names}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "relviz.metric" in loaded
    assert not {"matplotlib", "ipywidgets"} & set(loaded)
