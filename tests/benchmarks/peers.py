"""An explorer's picture, animated in the two usual ways. These run in the kernel."""

import ipywidgets
from IPython.display import Image, display

from relviz.render import _still
from relviz.render._export import export


def _play(scene):
    return ipywidgets.Play(max=scene.n_frames - 1, interval=33, repeat=True)


def with_interact(scene):
    def show(frame):
        display(Image(export(scene, frame, {}, ".png"), width=840))

    return ipywidgets.interactive(show, frame=_play(scene))


def with_ipympl(scene):
    """The axes are made once, and only the layers are replaced."""
    from ipympl.backend_nbagg import Canvas, FigureManager

    figure, axes = _still._backdrop(scene, scene.state(0, {}), dpi=72)
    canvas, play, artists = Canvas(figure), _play(scene), []
    FigureManager(canvas, 0)

    def show(change):
        for artist in artists:
            artist.remove()
        artists[:] = _still._draw_panels(axes, scene, scene.state(change.new, {}))
        canvas.draw_idle()

    play.observe(show, "value")
    return ipywidgets.VBox([play, canvas])
