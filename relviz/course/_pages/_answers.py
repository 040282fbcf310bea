"""What a page needs to check exercises, and to give the lesson back with a student's work in it."""

import re
from base64 import b64encode
from collections.abc import Iterator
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

CDN = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"
RUNTIME = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"
CHECKING = "__init__.py equations/*.py course/*.py course/_exercises/*.py"  # within relviz
TEST = "from {module} import {checker}\n\n{checker}.check({name}, strict=True)  # for marking"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


class Work(NamedTuple):
    """What a page's scripts are given."""

    notebook: NotebookNode
    modules: str  # the Python that checks, as a zip in base 64
    runtime: str
    numpy: str


def runtime_files(folder: Path | None) -> dict[str, Path]:
    """The files to copy, by their names in the site. The last is numpy's wheel."""
    files = {}
    for pattern in [*RUNTIME.split(), "numpy-*wasm32.whl"] if folder else []:
        if not (folder and (path := max(folder.glob(pattern), default=None))):
            raise FileNotFoundError(
                f"{folder} has no {pattern}. It must hold the files of the npm package pyodide, "
                "and a numpy wheel for it."
            )
        files[f"pyodide/{path.name}"] = path
    return files


def hide_solutions(cells: list[NotebookNode]) -> None:
    """Take out the folded solutions, and what stands between nbgrader's markers."""
    for cell in cells:
        marked = r"(?s)### BEGIN (SOLUTION|HIDDEN TESTS).*?### END \1"
        cell.source = re.sub(marked, "...", cell.source)
        for data in _with_html(cell):
            folded = r'(?s)<details><summary class="relviz-solution".*?</details>'
            data["text/html"] = re.sub(folded, "", data["text/html"])


def prepare(cells: list[NotebookNode], source: Path, pyodide: Path | None) -> Work | None:
    """Mark the cells that hold an answer or a question. If there are none, there is no work."""
    modules = _mark_exercises(cells)
    for cell in cells:
        for data in _with_html(cell):
            if found := re.search(
                r'class="relviz-predict"[^>]*data-name="(.*?)"', data["text/html"]
            ):
                cell.metadata.relviz_question = found[1]
    if not (modules or any("relviz_question" in cell.metadata for cell in cells)):
        return None
    copies = [copy for cell in cells if cell.source for copy in _for_download(cell)]
    for number, copy in enumerate(copies):
        copy.id = f"cell-{number}"
    notebook = new_notebook(cells=copies, metadata={"kernelspec": KERNEL})
    runtime = ("pyodide/", [*runtime_files(pyodide)][-1]) if pyodide else (CDN, "")
    return Work(notebook, _zipped(modules, source) if modules else "", *runtime)


def _with_html(cell: NotebookNode) -> list[NotebookNode]:
    return [out.data for out in cell.get("outputs", []) if "text/html" in out.get("data", {})]


def _mark_exercises(cells: list[NotebookNode]) -> set[str]:
    """Mark the cell that defines each checked function, and give the exercises' modules."""
    modules = set()
    keys: list[str] = []
    for end, checking in enumerate(cells):
        for output in checking.get("outputs", []):
            if not (exercise := output.get("metadata", {}).get("text/html", {}).get("exercise")):
                continue
            name = exercise["name"]
            cell = next((cell for cell in cells[end::-1] if _defines(cell, name)), None)
            if cell and "relviz_exercise" not in cell.metadata:
                key = f"{name}-{keys.count(name) + 1}" if name in keys else name
                stub, *check = re.split(r"(?m)^(?=[^\s#].*\.check\()", cell.source)
                parts = {"key": key, "stub": stub.rstrip(), "check": "".join(check)}
                cell.metadata.relviz_exercise = exercise | parts
                keys.append(name)
                modules.add(exercise["module"])
    return modules


def _defines(cell: NotebookNode, name: str) -> bool:
    return cell.cell_type == "code" and bool(re.search(rf"(?m)^def {name}\b", cell.source))


def _for_download(cell: NotebookNode) -> Iterator[NotebookNode]:
    """A cell as the page shows it, with no outputs. An answer is followed by nbgrader's test."""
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
    elif cell.cell_type == "code":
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
