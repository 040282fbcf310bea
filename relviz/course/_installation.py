"""The start page's check that the lessons can run here."""

import sys
from importlib.util import find_spec
from io import BytesIO
from os.path import isdir

from matplotlib.figure import Figure

from relviz import RelevanceMetric
from relviz.course._feedback import Feedback, Verdict
from relviz.datasets import Cylinder

EXTENSIONS = {"ipywidgets": "@jupyter-widgets/jupyterlab-manager", "anywidget": "anywidget"}


def check_installation() -> Feedback:
    """Fit a small model, draw it, and look for the browser's half of the widgets.

    Returns
    -------
    Feedback
        True if the lessons can run here. Otherwise it says what to mend.

    Examples
    --------
    >>> check_installation()
    Ready. ...
    """
    try:
        _fit_and_draw()
    except Exception as error:
        advice = "Install relviz again in a new virtual environment."
        return Feedback(Verdict.NOT_READY, f"{type(error).__name__}: {error} {advice}")
    if "google.colab" not in sys.modules and (missing := _missing()):  # Colab brings its own
        return Feedback(Verdict.NOT_READY, missing)
    return Feedback(
        Verdict.READY, "relviz can fit and draw, and Jupyter's widget extensions are there."
    )


def _fit_and_draw() -> None:
    X, y = Cylinder().sample(2000, random_state=0)
    importances = RelevanceMetric(random_state=0).fit(X, y).feature_importances_
    if importances.argmin() != 2:
        raise ArithmeticError("A test fit failed to find the irrelevant variable.")
    figure = Figure()
    figure.subplots().bar(list("xyz"), importances)
    figure.savefig(BytesIO(), format="png")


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
