"""The two papers' equations as free functions of arrays."""

from relviz.equations._arrays import Array, Indices, shares, softmax_in_place, squared_norms
from relviz.equations._distances import (
    fisher_factor,
    fisher_information,
    landscape_height,
    local_distance,
    path_length,
    posterior_roots,
)
from relviz.equations._information import entropy, kl_divergence, mutual_information
from relviz.equations._landmarks import (
    Channel,
    best_landmarks,
    candidate_gains,
    greedy_step,
    landmark_gains,
    landmark_information,
)
from relviz.equations._lasso import expansion_matrix, group_lasso
from relviz.equations._lattice import (
    lattice,
    map_information,
    neighborhood,
    som_update,
    spread,
    unit_sums,
)
from relviz.equations._learning import (
    information_gradient,
    likelihood_gradient,
    online_update,
    online_updates,
)
from relviz.equations._neurons import (
    activations,
    class_given_neuron,
    joint_distribution,
    log_posterior_gradients,
    logit_coefficients,
    posterior,
)

__all__ = [
    "Array",
    "Channel",
    "Indices",
    "activations",
    "best_landmarks",
    "candidate_gains",
    "class_given_neuron",
    "entropy",
    "expansion_matrix",
    "fisher_factor",
    "fisher_information",
    "greedy_step",
    "group_lasso",
    "information_gradient",
    "joint_distribution",
    "kl_divergence",
    "landmark_gains",
    "landmark_information",
    "landscape_height",
    "lattice",
    "likelihood_gradient",
    "local_distance",
    "log_posterior_gradients",
    "logit_coefficients",
    "map_information",
    "mutual_information",
    "neighborhood",
    "online_update",
    "online_updates",
    "path_length",
    "posterior",
    "posterior_roots",
    "shares",
    "softmax_in_place",
    "som_update",
    "spread",
    "squared_norms",
    "unit_sums",
]
