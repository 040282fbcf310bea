import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pytest import approx

from relviz.equations import entropy, kl_divergence, mutual_information

counts = arrays(int, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 50))


def test_entropy_of_a_coin_and_of_a_certainty():
    assert entropy([[0.5, 0.5], [1, 0]]) == approx([np.log(2), 0])


def test_divergence_by_hand_and_its_asymmetry():
    assert kl_divergence([1, 0], [0.25, 0.75]) == approx(np.log(4))
    assert kl_divergence([0.25, 0.75], [1, 0]) == np.inf


def test_information_of_a_copy_and_of_independence():
    assert mutual_information([[5, 0], [0, 5]]) == approx(np.log(2))
    assert mutual_information(np.outer([0.2, 0.8], [0.1, 0.6, 0.3])) == approx(0, abs=1e-15)


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(counts.filter(np.any))
def test_information_is_eq_1_and_lies_between_zero_and_the_entropy(table):
    p = table / table.sum()
    eq_1 = kl_divergence(p.ravel(), np.outer(p.sum(axis=1), p.sum(axis=0)).ravel())
    assert mutual_information(table) == approx(eq_1, abs=1e-12)
    assert 0 <= mutual_information(table) <= entropy(p.sum(axis=0)) + 1e-12


@pytest.mark.parametrize("bad", [np.nan, np.inf, -0.5])
def test_what_is_no_probability_is_refused(bad):
    for call in (entropy, mutual_information, lambda q: kl_divergence([0.5, 0.5], q)):
        with pytest.raises(ValueError, match="NaN, infinity or a negative"):
            call([[bad, 1], [1, 2]])
