"""A plane on which the model is asked only once."""

from dataclasses import replace

from scipy.interpolate import interpn

from relviz.equations import Array
from relviz.metric import Geometry, Metric, Section
from relviz.slices._slice import Slice


def on_grid(section: Section, values: Array, xy: Array) -> Array:
    """Values on a section's grid, [up, across], interpolated at points or at the nearest edge."""
    return interpn((section.up, section.across), values, xy.clip(*section.grid[[0, -1]])[:, ::-1])


def sampled_plane(metric: Metric, cut: Slice) -> Section:
    """The slice, with a grid for routes that is half as fine as the one of its posterior."""
    fine = Sampled(metric, cut.point, cut.plane, cut.limits, 129)
    return Section(fine, fine.mean_, limits=cut.limits, size=65)


class Sampled(Section):
    """A section whose posterior is interpolated between the nodes of its grid."""

    def _make_geometry(self) -> Geometry:
        exact = super()._make_geometry()
        p = exact.posteriors(self.scaled(self.grid)).reshape(len(self.up), len(self.across), -1)
        return replace(exact, model=lambda Z: on_grid(self, p, self.unscaled(Z)))
