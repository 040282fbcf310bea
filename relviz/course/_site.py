"""The static site: which pages it has, and how they get into their folder."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from relviz.course._site_pages import INDEX, Pages, page_name, signature
from relviz.course._site_run import lesson_runner

NOT_LESSONS = {"gallery.ipynb"}
HEAD = 1000  # bytes of a page, within which it is signed


def build(source: Path, folder: Path, report: Callable[[str], None]) -> Path:
    """Run the lessons of `source`, write their pages into `folder`, and return the index."""
    lessons = [path for path in sorted(source.glob("[!.]*.ipynb")) if path.name not in NOT_LESSONS]
    if not lessons:
        raise FileNotFoundError(f"There are no lessons in {source}. Install relviz again.")
    _prepare(folder, [INDEX, *(page_name(path.name) for path in lessons)])
    notebooks = {}
    with lesson_runner(source) as run:
        for number, path in enumerate(lessons, 1):
            report(f"[{number}/{len(lessons)}] Running {path.name}")
            notebooks[path.name] = run(path.name)
    report("Writing the pages")
    _install(Pages(notebooks).render(), folder)
    return folder / INDEX


def _prepare(folder: Path, names: list[str]) -> None:
    """Make the folder, and refuse it if the pages cannot go there."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the pages.")
    for path in (folder / name for name in names):
        if os.path.lexists(path) and not _is_ours(path):
            raise FileExistsError(
                f"{path} was not made by relviz site. Move it, or name another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"{folder} cannot be written to. Name another folder.")


def _is_ours(path: Path) -> bool:
    """A page is signed with its own name, so a copy under another name is the user's."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return os.fsencode(signature(path.name)) in file.read(HEAD)


def _install(pages: Mapping[str, str], folder: Path) -> None:
    """Write every page before replacing any, so that a full disk leaves the old site whole."""
    _prepare(folder, list(pages))  # again, since running the lessons took a while
    with TemporaryDirectory(prefix=".relviz-", dir=folder) as drafts:
        for name, page in pages.items():
            Path(drafts, name).write_text(page, encoding="utf-8")
        for name in pages:
            Path(drafts, name).replace(folder / name)
    for path in folder.glob("*.html"):
        if path.name not in pages and _is_ours(path):
            path.unlink()
