"""An explorer's picture, animated in the two usual ways. These run in the kernel."""

import ipywidgets
from IPython.display import Image, display

from relviz.plot import export
from relviz.plot._still import Still


def _play(scene):
    return ipywidgets.Play(max=scene.n_frames - 1, interval=33, repeat=True)


def with_interact(scene):
    def show(frame):
        display(Image(export(scene, ".png", frame), width=840))

    return ipywidgets.interactive(show, frame=_play(scene))


def with_ipympl(scene):
    """The figure is laid out once, and only its artists are replaced."""
    from ipympl.backend_nbagg import Canvas, FigureManager

    still = Still(scene, scene.state(0, None), None, None, None)
    still.figure.set_dpi(72)
    canvas, play = Canvas(still.figure), _play(scene)
    FigureManager(canvas, 0)

    def show(change):
        still.draw(scene.state(change.new, None))
        canvas.draw_idle()

    play.observe(show, "value")
    return ipywidgets.VBox([play, canvas])
