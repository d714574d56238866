"""FSTTA's update directions (Gao, Yao and Xu, ICML 2024), in their exact low-rank form.

The covariance of K vectors has rank below K, so the SVD of the centred K x D matrix gives all
of its non-zero eigenpairs. No D x D matrix is formed. The work is in float64, because Eq. 4
subtracts nearly equal vectors.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

_TINY = 1e-300  # keeps 0 / 0 at 0


@dataclass(frozen=True, eq=False)
class FastDirection:
    """The concordant gradient of one window."""

    gradient: Tensor  # (D,), as long as the window's mean
    variance: Tensor  # sigma: the trace of the window's covariance
    agreement: Tensor  # the share of the mean's length that was left before Eq. 5 restored it


def fast_direction(gradients: Tensor, floor: float, relative: bool) -> FastDirection:
    """Analyse a window of gradients, (M, D), with eigenvalues raised to at least `floor`."""
    mean = gradients.double().mean(0)
    eigenvalues, axes = _principal_axes(gradients)  # Eq. 3
    variance = eigenvalues.sum()
    least = floor * variance if relative else floor
    # Eq. 4, times the floor: the null space keeps weight 1, and an axis gets floor / eigenvalue.
    weights = torch.where(eigenvalues > least, least / eigenvalues.clamp_min(_TINY), 1.0)
    concordant = mean - ((1 - weights) * (axes @ mean)) @ axes
    agreement = concordant.norm() / mean.norm().clamp_min(_TINY)
    gradient = concordant / agreement.clamp_min(_TINY)  # Eq. 5
    return FastDirection(gradient.to(gradients.dtype), variance, agreement)


def slow_direction(states: Tensor, recency: float) -> Tensor:
    """Return the slow gradient, (D,), of the anchor and the N states after it, (N + 1, D)."""
    ages = torch.arange(len(states) - 2, -1, -1, dtype=torch.float64, device=states.device)
    weights = recency**ages
    reference = weights @ (states[0].double() - states[1:].double()) / weights.sum()  # Eq. 8
    eigenvalues, axes = _principal_axes(states)
    lengths = eigenvalues / eigenvalues.norm().clamp_min(_TINY) * reference.norm()  # Eq. 10
    direction: Tensor = (lengths * (axes @ reference).sign()) @ axes  # Eq. 9
    return direction.to(states.dtype)


def _principal_axes(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Return the eigenvalues, (K,), and unit eigenvectors, (K, D), of the rows' covariance."""
    centred = rows.double() - rows.double().mean(0)
    _, singular_values, axes = torch.linalg.svd(centred, full_matrices=False)
    return singular_values**2 / max(len(rows) - 1, 1), axes
