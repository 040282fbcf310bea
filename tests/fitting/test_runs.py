"""Progress, recorded steps, and what a failed fit leaves."""

import time

import numpy as np
import pytest

from relviz.fitting import all_or_nothing, recorded_steps, reporter


class Model:
    @all_or_nothing
    def fit(self, value, failure=None):
        self.value_ = value
        if failure:
            self.half_done_ = True
            raise failure
        return self


@pytest.mark.parametrize("failure", [ValueError, KeyboardInterrupt])
@pytest.mark.parametrize("model", [Model(), Model().fit(1)])
def test_a_failed_fit_leaves_what_was_there(model, failure):
    before = dict(vars(model))
    with pytest.raises(failure):
        model.fit(2, failure)
    assert vars(model) == before


def test_a_quick_fit_passes_on_few_reports_and_ends_once():
    seen = []
    report = reporter(seen.append, "fit")
    for done in [*np.linspace(0, 1, 1000), 1.0]:
        report(done)
    assert len(seen) < 25 and seen[-1] == 1 and seen == sorted(set(seen))


def test_a_slow_fit_reports_its_first_steps():
    seen = []
    report = reporter(seen.append, "fit")
    time.sleep(0.3)
    report(1e-5)
    assert seen == [1e-5]


@pytest.mark.parametrize("n", [1, 12, 13, 100, 101, 10_000])
def test_recorded_steps_rise_from_the_start_to_the_end(n):
    steps = recorded_steps(n)
    assert (steps[0], steps[-1]) == (0, n) and steps == sorted(set(steps)) and len(steps) <= 101
