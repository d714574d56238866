import copy
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from torch import nn

from fsttta_nav.adaptation.find import InputRecorder, replace_batch_norms, restandardize_inputs
from fsttta_nav.adaptation.settings import FindSettings
from fsttta_nav.adaptation.statistics import Statistics, first_neighbour_groups, shift_score


def poster_groups(descriptors):
    """The poster's three linking rules, and their connected components."""
    unit = descriptors / np.linalg.norm(descriptors, axis=1, keepdims=True)
    first = (unit @ unit.T - 9 * np.eye(len(unit))).argmax(1)
    numbers = np.arange(len(unit))
    links = (first[:, None] == numbers) | (numbers[:, None] == first) | (first[:, None] == first)
    return connected_components(links, directed=False)[1]


def trained_network():
    torch.manual_seed(0)
    network = nn.Sequential(
        nn.Conv2d(3, 4, 3),
        nn.Sequential(nn.BatchNorm2d(4), nn.ReLU()),
        nn.Flatten(),
        nn.Linear(64, 5),
        nn.BatchNorm1d(5, affine=False),
    )
    nn.init.normal_(network[1][0].weight)
    nn.init.normal_(network[1][0].bias)
    network(torch.randn(32, 3, 6, 6) + 1)
    return network.eval()


def transformer():
    torch.manual_seed(0)
    blocks = [nn.TransformerEncoderLayer(8, 2, 16, batch_first=True) for _ in range(3)]
    network = nn.Sequential(*blocks).eval().requires_grad_(False)
    with InputRecorder(blocks) as recorder:
        network(torch.randn(64, 10, 8))
    return network, blocks, recorder.sources()


@given(st.integers(0, 10**6), st.integers(1, 70), st.integers(2, 6))
def test_groups_are_the_posters_connected_components(seed, count, width):
    descriptors = np.random.default_rng(seed).normal(size=(count, width))
    found, expected = first_neighbour_groups(torch.tensor(descriptors)), poster_groups(descriptors)
    np.testing.assert_array_equal(found[:, None] == found, expected[:, None] == expected)


def test_a_long_chain_and_identical_samples_each_make_one_group():
    angles = torch.linspace(0, 1.5, 64, dtype=torch.float64) ** 2
    assert (
        first_neighbour_groups(torch.stack([angles.cos(), angles.sin()], 1)).unique().numel() == 1
    )
    assert first_neighbour_groups(torch.zeros(5, 3)).unique().numel() == 1


def test_fabn_equals_the_posters_formulas():
    torch.manual_seed(0)
    norm = trained_network()[1][0]
    features = torch.randn(8, 4, 3, 3) + 5 * torch.eye(4).repeat(2, 1)[..., None, None]
    groups = torch.from_numpy(poster_groups(features.mean((2, 3)).numpy()))
    assert groups.tolist() == [0, 1, 2, 3] * 2
    expected = torch.empty_like(features)
    for group in range(4):
        members = features[groups == group]
        mean = 0.8 * norm.running_mean + 0.2 * members.mean((0, 2, 3))
        variance = 0.8 * norm.running_var + 0.2 * members.var((0, 2, 3), correction=0)
        expected[groups == group] = nn.functional.batch_norm(
            members, mean, variance, norm.weight, norm.bias
        )
    model = nn.Sequential(norm)
    replace_batch_norms(model)
    torch.testing.assert_close(model(features), expected)


@pytest.mark.parametrize("batch", [1, 2, 9])
def test_batch_norms_at_alpha_one_are_the_source_model(batch):
    source, images = trained_network(), torch.randn(batch, 3, 6, 6) * 3
    same, adapted = copy.deepcopy(source), copy.deepcopy(source)
    replace_batch_norms(same, FindSettings(alpha=1))
    replace_batch_norms(adapted)
    torch.testing.assert_close(same(images), source(images))
    assert adapted(images).isfinite().all()
    assert not adapted(images).allclose(source(images), atol=1e-2)
    assert adapted.state_dict().keys() == source.state_dict().keys()


