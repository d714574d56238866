"""Image faults that a robot's camera meets, for checking FIND's gate."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

# Each takes images of shape (images, 3, size, size) in [0, 1], and a generator on the CPU.
Corruption = Callable[[Tensor, torch.Generator], Tensor]


def _noise(images: Tensor, random: torch.Generator, deviation: float = 0.2) -> Tensor:
    grain = torch.randn(images.shape, generator=random).to(images.device)
    return (images + deviation * grain).clamp(0, 1)


def _dark(images: Tensor, random: torch.Generator) -> Tensor:
    return _noise(0.12 * images, random, deviation=0.015)


def _blur(images: Tensor, random: torch.Generator) -> Tensor:
    for _ in range(2):
        images = functional.avg_pool2d(images, 11, stride=1, padding=5, count_include_pad=False)
    return images


def _glare(images: Tensor, random: torch.Generator) -> Tensor:
    return (0.7 + 0.5 * images).clamp(0, 1)


CORRUPTIONS: dict[str, Corruption] = {
    "dark": _dark,
    "noise": _noise,
    "blur": _blur,
    "glare": _glare,
}
