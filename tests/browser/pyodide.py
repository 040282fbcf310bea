"""Pyodide's real runtime, from npm and PyPI, and a server for a site on loopback."""

import os
import shutil
import subprocess
import sys
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

VERSION = "314.0.8"
FOLDER = Path(__file__).parents[2] / f"build/pyodide-{VERSION}"
NUMPY = "numpy==2.6.0 --no-deps --platform pyemscripten_2026_0_wasm32 --python-version 3.14"


def fetch_runtime():
    """The folder that `--pyodide` takes. It is kept for the next run."""
    if FOLDER.exists():
        return FOLDER
    FOLDER.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=FOLDER.parent) as scratch:
        run = partial(subprocess.run, cwd=scratch, check=True, capture_output=True, timeout=300)
        try:
            run([shutil.which("npm") or "npm", "pack", f"pyodide@{VERSION}"])
            run([sys.executable, "-m", "pip", "download", "-d", "package", *NUMPY.split()])
        except (OSError, subprocess.SubprocessError) as error:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"Pyodide's runtime needs npm, pip and a network: {error}")
        with tarfile.open(Path(scratch, f"pyodide-{VERSION}.tgz")) as archive:
            archive.extractall(scratch, filter="data")
        Path(scratch, "package").rename(FOLDER)
    return FOLDER


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
