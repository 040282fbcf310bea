"""Notebooks as a static site or as slide decks, and how the pages get into their folder."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from filecmp import cmp
from hashlib import sha256
from pathlib import Path

from relviz._files import check_writable, write_file
from relviz._notebooks import notebook_folder

Folder = str | os.PathLike[str]
Report = Callable[[str], None]
RECORD = ".relviz-{}.json"  # the files that a command copied, which cannot be signed as pages are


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

    source, target = _folders(notebooks, folder)
    runtime = _pages.runtime_files(Path(pyodide).expanduser()) if pyodide else {}
    lessons = _pages.read_lessons(source)
    _prepare(target, {_pages.INDEX, *map(_pages.page_name, lessons)}, "site")
    _pages.run(lessons, source, target, report)
    _install(*_pages.site(lessons, source, report, live, runtime, solutions), target, "site")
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

    source, target = _folders(notebooks, folder)
    lessons = _pages.read_lessons(source)
    plans = _pages.plan_decks(lessons)
    _prepare(target, plans, "slides")
    shown = {slide.lesson for slides in plans.values() for slide in slides}
    _pages.run({name: lessons[name] for name in sorted(shown)}, source, target, report)
    _install(*_pages.decks(plans, source, report), target, "slides")
    return [target / name for name in plans]


def _folders(notebooks: Folder | None, pages: Folder) -> tuple[Path, Path]:
    source = notebook_folder() if notebooks is None else Path(notebooks).expanduser().resolve()
    if not source.is_dir():
        raise NotADirectoryError(f"{source} is not a folder. Name a folder of notebooks.")
    return source, Path(pages).expanduser().absolute()


def _signature(command: str, page: str) -> bytes:
    """A page is signed with its own name, so a copy under another name is the user's."""
    return os.fsencode(f"<!-- Made by relviz {command} as {page}. The next build replaces it. -->")


def _made_earlier(folder: Path, command: str) -> Iterator[str]:
    """The signed pages, and the copies that still have the digest which their build recorded."""
    record = folder / RECORD.format(command)
    digests = json.loads(record.read_bytes()) if record.exists() else {}
    for name in {*digests, *(path.name for path in folder.glob("*.html"))}:
        path = folder / name
        if path.is_file() and not path.is_symlink() and os.access(path, os.R_OK):
            content = path.read_bytes()
            if _signature(command, name) in content or _digest(content) == digests.get(name):
                yield name


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _prepare(folder: Path, names: Collection[str], command: str) -> set[str]:
    """Refuse the folder if these files cannot go there, and give what a build may replace."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the pages.")
    ours = set(_made_earlier(folder, command))
    for name in names:
        path = folder / name
        if os.path.lexists(path) and name not in ours:
            raise FileExistsError(
                f"{path} was not made by relviz {command}. Move it, or name another folder."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        check_writable(path)
    return ours


def _install(pages: dict[str, str], files: dict[str, Path], folder: Path, command: str) -> None:
    """Write the pages, copy the files, and remove what is left of an earlier build."""
    # A file that is already there needs no copy, and if it is the user's, it stays so.
    there = {
        n for n in files if (folder / n).is_file() and cmp(folder / n, files[n], shallow=False)
    }
    ours = _prepare(folder, {*pages, *files} - there, command)
    contents = {name: files[name].read_bytes() for name in files.keys() - (there - ours)}
    digests = {name: _digest(content) for name, content in sorted(contents.items())}
    if digests or (folder / RECORD.format(command)).exists():
        contents[RECORD.format(command)] = json.dumps(digests).encode()
    for name, page in pages.items():
        contents[name] = b"\n".join([b"<!doctype html>", _signature(command, name), page.encode()])
    for name, content in contents.items():
        write_file(folder / name, content)
    for name in ours - contents.keys():
        (folder / name).unlink()
