"""The low-rank forms against the paper's equations, written out with D x D matrices."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fsttta_nav.adaptation.directions import fast_direction, slow_direction

seeds, counts, widths = st.integers(0, 10**6), st.integers(2, 7), st.integers(2, 30)


def dense_fast(gradients, floor, relative):
    mean = gradients.mean(0)
    eigenvalues, axes = np.linalg.eigh(np.cov(gradients.T))
    floored = np.maximum(eigenvalues, floor * eigenvalues.sum() if relative else floor)
    total = sum((mean @ axis) * axis / value for value, axis in zip(floored, axes.T, strict=True))
    return total * np.linalg.norm(mean) / np.linalg.norm(total), eigenvalues.sum()


def dense_slow(states, q):
    count = len(states) - 1
    reference = sum(q ** (count - n) * (states[0] - states[n]) for n in range(1, count + 1))
    reference /= sum(q**i for i in range(count))
    eigenvalues, axes = np.linalg.eigh(np.cov(states.T))
    lengths = eigenvalues * np.linalg.norm(reference) / np.linalg.norm(eigenvalues)
    pairs = zip(lengths, axes.T, strict=True)
    return sum(length * np.sign(reference @ axis) * axis for length, axis in pairs)


@given(seeds, counts, widths, st.sampled_from([1e-6, 1e-2, 0.5]), st.booleans())
def test_fast_direction_equals_the_dense_equations(seed, count, width, floor, relative):
    gradients = np.random.default_rng(seed).normal(0.3, 1, (count, width))
    expected, variance = dense_fast(gradients, floor, relative)
    found = fast_direction(torch.from_numpy(gradients), floor, relative)
    np.testing.assert_allclose(found.gradient, expected, atol=1e-7)
    assert float(found.variance) == pytest.approx(variance)


@given(seeds, counts, widths, st.floats(0.05, 0.95))
def test_slow_direction_equals_the_dense_equations(seed, count, width, q):
    states = np.random.default_rng(seed).normal(1, 0.01, (count, width))
    found = slow_direction(torch.from_numpy(states), q)
    np.testing.assert_allclose(found, dense_slow(states, q), atol=1e-10)


def test_the_axis_of_disagreement_is_dropped_and_the_length_restored():
    found = fast_direction(torch.tensor([[3.0, 2.0], [3.0, 6.0]]), 1e-9, relative=True)
    assert found.gradient.tolist() == pytest.approx([5, 0], abs=1e-6)
    assert (float(found.variance), float(found.agreement)) == pytest.approx((8, 0.6))


@pytest.mark.parametrize("relative", [True, False])
@pytest.mark.parametrize("rows", [[[0.0, 0.0]] * 3, [[1.0, -2.0]] * 3, [[1.0, -2.0]]])
def test_zero_identical_and_single_gradients_give_their_mean(rows, relative):
    assert fast_direction(torch.tensor(rows), 1e-6, relative).gradient.tolist() == rows[0]


def test_unchanged_states_give_no_slow_direction():
    assert slow_direction(torch.ones(5, 3), 0.1).tolist() == [0, 0, 0]


def test_a_million_parameters_need_no_square_matrix():
    gradients = torch.randn(3, 10**6, generator=torch.Generator().manual_seed(0))
    slopes = gradients @ fast_direction(gradients, 1e-9, relative=True).gradient
    assert slopes.tolist() == pytest.approx([float(slopes[0])] * 3, rel=1e-3)
