import errno
import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from relviz import _notebooks
from relviz.cli import _lab, main


@pytest.fixture
def lessons(tmp_path):
    folder = tmp_path / "lessons"
    for name in ("00-start.ipynb", "01.ipynb", "wine.csv", ".ipynb_checkpoints/01.ipynb"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return folder


@pytest.fixture
def launches(lessons, tmp_path, monkeypatch):
    """The command lines that JupyterLab is started with, in place of starting it."""
    seen = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_lab, "notebook_folder", lambda: lessons)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", seen.append)
    return seen


@pytest.mark.parametrize(
    ("line", "folder", "flags"),
    [
        ("", "relviz-notebooks", ""),
        ("mine", "mine", ""),
        ("--port 9999", "relviz-notebooks", "--port 9999"),
        ("mine --port 9999 -y", "mine", "--port 9999 -y"),
        ("--port 9999 mine", "mine", "--port 9999"),
        ("--no-browser mine --ip 127.0.0.1", "mine", "--no-browser --ip 127.0.0.1"),
        ("--ServerApp.port=1 a/b", "a/b", "--ServerApp.port=1"),
        ("mine -- --allow-root", "mine", "--allow-root"),
    ],
)
def test_the_folder_is_told_from_jupyters_flags(line, folder, flags, launches, tmp_path):
    assert main(["lab", *line.split()]) == 0
    start = "--LabApp.default_url=/lab/tree/00-start.ipynb"
    assert launches == [[f"--ServerApp.root_dir={tmp_path / folder}", start, *flags.split()]]
    assert sorted(os.listdir(folder)) == [_lab.RECORD, "00-start.ipynb", "01.ipynb", "wine.csv"]


def test_a_start_page_of_ones_own_wins(launches):
    main(["lab", "--LabApp.default_url=/lab"])
    assert launches[0][1:] == ["--LabApp.default_url=/lab"]


def test_nothing_is_overwritten_and_what_is_missing_is_copied(launches, tmp_path):
    mine = tmp_path / "mine"
    mine.mkdir()
    (mine / "00-start.ipynb").write_text("my work")
    (mine / "01.ipynb").symlink_to(tmp_path / "elsewhere")
    assert main(["lab", "mine"]) == 0
    assert (mine / "00-start.ipynb").read_text() == "my work"
    assert (mine / "01.ipynb").is_symlink() and not (tmp_path / "elsewhere").exists()
    assert (mine / "wine.csv").read_text() == "wine.csv"


@pytest.mark.parametrize(
    ("metadata", "older"),
    [
        ({}, True),  # as first released
        ({"relviz": {"edition": 2}}, True),
        ({"relviz": {"edition": 3}}, False),
        ({"relviz": {"edition": 4}}, False),
        ({"relviz": "torn"}, False),
    ],
)
def test_an_older_copy_is_named_and_left_alone(metadata, older, lessons, launches, capsys):
    ours = {"cells": [], "metadata": {"relviz": {"edition": 3}}}
    (lessons / "01.ipynb").write_text(json.dumps(ours))
    (copy := Path("mine/01.ipynb")).parent.mkdir()
    copy.write_text(work := json.dumps({"cells": ["my answers"], "metadata": metadata}))
    assert main(["lab", "mine"]) == 0
    notices = [line for line in capsys.readouterr().out.splitlines() if " is older " in line]
    assert [line.split()[1] for line in notices] == ["01.ipynb"] * older
    assert copy.read_text() == work
    copy.rename("mine/old.ipynb")
    assert main(["lab", "mine"]) == 0
    assert copy.exists() == older


def test_a_deleted_lesson_stays_away_and_a_new_one_comes(lessons, launches, capsys):
    main(["lab", "mine"])
    Path("mine/00-start.ipynb").unlink()
    (lessons / "02.ipynb").write_text("new")
    for _ in range(2):
        assert main(["lab", "mine"]) == 0
        assert sorted(path.name for path in Path("mine").glob("*.ipynb")) == [
            "01.ipynb",
            "02.ipynb",
        ]
        assert "You removed 00-start.ipynb" in capsys.readouterr().out
        assert not any("default_url" in flag for flag in launches[-1])
    Path("mine", _lab.RECORD).unlink()
    main(["lab", "mine"])
    assert Path("mine/00-start.ipynb").exists()


def test_copies_made_at_once_are_whole(lessons, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        removed = list(pool.map(_lab.copy_missing, [lessons] * 8, [tmp_path / "mine"] * 8))
    assert not any(removed)
    copies = [path.read_text() for path in sorted(tmp_path.glob("mine/[!.]*"))]
    assert copies == ["00-start.ipynb", "01.ipynb", "wine.csv"]


def test_a_full_disk_leaves_no_half_lesson(launches, monkeypatch, capsys):
    def fill_up(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    assert main(["lab", "mine"]) == 1
    assert "00-start.ipynb" in capsys.readouterr().err
    assert os.listdir("mine") == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("one two", "Give one folder"),
        ("lessons/01.ipynb", "is a file. Name a folder"),
        ("lessons/01.ipynb/inside", "Not a directory"),
        ("--notebook-dir=mine", "as `relviz lab DIR`"),
    ],
)
def test_a_mistake_is_one_line(line, message, launches, capsys):
    assert main(["lab", *line.split()]) == 1
    [error] = capsys.readouterr().err.splitlines()
    assert error.startswith("relviz lab: ") and message in error
    assert not launches and os.listdir() == ["lessons"]


def test_a_missing_jupyterlab_is_named_before_anything_is_copied(launches, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", None)
    assert main(["lab"]) == 1
    assert re.search("jupyterlab.*lab extra", capsys.readouterr().err)
    assert os.listdir() == ["lessons"]


def test_only_lab_takes_unknown_flags(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["site", "pages", "--no-such-flag"])
    assert "unrecognized arguments" in capsys.readouterr().err


def test_the_command_loads_nothing_heavy_until_it_runs():
    code = "import sys, relviz.cli; print({'numpy', 'jupyterlab'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_packaged_notebooks_come_before_the_checkouts(tmp_path, monkeypatch):
    monkeypatch.setattr(_notebooks, "__file__", str(tmp_path / "relviz/_notebooks.py"))
    with pytest.raises(FileNotFoundError, match="Install relviz again"):
        _notebooks.notebook_folder()
    for folder in (tmp_path / "notebooks", tmp_path / "relviz/notebooks"):
        folder.mkdir(parents=True)
        assert _notebooks.notebook_folder() == folder


@pytest.mark.hosts
def test_jupyterlab_really_starts_on_the_start_page(lessons, tmp_path):
    code = (
        "import sys, pathlib, relviz.cli as cli;"
        f"cli._lab.notebook_folder = lambda: pathlib.Path({str(lessons)!r}); sys.exit(cli.main())"
    )
    runtime = tmp_path / "runtime"
    flags = ["--no-browser", "--allow-root", "--ip", "127.0.0.1", "--port", "0"]
    server = subprocess.Popen(
        [sys.executable, "-c", code, "lab", *flags, "my lessons"],
        cwd=tmp_path,
        env=os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(runtime)},
    )
    try:
        deadline = time.monotonic() + 120
        while not list(runtime.glob("jpserver-*-open.html")):  # written after the .json
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        info = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        assert Path(info["root_dir"]) == tmp_path / "my lessons"
        with build_opener(ProxyHandler({})).open(f"{info['url']}?token={info['token']}") as page:
            assert "/lab/tree/00-start.ipynb" in page.url
    finally:
        server.send_signal(signal.SIGTERM)
        server.wait(30)
    assert server.returncode == 0
