"""S-FABN's choice of the layers that are sensitive enough to the shift to be worth grouping."""

from typing import Any

import torch
from torch import Tensor

from fsttta_nav.adaptation.settings import FindSettings


class LayerSelection:
    """Averages each layer's shift score over a cold start, and then fixes the choice."""

    def __init__(self, layers: int, settings: FindSettings) -> None:
        self._settings = settings
        self._scores: list[list[Tensor]] = [[] for _ in range(layers)]
        self.selected: list[bool] | None = None  # None during the cold start

    def is_scoring(self, layer: int) -> bool:
        """Whether the cold start goes on. It ends when a layer meets one batch too many."""
        if self.selected is None and len(self._scores[layer]) >= self._settings.selection_batches:
            self.selected = self._choose()
        return self.selected is None

    def record(self, layer: int, score: Tensor) -> None:
        """Add one batch's score."""
        self._scores[layer].append(score.detach().nan_to_num(0.0, 0.0))

    def state_dict(self) -> dict[str, Any]:
        """Return the scores so far; the choice follows from them."""
        return {"scores": [[float(score) for score in scores] for scores in self._scores]}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned."""
        self._scores = [[torch.tensor(score) for score in scores] for scores in state["scores"]]
        self.selected = None

    def _choose(self) -> list[bool]:
        means = [
            sum(map(float, scores)) / len(scores) if scores else None for scores in self._scores
        ]
        scored = [mean for mean in means if mean is not None]
        least = min(scored) + self._settings.selection_threshold * (max(scored) - min(scored))
        return [mean is None or mean >= min(least, max(scored)) for mean in means]
