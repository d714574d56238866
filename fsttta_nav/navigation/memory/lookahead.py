"""Following an instruction with building memory: remembered places are searched without moving."""

from collections.abc import Callable
from dataclasses import replace

from fsttta_nav.geometry import yaw_between
from fsttta_nav.navigation.memory.tracking import Tracker
from fsttta_nav.navigation.search import Actor, Search
from fsttta_nav.records import Decision, Ending, Observation, Place, Pose
from fsttta_nav.settings.learning import ImaginationSettings


class RememberingPlanner:
    """The robot moves only to see a new place, or to go to the final one."""

    def __init__(
        self,
        begin: Callable[[], Search],
        search: Search,
        tracker: Tracker,
        max_decisions: int,
        settings: ImaginationSettings,
    ) -> None:
        self._begin, self.search, self._tracker = begin, search, tracker
        self._max_decisions, self._settings = max_decisions, settings
        self._start: Observation | None = None
        self._decisions = self._imagined = 0
        self._answer: tuple[int, Ending] | None = None  # which the robot is on its way to confirm
        self.target = 0

    def step(self, observation: Observation, act: Actor) -> Decision:
        """Take in what the robot sees, think ahead, and decide."""
        atlas, places = self._tracker.atlas, self.search.places
        observation, expected = self._tracker.observe(observation)
        self._start, self._decisions = self._start or observation, self._decisions + 1
        if not expected:  # the search rested on a wrong memory, so it is thought through again
            self.search, self._imagined, self._answer = self._begin(), 0, None
            self.search.visit(replace(atlas.recall(self._start.place_id), pose=self._start.pose))
        elif self._answer is None:
            if places.steps:
                places.relocate(self.target, observation.pose.position)
            self.search.visit(observation, act)
        self.target, ending = self._answer or self._think()
        route = atlas.route(observation.place_id, self.search.places.places[self.target])
        if route is None:
            route, ending = (), Ending.BLOCKED
        unconfirmed = any(each.id not in self._tracker.seen for each in route)
        if ending and unconfirmed and self._decisions < self._max_decisions:
            self._answer, ending = (self.target, ending), None
        self._tracker.route = (Place(observation.pose.position, observation.place_id), *route)
        return self.search.decision(self._decisions - 1, self.target, route, ending)

    def _think(self) -> tuple[int, Ending | None]:
        """Imagine on until the policy wants a place that is new, or has searched enough."""
        search, settings, known = self.search, self._settings, self._tracker.atlas.visits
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
                return (
                    search.answer(),
                    Ending.STOPPED if search.wished_to_stop else Ending.STEP_LIMIT,
                )
            *_, before, place = places.places[places.current], *places.route_to(remembered)
            pose = Pose(place.position, yaw_between(before.position, place.position))
            search.visit(replace(self._tracker.atlas.recall(place.id), pose=pose))
            self._imagined += 1
