"""The start page's check that the lessons can run here."""

import sys
from importlib.util import find_spec
from io import BytesIO
from os.path import isdir

from relviz.course._feedback import Feedback, Verdict

EXTENSIONS = {"ipywidgets": "@jupyter-widgets/jupyterlab-manager", "anywidget": "anywidget"}


def check_installation() -> Feedback:
    """Fit a small model, draw it, and look for the browser's half of the widgets.

    Returns
    -------
    Feedback
        True if the lessons can run here. Otherwise it says what to install. A library that is
        broken raises its own error.

    Examples
    --------
    >>> check_installation()
    Ready. ...
    """
    from matplotlib.figure import Figure

    from relviz import RelevanceMetric
    from relviz.datasets import Cylinder

    X, y = Cylinder().sample(500, random_state=0)
    figure = Figure()
    figure.subplots().plot(RelevanceMetric(random_state=0).fit(X, y).feature_importances_)
    figure.savefig(BytesIO())
    if "google.colab" not in sys.modules and (missing := _missing()):  # Colab brings its own
        return Feedback(Verdict.NOT_READY, missing)
    return Feedback(
        Verdict.READY, "relviz can fit and draw, and Jupyter's widget extensions are there."
    )


def _missing() -> str | None:
    if not (find_spec("jupyterlab") or find_spec("notebook")):
        return "This Python has neither JupyterLab nor Notebook. Run: pip install jupyterlab"
    from jupyter_core.paths import jupyter_path  # comes with Jupyter, which is optional

    for package, folder in EXTENSIONS.items():
        if not any(map(isdir, jupyter_path("labextensions", folder))):
            return (
                f"The JupyterLab extension of {package} is missing. "
                "Install it where JupyterLab runs, restart JupyterLab, and reload."
            )
    return None
