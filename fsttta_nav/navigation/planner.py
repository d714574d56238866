"""Where the robot drives next: to a place that it has not seen, or to its answer."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fsttta_nav.geometry import yaw_between
from fsttta_nav.navigation.place_matching import Match, PlaceMatcher
from fsttta_nav.navigation.search import Actor, Search
from fsttta_nav.records import Decision, Ending, Observation, Place, Pose
from fsttta_nav.settings.learning import ImaginationSettings

_CHECK_SPACING = 0.2  # metres between the points at which a remembered hop is held to the scan


class Planner:
    """Runs a search over a building's map. A remembered place is searched without driving to it."""

    def __init__(
        self,
        search: Search,
        matcher: PlaceMatcher,
        max_decisions: int,
        settings: ImaginationSettings,
    ) -> None:
        self._search, self._matcher, self._building = search, matcher, matcher.building
        self._max_decisions, self._settings = max_decisions, settings
        self._start: Observation | None = None
        self._looks = self._decisions = self._imagined = 0
        self._route: tuple[Place, ...] = ()  # being driven, from the place where it was decided
        self._ending: Ending | None = None  # if the target is the answer
        self.target = Place((0.0, 0.0, 0.0))  # chosen by the first step
        self.decided = False  # the latest decision was final

    def step(self, observation: Observation, act: Actor) -> Decision:
        """Enter what the robot sees on the map, search on, and decide."""
        match = self._matcher.enter(observation, self._route, self.target.id)
        seen = match.observation
        self._start, self._looks = self._start or seen, self._looks + 1
        if self.decided:  # something else has driven the robot on
            self._ending = self._search.wished_to_stop = None
        on_the_way = match.arrived and self._looks > 1 and seen.place_id != self.target.id
        if not on_the_way or self._building.route(seen.place_id, self.target) is None:
            self._decisions += 1
            expected = self._looks == 1 or (match.arrived and not match.changed and not on_the_way)
            if not (expected and self._ending):
                self._take_in(match, expected, act)
                number, self._ending = self._search_memory()
                self.target = self._search.places.places[number]
        route, ending = self._drive(seen)
        self._route = (Place(seen.pose.position, seen.place_id), *route)
        self.decided = ending is not None
        return self._search.decision(self._looks - 1, self.target, route, ending)

    def _take_in(self, match: Match, expected: bool, act: Actor) -> None:
        search = self._search
        if expected or not self._matcher.remembered:
            if match.blocked_hop:
                search.places.block(*match.blocked_hop)
            search.visit(match.observation, act)
        elif self._start:  # the search may rest on a wrong memory, so it is thought through again
            search.restart()
            start = self._building.recall(self._start.place_id)
            search.visit(replace(start, pose=self._start.pose))
            self._imagined = 0

    def _search_memory(self) -> tuple[int, Ending | None]:
        """Visit remembered places until the policy wants a new one, or has searched enough."""
        search, settings, known = self._search, self._settings, self._building.visits
        places = search.places
        while True:
            ranking = search.opinion.ranking()
            if not ranking and places.visited.sum() == 1:
                return places.current, Ending.BLOCKED
            done_at = min(search.wished_to_stop or self._max_decisions, self._max_decisions)
            done = places.steps >= done_at or self._decisions >= self._max_decisions
            if not done and places.places[ranking[0]].id not in known:
                return ranking[0], None
            remembered = next((each for each in ranking if places.places[each].id in known), None)
            spent = self._imagined >= settings.steps or places.steps >= done_at + settings.patience
            if remembered is None or spent:
                ending = Ending.STOPPED if search.wished_to_stop else Ending.STEP_LIMIT
                return search.answer(), ending
            *_, before, place = places.places[places.current], *places.route_to(remembered)
            pose = Pose(place.position, yaw_between(before.position, place.position))
            search.visit(replace(self._building.recall(place.id), pose=pose))
            self._imagined += 1

    def _drive(self, seen: Observation) -> tuple[tuple[Place, ...], Ending | None]:
        """Return the route to drive now, with the ending unless the robot must look again first."""
        route = self._building.route(seen.place_id, self.target)
        if route is None:
            return (), Ending.BLOCKED
        if (safe := self._safe_hops(seen, route)) < len(route):
            overdue = self._decisions > self._max_decisions
            return ((), Ending.BLOCKED) if overdue else (route[:safe], None)
        unconfirmed = any(each.id not in self._matcher.seen for each in route)
        look_again = unconfirmed and self._decisions < self._max_decisions
        return route, None if look_again else self._ending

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
