"""Linear layers in fewer bits: int8 for an x86 CPU, and float16 for a GPU."""

import platform

import torch
from torch import Tensor, nn
from torch.nn import functional

# Without VNNI, x86 adds pairs of products in 16 bits, which 8-bit weights would overflow.
# The lost bit costs far less accuracy in the weights than in the inputs.
_WEIGHT_LEVELS = 63
_TINY = 1e-12


def int8_available() -> bool:
    """Whether this torch has the kernels that `Int8Linear` is written for."""
    return platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()


class Int8Linear(nn.Module):
    """Each token has its own scale, so nothing is calibrated and no shift of the input can clip.

    If no input lies below some `floor`, all 256 levels are spent above it.
    """

    def __init__(self, weight: Tensor, bias: Tensor, floor: float | None = None) -> None:
        super().__init__()
        self._scales = weight.abs().amax(1).clamp_min(_TINY) / _WEIGHT_LEVELS
        levels = (weight / self._scales[:, None]).round()
        self._packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self._zero_points = torch.zeros(len(weight), dtype=torch.int64)
        self._floor = floor
        self._bias = bias + (floor or 0.0) * levels.sum(1) * self._scales

    def forward(self, tokens: Tensor) -> Tensor:
        """Map float32 (..., inputs) to float32 (..., outputs)."""
        rows = tokens.flatten(0, -2)
        if self._floor is None:
            zero, step = 128, rows.abs().amax(1, keepdim=True).clamp_min(_TINY) / 127
            start = torch.tensor(128.5)  # the half makes truncation round
        else:
            zero, step = 0, (rows.amax(1, keepdim=True) - self._floor).clamp_min(_TINY) / 255
            start = 0.5 - self._floor / step
        levels = torch.addcmul(start, rows, 1 / step).to(torch.uint8)
        weights = self._packed, self._scales, self._zero_points
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, zero, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, products, step, out=products).view(*tokens.shape[:-1], -1)


class HalfLinear(nn.Module):
    """Multiplies in float16. It takes `floor` only to stand in for `Int8Linear`."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, floor: float | None = None) -> None:
        super().__init__()
        self.register_buffer("weight", weight.half())
        self.register_buffer("bias", bias.half())

    def forward(self, tokens: Tensor) -> Tensor:
        """Map (..., inputs) to float16 (..., outputs)."""
        return functional.linear(tokens.half(), self.weight, self.bias)
