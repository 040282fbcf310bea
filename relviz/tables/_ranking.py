"""Step 4: which variables matter. What held-out rows lose when one is shuffled, beside noise."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from relviz.equations import shares
from relviz.evaluation import permutation_losses
from relviz.tables._problem import Problem
from relviz.tables._search import Fit, Setting, loss_function, trimmed

COPY = 0.95  # the correlation from which two variables are near-copies
DRAWN_ROWS = 4000  # rows times shufflings, of which there are two at the least
SHRINK, CLEAR = 2, 3  # standard errors: below which a loss counts as none, and as noise


def near_copies(features: np.ndarray, owners: np.ndarray, n_variables: int) -> np.ndarray:
    """For each variable, the first of its near-copies; often that is itself.

    Two variables are alike as far as each feature of one has its like among those of the other.
    """
    correlations = pd.DataFrame(1 - squareform(pdist(features.T, "correlation"))).abs().fillna(0)
    alike = correlations.groupby(owners).max().T.groupby(owners).mean()
    leaders = np.arange(n_variables)
    if len(alike) > 1:
        distances = squareform(1 - np.minimum(alike, alike.T).clip(upper=1), checks=False)
        clusters = fcluster(linkage(distances, "complete"), 1 - COPY, "distance")
        leaders[alike.index] = alike.index.to_series().groupby(clusters).transform("first")
    return leaders


class Importances:
    """Each held-out row's loss with each group of near-copies shuffled. (rows, variables)."""

    def __init__(
        self,
        problem: Problem,
        fits: list[Fit],
        best: Setting,
        folds: np.ndarray,
        leaders: np.ndarray,
        seed: int,
    ) -> None:
        self.problem, self.folds, self.leaders = problem, folds, leaders
        rng = np.random.default_rng(seed)
        truth = trimmed(problem.truth, best) if problem.is_quantity else problem.truth
        loss, repeats = loss_function(problem, truth), max(2, DRAWN_ROWS // len(folds))
        self.losses, self.variances = np.zeros((2, len(folds), len(leaders)))
        for fit in fits:
            held_out, features = fit.held_out, fit.features
            donors = rng.choice(features[~held_out], (repeats, held_out.sum()))
            owners = leaders[fit.encoder.owners]
            used = np.unique(owners)
            cells = np.ix_(held_out, used)
            self.losses[cells], self.variances[cells] = permutation_losses(
                fit.predict,
                loss,
                features[held_out],
                truth[held_out],
                owners == used[:, None],
                donors,
            )

    def ranking(self, among: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        """Each variable's share of the loss, its spread over the folds, and the share of noise.

        A loss is shrunk by the error that it would have if the variable said nothing, or by its
        error from group to group if that is larger. Near-copies divide their share equally.
        """
        losses = pd.DataFrame(self.losses[among])
        mean = losses.mean().to_numpy()
        error = np.sqrt(self.variances[among].sum(axis=0)) / len(losses)
        if groups := self.problem.groups:
            sums = (losses - mean).groupby(groups.members[among]).sum()
            error = np.maximum(error, np.linalg.norm(sums, axis=0) / len(losses))
        gain = mean.clip(min=0)
        # The garrote: a gain within SHRINK errors becomes 0, and a large one is nearly untouched.
        shrunk = (gain - (SHRINK * error) ** 2 / np.where(gain, gain, np.inf)).clip(min=0)
        noise = (CLEAR - SHRINK**2 / CLEAR) * error  # what a loss of CLEAR errors shrinks to
        if not shrunk.any():  # nothing stands out, so the raw gains are shown
            shrunk, noise = gain, CLEAR * error
        by_fold = losses.groupby(self.folds[among]).mean().clip(lower=0).to_numpy()
        figures = {
            "relevance": shares(shrunk),
            "spread": shares(by_fold).std(axis=0),
            "noise": (noise / shrunk.sum()).clip(max=1) if shrunk.any() else 1,
        }
        copies = np.bincount(self.leaders)[self.leaders]
        table = pd.DataFrame(figures).iloc[self.leaders].div(copies, axis=0)
        return table.set_axis(pd.Index(self.problem.names, name="variable"))
