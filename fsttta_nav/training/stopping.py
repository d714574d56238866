"""Learning when to end a search, as a problem of optimal stopping."""

import torch
from torch import Tensor
from torch.nn import functional

_DECISION_COST = 0.003  # of a full reward of 1, so that a hopeless search ends too
_SHARPNESS = 2.0  # the deployed policy takes the likeliest action
_LEAST_WEIGHT = 0.2  # of a moment that the policy would seldom get to


def stopping_loss(leads: Tensor, rewards: Tensor, reached: Tensor) -> Tensor:
    """Teach stopping wherever it earns more than going on did, in proportion to the difference.

    All have shape (decisions, walks). `leads` is the logit of stopping less that of the best move,
    `rewards` what stopping then would have earned, and `reached` is false after a walk's end.
    """
    last = reached & ~functional.pad(reached[1:], (0, 0, 0, 1))
    stops = (_SHARPNESS * leads.detach()).sigmoid().masked_fill(last, 1.0)
    advantages, later = torch.zeros_like(rewards), torch.zeros_like(rewards[0])
    for step in reversed(range(len(leads))):
        advantages[step] = rewards[step] - later
        later = later.lerp(rewards[step], stops[step]) - _DECISION_COST
    arrivals = functional.pad((1 - stops[:-1]).cumprod(0), (0, 0, 1, 0), value=1.0)
    weights = arrivals.clamp_min(_LEAST_WEIGHT) * advantages.abs() * (reached & ~last)
    return functional.binary_cross_entropy_with_logits(
        leads, (advantages > 0).float(), weights, reduction="sum"
    )
