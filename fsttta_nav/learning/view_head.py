"""A linear head on the search's encoder, which the robot's own views adapt to its building."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fsttta_nav.adaptation.counts import UpdateCounts
from fsttta_nav.adaptation.method import Method
from fsttta_nav.learning.agreement import pairs_of, units
from fsttta_nav.perception.matching import COSINE_SCALE, Query
from fsttta_nav.records import Shot

_RANK = 16
_PULL = 1e-2  # towards the identity, beside the mean squared error
_MAX_DRIFT = 0.6  # from the source, at which the head starts afresh
_DELAY = 8  # shots by which a lesson waits, so that later and nearer views can teach it too
_SAMPLE, _SAMPLED = 1024, 4  # windows that stand for the building, and how many a shot adds
_LEAST_SAMPLE = 32
# The power to which the scores' spread is restored. The highest scores shrink less than the rest,
# and it is the highest false ones that must stay where the thresholds expect them.
_RESTORED = 0.85

_log = logging.getLogger(__name__)


class ViewHead(nn.Module):
    """It moves a vector along the main axes of the everyday things' texts, and at first not at all.

    Only those axes bear much on how a view matches a text. `everyday` is (things, width).
    """

    def __init__(self, everyday: Tensor) -> None:
        super().__init__()
        self.everyday = everyday.cpu()
        axes = torch.linalg.svd(self.everyday.double(), full_matrices=False).Vh[:_RANK].float()
        # A singular vector's sign differs between machines, and stored weights depend on it.
        self.axes = axes * axes.gather(1, axes.abs().argmax(1, keepdim=True)).sign()
        self.layer = nn.Linear(axes.shape[1], len(axes), bias=False, device="meta")
        self.layer.weight = nn.Parameter(self.axes.clone(), requires_grad=False)

    def forward(self, vectors: Tensor, centre: Tensor) -> Tensor:
        """Adapt unit vectors, (rows, width). The building's mean vector, `centre`, stays."""
        offsets = vectors - centre
        change: Tensor = self.layer(offsets) - functional.linear(offsets, self.axes)
        return vectors + change @ self.axes

    def disagreement(self, errors: Tensor, valid: Tensor) -> Tensor:
        """Return the loss on a lesson's errors, (windows * rank,)."""
        pull = _PULL * (self.layer.weight - self.axes).square().sum()
        return (len(self.axes) * errors[valid].square().mean() + pull) / 2


class ViewLearning:
    """Has a method adapt the head, and shows targets to the search through it.

    With `by_agreement`, the method gets errors and `ViewHead.disagreement`. Otherwise it gets a
    view's logits over the everyday things, as methods that were made for classifiers need.
    """

    def __init__(self, head: ViewHead, method: Method, by_agreement: bool) -> None:
        self._head, self._method, self._by_agreement = head, method, by_agreement
        self._source = self._method.state_dict()
        self._sample = self._sample_before = torch.empty(0, head.axes.shape[1])
        self._rollbacks = 0
        self.frozen = False  # if so, the weights stay, and only the sample follows the building

    def watch(self, shots: Sequence[Shot], new: int) -> None:
        """Learn from a storey's shots, of which the last `new` have just been taken."""
        students = shots[-_DELAY - new : -_DELAY]
        for shot in students:
            rows = np.random.default_rng(abs(int(shot.vectors.sum()))).permutation(
                len(shot.vectors)
            )
            drawn = torch.from_numpy(units(shot.vectors[rows[:_SAMPLED]]))
            self._sample = torch.cat([self._sample, drawn])[-_SAMPLE:]
        if self.frozen or not students or len(self._sample) < _LEAST_SAMPLE:
            return
        if (lesson := self._lesson(students, shots)) is None:
            return
        with torch.no_grad():
            valid = torch.ones_like(lesson(), dtype=torch.bool)
        self._method.step(lesson, valid)
        if (drift := self._method.counts().drift) > _MAX_DRIFT:
            _log.warning("the view head starts afresh, because it drifted by %.2f", drift)
            self._method.load_state_dict(self._source)
            self._rollbacks += 1

    @torch.enable_grad()
    def read(self, query: Query) -> Query:
        """Return the query that scores frozen vectors as this one would score adapted ones.

        Agreement shrinks the scores, so their mean and most of their spread are restored.
        """
        if len(self._sample) < _LEAST_SAMPLE:
            return query
        centre, target = self._sample.mean(0), torch.from_numpy(query.embedding)
        probe = centre.clone().requires_grad_()
        (adapted,) = torch.autograd.grad(self._head(probe, centre) @ target, probe)
        before, after = ((self._sample @ each).std().clamp_min(1e-6) for each in (target, adapted))
        adapted *= (before / after) ** _RESTORED
        shift = COSINE_SCALE * float(centre @ (target - adapted))
        return replace(query, embedding=adapted.numpy(), offset=query.offset + shift)

    def close(self, completed: bool) -> None:
        """Close an instruction. What one that was cut short has taught is forgotten."""
        if not self.frozen:
            self._method.end_episode() if completed else self._method.abort_episode()
        self._sample = self._sample_before = self._sample if completed else self._sample_before

    def counts(self) -> UpdateCounts:
        """Return the method's counts."""
        counts = self._method.counts()
        return replace(counts, rollbacks=counts.rollbacks + self._rollbacks)

    def state_dict(self) -> dict[str, Any]:
        """Return a copy of the state."""
        samples = [self._sample_before.clone(), self._sample.clone()]
        return {
            "method": self._method.state_dict(),
            "samples": samples,
            "rollbacks": self._rollbacks,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned."""
        self._method.load_state_dict(state["method"])
        self._sample_before, self._sample = state["samples"]
        self._rollbacks = state["rollbacks"]

    def _lesson(
        self, students: Sequence[Shot], shots: Sequence[Shot]
    ) -> Callable[[], Tensor] | None:
        head, centre = self._head, self._sample.mean(0)
        if not self._by_agreement:
            whole = torch.from_numpy(units(students[0].vectors[:1]))
            return lambda: COSINE_SCALE * head.everyday @ head(whole, centre)[0]
        pairs = zip(*(pairs_of(each, shots) for each in students), strict=True)
        vectors, teachers = (torch.from_numpy(np.concatenate(each)) for each in pairs)
        if not len(vectors):
            return None
        return lambda: ((head(vectors, centre) - teachers) @ head.axes.T).flatten()
