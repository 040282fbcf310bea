"""What a page needs to check exercises, and to give the lesson back with a student's work in it."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from modulefinder import ModuleFinder
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import relviz
from relviz.course._pages._hidden import shown

CDN = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"
RUNTIME = """pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip
numpy-*wasm32.whl"""
CHECKING = "_*.py equations/*.py course/*.py course/_exercises/*.py"  # within relviz
TEST = "from {module} import {checker}\n\n{checker}.check({name}, strict=True)  # for marking"
SETUP = """# The lesson's hidden code is not in this copy. If a cell needs it, ask for the original.
import numpy as np

from relviz import course, equations, explore"""
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class Work(NamedTuple):
    """What a page's scripts are given."""

    notebook: NotebookNode
    modules: str  # the Python that checks, as a zip in base 64
    runtime: str
    numpy: str


def runtime_files(folder: Path) -> dict[str, Path]:
    """The files to copy, by their names in the site. The last is numpy's wheel."""
    files = {}
    for pattern in RUNTIME.split():
        if not (path := max(folder.glob(pattern), default=None)):
            raise FileNotFoundError(
                f"{folder} has no {pattern}. It must hold the files of the npm package pyodide, "
                "and a numpy wheel for it."
            )
        files[f"pyodide/{path.name}"] = path
    return files


def prepare(
    notebook: NotebookNode, source: Path, runtime: list[str], warn: Callable[[str], None]
) -> Work | None:
    """Mark the cells that hold an answer. With none, and no question, there is no work."""
    cells = shown(notebook)
    modules = _mark_exercises(cells, warn)
    if not (modules or any("relviz_question" in cell.metadata for cell in cells)):
        return None
    copies = [copy for cell in cells for copy in _for_download(cell)]
    if any("relviz_withheld" in cell.metadata for cell in notebook.cells):
        warn("its download leaves out the hidden code, so cells that need it will fail there.")
        copies.insert(0, new_code_cell(SETUP))
    for number, copy in enumerate(copies):
        copy.id = f"cell-{number}"
    download = new_notebook(cells=copies, metadata={"kernelspec": KERNEL})
    addresses = ("pyodide/", runtime[-1]) if runtime else (CDN, "")
    return Work(download, _zipped(modules, source) if modules else "", *addresses)


def _mark_exercises(cells: list[NotebookNode], warn: Callable[[str], None]) -> set[str]:
    """Mark the cell that defines each checked function, and give the exercises' modules."""
    modules = set()
    defined: dict[str, NotebookNode] = {}
    seen: Counter[str] = Counter()
    for checking in cells:
        if checking.cell_type == "code":
            defined |= dict.fromkeys(re.findall(r"(?m)^def (\w+)", checking.source), checking)
        for output in checking.get("outputs", []):
            if not (exercise := output.get("metadata", {}).get("text/html", {}).get("exercise")):
                continue
            cell = defined.get(name := exercise["name"])
            if not (cell and "module" in exercise):
                warn(f"{name} gets no textbox. Put its Exercise in a module, and show its def.")
            elif "relviz_exercise" not in cell.metadata:
                seen[name] += 1
                key = f"{name}-{seen[name]}".removesuffix("-1")
                stub, *check = re.split(r"(?m)^(?=[^\s#].*\.check\()", cell.source)
                parts = {"key": key, "stub": stub.rstrip(), "check": "".join(check)}
                cell.metadata.relviz_exercise = exercise | parts
                modules.add(exercise["module"])
    return modules


def _for_download(cell: NotebookNode) -> Iterator[NotebookNode]:
    """A cell as the page shows it, with no outputs. An answer is followed by nbgrader's test.

    Their ids in nbgrader are NAME and NAME-tests.
    """
    kept = "nbgrader", "jupyter", "tags", "relviz_exercise", "relviz_question"
    metadata = {key: cell.metadata[key] for key in kept if key in cell.metadata}
    if cell.cell_type == "markdown":
        pictures = {
            k: v for k, v in cell.get("attachments", {}).items() if k in unquote(cell.source)
        }
        yield new_markdown_cell(cell.source, metadata=metadata, attachments=pictures)
    elif (exercise := metadata.get("relviz_exercise")) and "nbgrader" not in metadata:
        yield new_code_cell(cell.source, metadata=metadata | _graded(exercise["key"], False))
        test = TEST.format(**exercise)
        marking = _graded(f"{exercise['key']}-tests", True) | {"tags": ["raises-exception"]}
        yield new_code_cell(test, metadata=marking)
    elif cell.cell_type == "code" and (cell.source or "relviz_question" in metadata):
        yield new_code_cell(cell.source, metadata=metadata)


def _graded(name: str, is_test: bool) -> dict[str, object]:
    role = {"grade": is_test, "locked": is_test, "solution": not is_test, "task": False}
    points = {"points": 1} if is_test else {}
    return {"nbgrader": {"grade_id": name, "schema_version": 3, **role, **points}}


def _zipped(modules: set[str], source: Path) -> str:
    """Our checking code, the lecturer's exercises, and what those import from the same folder."""
    package, finder = Path(relviz.__file__).parent, ModuleFinder([str(source)])
    for module in modules:
        with suppress(ImportError):  # the course's own are not in that folder
            finder.import_hook(module)
    files = {path: package.parent for pattern in CHECKING.split() for path in package.glob(pattern)}
    own = (getattr(module, "__file__", None) for module in finder.modules.values())
    files |= {Path(file): source for file in own if file}
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for path, root in sorted(files.items()):
            entry = ZipInfo(path.relative_to(root).as_posix())  # undated, so that builds are alike
            archive.writestr(entry, path.read_bytes(), ZIP_DEFLATED)
    return b64encode(buffer.getvalue()).decode()
