"""The two papers' equations as free functions of arrays."""

from relviz.equations._information import entropy, kl_divergence, mutual_information
from relviz.equations._landmark_lasso import expansion_matrix
from relviz.equations._landmarks import (
    best_landmarks,
    greedy_step,
    landmark_gains,
    landmark_information,
)
from relviz.equations._lattice import map_information, neighborhood, som_update
from relviz.equations._learning import information_gradient, likelihood_gradient, online_update
from relviz.equations._neurons import (
    activations,
    class_given_neuron,
    fisher_information,
    joint_distribution,
    local_distance,
    log_posterior_gradients,
    posterior,
)
from relviz.equations._paths import path_length

__all__ = [
    "activations",
    "best_landmarks",
    "class_given_neuron",
    "entropy",
    "expansion_matrix",
    "fisher_information",
    "greedy_step",
    "information_gradient",
    "joint_distribution",
    "kl_divergence",
    "landmark_gains",
    "landmark_information",
    "likelihood_gradient",
    "local_distance",
    "log_posterior_gradients",
    "map_information",
    "mutual_information",
    "neighborhood",
    "online_update",
    "path_length",
    "posterior",
    "som_update",
]
