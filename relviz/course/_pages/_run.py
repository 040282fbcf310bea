"""Reading a folder of notebooks, and running them for readers who have no kernel."""

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import nbformat
from ipykernel.kernelspec import KERNEL_NAME
from jupyter_client import KernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from relviz.course._pages._hidden import redact, shown, tags
from relviz.course._pages._markdown import without_hidden

Lessons = Mapping[str, NotebookNode]  # by file name, in reading order
BEGIN = "__import__('importlib').import_module('relviz.course._pages._kernel').begin({!r})"


def read_lessons(source: Path) -> Lessons:
    """The folder's notebooks, without hidden text, and but for those that have no cell to show."""
    lessons = {}
    for path in sorted(source.glob("[!.]*.ipynb")):
        try:
            notebook = nbformat.read(path, as_version=4)
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = without_hidden(cell.source)
            if shown(notebook):
                lessons[path.name] = notebook
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise ValueError(f"{path.name} cannot be read: {error}") from error
    if not lessons:
        raise FileNotFoundError(f"There are no notebooks in {source}.")
    return lessons


def run(lessons: Lessons, source: Path, target: Path, report: Callable[[str], None]) -> None:
    """Fill in the lessons' outputs. Each has its own kernel, in a scratch copy of `source`."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [
            name
            for name in names
            if name.startswith(".")
            or Path(folder, name) == target.resolve()
            or Path(folder, name, "pyvenv.cfg").exists()
        ]

    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "lessons")
        shutil.copytree(source, copy, ignore=left_out, ignore_dangling_symlinks=True)
        # The user's IPython startup files stay out, and the lessons' temporary files stay in.
        environment = os.environ | {"IPYTHONDIR": scratch, "TMPDIR": scratch}
        for number, (name, notebook) in enumerate(lessons.items(), 1):
            report(f"[{number}/{len(lessons)}] Running {name}")
            if any(cell.cell_type == "code" for cell in notebook.cells):
                _execute(name, notebook, copy, environment)


def _execute(name: str, notebook: NotebookNode, folder: Path, environment: dict[str, str]) -> None:
    client = NotebookClient(
        notebook,
        # With no folders to search, the only kernel is that of this Python.
        km=AsyncKernelManager(
            kernel_name=KERNEL_NAME, kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
        ),
        allow_errors=True,
        coalesce_streams=True,
        record_timing=False,
        startup_timeout=300,
        shutdown_kernel="immediate",
        extra_arguments=["--log-level=ERROR"],
    )
    with client.setup_kernel(cleanup_kc=True, cwd=str(folder), env=environment):
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type != "code":
                continue
            variants = cell.metadata.get("relviz", {}).get("variants", [])
            cast(KernelClient, client.kc).execute(BEGIN.format(variants), silent=True)
            place = f"Cell {index + 1} of {name}"
            try:
                client.execute_cell(cell, index)
            except DeadKernelError as error:
                raise ChildProcessError(f"{place} ended the kernel.") from error
            # An object that fails to show itself leaves an error here, although its cell succeeds.
            for output in cell.outputs:
                if output.output_type == "error" and "raises-exception" not in tags(cell):
                    raise ValueError(
                        f"{place} failed with {output.ename}: {strip_ansi(output.evalue)}"
                    )
            redact(cell)
