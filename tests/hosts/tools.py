"""Running the programs that the host checks need."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = (sys.executable, "-m", "uv")


def program(name):
    """A check that cannot run fails, so that a green run covers every row of the manual's table."""
    return shutil.which(name) or pytest.fail(f"{name} must be on the PATH: see docs/hosts.md.")


def run(*command, cwd=ROOT):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert not done.returncode, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


@contextmanager
def serving(command, port, home):
    """A server that keeps its state under `home`, from when it listens until the block ends."""
    kinds = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME")
    env = os.environ | dict.fromkeys(kinds, str(home)) | {"MARIMO_SKIP_UPDATE_CHECK": "1"}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log) as process,
    ):
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if process.poll() is not None or not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.2)
            assert process.poll() is None, (home / "log").read_text()
            yield
        finally:
            process.terminate()
