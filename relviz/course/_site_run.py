"""Running the lessons for the static site."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

# The lessons share a kernel, which saves importing everything again for each.
AFRESH = "%reset -f\n__import__('importlib').import_module('relviz.course._site_kernel').begin()"


@contextmanager
def lesson_runner(source: Path) -> Iterator[Callable[[str], NotebookNode]]:
    """A function that runs the notebook of a given name, in a scratch copy of `source`."""
    # With no folders to search, the only kernel is that of this Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        new_notebook(),
        km=manager,
        allow_errors=True,
        coalesce_streams=True,
        record_timing=False,
        startup_timeout=300,
        shutdown_kernel="immediate",
        extra_arguments=["--log-level=ERROR"],
    )
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "lessons")
        copy.mkdir()
        for path in filter(Path.is_file, source.iterdir()):
            shutil.copyfile(path, copy / path.name)
        # The user's IPython startup files stay out, and the lessons' temporary files stay in.
        environment = os.environ | {"IPYTHONDIR": scratch, "TMPDIR": scratch}
        with client.setup_kernel(cleanup_kc=True, cwd=str(copy), env=environment):
            yield partial(_run, client, source)


def _run(client: NotebookClient, source: Path, name: str) -> NotebookNode:
    try:
        notebook = nbformat.read(source / name, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{name} cannot be read: {error}") from error
    notebook.cells.insert(0, new_code_cell(AFRESH))
    client.nb = notebook
    client.reset_execution_trackers()
    for index, cell in enumerate(notebook.cells):
        try:
            client.execute_cell(cell, index)
        except DeadKernelError as error:
            raise ChildProcessError(f"The kernel died in cell {index} of {name}.") from error
        # An object that fails to show itself leaves an error here, although its cell succeeds.
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                cause = f"{output.ename}: {strip_ansi(output.evalue)}"
                raise ValueError(f"Cell {index} of {name} failed with {cause}")
    del notebook.cells[0]
    return notebook
