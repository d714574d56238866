"""What every method of adapting a policy offers, and the parts that such methods share."""

from collections.abc import Callable
from typing import Any, Protocol

from torch import Tensor

from fsttta_nav.adaptation.counts import UpdateCounts

# Reruns the layers from the adapted ones upwards, and returns logits of shape (actions,).
Head = Callable[[], Tensor]
# Takes logits and the mask of valid actions, both (actions,), and returns a scalar.
Loss = Callable[[Tensor, Tensor], Tensor]
# Takes the proposed weights and the source weights, both flat. False rejects the update.
HealthCheck = Callable[[Tensor, Tensor], bool]


class Method(Protocol):
    """Adapts some of a model's parameters along a stream of episodes.

    `return_to_source` and `shift` are optional: they are called only by the guard and by feedback,
    and the settings allow neither of those beside a method from another package.
    """

    def step(self, head: Head, valid: Tensor) -> Tensor:
        """Return the logits to act on. An update made here affects later steps only."""

    def end_episode(self) -> None:
        """Close an episode that ran its course."""

    def abort_episode(self) -> None:
        """Close an episode that was cut short, and forget what it taught."""

    def counts(self) -> UpdateCounts:
        """Return how much has been adapted."""

    def state_dict(self) -> dict[str, Any]:
        """Return a copy of all that has been learned, the adapted weights included."""

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned, exactly."""

    def return_to_source(self) -> None:
        """Start afresh from the source weights, as the guard demands after a collapse."""
        return

    def shift(self, change: Tensor) -> None:
        """Accept a flat `change` that feedback has made to the weights, between episodes."""
        return


class Frozen(Method):
    """The method that changes nothing."""

    def step(self, head: Head, valid: Tensor) -> Tensor:
        """Return the model's own logits."""
        return head().detach()

    def end_episode(self) -> None:
        """Do nothing."""

    def abort_episode(self) -> None:
        """Do nothing."""

    def counts(self) -> UpdateCounts:
        """Return zeros."""
        return UpdateCounts()

    def state_dict(self) -> dict[str, Any]:
        """Return an empty state."""
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Do nothing."""


def entropy(logits: Tensor, valid: Tensor) -> Tensor:
    """Return the entropy, in nats, of the softmax over the valid actions (FSTTA, Eq. 2)."""
    # Masked entries are replaced before any product, since 0 x -inf is NaN, also in the gradient.
    log_probabilities = logits.float().masked_fill(~valid, -1e30).log_softmax(-1)
    return -(log_probabilities.exp() * log_probabilities.masked_fill(~valid, 0.0)).sum(-1)


def is_finite(proposed: Tensor, source: Tensor) -> bool:
    """Accept any update that leaves the weights finite."""
    return bool(proposed.isfinite().all())
