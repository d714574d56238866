import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from fsttta_nav.errors import InputError
from fsttta_nav.navigation.loading import load_perception
from fsttta_nav.perception.config import PerceptionConfig
from fsttta_nav.perception.cuda_graphs import Replayed
from fsttta_nav.perception.linears import (
    BfloatLinear,
    HalfLinear,
    Int8Linear,
    OnnxLinear,
    bfloat16_available,
    int8_available,
)
from fsttta_nav.perception.onnx_runtime import onnx_available
from fsttta_nav.perception.quick_tower import attend_in_bfloat16, merge_tokens
from fsttta_nav.perception.siglip import ImageEncoder
from fsttta_nav.policy.search.bundles import SEARCH_ENCODER
from fsttta_nav.records import Pose
from fsttta_nav.sensing.cameras import Panorama
from fsttta_nav.sensing.cuts import cut_tiles
from fsttta_nav.sensing.views import read_panorama
from fsttta_nav.settings import AgentSettings

from support.data import panorama

needs_int8 = pytest.mark.skipif(not int8_available(), reason="int8 needs an x86 CPU")
needs_onnx = pytest.mark.skipif(not onnx_available(), reason="the arm extra is not installed")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def perception(bundle, device="cpu", **settings):
    return load_perception(AgentSettings(policy=str(bundle), **settings), torch.device(device))


@needs_int8
@given(st.integers(0, 10**6), st.booleans())
def test_int8_is_within_its_rounding_error_whatever_a_tokens_scale(seed, floored):
    random = torch.Generator().manual_seed(seed)
    weight, bias = torch.randn(24, 64, generator=random), torch.randn(24, generator=random)
    tokens = torch.randn(2, 4, 64, generator=random) * torch.tensor([0, 1e-3, 1, 1e3])[:, None]
    tokens = functional.gelu(tokens) if floored else tokens
    found = Int8Linear(weight, bias, -0.17 if floored else None)(tokens)
    scale = tokens.norm(dim=2, keepdim=True) + 0.17 * floored
    assert ((found - functional.linear(tokens, weight, bias)).abs() <= 0.1 * scale + 1e-5).all()


@needs_int8
def test_int8_keeps_zeros_beside_one_large_input():
    tokens, weight = torch.zeros(1, 3072), torch.ones(4, 3072)
    tokens[0, 0] = 30
    found = Int8Linear(weight, torch.zeros(4), -0.17)(tokens)
    torch.testing.assert_close(found, torch.full((1, 4), 30.0))


@needs_int8
def test_int8_does_not_overflow_at_the_ends_of_its_range():
    found = Int8Linear(torch.ones(16, 64), torch.zeros(16), 0.0)(torch.ones(8, 64))
    torch.testing.assert_close(found, torch.full((8, 16), 64.0))


@needs_int8
@needs_onnx
@pytest.mark.parametrize("floor", [None, -0.17])
def test_onnx_runtime_multiplies_the_same_integers_as_torch(floor):
    torch.manual_seed(0)
    weight, bias, tokens = torch.randn(24, 64), torch.randn(24), torch.randn(2, 5, 64)
    tokens = functional.gelu(tokens) if floor else tokens
    ours, theirs = (kind(weight, bias, floor)(tokens) for kind in (Int8Linear, OnnxLinear))
    torch.testing.assert_close(theirs, ours, atol=1e-4, rtol=1e-4)


@pytest.mark.skipif(not bfloat16_available(), reason="this CPU has no bfloat16")
def test_bfloat16_is_within_its_rounding_error():
    torch.manual_seed(0)
    weight, bias, tokens = torch.randn(24, 64), torch.randn(24), torch.randn(2, 5, 64)
    found = BfloatLinear(weight, bias)(tokens).float()
    torch.testing.assert_close(found, functional.linear(tokens, weight, bias), atol=0.15, rtol=0)


@pytest.mark.parametrize("uneven", [False, True])
def test_attention_in_bfloat16_is_within_its_rounding_error(uneven):
    torch.manual_seed(0)
    parts = torch.randn(2, 10, 3, 4, 16).permute(2, 0, 3, 1, 4).unbind()
    bias = torch.randint(1, 9, (2, 1, 1, 10)).log() if uneven else None
    expected = functional.scaled_dot_product_attention(*parts, bias)
    found = attend_in_bfloat16(*parts, bias).float()
    torch.testing.assert_close(found, expected, atol=0.04, rtol=0)


def test_the_likest_tokens_merge_by_their_sizes():
    tokens = torch.tensor([[[1.0, 0], [0, 2], [0, 6], [-1, 1]]])
    merged, sizes = merge_tokens(tokens, torch.tensor([[[1.0], [3], [1], [1]]]), tokens, 1)
    assert merged.tolist() == [[[1, 0], [0, 3], [-1, 1]]]
    assert sizes.flatten().tolist() == [1, 4, 1]


