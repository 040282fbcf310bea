"""From a posterior to distances: eqs. 8 and 9, and the path integrals of section 4."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from relviz.equations._arrays import Array, floats


def fisher_factor(p: ArrayLike, gradients: ArrayLike) -> Array:
    """F, whose rows √p(c|x) g_c give J = FᵀF. With fewer classes than features it is smaller."""
    p, gradients = floats(p, gradients)
    return np.sqrt(p)[..., None] * gradients


def fisher_information(p: ArrayLike, gradients: ArrayLike) -> Array:
    """J = Σ_c p(c|x) g_c g_cᵀ, eq. 8.

    Parameters
    ----------
    p : p(c|x), (..., classes)
    gradients : g_c = ∇ log p(c|x), (..., classes, features)

    Returns
    -------
    (..., features, features)

    Examples
    --------
    >>> from relviz.equations import fisher_information
    >>> fisher_information([0.5, 0.5], [[2, 0], [-2, 0]]).round(2)
    array([[4., 0.],
           [0., 0.]])
    """
    F = fisher_factor(p, gradients)
    return F.mT @ F


def local_distance(delta: ArrayLike, J: ArrayLike, blend: float = 0.0) -> Array:
    """√(δᵀ (J + λI) δ), eq. 9.

    Parameters
    ----------
    delta : steps δ, (..., features)
    J : (..., features, features)
    blend : λ

    Returns
    -------
    each step's length, (...)

    Examples
    --------
    >>> from relviz.equations import local_distance
    >>> local_distance([[1, 0], [0, 1]], J=[[4, 0], [0, 0]])
    array([2., 0.])
    """
    delta, J = floats(delta, J)
    squared = np.einsum("...i,...ij,...j->...", delta, J, delta)
    return np.sqrt(np.maximum(squared, 0) + blend * np.square(delta).sum(axis=-1))


def landscape_height(p: ArrayLike, blend: float) -> Array:
    """h = 2 arcsin √p / √λ. With two classes, J + λI is the surface of this height.

    As J = λ ∇h ∇hᵀ, eq. 9 becomes λ (‖δ‖² + dh²): a length is √λ times that on the surface.

    Parameters
    ----------
    p : the probability of the first of two classes, of any shape
    blend : λ, above 0

    Returns
    -------
    the heights, in the shape of `p`

    Examples
    --------
    >>> from relviz.equations import landscape_height
    >>> landscape_height([0, 0.5, 1], blend=4).round(2)
    array([0.  , 0.79, 1.57])
    """
    return 2 * np.arcsin(np.sqrt(p)) / np.sqrt(blend)


def posterior_roots(posteriors: ArrayLike, gaussian: bool = False) -> Array:
    """√p. Eq. 8 is the Euclidean metric of 2√p, as dxᵀ J dx = 4‖d√p‖².

    Between Gaussians of unit variance it is the Euclidean metric of their means, so for those,
    half of the mean stands in for √p.
    """
    return np.divide(posteriors, 2) if gaussian else np.sqrt(posteriors)


def path_length(
    posteriors: ArrayLike, euclidean: ArrayLike = 0.0, blend: float = 0.0, *, gaussian: bool = False
) -> Array:
    """Σ_t √( 4‖√p_t − √p_{t−1}‖² + λ‖δ‖²/T² ): the path integral of section 4, along a line.

    Parameters
    ----------
    posteriors : p(c|x) at T + 1 evenly spaced points of the line, (..., T + 1, classes)
    euclidean : the line's Euclidean length ‖δ‖, (...)
    blend : λ
    gaussian : if True, `posteriors` holds a regressor's f/σ in place of probabilities

    Returns
    -------
    the length of each path, (...)

    Examples
    --------
    >>> from relviz.equations import path_length
    >>> float(path_length([[0.9, 0.1], [0.5, 0.5], [0.1, 0.9]]).round(2))
    1.84
    """
    roots = posterior_roots(posteriors, gaussian)
    steps = roots[..., 1:, :] - roots[..., :-1, :]  # (..., T, classes)
    flat = np.square(euclidean) * (blend / (2 * steps.shape[-2]) ** 2)  # λ‖δ‖²/T², over 4
    return 2 * np.sqrt(np.einsum("...c,...c->...", steps, steps) + flat[..., None]).sum(axis=-1)
