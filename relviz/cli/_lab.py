"""`relviz lab`: copy the lessons into a folder and start JupyterLab on the start page."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from traitlets.config.loader import KVArgParseConfigLoader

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
    from jupyterlab.labapp import LabApp

    folder, flags = split_arguments(options.others)
    lessons = notebook_folder()
    deleted = copy_missing(lessons, folder)
    print(f"Lessons are in {folder}. Files that were there are as you left them.")
    if deleted:
        print(
            f"You removed {', '.join(deleted)}. For fresh copies, delete {folder / RECORD} "
            "and run relviz lab again."
        )
    for name in older_copies(lessons, folder):
        print(
            f"Your {name} is older than the one in this relviz, and is left as it is. "
            "To get the newer one too, rename yours and run relviz lab again."
        )
    sys.stdout.flush()
    if START_PAGE not in deleted and "default_url" not in " ".join(flags):
        flags.insert(0, f"--LabApp.default_url=/lab/tree/{START_PAGE}")
    LabApp.launch_instance([f"--ServerApp.root_dir={folder}", *flags])
    return 0


def split_arguments(words: Sequence[str]) -> tuple[Path, list[str]]:
    """The folder, and the flags for Jupyter, which knows which of them take a value."""
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    words = [word for word in words if word != "--"]
    server, lab = ServerApp(), LabApp()
    parser = KVArgParseConfigLoader(words, server.aliases | lab.aliases, server.flags | lab.flags)
    settings = parser.load_config().ServerApp
    folder, *more = parser.extra_args or [DEFAULT_FOLDER]
    if more or "root_dir" in settings:
        raise ValueError("Give one folder, as `relviz lab DIR`.")
    return Path(folder).expanduser().absolute(), [word for word in words if word != folder]


def copy_missing(source: Path, target: Path) -> list[str]:
    """Copy the files that `target` never had, and name those that the user has removed."""
    if target.is_file():
        raise NotADirectoryError(f"{target} is a file. Name a folder for the lessons.")
    target.mkdir(parents=True, exist_ok=True)
    record = target / RECORD
    had = set(record.read_text("utf-8").splitlines() if record.is_file() else [])
    names = {path.name for path in source.glob("[!.]*") if path.is_file()}
    missing = names.difference(os.listdir(target))
    for name in sorted(missing - had):
        with suppress(FileExistsError):  # another relviz lab came first
            write_file(target / name, (source / name).read_bytes(), replace=False)
    # An older copy stays off the record, so that renaming it brings the newer one.
    if (has := (had | names).difference(older_copies(source, target))) != had:
        write_file(record, "\n".join(sorted(has)).encode())
    return sorted(missing & had)


def older_copies(source: Path, target: Path) -> list[str]:
    """The names of the lessons in `target` that are of an earlier edition than in `source`."""
    names = sorted(path.name for path in source.glob("*.ipynb"))
    return [name for name in names if 0 < edition(target / name) < edition(source / name)]
