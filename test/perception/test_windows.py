import numpy as np
import pytest
import torch
from torch.nn import functional

from fsttta_nav.perception.linears import int8_available
from fsttta_nav.perception.matching import Encoding, Query, as_bytes, centred
from fsttta_nav.perception.quick_tower import merge_tokens
from fsttta_nav.perception.siglip import ImageEncoder
from fsttta_nav.perception.windows import WINDOWS, window_shares
from fsttta_nav.policy.concept.bundle import Bundle


def test_each_square_is_a_quarter_of_the_views_side():
    shares = window_shares(14)
    assert shares.sum(0).tolist() == [196] + [3.5**2] * 49
    top_right = shares[:, 7].view(14, 14)
    assert top_right[:3, 11:].eq(1).all()
    assert top_right[3, 9:12].tolist() == [0, 0.25, 0.5]


def test_merging_tokens_keeps_count_of_each_windows_patches():
    tokens = torch.randn(2, 16, 5, generator=torch.Generator().manual_seed(0))
    _, sizes = merge_tokens(tokens, window_shares(4).expand(2, -1, -1), tokens, 5)
    assert sizes.shape[1] == 11 and sizes.sum(1).tolist() == [[16] + [1] * 49] * 2


def test_a_window_is_what_siglips_head_makes_of_its_patches_alone(pixel_bundle):
    config, cpu = Bundle.open(pixel_bundle).config.perception, torch.device("cpu")
    images = torch.rand(2, 3, 32, 32, generator=torch.Generator().manual_seed(0))
    encoder = ImageEncoder(config, cpu)
    tower, windows = encoder._model, encoder.windows(images)
    bottom_left = tower(2 * images - 1).last_hidden_state[:, [12]]
    assert torch.allclose(windows[:, 43], functional.normalize(tower.head(bottom_left)), atol=1e-5)
    assert torch.allclose(windows[:, 0], encoder(images), atol=1e-5)
    if int8_available():
        quick = ImageEncoder(config, cpu, precision="accurate").windows(images)
        assert (quick * windows).sum(2).min() > 0.99


def test_a_spot_scores_by_the_squares_that_hold_it():
    vectors = np.tile(np.float32([0, 1, 0]), (WINDOWS, 1))
    vectors[1] = 0.6, 0.8, 0  # the top left square
    picture = Encoding(as_bytes(vectors), np.full(WINDOWS, 40, np.float32))
    query = Query("", np.float32([1, 0, 0]))
    first, *rest = query.score_windows([picture])[0, 1:]
    assert first - np.array(rest) == pytest.approx(60, abs=0.2)
    spots = query.score_spots([picture])[0]
    assert spots.argmax() == 0 and spots[-1] == pytest.approx(rest[0])


def test_a_things_colour_is_judged_by_what_naming_it_adds():
    sofa, green = np.float32([[0.8, 0, 0], [-0.1, 0.5, 0]])
    query = Query("green sofa", sofa + green, colour=green)
    for vector, lead in (([0.6, 0.8, 0], 34), ([0.6, 0, 0.8], -6)):
        picture = Encoding(as_bytes(np.float32([vector] * WINDOWS)), np.zeros(WINDOWS, np.float32))
        assert query.colour_lead([(picture, 7)]) == pytest.approx(lead, abs=0.2)
    assert Query("sofa", sofa).colour_lead([(picture, 7)]) == 0


def test_a_view_that_is_like_every_text_does_not_beat_one_that_is_like_the_target():
    everyday = torch.tensor([[0.8, 0.6, 0], [0.8, 0, 0.6]])  # the first axis is common to all texts
    typical, telling = [1, 0, 0], [0.5, 0.5, -0.7]  # their cosines with the first are 0.8 and 0.7
    picture = Encoding(as_bytes(np.float32([typical, telling])), np.zeros(2, np.float32))
    (scores,) = Query("", centred(everyday[0], everyday)).score_windows([picture])
    assert scores[1] - scores[0] == pytest.approx(46.4 - 24, abs=0.3)
