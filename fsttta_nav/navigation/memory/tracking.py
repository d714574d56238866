"""One instruction's way through an atlas: where the robot is on it, and what has proved wrong."""

import math
from dataclasses import replace

import numpy as np
from torch.nn import functional

from fsttta_nav.navigation.memory.building_map import BuildingMap
from fsttta_nav.navigation.place_matching import SAME_SPOT, hop_at, on_the_same_level
from fsttta_nav.records import MoveResult, Observation, Place

_NEARBY = 8.0  # metres within which remembered places are matched


class Tracker:
    """Names what the robot sees by the atlas, and keeps the atlas true."""

    def __init__(self, atlas: BuildingMap, merge_distance: float, change_threshold: float) -> None:
        self.atlas = atlas
        self._merge_distance, self._change_threshold = merge_distance, change_threshold
        self.route: tuple[Place, ...] = ()  # being driven, from the place where it was decided
        self.seen: set[str] = set()  # with the robot's own sensors, during this instruction
        self._shut: list[tuple[str, Place]] = []  # ways that looked clear, but were not

    def observe(self, observation: Observation) -> tuple[Observation, bool]:
        """Remember an observation. Return it with names, and whether it is what was expected."""
        blocked = bool(self.route[1:]) and observation.last_move is MoveResult.BLOCKED
        behind = (
            self.route[-2:-1] if observation.last_move is MoveResult.REACHED else self.route[:1]
        )
        if blocked:
            plan = np.array([each.position[:2] for each in self.route])
            hop = hop_at(plan, np.array(observation.pose.position[:2]))
            passed, missed = self.route[hop : hop + 2]
            self.atlas.cut(passed.id, missed.id)
            self._shut += [(passed.id, missed), (missed.id, passed)]
            behind = (passed,)
        on_graph = bool(observation.place_id)
        if not on_graph:
            observation = self._name(observation, behind)
        name, earlier = observation.place_id, self.atlas.visits.get(observation.place_id)
        if blocked:
            self._shut.append((name, missed))
        ways = tuple(
            each for each in observation.candidates if not self._is_shut(name, each, on_graph)
        )
        observation = replace(observation, candidates=ways)
        changed = False
        if earlier is not None and observation.blank:
            observation = replace(observation, views=earlier.views)
        elif earlier is not None:
            changed = _likeness(earlier, observation) < self._change_threshold
        self.atlas.remember(observation)
        self.seen.add(name)
        return observation, not self.route or not (blocked or changed or name != self.route[-1].id)

    def _is_shut(self, name: str, way: Place, on_graph: bool) -> bool:
        near = 0.0 if on_graph else self._merge_distance
        return any(
            origin == name
            and (way.id == place.id or math.dist(way.position, place.position) < near)
            for origin, place in self._shut
        )

    def _name(self, observation: Observation, behind: tuple[Place, ...]) -> Observation:
        atlas, position = self.atlas, observation.pose.position
        nearby = [
            each
            for each in atlas.visits.values()
            if math.dist(each.pose.position, position) < _NEARBY
        ]
        known = {each.id: each for visit in nearby for each in atlas.settled(visit.candidates)}
        known |= {visit.place_id: atlas.place(visit.place_id) for visit in nearby}
        places, positions = (
            list(known.values()),
            np.reshape([each.position for each in known.values()], (-1, 3)),
        )
        clear = on_the_same_level(positions - position)
        if observation.can_reach is not None:
            clear &= observation.can_reach(positions)
        visited = np.array([each.id in atlas.visits for each in places], bool)

        def match(place: Place, limit: float) -> Place:
            gaps = np.linalg.norm(positions[:, :2] - place.position[:2], axis=1)
            same = np.flatnonzero(clear & (gaps <= limit))
            if not len(same):
                return atlas.new_place(place)
            return places[same[(gaps - limit * visited)[same].argmin()]]  # one with a memory first

        arrived = self.route and observation.last_move is MoveResult.REACHED
        here = self.route[-1] if arrived else match(Place(position), SAME_SPOT)
        clear &= np.array([each.id != here.id for each in places], bool)
        ways = [*behind, *(match(each, self._merge_distance) for each in observation.candidates)]
        if earlier := atlas.visits.get(here.id):  # its passages stay for as long as they look clear
            open_ways = {each.id for each, is_clear in zip(places, clear, strict=True) if is_clear}
            ways += [
                each for each in earlier.candidates if each.id in open_ways & atlas.visits.keys()
            ]
        unique = {each.id: each for each in atlas.settled(ways) if each.id != here.id}
        return replace(observation, place_id=here.id, candidates=tuple(unique.values()))


def _likeness(first: Observation, second: Observation) -> float:
    # The root keeps a few strong concepts from deciding alone.
    means = (each.views.features.mean(0) for each in (first, second))
    one, other = (each.sign() * each.abs().sqrt() for each in means)
    return float(functional.cosine_similarity(one, other, dim=0))
