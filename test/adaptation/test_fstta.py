import io
import math

import pytest
import torch
from torch import nn

from fsttta_nav.adaptation.descent import Moments, adamw_step
from fsttta_nav.adaptation.fstta import Fstta
from fsttta_nav.adaptation.method import entropy
from fsttta_nav.adaptation.settings import PRESETS, FsttaSettings

ALL = torch.ones(4, dtype=torch.bool)
ADAM = FsttaSettings(fast_optimizer="adamw", slow_optimizer="adamw", leftover_gradients="carry")


class Linear:
    """Two weights under a linear loss, so that each step's gradient is simply given."""

    def __init__(self, healthy=lambda *_: True, **settings):
        self.weights = nn.Parameter(torch.tensor([1.0, 1.0]))
        self.method = Fstta(
            [self.weights], FsttaSettings(**settings), lambda logits, _: logits.sum(), healthy
        )

    def feed(self, *gradients):
        for gradient in gradients:
            self.method.step(lambda scale=gradient: self.weights * torch.tensor(scale), ALL[:2])
        return self.weights.tolist()


def small_model(settings):
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(5, 6), nn.LayerNorm(6), nn.Linear(6, 4))
    return model, Fstta(model[1].parameters(), settings)


def play(model, method, episodes, steps, seed=0):
    generator, logits = torch.Generator().manual_seed(seed), []
    for _ in range(episodes):
        for features in torch.randn(steps, 5, generator=generator):
            logits.append(method.step(lambda features=features: model(features), ALL))
        method.end_episode()
    return torch.stack(logits)


def test_entropy_ignores_masked_actions_and_has_finite_gradients():
    logits = torch.tensor([0.0, -math.inf, math.log(3), 99.0], requires_grad=True)
    value = entropy(logits, torch.tensor([True, False, True, False]))
    value.backward()
    assert value.item() == pytest.approx(-0.25 * math.log(0.25) - 0.75 * math.log(0.75))
    slope = 0.25 * 0.75 * math.log(3)
    assert logits.grad.tolist() == pytest.approx([slope, 0, -slope, 0])


@pytest.mark.parametrize("valid", [[True, False, False], [False, False, False]])
def test_one_action_or_none_has_no_entropy(valid):
    logits = torch.tensor([0.0, -math.inf, -math.inf], requires_grad=True)
    value = entropy(logits, torch.tensor(valid))
    value.backward()
    assert (value.item(), logits.grad.tolist()) == (0, [0, 0, 0])


def test_fast_updates_and_their_dynamic_rate_by_hand():
    model = Linear(fast_interval=2, fast_rate=0.01, eigenvalue_floor=1e-9)
    assert model.feed([3.0, 2.0]) == [1, 1]
    # The direction is (5, 0) and sigma is 8. A first window deviates by 0, so the factor is 1.1.
    assert model.feed([3.0, 6.0]) == pytest.approx([1 - 0.011 * 5, 1])
    # Sigma is 0, far from 8, so the factor is 0.9. Sigma bar becomes 7.6.
    assert model.feed([0.0, 1.0], [0.0, 1.0]) == pytest.approx([0.945, 1 - 0.009])
    # Sigma is 2 x 2.04^2 = 8.3232, so the factor is 1.7 - 0.7232.
    assert model.feed([1.0, 2.04], [1.0, -2.04]) == pytest.approx([0.945 - 0.009768, 0.991])


def test_the_historical_variance_may_start_at_zero():
    model = Linear(fast_interval=2, fast_rate=0.01, initial_variance="zero")
    assert model.feed([3.0, 2.0], [3.0, 6.0]) == pytest.approx([1 - 0.009 * 5, 1], abs=1e-6)


def test_a_slow_update_by_hand():
    model = Linear(fast_interval=1, slow_interval=2, fast_rate=1, max_rate_factor=1, slow_rate=0.5)
    for _ in range(2):
        model.feed([0.1, 0.0])
        model.method.end_episode()
    # The states are 1, 0.9 and 0.8 on one axis, so the slow gradient is h itself.
    reference = (0.1 * 0.1 + 0.2) / 1.1
    assert model.weights.tolist() == pytest.approx([1 - 0.5 * reference, 1])
    assert model.method.counts().drift == pytest.approx(0.5 * reference / math.sqrt(2))


