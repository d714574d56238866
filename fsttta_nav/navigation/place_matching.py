"""Without a graph: deciding which positions are one place, so that they can go on the map."""

import math
from itertools import count

import numpy as np
from numpy.typing import NDArray

from fsttta_nav.geometry import Floats
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import MoveResult, Observation, Place

SAME_SPOT = 0.5  # metres, as in ETPNav
_STOREY = 1.5  # metres of height beyond which a place is on another floor
_KERB, _STAIR_SLOPE = 0.3, 0.8  # the most that a walk can rise: at once, and for each metre


class PlaceMatcher:
    """Names the robot's position and the proposals round it, during one instruction."""

    def __init__(self, merge_distance: float) -> None:
        self._merge_distance = merge_distance
        self._names = (f"w{number}" for number in count())
        self._blocked: set[frozenset[int]] = set()  # edges that looked clear, but were not

    def match(
        self, places: TopologicalMap, observation: Observation, target: int | None
    ) -> tuple[str, tuple[Place, ...]]:
        """Correct the map by how the move to `target` went. Return an id and the neighbours."""
        if target is not None and observation.last_move is MoveResult.DIVERTED:
            here, behind = self._turn_up(places, observation)
        else:
            here, behind = (
                (None, []) if target is None else self._arrive(places, observation, target)
            )
        name = next(self._names) if here is None else places.places[here].id
        level = on_the_same_level(places.positions - observation.pose.position)
        level[behind] = True
        clear = self._clear(places, observation, here) & level
        clear[behind] = True
        spent = places.visited
        spent[places.dropped] = True

        neighbours = {places.places[number].id: places.places[number] for number in behind}
        for proposal in observation.candidates:
            gaps = np.linalg.norm(places.positions[:, :2] - proposal.position[:2], axis=1)
            same = np.flatnonzero(clear & (gaps <= self._merge_distance))
            if len(same):
                place = places.places[same[gaps[same].argmin()]]
            elif (spent & level & (gaps <= SAME_SPOT)).any():
                continue
            else:
                place = Place(proposal.position, next(self._names))
            neighbours[place.id] = place
        return name, tuple(neighbours.values())

    def _arrive(
        self, places: TopologicalMap, observation: Observation, target: int
    ) -> tuple[int | None, list[int]]:
        """Return the known place that the robot is at, if any, and the one that it came from."""
        position = observation.pose.position
        route = [places.current, *map(places.number, places.route_to(target))]
        if observation.last_move is MoveResult.REACHED:
            places.relocate(target, position)
            return target, route[-2:-1]
        hop = hop_at(places.positions[route, :2], np.array(position[:2]))
        passed, missed = route[hop : hop + 2]
        self._blocked.add(frozenset((passed, missed)))
        places.cut(passed, missed)
        if missed == target:
            places.drop(target)
        if math.dist(position, places.places[passed].position) <= SAME_SPOT:
            places.relocate(passed, position)
            return passed, []
        return None, [passed]

    def _turn_up(
        self, places: TopologicalMap, observation: Observation
    ) -> tuple[int | None, list[int]]:
        """Do as `_arrive`, for a robot that something else has driven."""
        gaps = np.linalg.norm(places.positions - observation.pose.position, axis=1)
        gaps[np.isinf(places.distances[places.current])] = np.inf
        nearest = int(gaps.argmin())
        if gaps[nearest] > max(self._merge_distance * places.frontier[nearest], SAME_SPOT):
            return None, [places.current]
        places.relocate(nearest, observation.pose.position)
        return nearest, []

    def _clear(
        self, places: TopologicalMap, observation: Observation, here: int | None
    ) -> NDArray[np.bool_]:
        """Return which known places the robot could drive straight to."""
        clear = np.ones(len(places.places), bool)
        if observation.can_reach is not None:
            clear &= observation.can_reach(places.positions)
        clear[places.dropped] = False
        if here is not None:
            clear[[here, *(end for edge in self._blocked if here in edge for end in edge)]] = False
        return clear


def on_the_same_level(offsets: Floats) -> NDArray[np.bool_]:
    """Return which offsets from the robot, (n, 3), rise no more than a straight walk could."""
    rise = np.minimum(_STOREY, _KERB + _STAIR_SLOPE * np.linalg.norm(offsets[:, :2], axis=1))
    return np.abs(offsets[:, 2]) <= rise


def hop_at(route: Floats, position: Floats) -> int:
    """Return which hop of a route the robot stalled on. At a place, it is the hop that leaves."""
    starts, spans = route[:-1], np.diff(route, axis=0)
    shares = ((position - starts) * spans).sum(1) / np.maximum((spans**2).sum(1), 1e-12)
    gaps = np.linalg.norm(starts + shares.clip(0, 1)[:, None] * spans - position, axis=1)
    return int(np.flatnonzero(gaps <= max(SAME_SPOT, gaps.min()))[-1])
