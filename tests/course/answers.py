"""Right answers to every exercise, in the styles that students write them."""

import math

import numpy as np
import pandas as pd
from scipy import special, stats
from scipy.spatial.distance import cdist, mahalanobis
from sklearn.linear_model import LinearRegression

from relviz import equations


def information_by_entropies(counts):
    counts /= counts.sum()
    margins = stats.entropy(counts.sum(0)) + stats.entropy(counts.sum(1))
    return margins - stats.entropy(counts.ravel())


def update_in_place(w, x, rate, p_j, p_l):
    w -= rate * (math.log(p_l) - math.log(p_j)) * (x - w)
    return w


def map_by_a_loop(codebook, x, rate, apart, width):
    for u, d in enumerate(apart):
        codebook[u] += rate * math.exp(-0.5 * (d / width) ** 2) * (x - codebook[u])
    return codebook


def winner_in_place(x, codebook, J, blend):
    J[np.diag_indices(len(x))] += blend
    codebook -= x
    return int(np.einsum("ui,ij,uj->u", codebook, J, codebook).argmin())


def greedy(join):
    def step(B, chosen):
        others = sorted(set(range(len(B))) - set(chosen))
        return max(others, key=lambda k: equations.landmark_information(B, join(chosen, k)))

    return step


def greedy_by_append_and_pop(B, chosen):
    values = np.full(len(B), -np.inf)
    for k in np.setdiff1d(range(len(B)), chosen):
        chosen.append(k)
        values[k] = np.linalg.slogdet(np.eye(B.shape[1]) + B[chosen].T @ B[chosen])[1]
        chosen.pop()
    return values.argmax()


def accuracy_by_rows(train_hits, test_hits):
    units, classes = np.repeat(np.argwhere(test_hits), test_hits[test_hits > 0], axis=0).T
    return np.mean(train_hits.argmax(axis=1)[units] == classes)


RIGHT = {
    "entropy": [
        equations.entropy,
        stats.entropy,
        lambda p: sum(q * math.log(1 / q) for q in p if q),
        lambda p: -p @ np.log(p + 1e-12),
    ],
    "mutual_information": [
        equations.mutual_information,
        information_by_entropies,
        lambda n: special.rel_entr(n, stats.contingency.expected_freq(n)).sum() / n.sum(),
    ],
    "kl_divergence": [
        equations.kl_divergence,
        stats.entropy,
        lambda p, q: p @ (np.log(p) - np.log(q)),
    ],
    "activations": [
        equations.activations,
        lambda X, W, s: special.softmax(cdist(X, W, "sqeuclidean") / (-2 * s * s), axis=-1),
        lambda X, W, s: [list(special.softmax((W @ x - (W * W).sum(1) / 2) / s**2)) for x in X],
    ],
    "class_given_neuron": [
        lambda y, t: equations.class_given_neuron(1e9 * y, t),
        lambda y, t: (y / y.sum(axis=0)).T @ t,
        lambda y, t: pd.DataFrame([np.average(t, axis=0, weights=column) for column in y.T]),
    ],
    "online_update": [
        equations.online_update,
        update_in_place,
        lambda w, x, a, p, q: [u + a * math.log(p / q) * (v - u) for u, v in np.c_[w, x]],
    ],
    "local_distance": [
        equations.local_distance,
        lambda delta, J: mahalanobis(delta, 0 * delta, J),
        lambda delta, J: float((np.outer(delta, delta) * J).sum()) ** 0.5,
    ],
    "fisher_information": [
        equations.fisher_information,
        lambda p, g: g.T @ np.diag(p) @ g,
        lambda p, g: np.einsum("c,ci,cj->ij", p, g, g),
        lambda p, g: (p[..., None, None] * g[..., None] * g[:, None]).sum(0),
    ],
    "posterior": [
        equations.posterior,
        lambda y, L: special.softmax(y.dot(L), axis=1),
        lambda y, L: [(s := np.prod(np.exp(L).T ** row, axis=1)) / s.sum() for row in y],
    ],
    "route_length": [
        lambda p: sum(2 * math.dist(a, b) for a, b in zip(p[1:] ** 0.5, p**0.5, strict=False)),
        lambda p: np.sqrt(8 - 8 * np.sqrt(p[1:] * p[:-1]).sum(axis=1).clip(max=1)).sum(),
        lambda p: np.trace(cdist(np.sqrt(4 * p), np.sqrt(4 * p)), offset=1),
    ],
    "som_update": [
        lambda m, x, a, d, s: equations.som_update(m, x, a, np.exp(-0.5 * (d / s) ** 2)),
        map_by_a_loop,
        lambda m, x, a, d, s: m + np.diag(a * np.e ** (-d * d / 2 / s / s)) @ (x - m),
    ],
    "winner": [
        lambda x, m, J, blend: equations.local_distance(m - x, J, blend).argmin(),
        winner_in_place,
        lambda x, m, J, b: cdist([x], m, "mahalanobis", VI=J + b * np.identity(x.size)).argmin(),
    ],
    "landmark_information": [
        equations.landmark_information,
        lambda B, rows: np.log1p(np.linalg.svd(B[rows], compute_uv=False) ** 2).sum() / 2,
        lambda B, r: np.linalg.slogdet(np.eye(B.shape[1]) + B[r, :].T.dot(B[r]))[1] * 0.5,
    ],
    "greedy_step": [
        equations.greedy_step,
        greedy(lambda chosen, k: chosen + [k]),  # noqa: RUF005
        greedy(np.append),
        greedy(lambda chosen, k: (k, *chosen)),
        greedy_by_append_and_pop,
    ],
    "rebuild": [
        lambda Y, rows, new: new @ np.linalg.pinv(Y[:, rows]) @ Y,
        lambda Y, r, new: new @ np.linalg.solve(Y[:, r].T @ Y[:, r], Y[:, r].T @ Y),
        lambda Y, rows, new: LinearRegression(fit_intercept=False).fit(Y[:, rows], Y).predict(new),
    ],
    "held_out_accuracy": [
        accuracy_by_rows,
        lambda a, b: sum(new[old.argmax()] for old, new in zip(a, b, strict=True)) / np.sum(b),
        lambda a, b: b[a == a.max(axis=1, keepdims=True)].sum() / b.sum(),
    ],
    "p_value": [
        lambda score, shuffled: np.mean(np.r_[score, shuffled] >= score),
        lambda score, shuffled: (
            (len([s for s in shuffled if s >= score]) + 1) / (shuffled.size + 1)
        ),
        lambda score, shuffled: 1 - np.count_nonzero(shuffled < score) / (len(shuffled) + 1),
    ],
}
