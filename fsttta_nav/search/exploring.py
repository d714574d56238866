"""Covering a building with the camera: look round, drive to the tour's next viewpoint, repeat."""

import math

import numpy as np

from fsttta_nav.geometry import Position
from fsttta_nav.mapping.keep_out import listed
from fsttta_nav.mapping.maps import Appeal, Route, Scene
from fsttta_nav.mapping.sightings import Sightings
from fsttta_nav.records import Decision, Ending, Reasons
from fsttta_nav.search.guide import Errand, Guide

_HANDOVER = 0.8  # metres from its viewpoint, within which a 360 camera has seen what it would there
_RETHINK = 3.0  # metres of driving, after which the viewpoint may no longer be worth reaching
_SAME_VIEWPOINT = 1.5  # metres
# Of a search, and more for each metre of the floor's side.
_MINUTES, _MINUTES_EACH_METRE = 0.8, 0.24
_EXPLORING_FACTOR = 3.0  # of a search's minutes, for an instruction to explore


def minutes_for(area: float) -> float:
    """Return how long a search may take in so many square metres."""
    return _MINUTES + _MINUTES_EACH_METRE * math.sqrt(area)


class Explorer:
    """It has no ending of its own: a search asks it what to do while nothing better comes up."""

    def __init__(self, guide: Guide) -> None:
        self._guide = guide
        self.tour: Route = ()
        self._planned_at: Position = guide.position
        self._turns = 0  # on this spot
        self._blank_radians = 0.0  # of view, since the camera last showed anything
        self._covered = 0.0
        self._area = 0.0

    def watch(self, scene: Scene) -> None:
        """Take note of every scene."""
        if scene.is_blank:
            self._blank_radians += 2 * self._guide.half_field
        elif scene.shots:
            self._blank_radians = 0.0
        if not self._guide.is_under_way:
            self._measure()

    @property
    def is_blind(self) -> bool:
        """Whether the camera has shown nothing for longer than any bare wall could explain."""
        return self._blank_radians >= 2 * math.tau

    @property
    def covered(self) -> float:
        """The share of the building that was covered at the latest stop or plan."""
        return self._covered

    @property
    def minutes_allowed(self) -> float:
        """The budget for the building as it is known. While much is uncovered, more will come."""
        return minutes_for(self._area / max(self._covered, 0.5))

    def look_round(self, reasons: Reasons) -> Decision | None:
        """Turn to what is still to be seen from here, if there is any."""
        guide = self._guide
        self._turns = self._turns + 1 if guide.errand is Errand.TURN else 0
        may_turn = self._turns <= 1.5 * math.pi / guide.half_field
        if may_turn and (turn := guide.look_at(guide.map.unseen_yaws(), reasons)):
            return turn
        guide.map.note_look()
        self._measure()
        return None

    def step(self, appeal: Appeal) -> Decision | None:
        """Decide how to see more. None means that nothing is left to see."""
        guide, goal = self._guide, self.tour[:1]
        if not guide.is_under_way:
            if turn := self.look_round(self._reasons("looking round")):
                return turn
        elif guide.errand is Errand.TURN:
            return guide.carry_on(self._reasons("looking round"))
        elif (
            goal
            and guide.half_field >= math.pi
            and guide.scene.shots
            and guide.gap_to(goal[0].position) < _HANDOVER
        ):
            guide.map.note_look()
        elif goal and guide.may_carry_on and guide.gap_to(self._planned_at) < _RETHINK:
            return guide.carry_on(self._reasons("exploring"))
        self._measure()
        self._planned_at, tour = guide.position, guide.map.viewpoints(appeal)
        if goal and self._is_still_wanted(tour) and guide.may_carry_on:
            return guide.carry_on(self._reasons("exploring"))
        for number, viewpoint in enumerate(tour):
            if route := guide.map.path(viewpoint.position):
                self.tour = tour[number:]
                return guide.drive(route, self._reasons("exploring"))
        self.tour = ()
        return None

    def extent(self) -> str:
        """Say how much was covered, and what kept it from the rest."""
        words = f"covering {self._covered:.0%} of what it can reach"
        if zones := self._guide.map.zones:
            words += f" outside {listed(zones)}"
        return words

    def _is_still_wanted(self, tour: Route) -> bool:
        goal = self.tour[0].position
        is_wanted = any(math.dist(goal, each.position) < _SAME_VIEWPOINT for each in tour)
        return is_wanted and self._guide.gap_to(goal) >= _HANDOVER

    def _measure(self) -> None:
        self._covered = self._guide.map.covered
        self._area = max(self._area, self._guide.map.area)

    def _reasons(self, activity: str) -> Reasons:
        return Reasons(candidates=self.tour, activity=f"{activity}, {self._covered:.0%} covered")


class Exploration:
    """Maps a building ahead of time, so that later searches go straight to their places."""

    def __init__(self, guide: Guide, sightings: Sightings, minutes: float) -> None:
        """With `minutes` 0, the budget suits the building."""
        self.guide, self._sightings, self._minutes = guide, sightings, minutes
        self.explorer = Explorer(guide)

    def step(self, scene: Scene) -> Decision:
        """Take a scene, and decide."""
        guide, explorer = self.guide, self.explorer
        guide.take(scene)
        self._sightings.add(scene.shots)
        explorer.watch(scene)
        if explorer.is_blind:
            return guide.finish(
                Ending.SENSOR_LOST, "the camera shows nothing, so nothing is mapped"
            )
        if guide.minutes > _EXPLORING_FACTOR * (self._minutes or explorer.minutes_allowed):
            detail = f"its time ran out after {explorer.extent()}; explore again to go on"
            return guide.finish(Ending.STEP_LIMIT, detail)
        if decision := explorer.step(lambda positions: np.zeros(len(positions))):
            return decision
        if guide.map.is_shut_in:
            return guide.finish(Ending.BLOCKED, nowhere_to_go(scene))
        return guide.finish(Ending.STOPPED, f"the building is mapped, {explorer.extent()}")


def nowhere_to_go(scene: Scene) -> str:
    """Word the ending of a robot that is shut in."""
    gaps = scene.floor.gaps if scene.floor else ""
    return "; ".join(filter(None, ("there is nowhere to go from here", gaps)))