@pytest.mark.parametrize(
    ("window", "leftover", "fast", "slow"),
    [(3, "drop", 8, 2), (3, "carry", 13, 2), (3, "update", 16, 2), (16, "drop", 0, 0)],
)
def test_update_counts_over_eight_episodes_of_five_steps(window, leftover, fast, slow):
    model, method = small_model(FsttaSettings(fast_interval=window, leftover_gradients=leftover))
    before = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    play(model, method, episodes=8, steps=5)
    assert (method.counts().fast, method.counts().slow) == (fast, slow)
    if fast:
        play(model, method, episodes=1, steps=5)
    changed = {name for name, each in model.state_dict().items() if not each.equal(before[name])}
    assert changed == ({"1.weight", "1.bias"} if fast else set())


def test_each_step_runs_the_head_once_and_acts_on_the_weights_before_its_update():
    model, method = small_model(FsttaSettings(fast_interval=1, fast_rate=1))
    features, calls = torch.ones(5), []
    expected = model(features).detach()
    with torch.no_grad():
        logits = method.step(lambda: calls.append(1) or model(features), ALL)
    assert (len(calls), logits.equal(expected), model(features).equal(expected)) == (1, True, False)


def test_a_zero_rate_is_the_frozen_model():
    adapted = play(*small_model(ADAM.model_copy(update={"fast_rate": 0})), episodes=9, steps=4)
    frozen = play(*small_model(FsttaSettings(fast_interval=99)), episodes=9, steps=4)
    assert adapted.equal(frozen)


def test_a_gradient_that_is_not_finite_is_counted_and_left_out():
    model = Linear(fast_interval=2, fast_rate=0.1)
    assert model.feed([1.0, 0.0], [math.nan, 0.0], [1.0, 0.0]) == pytest.approx([0.89, 1])
    assert model.method.counts().rejected == 1


def test_an_unhealthy_update_leaves_weights_and_optimiser_alone():
    model = Linear(lambda *_: False, fast_interval=1, fast_optimizer="adamw")
    assert model.feed([1.0, 2.0]) == [1, 1]
    assert model.method.state_dict()["now"]["fast_moments"]["steps"] == 0
    assert (model.method.counts().fast, model.method.counts().rejected) == (0, 1)


def test_a_window_with_a_confident_step_can_be_rejected():
    model = Linear(fast_interval=2, min_agreement=1e-3)
    assert model.feed([1.0, 2.0], [0.0, 0.0]) == [1, 1]
    assert model.method.counts().rejected == 1


def test_an_aborted_episode_is_forgotten():
    model, method = small_model(ADAM)
    play(model, method, episodes=3, steps=4)
    for features in torch.randn(7, 5):
        method.step(lambda features=features: model(features), ALL)
    method.abort_episode()
    other, unbroken = small_model(ADAM)
    play(other, unbroken, episodes=3, steps=4)
    assert play(model, method, 6, 4, seed=1).equal(play(other, unbroken, 6, 4, seed=1))


def test_a_saved_state_goes_on_exactly():
    model, method = small_model(ADAM)
    play(model, method, episodes=6, steps=5)
    file = io.BytesIO()
    torch.save(method.state_dict(), file)
    other, resumed = small_model(ADAM)
    resumed.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
    assert play(other, resumed, 6, 5, seed=1).equal(play(model, method, 6, 5, seed=1))
    assert resumed.counts() == method.counts()


def test_adamw_equals_torchs():
    torch.manual_seed(0)
    reference = nn.Parameter(torch.randn(5))
    weights, optimizer = reference.detach().clone(), torch.optim.AdamW([reference], 0.1)
    moments = Moments.zeros_like(weights)
    for gradient in torch.randn(6, 5):
        reference.grad = gradient
        optimizer.step()
        weights, moments = adamw_step(weights, gradient, moments, 0.1, decay=0.01)
    torch.testing.assert_close(weights, reference.detach())


def test_the_presets_are_the_papers():
    table = {
        name: (each.fast_interval, each.slow_interval, each.fast_rate, each.slow_rate)
        for name, each in PRESETS.items()
    }
    assert table == {
        "duet": (3, 4, 6e-4, 1e-3),
        "hm3d": (3, 4, 4e-4, 2e-3),
        "r2r-ce": (7, 4, 5e-4, 1e-3),
    }
