"""CoTTA (Wang et al., CVPR 2022): a mean teacher, and stochastic restoration."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from fsttta_nav.adaptation.baselines.settings import CottaSettings
from fsttta_nav.adaptation.baselines.teacher import MeanTeacher
from fsttta_nav.adaptation.descent import borrowed
from fsttta_nav.adaptation.method import Head


class Cotta(MeanTeacher):
    """The teacher acts, and the student learns its distribution."""

    def __init__(
        self,
        parameters: Iterable[nn.Parameter],
        layers: Sequence[nn.Linear],
        settings: CottaSettings,
    ) -> None:
        super().__init__(parameters, layers, settings)
        self._settings = settings

    @torch.enable_grad()
    def step(self, head: Head, valid: Tensor) -> Tensor:
        """Return the teacher's logits, averaged over augmentations if the source is unsure."""
        settings, random = self._settings, self._next_random()
        with torch.no_grad(), borrowed(self._parameters, self._source):
            unsure = head()[valid].softmax(0).max() < settings.confidence
        with torch.no_grad(), borrowed(self._parameters, self._teacher):  # Eq. 3 and 4
            logits = (
                self._augmented(head, settings.augmentations, random).mean(0) if unsure else head()
            )
        loss = functional.cross_entropy(head()[valid], logits[valid].softmax(0))  # Eq. 5
        self._descend(self._gradient(loss))
        self._follow_the_student()  # Eq. 2
        restored = torch.rand(self._source.shape, generator=random) < settings.restore
        weights = self._source.where(restored.to(valid.device), self._state.weights)  # Eq. 8
        self._adopt(replace(self._state, weights=weights))
        return logits
