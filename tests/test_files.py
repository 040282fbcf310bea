import errno
import os
import stat

import pytest

from relviz._files import write_file

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.png").write_bytes(b"old")
    return path


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(old, monkeypatch, step, failure):
    def fail(*_):
        raise failure

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(type(failure)) as caught:
        write_file(old, b"new")
    assert {path: path.read_bytes() for path in old.parent.iterdir()} == {old: b"old"}
    assert isinstance(failure, KeyboardInterrupt) or caught.value.filename == str(old)


@posix
def test_permissions_are_kept_and_a_new_file_gets_ordinary_ones(old):
    write_file(new := old.with_name("new.png"), b"new")
    assert new.stat().st_mode == old.stat().st_mode
    old.chmod(0o640)
    write_file(old, b"new")
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o640)


def test_a_read_only_file_is_left_alone(old):
    old.chmod(0o444)
    with pytest.raises(PermissionError, match=r"read-only.*old\.png"):
        write_file(old, b"new")
    assert old.read_bytes() == b"old"


@posix
def test_a_link_is_followed(old):
    (link := old.with_name("link.png")).symlink_to(old)
    write_file(link, b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


def test_replacing_can_be_forbidden(old):
    with pytest.raises(FileExistsError, match=r"old\.png"):
        write_file(old, b"new", replace=False)
    write_file(new := old.with_name("new.png"), b"new", replace=False)
    assert (old.read_bytes(), new.read_bytes()) == (b"old", b"new")


@pytest.mark.parametrize(("name", "cause"), [("nowhere/a.png", "no folder"), (".", "is a folder")])
def test_errors_name_the_path_as_it_was_given(tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(OSError, match=cause) as caught:
        write_file(name, b"new")
    assert caught.value.filename == name
