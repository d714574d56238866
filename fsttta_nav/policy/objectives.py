"""What FSTTA can minimise in place of entropy. None has done better, so none is the default."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fsttta_nav.adaptation.method import Head, entropy
from fsttta_nav.policy.interface import Assessment
from fsttta_nav.policy.topological_map import TopologicalMap

_MASKED = -1e4
_STOP_RATE, _STOP_WEIGHT = 0.08, 3.0  # about one stop in a search's dozen decisions


class Objective:
    """A loss for `Fstta`. Call `prepare` before each step that it is used for."""

    def __init__(self, name: str) -> None:
        self._loss = {
            "steady-stop": self._steady_stop,
            "consistency": self._consistency,
            "foresight": self._foresight,
        }[name]
        self._steps: list[tuple[Head, Tensor, TopologicalMap, int]] = []  # the last two

    def prepare(self, assessment: Assessment, valid: Tensor, places: TopologicalMap) -> None:
        """Take what the loss may need beside the logits."""
        self._assessment, self._current = assessment, places.current
        self._steps = [*self._steps[-1:], (assessment.head, valid, places, places.steps)]

    def forget(self) -> None:
        """Let go of the last steps, whose weights or instruction no longer hold."""
        self._steps = []

    def __call__(self, logits: Tensor, valid: Tensor) -> Tensor:
        """Return the loss."""
        return self._loss(logits, valid)

    @staticmethod
    def _steady_stop(logits: Tensor, valid: Tensor) -> Tensor:
        """Entropy, with a term whose mean gradient vanishes when stops come at the usual rate."""
        odds = logits[0] - logits[1:].masked_fill(~valid[1:], _MASKED).logsumexp(0).clamp_min(-30)
        usual = functional.binary_cross_entropy_with_logits(odds, odds.new_tensor(_STOP_RATE))
        return entropy(logits, valid) + _STOP_WEIGHT * usual

    def _consistency(self, logits: Tensor, valid: Tensor) -> Tensor:
        """Decide on a map that lacks some concepts as on the whole map."""
        if self._assessment.perturbed is None:
            return entropy(logits, valid)
        return _cross_entropy(self._assessment.perturbed(), valid, _shares(logits, valid))

    def _foresight(self, logits: Tensor, valid: Tensor) -> Tensor:
        """Have the step before predict what its chosen frontier turned out to be worth."""
        (head, was_valid, places, step), (_, _, same_places, next_step) = (
            self._steps[0],
            self._steps[-1],
        )
        if places is not same_places or next_step != step + 1 or not was_valid[1 + self._current]:
            return 0 * entropy(logits, valid)
        moves = was_valid & torch.from_numpy(np.arange(len(was_valid)) > 0).to(valid.device)
        # The other frontiers keep their present shares; stopping and all that is new fall to it.
        target = _shares(logits, valid)[: len(moves)] * moves
        target[1 + self._current] = 1 - target.sum()
        return _cross_entropy(head(), moves, target)


def _shares(logits: Tensor, valid: Tensor) -> Tensor:
    return logits.detach().masked_fill(~valid, _MASKED).softmax(0)


def _cross_entropy(logits: Tensor, valid: Tensor, shares: Tensor) -> Tensor:
    return functional.cross_entropy(logits.masked_fill(~valid, _MASKED), shares)
