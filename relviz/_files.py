"""Every file that relviz writes goes through `write_file`."""

import errno
import os
import shutil
from pathlib import Path
from uuid import uuid4


def write_file(path: str | os.PathLike[str], data: bytes, *, replace: bool = True) -> None:
    """Write a whole file in one step: a full disk or an interrupt leaves the old one as it was.

    An existing file keeps its permissions, and a link is followed. With `replace=False`, an
    existing file is left alone and raises FileExistsError. Every OSError names `path`.
    """
    target = check_writable(path)
    # An ordinary file beside the target, since tempfile's are private and stay so when moved.
    draft = target.with_name(f".{uuid4()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file)
        if not replace:
            target.touch(exist_ok=False)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: str | os.PathLike[str]) -> Path:
    """The file that `path` leads to. Call it before long work, to fail as `write_file` would."""
    path = os.fspath(path)
    target = Path(os.path.realpath(os.path.expanduser(path)))
    if not (target.parent.is_dir() and os.access(target.parent, os.W_OK)):
        raise OSError(errno.ENOENT, "There is no folder for it, or a read-only one", path)
    if target.exists():
        if not target.is_file():
            raise OSError(errno.EISDIR, "This is a folder or a device", path)
        if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "The file is read-only", path)
    return target
