"""Evidence of how much a method has adapted."""

from dataclasses import dataclass


@dataclass(frozen=True)
class UpdateCounts:
    """Totals since the last reset."""

    fast: int = 0  # updates within episodes
    slow: int = 0  # updates across episodes
    rejected: int = 0  # gradients and updates thrown away as unhealthy
    rollbacks: int = 0  # returns to earlier weights after signs of collapse
    drift: float = 0.0  # |weights - source| / |source|, over the adapted parameters
