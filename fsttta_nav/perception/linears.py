"""Linear layers in fewer bits, one kind for each kind of processor."""

import platform
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from fsttta_nav.perception.onnx_runtime import integer_product, onnx_available

# Without VNNI, x86 adds pairs of products in 16 bits, which 8-bit weights would overflow.
# The lost bit costs far less accuracy in the weights than in the inputs.
_WEIGHT_LEVELS = 63
_LEVELS_BELOW_ZERO = 20  # of inputs that have a floor
_TINY = 1e-12
_ROWS_AT_ONCE = 200


def int8_available() -> bool:
    """Whether this torch has the kernels that `Int8Linear` is written for."""
    return platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()


def bfloat16_available() -> bool:
    """Whether the CPU has instructions for bfloat16, and oneDNN may use them."""
    has_them = int8_available() and torch.cpu._is_avx512_bf16_supported()
    return has_them and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def amx_available() -> bool:
    """Whether the CPU has matrix units, beside which rounding to integers costs too much."""
    return bfloat16_available() and torch.cpu._is_amx_tile_supported()


class Linear(nn.Module):
    """Multiplies in `dtype`. A `floor`, which no input lies below, matters only to integers."""

    dtype: ClassVar[torch.dtype] = torch.float32
    weight: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, floor: float | None = None) -> None:
        super().__init__()
        self._keep(weight, bias, floor)

    def _keep(self, weight: Tensor, bias: Tensor, floor: float | None) -> None:
        self.register_buffer("weight", weight.to(self.dtype, copy=True))
        self.register_buffer("bias", bias.to(self.dtype, copy=True))

    def forward(self, tokens: Tensor) -> Tensor:
        """Map (..., inputs) to (..., outputs), in `dtype`."""
        return functional.linear(tokens.to(self.dtype), self.weight, self.bias)


class HalfLinear(Linear):
    """For a GPU."""

    dtype = torch.float16


class BfloatLinear(Linear):
    """For an x86 CPU with AMX. The weights are laid out once, as oneDNN reads them."""

    dtype = torch.bfloat16

    def _keep(self, weight: Tensor, bias: Tensor, floor: float | None) -> None:
        self._packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(self.dtype), 512)
        self._bias = bias.to(self.dtype)

    def forward(self, tokens: Tensor) -> Tensor:
        """Map (..., inputs) to bfloat16 (..., outputs)."""
        multiply = torch.ops.mkldnn._linear_pointwise
        return multiply(tokens.to(self.dtype), self._packed, self._bias, "none", [], "")


class Int8Linear(Linear):
    """Each token has its own scale, so nothing is calibrated and no shift of the input can clip.

    If no input lies below some small `floor`, most of the 256 levels are spent above zero.
    Zero is always a level: most outputs of a GELU are zero, and their errors would add up.
    """

    def _keep(self, weight: Tensor, bias: Tensor, floor: float | None) -> None:
        largest = torch.maximum(weight.amax(1), -weight.amin(1))
        self._scales = largest.clamp_min(_TINY) / _WEIGHT_LEVELS
        levels = (weight / self._scales[:, None]).round_()
        self._floor, self._zero = floor, 128 if floor is None else _LEVELS_BELOW_ZERO
        self._bias = bias.clone()
        self._pack(levels.to(torch.int8))

    def _pack(self, levels: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self._zero_points = torch.zeros(len(levels), dtype=torch.int64)

    def _multiply(self, levels: Tensor) -> Tensor:
        weights = self._packed, self._scales, self._zero_points
        return torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, self._zero, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )

    def forward(self, tokens: Tensor) -> Tensor:
        """Map (..., inputs) to float32 (..., outputs)."""
        rows = tokens.flatten(0, -2).float()
        if self._floor is None:
            step = rows.abs().amax(1, keepdim=True).clamp_min(_TINY) / 127
        else:
            highest = rows.amax(1, keepdim=True) / (255 - self._zero)
            step = highest.clamp_min(max(-self._floor / self._zero, _TINY))
        levels, scale = torch.empty(rows.shape, dtype=torch.uint8), 1 / step
        # In parts, which stay in the cache and need no fresh memory from the system.
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            # The half makes truncation round.
            levels[part] = (rows[part] * scale[part]).add_(self._zero + 0.5)
        products = self._multiply(levels)
        return torch.addcmul(self._bias, products, step, out=products).view(*tokens.shape[:-1], -1)


class OnnxLinear(Int8Linear):
    """The same integers, multiplied by ONNX Runtime, which also has kernels for ARM."""

    def _pack(self, levels: Tensor) -> None:
        self._product = integer_product(levels, self._scales, self._zero)

    def _multiply(self, levels: Tensor) -> Tensor:
        return self._product(levels)


def integer_linear() -> type[Linear] | None:
    """Return the kind that multiplies integers on this CPU, if there is one."""
    if int8_available():
        return Int8Linear
    return OnnxLinear if onnx_available() else None
