"""The normalisations that FIND is compared with."""

import pytest
import torch
from torch import nn

from fsttta_nav.adaptation.find import replace_batch_norms, restandardize_inputs
from fsttta_nav.adaptation.settings import FindSettings
from fsttta_nav.adaptation.statistics import Statistics

# Two samples of one channel: means 1 and 5, variances 1 and 9. Together, mean 3 and variance 9.
FEATURES = torch.tensor([[[0.0, 2.0]], [[2.0, 8.0]]])


@pytest.mark.parametrize(
    ("form", "means", "variances"),
    [
        ("tbn", [3, 3], [9, 9]),
        ("alpha-bn", [0.6, 0.6], [2.6, 2.6]),
        # The thresholds are 2 sqrt(1/2) for a mean, and 2 sqrt(2) for a variance.
        ("iabn", [0, 5 - 2**0.5], [1, 9 - 8**0.5]),
    ],
)
def test_each_uses_its_statistics_in_a_batch_norm_and_in_a_transformer(form, means, variances):
    settings = FindSettings(shrinkage=2)
    expected = (FEATURES[:, 0] - torch.tensor(means)[:, None]) / torch.tensor(variances)[
        :, None
    ] ** 0.5
    model, block = nn.Sequential(nn.BatchNorm1d(1)).eval(), nn.Identity()
    replace_batch_norms(model, settings, form=form)
    restandardize_inputs([block], [Statistics(torch.zeros(1), torch.ones(1))], settings, form=form)
    torch.testing.assert_close(model(FEATURES)[:, 0], expected, atol=1e-4, rtol=0)
    torch.testing.assert_close(block(FEATURES.mT)[..., 0], expected, atol=1e-4, rtol=0)


def test_tbn_is_torchs_batch_norm_in_training():
    torch.manual_seed(0)
    model, images = nn.Sequential(nn.BatchNorm2d(3)), 3 * torch.randn(5, 3, 4, 4) + 1
    nn.init.normal_(model[0].weight)
    nn.init.normal_(model[0].bias)
    expected = model(images)
    replace_batch_norms(model.eval(), form="tbn")
    torch.testing.assert_close(model(images), expected)


def test_iabn_keeps_the_source_for_one_position_and_an_unknown_form_is_refused():
    model = nn.Sequential(nn.BatchNorm1d(1)).eval()
    with pytest.raises(ValueError, match="form must be one of"):
        replace_batch_norms(model, form="bn")
    replace_batch_norms(model, form="iabn")
    assert model(torch.tensor([[7.0]])).item() == pytest.approx(7, abs=1e-3)
