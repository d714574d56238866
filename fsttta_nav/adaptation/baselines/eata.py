"""EATA (Niu et al., ICML 2022), without its test for redundant samples."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from fsttta_nav.adaptation.baselines.base import Baseline
from fsttta_nav.adaptation.baselines.settings import EataSettings
from fsttta_nav.adaptation.method import Head, entropy


class Eata(Baseline):
    """Learns from confident steps only, and is held near the source where Fisher is high."""

    def __init__(self, parameters: Iterable[nn.Parameter], settings: EataSettings) -> None:
        super().__init__(parameters, settings.rate)
        self._settings = settings

    @torch.enable_grad()
    def step(self, head: Head, valid: Tensor) -> Tensor:
        """Add to the Fisher information at first, and later update."""
        logits, settings, notes = head(), self._settings, self._state.notes
        if (seen := notes.get("seen", 0)) < settings.fisher_steps:
            own_choice = self._gradient(-logits[valid].log_softmax(0).max()).nan_to_num(0, 0, 0)
            fisher = notes.get("fisher", 0) + own_choice**2 / settings.fisher_steps  # Eq. 9
            self._note(fisher=fisher, seen=seen + 1)
        elif (loss := entropy(logits, valid)) < settings.margin:
            weight = (settings.margin - loss.detach()).exp()  # Eq. 3
            pull = 2 * notes["fisher"] * (self._state.weights - self._source)  # of Eq. 7
            self._descend(self._gradient(weight * loss) + settings.fisher_weight * pull)  # Eq. 8
        return logits.detach()
