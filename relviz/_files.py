"""Every file that relviz writes goes through `write_file`."""

import errno
import os
import stat
from pathlib import Path


def write_file(path: str | os.PathLike[str], data: bytes, *, replace: bool = True) -> None:
    """Write a whole file in one step: a full disk or an interrupt leaves the old one as it was.

    An existing file keeps its permissions, and a link is followed. With `replace=False`, an
    existing file or link is left alone and raises FileExistsError. Every OSError names `path`.
    """
    target = Path(os.path.realpath(Path(path).expanduser()))
    try:
        if not replace and os.path.lexists(Path(path).expanduser()):
            raise OSError(errno.EEXIST, os.strerror(errno.EEXIST))
        check_writable(path)
        if target.exists() and not target.is_file():  # a device or a pipe must stay one
            target.write_bytes(data)
        else:
            _move_into_place(target, data, replace)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise the OSError that `write_file` is bound to raise, before any long work."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    if target.is_dir():
        raise OSError(errno.EISDIR, "This is a folder", os.fspath(path))
    if not target.parent.is_dir():
        raise OSError(errno.ENOENT, "There is no folder for this file", os.fspath(path))
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "The file is read-only", os.fspath(path))
    if (target.is_file() or not target.exists()) and not os.access(target.parent, os.W_OK):
        raise OSError(errno.EACCES, "The file's folder is read-only", os.fspath(path))


def _move_into_place(target: Path, data: bytes, replace: bool) -> None:
    # An ordinary file beside the target, since tempfile's are private and stay so when moved.
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not replace:
            target.touch(exist_ok=False)  # another program may have taken the name meanwhile
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
