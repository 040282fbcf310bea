"""`relviz lab`: copy the lessons into a folder and start JupyterLab on the start page."""

import argparse
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from relviz._files import write_file
from relviz._notebooks import edition, notebook_folder

DEFAULT_FOLDER = "relviz-notebooks"
START_PAGE = "00-start.ipynb"
RECORD = ".relviz-copied"  # the names of the files that the folder has had


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # DIR is not declared: argparse would take the 9999 of `--port 9999` for it.
    parser.usage = "%(prog)s [DIR] [JUPYTER FLAGS]"
    parser.epilog = (
        f"The lessons go into DIR (./{DEFAULT_FOLDER} if left out). A file that is already there "
        "is never replaced, and one that you deleted stays away. Other flags, such as "
        "--no-browser or --port 9999, go to JupyterLab."
    )
    parser.set_defaults(others=[])


def run(options: argparse.Namespace) -> int:
    if find_spec("jupyterlab") is None:
        raise ModuleNotFoundError(
            "JupyterLab is not installed. Install relviz with its lab extra, "
            "or run: pip install jupyterlab"
        )
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    folder, flags = split_arguments(options.others, {*ServerApp().flags, *LabApp().flags})
    settings = [f"--ServerApp.root_dir={folder}"]
    copied, kept, deleted = copy_missing(notebook_folder(), folder)
    if START_PAGE not in deleted and not any("default_url" in flag for flag in flags):
        settings.append(f"--LabApp.default_url=/lab/tree/{START_PAGE}")
    print(f"Lessons are in {folder}: {copied} copied, {kept} already there and kept.", flush=True)
    if deleted:
        print(
            f"You removed {', '.join(deleted)}. For fresh copies, delete {folder / RECORD} "
            "and run relviz lab again.",
            flush=True,
        )
    for name in older_copies(notebook_folder(), folder):
        print(
            f"Your {name} is older than the one in this relviz, and is left as it is. "
            "To get the newer one too, rename yours and run relviz lab again.",
            flush=True,
        )
    LabApp.launch_instance([*settings, *flags])
    return 0


def split_arguments(words: Sequence[str], switches: Collection[str]) -> tuple[Path, list[str]]:
    """The folder, and the flags for Jupyter. `switches` are the flags that take no value."""
    folders: list[str] = []
    flags: list[str] = []
    value_expected = False
    for word in words:
        is_flag = word.startswith("-")
        if is_flag and word.partition("=")[0].endswith(
            ("notebook-dir", "notebook_dir", "root_dir")
        ):
            raise ValueError(f"Give the folder as `relviz lab DIR`, not with {word}.")
        if word != "--":
            (flags if is_flag or value_expected else folders).append(word)
        value_expected = is_flag and "=" not in word and word.lstrip("-") not in {"", *switches}
    if len(folders) > 1:
        raise ValueError(f"Expected one folder, but got {', '.join(map(repr, folders))}.")
    return Path(folders[0] if folders else DEFAULT_FOLDER).expanduser().absolute(), flags


def copy_missing(source: Path, target: Path) -> tuple[int, int, list[str]]:
    """Copy the files that `target` never had.

    Returns how many were copied, how many were kept, and the names of those that the user removed.
    """
    if target.exists() and not target.is_dir():
        raise NotADirectoryError(f"{target} is a file. Name a folder for the lessons.")
    record = target / RECORD
    had = set(record.read_text("utf-8").splitlines() if record.is_file() else [])
    files = (path.relative_to(source) for path in sorted(source.rglob("*")) if path.is_file())
    names = [f.as_posix() for f in files if not any(p.startswith((".", "__")) for p in f.parts)]
    missing = [name for name in names if not os.path.lexists(target / name)]
    copied = 0
    for name in (name for name in missing if name not in had):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):  # another relviz lab came first
            write_file(target / name, (source / name).read_bytes(), replace=False)
            copied += 1
    # An older copy stays off the record, so that renaming it brings the newer one.
    if (has := had.union(names).difference(older_copies(source, target))) != had:
        write_file(record, "\n".join(sorted(has)).encode())
    return copied, len(names) - len(missing), [name for name in missing if name in had]


def older_copies(source: Path, target: Path) -> list[str]:
    """The names of the lessons in `target` that are of an earlier edition than in `source`."""
    names = sorted(path.name for path in source.glob("*.ipynb"))
    return [name for name in names if 0 < edition(target / name) < edition(source / name)]
