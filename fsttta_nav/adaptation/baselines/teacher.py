"""What CoTTA and ViDA share: a teacher that averages the student, and augmented passes."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack

import torch
from torch import Tensor, nn

from fsttta_nav.adaptation.baselines.base import Baseline
from fsttta_nav.adaptation.baselines.settings import TeacherSettings
from fsttta_nav.adaptation.method import Head


class MeanTeacher(Baseline):
    """Augmentation perturbs the inputs of `layers`, so that only the heads are run again."""

    def __init__(
        self,
        parameters: Iterable[nn.Parameter],
        layers: Sequence[nn.Linear],
        settings: TeacherSettings,
    ) -> None:
        super().__init__(parameters, settings.rate)
        self._layers, self._shared = layers, settings

    @property
    def _teacher(self) -> Tensor:
        return self._state.notes.get("teacher", self._source)

    def _follow_the_student(self) -> None:
        self._note(teacher=self._teacher.lerp(self._state.weights, 1 - self._shared.momentum))

    @torch.no_grad()
    def _augmented(self, head: Head, passes: int, random: torch.Generator) -> Tensor:
        """Return the logits, (passes, actions), under Gaussian noise and dropout."""
        noise, dropout = self._shared.noise, self._shared.dropout

        def perturb(layer: nn.Module, arguments: tuple[Tensor, ...]) -> Tensor:
            (features,) = arguments
            grain = torch.randn(features.shape, generator=random).to(features)
            kept = (torch.rand(features.shape, generator=random) >= dropout).to(features)
            return (features + noise * features.std(correction=0) * grain) * kept / (1 - dropout)

        with ExitStack() as hooks:
            for layer in self._layers:
                hooks.enter_context(layer.register_forward_pre_hook(perturb))
            return torch.stack([head() for _ in range(passes)])
