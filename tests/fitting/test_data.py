import subprocess
import sys

import numpy as np
import pytest

from relviz import LinearMetric, RelevanceMetric, RelevanceMetricCV, SelfOrganizingMap
from relviz.datasets import Slab

X, y = Slab().sample(60, random_state=0)


@pytest.mark.parametrize(
    "kind", [RelevanceMetric, RelevanceMetricCV, LinearMetric, SelfOrganizingMap]
)
@pytest.mark.parametrize("dtype", [float, int])
def test_a_masked_cell_is_missing(kind, dtype):
    rows = np.ma.array(X.astype(dtype))
    rows[7, 1] = np.ma.masked
    with pytest.raises(ValueError, match="NaN in column 1, first at row 7"):
        kind().fit(rows, y)


@pytest.mark.parametrize("labels", [y, np.array(["ash", "elm"])[y]])
def test_a_masked_label_is_missing(labels):
    with pytest.raises(ValueError, match=r"missing.*row 7"):
        RelevanceMetric().fit(X, np.ma.array(labels, mask=np.arange(60) == 7))


def test_an_empty_mask_changes_nothing():
    masked, plain = (LinearMetric().fit(rows, y) for rows in (np.ma.array(X), X))
    assert np.array_equal(masked.transform(np.ma.array(X)), plain.transform(X))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_all_pairs_that_would_fill_a_small_machine_are_refused():
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30,) * 2);"
        "from relviz.datasets import Slab; Slab().pairwise_distances(Slab().sample(22_000, 0)[0])"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "ValueError: The distances (22,000 x 22,000) would take 3.9 GB" in run.stderr
