import math

import pytest
import torch
from torch.nn import functional

from fsttta_nav.perception.linears import int8_available
from fsttta_nav.perception.matching import UNSEEN, Query, sight
from fsttta_nav.perception.quick_tower import merge_tokens
from fsttta_nav.perception.siglip import ImageEncoder
from fsttta_nav.perception.windows import keep_windows, window_direction, window_shares
from fsttta_nav.policy.concept.bundle import Bundle


def test_each_window_is_a_quarter_of_the_view():
    shares = window_shares(14)
    assert shares.sum(0).tolist() == [196] + [49] * 9
    top_right = shares[:, 3].view(14, 14)
    assert top_right[:7, 7:].eq(1).all()
    assert shares[:, 5].view(14, 14)[3, 3:5].tolist() == [0.25, 0.5]


def test_a_windows_direction_is_that_of_its_centre():
    # With 90 degrees, the top left window's centre is at (1, 0.5, 0.5).
    expected = math.atan(0.5), math.asin(0.5 / math.sqrt(1.5))
    assert window_direction(1, math.pi / 2) == pytest.approx(expected)
    assert window_direction(6, math.pi / 2) == pytest.approx((-math.atan(0.5), 0))


def test_merging_tokens_keeps_count_of_each_windows_patches():
    tokens = torch.randn(2, 16, 5, generator=torch.Generator().manual_seed(0))
    _, sizes = merge_tokens(tokens, window_shares(4).expand(2, -1, -1), tokens, 5)
    assert sizes.shape[1] == 11 and sizes.sum(1).tolist() == [[16] + [4] * 9] * 2


def test_a_window_is_what_siglips_head_makes_of_its_patches_alone(pixel_bundle):
    config, cpu = Bundle.open(pixel_bundle).config.perception, torch.device("cpu")
    images = torch.rand(2, 3, 32, 32, generator=torch.Generator().manual_seed(0))
    encoder = ImageEncoder(config, cpu)
    tower, windows = encoder._model, encoder.windows(images)
    bottom_left = tower(2 * images - 1).last_hidden_state[:, [8, 9, 12, 13]]
    assert torch.allclose(windows[:, 7], functional.normalize(tower.head(bottom_left)), atol=1e-5)
    assert torch.allclose(windows[:, 0], encoder(images), atol=1e-5)
    if int8_available():
        quick = ImageEncoder(config, cpu, precision="accurate").windows(images)
        assert (quick * windows).sum(2).min() > 0.99


def test_a_views_score_joins_its_whole_and_its_best_quarter():
    embeddings = torch.tensor([0.0, 1.0, 0.0]).repeat(3, 10, 1)
    embeddings[1, 4], embeddings[2] = torch.tensor([0.6, 0.8, 0.0]), 0
    windows = keep_windows(embeddings, everyday=torch.tensor([[0.0, 0.0, 1.0]] * 2))
    sighting = sight(windows, Query("", torch.tensor([1.0, 0.0, 0.0]), torch.zeros(1)))
    background = math.log(2) / 2
    assert sighting.views == pytest.approx([-background, 30 - background, UNSEEN], abs=0.1)
    assert (sighting.view, sighting.window) == (1, 4)
    assert sighting.score == pytest.approx((30 + 15) / 2 - background, abs=0.1)
