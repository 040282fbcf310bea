"""`check_installation` wants some Jupyter that can show widgets."""

import sys
from types import ModuleType

import pytest

from relviz import course


@pytest.mark.parametrize(
    ("absent", "colab", "ready"),
    [
        ("jupyterlab notebook", False, False),
        ("jupyterlab", False, True),
        ("jupyterlab notebook", True, True),
    ],
)
def test_ready_needs_jupyterlab_notebook_or_colab(monkeypatch, absent, colab, ready):
    for name in absent.split():
        monkeypatch.setitem(sys.modules, name, None)
    if colab:
        monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
        monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [])
    feedback = course.check_installation()
    assert bool(feedback) == ready
    assert ("pip install jupyterlab" in repr(feedback)) != ready
