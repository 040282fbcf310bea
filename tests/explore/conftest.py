import weakref

import ipywidgets
import pytest
from sklearn.datasets import load_wine


@pytest.fixture(scope="session")
def wine():
    data = load_wine(as_frame=True)
    return data.data, data.target_names[data.target]


@pytest.fixture
def open_widgets():
    """A function that lists the widgets which were made during the test and are still open."""
    made = weakref.WeakSet()
    ipywidgets.Widget.on_widget_constructed(made.add)
    yield lambda: [widget for widget in made if widget.comm is not None]
    ipywidgets.Widget.on_widget_constructed(None)
