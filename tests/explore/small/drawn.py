import numpy as np


def drawn(view, panel, layer):
    """A layer's coordinates on the current frame, whichever options show it."""
    scene = view.scene
    found = next(k.xy for k in scene.panels()[panel].layers if k.name == layer)
    return np.asarray(found.values[view.frame] if hasattr(found, "keys") else found)
