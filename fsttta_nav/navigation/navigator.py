"""From observations to decisions: the map, the policy and its adaptation."""

import logging
from dataclasses import dataclass, field, replace

import numpy as np
import torch

from fsttta_nav.adaptation.method import Frozen, Method
from fsttta_nav.errors import InputError
from fsttta_nav.geometry import Floats
from fsttta_nav.navigation.place_matching import PlaceMatcher
from fsttta_nav.policy.interface import Assessment, Policy, PolicyEpisode
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import (
    MAX_CANDIDATES,
    Decision,
    Ending,
    Instruction,
    MoveResult,
    Observation,
    Place,
    Reasons,
)
from fsttta_nav.settings import WaypointSettings

_log = logging.getLogger(__name__)


@dataclass
class _Task:
    policy: PolicyEpisode
    matcher: PlaceMatcher
    places: TopologicalMap = field(default_factory=TopologicalMap)
    stop_probabilities: dict[int, float] = field(default_factory=dict)  # in order of visiting
    best_objects: dict[int, str] = field(default_factory=dict)
    target: int | None = None
    decided: bool = False  # the final decision has been made


class Navigator:
    """Follows one instruction at a time. The caller owns the loop and moves the robot."""

    def __init__(
        self,
        policy: Policy,
        adaptation: Method | None = None,
        max_decisions: int = 15,
        merge_distance: float = WaypointSettings().merge_distance,
    ) -> None:
        self._policy = policy
        self._adaptation = adaptation or Frozen()
        self._max_decisions, self._merge_distance = max_decisions, merge_distance
        self._task: _Task | None = None

    def start(self, instruction: Instruction) -> None:
        """Begin an instruction with an empty map, pre-empting any that is unfinished."""
        self.finish(Ending.PREEMPTED)
        self._task = _Task(self._policy.begin(instruction), PlaceMatcher(self._merge_distance))
        for notice in self.notices:
            _log.warning("instruction %r: %s", instruction.id, notice)

    @property
    def notices(self) -> tuple[str, ...]:
        """What whoever gave the present instruction should know of how it was read."""
        return self._task.policy.notices if self._task else ()

    def edges(self) -> list[tuple[Place, Place]]:
        """Return the present map's edges, each from a visited place."""
        return self._task.places.edges() if self._task else []

    def step(self, observation: Observation) -> Decision:
        """Decide at the robot's present place. Its tensors must be on the policy's device."""
        task = self._task
        if task is None or (task.decided and observation.last_move is not MoveResult.DIVERTED):
            raise RuntimeError("there is no instruction to follow; call start() first")
        self._check(observation)
        places = task.places
        if not observation.place_id:
            here, neighbours = task.matcher.match(places, observation, task.target)
            observation = replace(observation, place_id=here, candidates=neighbours)
        elif observation.last_move is MoveResult.BLOCKED and task.target is not None:
            places.drop(task.target)
        places.visit(Place(observation.pose.position, observation.place_id), observation.candidates)

        assessment = task.policy.assess(places, observation)
        frontier = np.flatnonzero(places.frontier)
        valid = np.concatenate([[True], places.frontier])
        mask = torch.from_numpy(valid).to(observation.views.features.device)
        logits: Floats = self._adaptation.step(assessment.head, mask).cpu().double().numpy()[valid]
        if not np.isfinite(logits).all():
            raise InputError("the policy's scores are not finite; check the features' scale")
        log_probabilities = logits - np.logaddexp.reduce(logits)
        probabilities = np.exp(log_probabilities)
        task.stop_probabilities[places.current] = float(probabilities[0])
        if observation.objects is not None and assessment.object_logits is not None:
            best = int(assessment.object_logits.argmax())
            task.best_objects[places.current] = observation.objects.ids[best]

        action = int(logits.argmax())
        ending = self._ending(places, action)
        task.decided = ending is not None
        task.target = self._answer(task, assessment) if ending else int(frontier[action - 1])
        return Decision(
            step=places.steps - 1,
            route=places.route_to(task.target),
            ending=ending,
            confidence=float(probabilities[action]),
            entropy=float(-(probabilities * log_probabilities).sum()),
            object_id=task.best_objects.get(task.target) if ending else None,
            stop_logit=float(logits[0]),
            move_logits={
                places.places[number].id: logit
                for number, logit in zip(frontier, logits[1:].tolist(), strict=True)
            },
            reasons=Reasons(
                float(probabilities[0]),
                tuple(places.places[number] for number in frontier),
                tuple(probabilities[1:].tolist()),
            ),
        )

    def finish(self, outcome: Ending) -> None:
        """Close the instruction, if there is one. Only a completed one is learned from."""
        if self._task is None:
            return
        self._task = None
        if outcome.completed:
            self._adaptation.end_episode()
        else:
            self._adaptation.abort_episode()

    def _ending(self, places: TopologicalMap, action: int) -> Ending | None:
        if not places.frontier.any() and places.visited.sum() == 1:
            return Ending.BLOCKED
        if action == 0:
            return Ending.STOPPED
        return Ending.STEP_LIMIT if places.steps >= self._max_decisions else None

    @staticmethod
    def _answer(task: _Task, assessment: Assessment) -> int:
        """Choose the visited place to end at; the earliest wins a tie."""
        routes = task.places.distances[task.places.current]
        reachable = [number for number in task.stop_probabilities if np.isfinite(routes[number])]
        if assessment.goal_scores is None:
            return max(reachable, key=task.stop_probabilities.__getitem__)
        scores: list[float] = assessment.goal_scores.tolist()
        return max(reachable, key=scores.__getitem__)

    def _check(self, observation: Observation) -> None:
        if len(observation.candidates) > MAX_CANDIDATES:
            raise InputError(
                f"got {len(observation.candidates)} candidates; the limit is {MAX_CANDIDATES}"
            )
        if observation.place_id and not all(place.id for place in observation.candidates):
            raise InputError("on a graph, the candidates need an id each")
        if not len(observation.views.features):
            raise InputError("the observation has no views")
        wanted = self._policy.description
        for name, seen, width in (
            ("view", observation.views, wanted.view_width),
            ("object", observation.objects if wanted.object_width else None, wanted.object_width),
        ):
            if seen is None:
                continue
            if seen.features.shape != (len(seen.yaws), width):
                raise InputError(
                    f"got {name} features of shape {tuple(seen.features.shape)} for "
                    f"{len(seen.yaws)} directions, but the policy needs width {width}"
                )
            if not (seen.features.isfinite().all() and np.isfinite(seen.yaws).all()):
                raise InputError(f"the {name} features are not finite")
