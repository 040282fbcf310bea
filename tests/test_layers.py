import ast
import subprocess
import sys
from pathlib import Path

import relviz

PACKAGE = Path(relviz.__file__).parent
LAYERS = [
    "cli",
    "course",
    "explore",
    "tables",
    "render",
    "scenes",
    "datasets",
    "estimators",
    "equations",
]
FORBIDDEN = {
    "equations": {"sklearn", "pandas", "matplotlib", "ipywidgets"},
    "estimators": {"pandas", "matplotlib", "ipywidgets"},
    "datasets": {"pandas", "matplotlib", "ipywidgets"},
    "scenes": {"pandas", "matplotlib", "ipywidgets"},
    "tables": {"ipywidgets"},
}


def imports(layer):
    """(file, dotted name) for everything that a layer imports."""
    files = list((PACKAGE / layer).rglob("*.py"))
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((file.name, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_run_one_way():
    for k, layer in enumerate(LAYERS):
        above = tuple(f"relviz.{name}." for name in LAYERS[:k])
        assert not [found for found in imports(layer) if f"{found[1]}.".startswith(above)], layer


def test_layers_keep_to_their_libraries():
    for layer, libraries in FORBIDDEN.items():
        assert not [found for found in imports(layer) if found[1].split(".")[0] in libraries], layer


def test_the_renderer_knows_only_the_scene_description():
    ours = {name.rsplit(".", 1)[0] for _, name in imports("render") if name.startswith("relviz")}
    assert {name for name in ours if not name.startswith("relviz.render")} == {
        "relviz.scenes._scene"
    }


def test_the_core_loads_no_plotting_or_widgets():
    code = "import sys; from relviz import RelevanceMetric, datasets; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "relviz.estimators" in loaded
    assert not {"matplotlib", "ipywidgets"} & set(loaded)
