"""The policy's search for one instruction's goal, through places that are seen or imagined."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import Floats
from fsttta_nav.navigation.learning.outcome_prior import Hints
from fsttta_nav.perception.marking import UNMARKED
from fsttta_nav.policy.interface import Assessment, Policy
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Decision, Ending, Instruction, Observation, Place, Reasons

# Takes an assessment, the mask of valid actions and the map, and returns the logits to act on.
Actor = Callable[[Assessment, Tensor, TopologicalMap], Tensor]


@dataclass(frozen=True, eq=False)
class Opinion:
    """What the policy makes of the map at one step."""

    frontier: NDArray[np.int64]  # the places' numbers
    logits: Floats  # of stopping, and then of moving to each of them

    @property
    def stops(self) -> bool:
        """Whether stopping is the likeliest action."""
        return int(self.logits.argmax()) == 0

    def ranking(self) -> list[int]:
        """Return the frontier, the likeliest first."""
        return self.frontier[np.argsort(-self.logits[1:], kind="stable")].tolist()


class Search:
    """An instruction's map, with the policy's view of it."""

    def __init__(self, policy: Policy, instruction: Instruction) -> None:
        self._policy, self.instruction = policy, instruction
        self.marking = UNMARKED  # the latest; it applies to remembered views as to new ones
        self.hints: Hints | None = None
        self.restart()

    def restart(self) -> None:
        """Begin with an empty map."""
        self.episode = self._policy.begin(self.instruction)
        self.places = TopologicalMap()
        self.visits: list[Observation] = []  # with their raw views
        self.wished_to_stop: int | None = None  # at which step the policy first did
        self._endorsements: dict[int, float] = {}  # of ending at each place, in order of visiting
        self._objects: dict[str, str] = {}

    def visit(self, observation: Observation, act: Actor | None = None) -> Opinion:
        """Add a named place. Without `act` the policy is only run, and makes no gradient."""
        places, here = self.places, Place(observation.pose.position, observation.place_id)
        if here in places:
            places.relocate(places.number(here), here.position)
        places.visit(here, observation.candidates)
        self.visits.append(replace(observation, can_reach=None))
        views = self.marking.apply(observation.views, self.instruction.building)
        shown = replace(observation, views=views)
        self._assessment = assessment = self.episode.assess(places, shown)
        valid = np.concatenate([[True], places.frontier])
        if act is None:
            with torch.no_grad():
                scores = assessment.head()
        else:
            scores = act(assessment, torch.from_numpy(valid).to(views.features.device), places)
        logits: Floats = scores.cpu().double().numpy()
        if self.hints is not None:
            moves, ends = self.hints(places.positions)
            logits = logits + np.append(moves[places.current] + ends[places.current], moves)
        if not np.isfinite(logits := logits[valid]).all():
            raise InputError("the policy's scores are not finite; check the features' scale")
        self.opinion = Opinion(np.flatnonzero(places.frontier), logits)
        self._endorsements[places.current] = float(logits[0] - np.logaddexp.reduce(logits))
        if self.opinion.stops and self.wished_to_stop is None:
            self.wished_to_stop = places.steps
        if observation.objects is not None and assessment.object_logits is not None:
            best = int(assessment.object_logits.argmax())
            self._objects[here.id] = observation.objects.ids[best]
        return self.opinion

    def answer(self) -> int:
        """Choose the visited place to end at; the earliest wins a tie."""
        places, scores = self.places, self._endorsements
        reachable = [
            number for number in scores if np.isfinite(places.distances[places.current, number])
        ]
        if self._assessment.goal_scores is None:
            return max(reachable, key=scores.__getitem__)
        goals: Floats = self._assessment.goal_scores().cpu().double().numpy()
        if self.hints is not None:
            goals = goals + self.hints(places.positions)[1]
        return max(reachable, key=goals.__getitem__)

    def decision(
        self, step: int, target: Place, route: tuple[Place, ...], ending: Ending | None
    ) -> Decision:
        """Explain a route by the latest opinion."""
        logits = self.opinion.logits
        frontier = [self.places.places[each] for each in self.opinion.frontier]
        log_probabilities = logits - np.logaddexp.reduce(logits)
        probabilities = np.exp(log_probabilities)
        return Decision(
            step=step,
            route=route,
            ending=ending,
            confidence=float(probabilities.max()),
            entropy=float(-(probabilities * log_probabilities).sum()),
            object_id=self._objects.get(target.id) if ending else None,
            stop_logit=float(logits[0]),
            move_logits={
                place.id: logit for place, logit in zip(frontier, logits[1:].tolist(), strict=True)
            },
            reasons=Reasons(
                float(probabilities[0]), tuple(frontier), tuple(probabilities[1:].tolist())
            ),
        )
