"""Steps on a labelled loss, kept as an offset from the source so that they can be undone."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, nn

from fsttta_nav.adaptation.descent import Moments, adamw_step, assign, flatten

_MAX_GRADIENT_NORM = 5.0


class SupervisedUpdates:
    """AdamW within a ball round the source weights, of radius `max_drift` times their norm."""

    def __init__(self, parameters: Iterable[nn.Parameter], rate: float, max_drift: float) -> None:
        self._parameters, self._rate = list(parameters), rate
        self._source = flatten(self._parameters)
        self._radius = max_drift * float(self._source.norm())
        self._offset = torch.zeros_like(self._source)
        self._moments = Moments.zeros_like(self._source)
        # The offsets at the last two healthy moments. A collapse may have begun before the later.
        self._checkpoints = (self._offset, self._offset)
        self.drift = 0.0

    def step(self, loss: Callable[[], Tensor]) -> bool:
        """Take one step, unless its gradient is not finite. Return whether it was taken."""
        frozen = [each for each in self._parameters if not each.requires_grad]
        try:
            for parameter in frozen:
                parameter.requires_grad_()
            with torch.enable_grad():
                gradient = flatten(
                    torch.autograd.grad(loss(), self._parameters, materialize_grads=True)
                )
        finally:
            for parameter in frozen:
                parameter.requires_grad_(False)
        if not gradient.norm().isfinite():
            return False
        gradient = _at_most(gradient, _MAX_GRADIENT_NORM)
        offset, self._moments = adamw_step(self._offset, gradient, self._moments, self._rate, 0.0)
        self._adopt(_at_most(offset, self._radius))
        return True

    def own_values(self, parameters: Iterable[nn.Parameter]) -> Tensor:
        """Return, flat, what some of the parameters would be if nothing else adapted them.

        One that these updates never change counts as zeros.
        """
        parts = (self._source + self._offset).split([each.numel() for each in self._parameters])
        values = {id(each): part for each, part in zip(self._parameters, parts, strict=True)}
        return torch.cat(
            [values.get(id(each), each.new_zeros(each.numel())) for each in parameters]
        )

    def mark_healthy(self) -> None:
        """Note that the weights have behaved well so far."""
        self._checkpoints = (self._checkpoints[1], self._offset)

    def roll_back(self) -> None:
        """Return to the earlier of the two healthy moments."""
        self._checkpoints = (self._checkpoints[0],) * 2
        self._moments = Moments.zeros_like(self._source)
        self._adopt(self._checkpoints[0])

    def state_dict(self) -> dict[str, Any]:
        """Return the state. Its tensors are replaced and never changed, so they need no copy."""
        return {"offset": self._offset, "checkpoints": self._checkpoints, **vars(self._moments)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned."""
        device, (earlier, later) = self._source.device, state["checkpoints"]
        self._checkpoints = earlier.to(device), later.to(device)
        self._moments = Moments(
            state["first"].to(device), state["second"].to(device), state["steps"]
        )
        self._adopt(state["offset"].to(device))

    def _adopt(self, offset: Tensor) -> None:
        self._offset, self.drift = offset, float(offset.norm() / self._source.norm())
        assign(self._parameters, self._source + offset)


def _at_most(vector: Tensor, length: float) -> Tensor:
    return vector * (length / vector.norm().clamp_min(1e-30)).clamp_max(1.0)
