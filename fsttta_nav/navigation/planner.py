"""Where the robot drives next: to a place that it has not seen, or to its answer."""

import math
from itertools import pairwise

import numpy as np

from fsttta_nav.navigation.place_matching import PlaceMatcher
from fsttta_nav.navigation.search import Actor, Choice, Search
from fsttta_nav.records import Decision, Ending, Observation, Place

_CHECK_SPACING = 0.2  # metres between the points at which a remembered hop is held to the scan


class Planner:
    """Keeps the building's map, asks a search where to go, and finds the way there."""

    def __init__(self, search: Search, matcher: PlaceMatcher, max_decisions: int) -> None:
        self._search, self._matcher, self._building = search, matcher, matcher.building
        self._decisions_left, self._looks = max_decisions, 0
        self._route: tuple[Place, ...] = ()  # being driven, from the place where it was decided
        self._choice: Choice | None = None
        self.answer = ""  # the place at which the latest decision ends, if it is final

    def step(self, observation: Observation, act: Actor) -> Decision:
        """Enter what the robot sees on the map, search on, and decide."""
        choice, self._looks = self._choice, self._looks + 1
        match = self._matcher.enter(observation, self._route, choice.target.id if choice else "")
        seen, expected = match.observation, True
        if self.answer:  # something else has driven the robot on
            self._search.resume()
        if choice is not None:
            on_the_way = match.arrived and seen.place_id != choice.target.id
            if (
                on_the_way
                and not self.answer
                and self._building.route(seen.place_id, choice.target)
            ):
                return self._decide(seen, choice)
            expected = match.arrived and not match.changed and not on_the_way
        self._decisions_left -= 1
        if choice is None or self.answer or not (expected and choice.ending):
            choice = self._search.choose(self._building, match, expected, act, self._decisions_left)
        return self._decide(seen, choice)

    def edges(self) -> list[tuple[Place, Place]]:
        """Return the passages from each place that this instruction has seen or recalled."""
        building = self._building
        names = dict.fromkeys([*self._matcher.seen, *(v.place_id for v in self._search.visits)])
        return [
            (building.place(name), way)
            for name in names
            for way in building.settled(building.visits[name].candidates)
        ]

    def _decide(self, seen: Observation, choice: Choice) -> Decision:
        route, ending = self._drive(seen, choice)
        self._choice, self._route = choice, (Place(seen.pose.position, seen.place_id), *route)
        self.answer = choice.target.id if ending else ""
        return choice.decision(self._looks - 1, route, ending)

    def _drive(self, seen: Observation, choice: Choice) -> tuple[tuple[Place, ...], Ending | None]:
        """Return the route to drive now, with the ending unless the robot must look again first."""
        route = self._building.route(seen.place_id, choice.target)
        if route is None:
            return (), Ending.BLOCKED
        if (safe := self._safe_hops(seen, route)) < len(route):
            return ((), Ending.BLOCKED) if self._decisions_left < 0 else (route[:safe], None)
        unconfirmed = any(each.id not in self._matcher.seen for each in route)
        return route, None if unconfirmed and self._decisions_left > 0 else choice.ending

    def _safe_hops(self, seen: Observation, route: tuple[Place, ...]) -> int:
        """Count the first hops that a scan has shown to be clear during this instruction."""
        looked_from = self._matcher.seen
        for number, (first, second) in enumerate(pairwise(route), 1):
            if seen.can_reach is None or first.id in looked_from or second.id in looked_from:
                continue
            points = 2 + int(math.dist(first.position, second.position) / _CHECK_SPACING)
            if not seen.can_reach(np.linspace(first.position, second.position, points)).all():
                return number
        return len(route)
