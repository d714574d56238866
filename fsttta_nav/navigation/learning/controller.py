"""All that changes the policy's weights, and the guard over it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from fsttta_nav.adaptation.counts import UpdateCounts
from fsttta_nav.adaptation.fstta import Fstta
from fsttta_nav.adaptation.guard import Guard
from fsttta_nav.adaptation.method import Method
from fsttta_nav.navigation.learning.feedback import Feedback, Trace
from fsttta_nav.navigation.learning.objectives import Objective
from fsttta_nav.policy.interface import Assessment
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Observation

_log = logging.getLogger(__name__)


class LearningController:
    """With no more than a method, it is that method as it stands.

    The guard always watches feedback, and watches the method if that has an `objective`.
    """

    def __init__(
        self,
        method: Method,
        adapted: Sequence[nn.Parameter] = (),
        objective: Objective | None = None,
        feedback: Feedback | None = None,
        guard: Guard | None = None,
    ) -> None:
        self.method, self.feedback = method, feedback
        self._adapted, self._objective, self._guard = adapted, objective, guard
        self._rollbacks = 0
        self.frozen = False  # if so, the weights stay as they are now

    def begin(self) -> None:
        """Learn from the reports that have come, before an instruction begins."""
        if self._objective is not None:
            self._objective.forget()
        if self.feedback is not None and not self.frozen:
            with self._moving_the_anchor():
                self.feedback.learn()

    def act(
        self, seen: Observation, assessment: Assessment, valid: Tensor, places: TopologicalMap
    ) -> Tensor:
        """Return the logits to act on, given the raw observation."""
        if self.frozen:
            return assessment.head().detach()
        if self._objective is None or self._guard is None:
            return self.method.step(assessment.head, valid)
        if not self._guard.admits(_fingerprint(seen), seen.blank) or self._guard.paused:
            return assessment.head().detach()
        self._objective.prepare(assessment, valid, places)
        logits = self.method.step(assessment.head, valid)
        self._bound_the_drift()
        return logits

    def complete(self, trace: Trace | None, symptom: str) -> None:
        """Close an instruction that ran its course. `symptom` says how it was odd, if it was."""
        if self.frozen:
            return
        self.method.end_episode()
        if self.feedback is not None and trace is not None:
            self.feedback.keep(trace)
        if self._guard is None:
            return
        self._bound_the_drift()
        alarm = self._guard.judge(symptom)
        if alarm == "" and self.feedback is not None:
            self.feedback.updates.mark_healthy()
        elif alarm and self.counts().drift:
            if self.feedback is not None:
                with self._moving_the_anchor():
                    self.feedback.updates.roll_back()
            self._roll_back(alarm)

    def counts(self) -> UpdateCounts:
        """Return the method's counts, with the guard's and the feedback's work added."""
        counts, feedback = self.method.counts(), self.feedback
        skipped = (self._guard.skipped if self._guard else 0) + (
            feedback.rejected if feedback else 0
        )
        return replace(
            counts,
            rejected=counts.rejected + skipped,
            rollbacks=counts.rollbacks + self._rollbacks,
            drift=max(counts.drift, feedback.updates.drift if feedback else 0.0),
        )

    def state_dict(self, frames: Sequence[str] | None) -> dict[str, Any]:
        """Return a copy of the state."""
        return {
            "method": self.method.state_dict(),
            "guard": self._guard and self._guard.state_dict(),
            "feedback": self.feedback and self.feedback.state_dict(frames),
            "rollbacks": self._rollbacks,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Restore what `state_dict` returned. The method comes last, since it has the last word."""
        for part, name in (
            (self._guard, "guard"),
            (self.feedback, "feedback"),
            (self.method, "method"),
        ):
            if part is not None:
                part.load_state_dict(state[name])
        self._rollbacks = state["rollbacks"]

    def _bound_the_drift(self) -> None:
        if self._objective is not None and self._guard is not None:
            drift, limit = self.method.counts().drift, self._guard.settings.max_drift
            if drift > limit:
                self._roll_back(f"the weights drifted by {drift:.3g}, past the limit of {limit:g}")

    def _roll_back(self, cause: str) -> None:
        if self._objective is not None and isinstance(self.method, Fstta):
            self.method.return_to_source()
        self._rollbacks += 1
        _log.warning("the adapted weights were rolled back, because %s", cause)

    @contextmanager
    def _moving_the_anchor(self) -> Iterator[None]:
        """Let FSTTA follow what feedback does to its parameters, or a slow update would undo it."""
        assert self.feedback is not None
        before = self.feedback.updates.own_values(self._adapted)
        yield
        if isinstance(self.method, Fstta):
            self.method.shift(self.feedback.updates.own_values(self._adapted) - before)


def _fingerprint(seen: Observation) -> Tensor:
    """Return what tells a frame from the one before. Without pixels, two places may look alike."""
    if seen.thumbnail is not None:
        return torch.from_numpy(seen.thumbnail)
    return torch.cat(
        [seen.views.features.flatten().cpu(), torch.tensor(seen.pose.position).float()]
    )
