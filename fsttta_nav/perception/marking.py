"""How raw concept scores become what a concept policy is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from fsttta_nav.records import Views


@dataclass(frozen=True, eq=False)
class Marking:
    """A value that travels with the raw views, so that remembered ones are marked like new ones.

    The default leaves features as they are.
    """

    per_view: int = 0  # how many concepts of a view are marked, as a caption would name them
    offsets: Mapping[str, Tensor] = field(default_factory=dict)  # (concepts,) logits, by building

    def calibrate(self, scores: Views, building: str) -> Views:
        """Apply a building's offsets. Each view's scores sum to 1 again, unless it is unseen."""
        if building not in self.offsets:
            return scores
        weighted = scores.features * self.offsets[building].exp().to(scores.features.device)
        return replace(scores, features=weighted / weighted.sum(1, keepdim=True).clamp_min(1e-30))

    def apply(self, scores: Views, building: str = "") -> Views:
        """Mark each view's best few concepts with 1, and the others with 0."""
        if not self.per_view:
            return scores
        shares = self.calibrate(scores, building).features
        marks = torch.zeros_like(shares).scatter_(1, shares.topk(self.per_view).indices, 1.0)
        return replace(scores, features=marks * (shares > 0))


UNMARKED = Marking()
