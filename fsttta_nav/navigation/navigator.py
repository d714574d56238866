"""From observations to decisions: the map, the policy and its adaptation."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fsttta_nav.adaptation.method import Frozen, Method
from fsttta_nav.errors import InputError
from fsttta_nav.navigation.learning.controller import LearningController
from fsttta_nav.navigation.learning.feedback import Trace
from fsttta_nav.navigation.memory.building_map import Memory
from fsttta_nav.navigation.memory.lookahead import RememberingPlanner
from fsttta_nav.navigation.memory.tracking import Tracker
from fsttta_nav.navigation.place_matching import PlaceMatcher
from fsttta_nav.navigation.search import Actor, Search
from fsttta_nav.policy.interface import Policy, PolicyEpisode
from fsttta_nav.records import (
    MAX_CANDIDATES,
    Decision,
    Ending,
    Instruction,
    MoveResult,
    Observation,
    Place,
    Views,
)
from fsttta_nav.settings import WaypointSettings
from fsttta_nav.settings.learning import ImaginationSettings

_log = logging.getLogger(__name__)


class _Planner:
    """Follows an instruction without memory: every step of the search is driven."""

    def __init__(self, search: Search, max_decisions: int, merge_distance: float) -> None:
        self.search, self._max_decisions = search, max_decisions
        self._matcher = PlaceMatcher(merge_distance)
        self.target: int | None = None

    def step(self, observation: Observation, act: Actor) -> Decision:
        search, places = self.search, self.search.places
        if not observation.place_id:
            here, neighbours = self._matcher.match(places, observation, self.target)
            observation = replace(observation, place_id=here, candidates=neighbours)
        elif observation.last_move is MoveResult.BLOCKED and self.target is not None:
            places.drop(self.target)
        opinion, ending = search.visit(observation, act), None
        if not len(opinion.frontier) and places.visited.sum() == 1:
            ending = Ending.BLOCKED
        elif opinion.stops or places.steps >= self._max_decisions:
            ending = Ending.STOPPED if opinion.stops else Ending.STEP_LIMIT
        self.target = search.answer() if ending else opinion.ranking()[0]
        return search.decision(places.steps - 1, self.target, places.route_to(self.target), ending)


@dataclass
class _Task:
    instruction: Instruction
    policy: PolicyEpisode
    frame: str = ""
    planner: _Planner | RememberingPlanner | None = None  # from the first observation
    decided: bool = False  # the final decision has been made


class Navigator:
    """Follows one instruction at a time. The caller owns the loop and moves the robot.

    `read` turns an observation's views, in a building, into those that the policy is shown.
    """

    def __init__(
        self,
        policy: Policy,
        adaptation: Method | LearningController | None = None,
        max_decisions: int = 15,
        merge_distance: float = WaypointSettings().merge_distance,
        *,
        read: Callable[[str, Views], Views] = lambda building, views: views,
        memory: tuple[Memory, ImaginationSettings] | None = None,
    ) -> None:
        self._policy, self._read, self._memory = policy, read, memory
        self._learning = (
            adaptation
            if isinstance(adaptation, LearningController)
            else LearningController(adaptation or Frozen())
        )
        self._max_decisions, self._merge_distance = max_decisions, merge_distance
        self._task: _Task | None = None

    def start(self, instruction: Instruction) -> None:
        """Begin an instruction with an empty map, pre-empting any that is unfinished."""
        self.finish(Ending.PREEMPTED)
        self._learning.begin()
        self._task = _Task(instruction, self._policy.begin(instruction))
        for notice in self.notices:
            _log.warning("instruction %r: %s", instruction.id, notice)

    @property
    def notices(self) -> tuple[str, ...]:
        """What whoever gave the present instruction should know of how it was read."""
        return getattr(self._task.policy, "notices", ()) if self._task else ()

    def edges(self) -> list[tuple[Place, Place]]:
        """Return the present map's edges, each from a visited place."""
        return self._task.planner.search.places.edges() if self._task and self._task.planner else []

    def step(self, observation: Observation) -> Decision:
        """Decide at the robot's present place. Its tensors must be on the policy's device."""
        task = self._task
        if task is None or (task.decided and observation.last_move is not MoveResult.DIVERTED):
            raise RuntimeError("there is no instruction to follow; call start() first")
        self._check(observation)
        if task.planner is None:
            task.frame = observation.frame
            task.planner = self._plan(task)
        decision = task.planner.step(observation, partial(self._learning.act, observation))
        task.decided = decision.final
        return decision

    def finish(self, outcome: Ending) -> None:
        """Close the instruction, if there is one. Only a completed one is learned from."""
        task, self._task = self._task, None
        if task is None:
            return
        if self._memory is not None:
            self._memory[0].trim()
        if not outcome.completed:
            self._learning.method.abort_episode()
        elif task.planner is None or task.planner.target is None or not task.decided:
            self._learning.complete(None, "")
        else:
            search = task.planner.search
            answer = search.places.places[task.planner.target].id
            symptom = {1: "stopped at once", None: "never stopped"}.get(search.wished_to_stop, "")
            there = next((each for each in search.visits if each.place_id == answer), None)
            trace = (
                Trace(task.instruction, task.frame, search.visits, answer, there.blank)
                if there
                else None
            )
            self._learning.complete(trace, symptom)

    def _plan(self, task: _Task) -> _Planner | RememberingPlanner:
        instruction, feedback = task.instruction, self._learning.feedback
        hints = feedback.hints(instruction, task.frame) if feedback else None
        begin = partial(Search, read=partial(self._read, instruction.building), hints=hints)
        if self._memory is None:
            return _Planner(begin(task.policy), self._max_decisions, self._merge_distance)
        memory, settings = self._memory
        atlas = memory.atlas(instruction.building, task.frame)
        return RememberingPlanner(
            lambda: begin(self._policy.begin(instruction)),
            begin(task.policy),
            Tracker(atlas, self._merge_distance, settings.change_threshold),
            self._max_decisions,
            settings,
        )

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