@needs_int8
@pytest.mark.parametrize("precision", ["accurate", "wide"])
def test_find_acts_in_the_quick_encoders_as_in_float32(pixel_bundle, precision):
    views = perception(pixel_bundle).cut(panorama(0) // 8)
    plain, exact, quick = (
        perception(pixel_bundle, precision=each, normalize=form, find={"alpha": 0}).encoder(views)
        for each, form in (("exact", "none"), ("exact", "find"), (precision, "find"))
    )
    assert (quick - exact).norm() < 0.5 * (plain - exact).norm()


@needs_int8
def test_the_real_encoder_keeps_its_cosine(real_data):
    image, found = read_panorama(real_data / "panoramas" / "office_0.jpg"), []
    for precision in ("exact", "accurate"):
        sees = perception("", precision=precision, normalize="none")
        found.append(sees.encoder(sees.cut(image)[::3]))
    assert 0.98 <= (found[0] * found[1]).sum(1).mean() < 0.9999


@needs_int8
def test_the_searchs_real_encoder_keeps_the_cosine_of_each_window(real_data):
    panorama = Panorama(read_panorama(real_data / "panoramas" / "office_0.jpg"))
    cuts = cut_tiles(panorama, Pose((0, 0, 0), 0), np.array([0, 2]), None, None, AgentSettings())
    images = torch.from_numpy(np.stack([each.picture for each in cuts])).permute(0, 3, 1, 2) / 255
    images, config = functional.interpolate(images, 224), PerceptionConfig(encoder=SEARCH_ENCODER)
    exact, wide = (
        ImageEncoder(config, torch.device("cpu"), precision=precision).windows(images)
        for precision in ("exact", "wide")
    )
    assert (exact * wide).sum(2).mean() >= 0.98


@pytest.fixture
def arm(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")


def kinds_of_layer(sees):
    sees.encoder(torch.zeros(2, 3, 32, 32))  # which reads the weights
    return {type(each) for block in sees.encoder.normalized_blocks for each in block.children()}


@needs_onnx
@pytest.mark.parametrize("precision", ["wide", "accurate"])
def test_arm_multiplies_with_onnx_runtime_and_find_still_acts(pixel_bundle, arm, precision):
    plain, exact, quick = (
        perception(pixel_bundle, precision=each, normalize=form, find={"alpha": 0})
        for each, form in (("exact", "none"), ("exact", "find"), (precision, "find"))
    )
    assert OnnxLinear in kinds_of_layer(quick)
    views = plain.cut(panorama(0) // 8)
    plain, exact, quick = (each.encoder(views) for each in (plain, exact, quick))
    assert (quick - exact).norm() < 0.5 * (plain - exact).norm()


def test_arm_without_onnx_runtime_says_what_to_install(pixel_bundle, arm, monkeypatch, caplog):
    monkeypatch.setattr("fsttta_nav.perception.linears.onnx_available", lambda: False)
    assert len(perception(pixel_bundle).score(panorama(0), 0.0).features) == 8
    assert caplog.text.count("requirements/arm.txt") == 1
    with pytest.raises(InputError, match=r"requirements/arm\.txt"):
        perception(pixel_bundle, precision="accurate")


def test_the_gpus_half_layers_agree_with_float32_on_a_cpu(pixel_bundle, monkeypatch):
    monkeypatch.setattr("fsttta_nav.perception.siglip.integer_linear", lambda: HalfLinear)
    exact, half = (perception(pixel_bundle, precision=each) for each in ("exact", "accurate"))
    views = exact.cut(panorama(0))
    torch.testing.assert_close(half.encoder(views), exact.encoder(views), atol=3e-3, rtol=0)


@pytest.mark.parametrize("normalize", ["auto", "find", "iabn"])
@pytest.mark.parametrize("precision", ["accurate", "wide"])
def test_no_layer_reads_a_value_back_from_the_device(pixel_bundle, precision, normalize):
    """The meta device holds no values, so anything that would make a GPU wait fails on it."""
    sees = perception(pixel_bundle, "meta", precision=precision, normalize=normalize)
    assert sees.encoder(torch.empty(8, 3, 32, 32, device="meta")).shape == (8, 16)


@needs_gpu
@pytest.mark.parametrize("normalize", ["none", "auto", "find", "find-selective"])
def test_the_gpus_half_precision_and_graphs_agree_with_the_cpu(pixel_bundle, normalize):
    cpu = perception(pixel_bundle, normalize=normalize, precision="exact")
    gpu = perception(pixel_bundle, "cuda", normalize=normalize, precision="accurate")
    for image in (panorama(0), panorama(1) // 8, panorama(2)):
        found = gpu.score(image, 0.0).features
        assert found.is_cuda
        torch.testing.assert_close(found.cpu(), cpu.score(image, 0.0).features, atol=0.1, rtol=0)
    assert gpu.panoramas_normalized == cpu.panoramas_normalized


@needs_gpu
def test_the_encoder_can_be_recorded_as_a_graph(pixel_bundle):
    encoder = perception(pixel_bundle, "cuda", precision="accurate").encoder
    replayed = Replayed(lambda views: (encoder(views),))
    for views in torch.rand(3, 8, 3, 32, 32, device="cuda"):
        torch.testing.assert_close(replayed(views)[0], encoder(views), atol=1e-3, rtol=0)
    assert all(replayed.recordings.values())