def test_a_model_that_find_would_not_change_or_would_break_is_refused():
    class Fused(nn.BatchNorm2d):
        def forward(self, features):
            return super().forward(features).relu()

    with pytest.raises(ValueError, match="restandardize_inputs"):
        replace_batch_norms(nn.Sequential(nn.LayerNorm(3)))
    with pytest.raises(ValueError, match="Fused"):
        replace_batch_norms(nn.Sequential(Fused(3)))


def test_a_transformer_at_alpha_one_is_exactly_the_source_model():
    network, blocks, sources = transformer()
    tokens = torch.randn(8, 10, 8) * 2 + 1
    expected = network(tokens)
    restandardize_inputs(blocks, sources, FindSettings(alpha=1))
    torch.testing.assert_close(network(tokens), expected, atol=1e-6, rtol=0)


def test_restandardising_by_hand():
    block = nn.Identity()
    source = Statistics(torch.tensor([10.0]), torch.tensor([4.0]))
    restandardize_inputs([block], [source], FindSettings(alpha=0.5))
    # The sample has mean 0 and variance 28, so the mix has mean 5 and deviation 4.
    root = math.sqrt(28)
    found = block(torch.tensor([[[-root], [root]]])).flatten().tolist()
    assert found == pytest.approx([10 + 2 * (-root - 5) / 4, 10 + 2 * (root - 5) / 4])


def test_each_group_is_freed_of_its_own_shift():
    block, clean = nn.Identity(), torch.randn(2, 500, 3, generator=torch.manual_seed(0))
    restandardize_inputs(
        [block], [Statistics(torch.zeros(3), torch.ones(3))], FindSettings(alpha=0)
    )
    restored = block(torch.cat([clean * 0.2 - 3, clean * 2 + 4]))
    torch.testing.assert_close(restored, torch.cat([clean, clean]), atol=0.2, rtol=0)


def test_shift_score_by_hand():
    batch = Statistics(torch.tensor([2.0, 0.0]), torch.tensor([1.0, 4.0]))
    source = Statistics(torch.zeros(2), torch.ones(2))
    first, second = 2.0, 2 + math.log(1 / 2) - 0.5
    expected = (1 + 1 / (1 + math.exp(-(first - second) / 2))) * (first + second) / 2
    assert float(shift_score(batch, source, 0.0)) == pytest.approx(expected)


def test_the_gate_leaves_clean_batches_alone_and_opens_on_shifted_ones():
    network, blocks, sources = transformer()
    clean = torch.randn(8, 10, 8)
    before = network(clean), network(clean + 3)
    find = restandardize_inputs(blocks, sources, gate=0.5)
    torch.testing.assert_close(network(clean), before[0], atol=1e-6, rtol=0)
    assert not find.active
    assert not network(clean + 3).allclose(before[1], atol=1e-2)
    assert find.active


@pytest.mark.parametrize(("unselected", "shift"), [("source", 0.0), ("mixed", -0.02)])
def test_selection_keeps_the_layers_that_the_shift_reaches(unselected, shift):
    blocks = [nn.Identity() for _ in range(3)]
    settings = FindSettings(selection_batches=2, unselected_layers=unselected)
    sources = [Statistics(torch.zeros(2), torch.ones(2))] * 3
    find = restandardize_inputs(blocks, sources, settings, selective=True)
    clean = torch.tensor([[-1.0, 1.0], [1.0, -1.0]]).expand(4, 2, 2)
    for _ in range(2):
        assert not find.settled
        for block, offset in zip(blocks, (4, 0.1, 2), strict=True):
            block(clean + offset)
    assert find.settled
    assert find.selection.selected == [True, False, True]
    torch.testing.assert_close(blocks[1](clean + 0.1), clean + 0.1 + shift)
