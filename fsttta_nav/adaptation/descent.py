"""Optimiser steps as pure functions, so that a rejected step leaves nothing behind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

_BETAS = (0.9, 0.999)
_EPSILON = 1e-8


@dataclass(frozen=True, eq=False)
class Moments:
    """AdamW's running averages of the gradient and of its square."""

    first: Tensor
    second: Tensor
    steps: int

    @staticmethod
    def zeros_like(weights: Tensor) -> "Moments":
        """Return the state before any step."""
        return Moments(torch.zeros_like(weights), torch.zeros_like(weights), 0)


def flatten(tensors: Iterable[Tensor]) -> Tensor:
    """Return a copy of the tensors as one vector."""
    return torch.cat([tensor.detach().flatten() for tensor in tensors]).float()


@torch.no_grad()
def assign(parameters: Sequence[Tensor], weights: Tensor) -> None:
    """Undo `flatten`, in place."""
    parts = weights.split([parameter.numel() for parameter in parameters])
    for parameter, values in zip(parameters, parts, strict=True):
        parameter.copy_(values.view_as(parameter))


def adamw_step(
    weights: Tensor, gradient: Tensor, moments: Moments, rate: Tensor | float, decay: float
) -> tuple[Tensor, Moments]:
    """Return the weights and moments after one AdamW step, with torch's default constants."""
    moments = Moments(
        moments.first.lerp(gradient, 1 - _BETAS[0]),
        moments.second.lerp(gradient**2, 1 - _BETAS[1]),
        moments.steps + 1,
    )
    mean = moments.first / (1 - _BETAS[0] ** moments.steps)
    spread = (moments.second / (1 - _BETAS[1] ** moments.steps)).sqrt()
    return weights - rate * (mean / (spread + _EPSILON) + decay * weights), moments
