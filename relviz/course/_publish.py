"""Notebooks as a static site or as slide decks, and how the pages get into their folder."""

import json
import os
from collections.abc import Callable, Collection, Mapping
from hashlib import sha256
from pathlib import Path

from relviz._files import check_writable, write_file
from relviz._notebooks import notebook_folder

Folder = str | os.PathLike[str]
Report = Callable[[str], None]


def build_site(
    folder: Folder,
    notebooks: Folder | None = None,
    report: Report = print,
    *,
    live: str | None = None,
    pyodide: Folder | None = None,
    solutions: bool = True,
) -> Path:
    """Run each notebook, and write it as a page that needs no kernel.

    Parameters
    ----------
    folder : str or path
        Where the pages go. Those of an earlier build are replaced, and no other file is touched.
    notebooks : str or path
        A folder of your own notebooks. By default, the course's lessons.
    report : function
        Is called with a line of text at each step.
    live : str
        The address of the folder of live notebooks, to which a notebook's file name is added.
    pyodide : str or path
        A folder with Pyodide's runtime and a numpy wheel, to copy into the site. By default, the
        first check of an exercise fetches them from Pyodide's CDN.
    solutions : bool
        Whether exercises show their solutions.

    Returns
    -------
    Path
        The index page.

    Examples
    --------
    >>> import nbformat.v4
    >>> cell = nbformat.v4.new_markdown_cell("# Hello")
    >>> Path("mine").mkdir()
    >>> nbformat.write(nbformat.v4.new_notebook(cells=[cell]), "mine/hello.ipynb")
    >>> build_site("site", "mine").name
    [1/1] Running hello.ipynb
    'index.html'
    """
    from relviz.course import _pages  # needs Jupyter, which is optional

    source, target = _source(notebooks), Path(folder).expanduser().absolute()
    runtime = _pages.runtime_files(Path(pyodide).expanduser()) if pyodide else {}
    lessons = _pages.read_lessons(source)
    _prepare(target, {_pages.INDEX, *map(_pages.page_name, lessons)}, "site")
    _pages.run(lessons, source, target, report)
    _install(_pages.site(lessons, source, report, live, runtime, solutions), target, "site")
    return target / _pages.INDEX


def build_slides(
    folder: Folder, notebooks: Folder | None = None, report: Report = print
) -> list[Path]:
    """Run the notebooks, and write their slide decks.

    A cell tagged "slides:NAME" is a slide of NAME.html. With no such tags, every cell is a slide
    of slides.html.

    Parameters
    ----------
    folder : str or path
        Where the pages go. Those of an earlier build are replaced, and no other file is touched.
    notebooks : str or path
        A folder of your own notebooks. By default, the course's lessons.
    report : function
        Is called with a line of text at each step.

    Returns
    -------
    list of Path
        The decks.

    Examples
    --------
    >>> import nbformat.v4
    >>> cell = nbformat.v4.new_markdown_cell("# Hello")
    >>> Path("mine").mkdir()
    >>> nbformat.write(nbformat.v4.new_notebook(cells=[cell]), "mine/hello.ipynb")
    >>> [deck.name for deck in build_slides("decks", "mine")]
    [1/1] Running hello.ipynb
    ['slides.html']
    """
    from relviz.course import _pages

    source, target = _source(notebooks), Path(folder).expanduser().absolute()
    lessons = _pages.read_lessons(source)
    plans = _pages.plan_decks(lessons)
    _prepare(target, plans, "slides")
    shown = {slide.lesson for slides in plans.values() for slide in slides}
    _pages.run({name: lessons[name] for name in sorted(shown)}, source, target, report)
    _install(_pages.decks(plans, source, report), target, "slides")
    return [target / name for name in plans]


def _source(notebooks: Folder | None) -> Path:
    source = notebook_folder() if notebooks is None else Path(notebooks).expanduser().resolve()
    if not source.is_dir():
        raise NotADirectoryError(f"{source} is not a folder. Name a folder of notebooks.")
    return source


def _signature(command: str, page: str) -> bytes:
    """What marks a file as a page that a later build may replace."""
    return os.fsencode(f"<!-- Made by relviz {command} as {page}. The next build replaces it. -->")


def _is_ours(path: Path, command: str) -> bool:
    """A page is signed with its own name, so a copy under another name is the user's."""
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return _signature(command, path.name) in file.readline() + file.readline()


def _prepare(folder: Path, names: Collection[str], command: str) -> None:
    """Make the folder, and refuse it if the pages cannot go there."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the pages.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in (folder / name for name in names):
        if os.path.lexists(path) and not _is_ours(path, command):
            raise _in_the_way(path, command)
        check_writable(path)


def _install(built: Mapping[str, str | Path], folder: Path, command: str) -> None:
    """Write the pages, copy the files, and remove what is left of an earlier build."""
    pages = {name: page for name, page in built.items() if isinstance(page, str)}
    _prepare(folder, pages, command)  # again, since running the lessons took a while
    _copy({name: path for name, path in built.items() if isinstance(path, Path)}, folder, command)
    for name, page in pages.items():
        parts = b"<!doctype html>", _signature(command, name), page.encode()
        write_file(folder / name, b"\n".join(parts))
    for path in folder.glob("*.html"):
        if path.name not in built and _is_ours(path, command):
            path.unlink()


def _digest(path: Path) -> str | None:
    return sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def _copy(files: Mapping[str, Path], folder: Path, command: str) -> None:
    """A copy cannot be signed, so a list records it. Once it is edited, it is the user's."""
    record = folder / f".relviz-{command}.json"
    listed = json.loads(record.read_bytes()) if record.exists() else {}
    ours = {name for name, digest in listed.items() if _digest(folder / name) == digest}
    theirs = {name for name in files.keys() - ours if os.path.lexists(folder / name)}
    for name in theirs:
        if _digest(folder / name) != _digest(files[name]):
            raise _in_the_way(folder / name, command)
    copies = {name: _digest(files[name]) for name in files.keys() - theirs}
    for name in ours:
        (folder / name).unlink()
    if copies or listed:
        write_file(record, json.dumps(copies, sort_keys=True).encode())
    for name in copies:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_file(folder / name, files[name].read_bytes())


def _in_the_way(path: Path, command: str) -> FileExistsError:
    return FileExistsError(
        f"{path} was not made by relviz {command}. Move it, or name another folder."
    )
