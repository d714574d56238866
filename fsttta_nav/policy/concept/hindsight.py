"""The loss of searches whose outcome has been reported, made of what the robot itself saw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from fsttta_nav.geometry import yaw_between
from fsttta_nav.policy.concept.inputs import MapDescriber, MapInputs
from fsttta_nav.policy.concept.policy import ConceptPolicy
from fsttta_nav.policy.concept.text import MAX_TOKENS
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Observation, Place, Pose

_MASKED = -1e4
_FAILURE_WEIGHT = 0.5
_STOP_MARGIN = 2.0  # logits that are added only in the loss, and so learned as their opposite


@dataclass(frozen=True)
class Lesson:
    """One search, and whether the place that it ended at was right."""

    text: str
    visits: Sequence[Observation]  # in order, with views as the policy is shown them
    answer: str
    success: bool


@dataclass(frozen=True, eq=False)
class _Question:
    inputs: MapInputs
    options: Tensor  # (1 + places,): the valid actions; or, after a false, the visited places
    choice: int


def hindsight_loss(policy: ConceptPolicy, lessons: Sequence[Lesson]) -> Tensor:
    """Teach the direct route to each right answer, and make stopping at a wrong one less likely."""
    network, device = policy.network, policy.network.output_norm.weight.device
    questions = [(row, _ending(lesson)) for row, lesson in enumerate(lessons)]
    questions += [
        (row, each)
        for row, lesson in enumerate(lessons)
        for each in (_direct_route(lesson) if lesson.success else _wrong_stop(lesson))
    ]
    tokens = [policy.tokenize(lesson.text)[:MAX_TOKENS] for lesson in lessons]
    text = network.encode_text(pad_sequence(tokens, batch_first=True).to(device))
    text = text.select(torch.tensor([row for row, _ in questions], device=device))
    inputs = MapInputs.join([each.inputs for _, each in questions], device)
    actions, goals = network.decide(network.encode_map(text, inputs), inputs)
    # Direct routes would teach stopping early, also in searches for what was never found.
    actions = actions + functional.pad(actions.new_full((1,), _STOP_MARGIN), (0, goals.shape[1]))
    logits = torch.cat([functional.pad(goals[: len(lessons)], (1, 0)), actions[len(lessons) :]])
    options = pad_sequence([each.options for _, each in questions], batch_first=True).to(device)
    choices = torch.tensor([each.choice for _, each in questions], device=device)
    surprise = functional.cross_entropy(
        logits.masked_fill(~options, _MASKED), choices, reduction="none"
    )
    right = torch.tensor([lessons[row].success for row, _ in questions], device=device)
    # Bounded, since a failure may be misreported, and a search may have seen no other place.
    unlikelihood = -(1.05 - (-surprise).exp()).log()
    return torch.where(right, surprise, _FAILURE_WEIGHT * unlikelihood).sum() / len(lessons)


def _walk(
    visits: Sequence[Observation], places: TopologicalMap, describer: MapDescriber
) -> MapInputs:
    for visit in visits:
        places.visit(Place(visit.pose.position, visit.place_id), visit.candidates)
        inputs = describer.describe(places, visit.views, visit.pose.yaw)
    return inputs


def _ending(lesson: Lesson) -> _Question:
    places = TopologicalMap()
    inputs = _walk(lesson.visits, places, MapDescriber())
    visited = functional.pad(torch.from_numpy(places.visited), (1, 0))
    return _Question(inputs, visited, 1 + [each.id for each in places.places].index(lesson.answer))


def _wrong_stop(lesson: Lesson) -> list[_Question]:
    places, names = TopologicalMap(), [each.place_id for each in lesson.visits]
    inputs = _walk(lesson.visits[: names.index(lesson.answer) + 1], places, MapDescriber())
    return [_Question(inputs, _actions(places), 0)]


def _actions(places: TopologicalMap) -> Tensor:
    return functional.pad(torch.from_numpy(places.frontier), (1, 0), value=True)


def _direct_route(lesson: Lesson) -> list[_Question]:
    whole, seen, start = (
        TopologicalMap(),
        {each.place_id: each for each in lesson.visits},
        lesson.visits[0],
    )
    for visit in (*lesson.visits, start):
        whole.visit(Place(visit.pose.position, visit.place_id), visit.candidates)
    answer = whole.number(Place(start.pose.position, lesson.answer))
    if whole.distances[0, answer] == float("inf"):
        return []
    questions, places, describer, visit = [], TopologicalMap(), MapDescriber(), start
    for ahead in (*whole.route_to(answer), None):
        if ahead is not None:  # the passage may have been seen only from its other end
            ways = {each.id: each for each in (*visit.candidates, ahead)}
            visit = replace(visit, candidates=tuple(ways.values()))
        inputs = _walk([visit], places, describer)
        questions.append(
            _Question(inputs, _actions(places), 0 if ahead is None else 1 + places.number(ahead))
        )
        if ahead is not None:
            facing = yaw_between(visit.pose.position, ahead.position)
            visit = replace(seen[ahead.id], pose=Pose(ahead.position, facing))
    return questions
