"""The simulated operator, who says whether an instruction was followed."""

from collections import deque

import numpy as np

from fsttta_nav.benchmarks.agent_client import AgentClient
from fsttta_nav.benchmarks.benchmark import EpisodeResult
from fsttta_nav.errors import InputError
from fsttta_nav.settings import EvaluationSettings


class SimulatedOperator:
    """Gives one bit for some of one order's instructions, late and sometimes wrong if so set."""

    def __init__(self, client: AgentClient, settings: EvaluationSettings, order: int) -> None:
        self._client, self._settings = client, settings
        self._random = np.random.default_rng([settings.seed, order, 1])
        self._waiting: deque[tuple[str, bool] | None] = deque()

    def watch(self, played: EpisodeResult) -> None:
        """See an episode end, and deliver the report that is due."""
        if not played.metrics.keys() & {"sr", "denied"}:
            raise InputError("feedback needs episodes whose goals are known; choose another split")
        asked, mistaken = self._random.random(2) < (
            self._settings.report_share,
            self._settings.report_errors,
        )
        # A report says whether the robot ended at the target, which an absent one rules out.
        report = played.instruction.id, bool(played.metrics.get("sr")) != bool(mistaken)
        self._waiting.append(report if asked and played.outcome.ending.completed else None)
        if len(self._waiting) > self._settings.report_delay and (due := self._waiting.popleft()):
            self._client.report(*due)
