"""Turning where a search wants the robot to be into decisions, and following how they go."""

import math
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from fsttta_nav.geometry import Floats, Position, position_of, wrap
from fsttta_nav.mapping.maps import Map, Route, Scene
from fsttta_nav.motion.hops import FACING_TOLERANCE, Command, distance_from_line
from fsttta_nav.records import Decision, Ending, Leg, MoveResult, Place, Reasons, Verdict

SPEED = 0.3  # metres a second at which a search's minutes are counted; turns take 1 s a radian
_LEAST_SECONDS = 1.0  # from one look at rest to the next
_UNWATCHED = 2.5  # metres that are driven between two looks, if no frames come under way
_ON_THE_LINE = 0.2  # metres; further off, the controller has taken a way of its own
_LEAST_TURN = math.radians(25)  # a controller may count a smaller one as done without moving
_USABLE = 0.75  # of a camera's field, since no turn is exact and a thing may lie at the edge


class Errand(Enum):
    """What the robot was last asked to do."""

    NOTHING = auto()
    TURN = auto()
    PART_OF_A_LEG = auto()
    LEG = auto()


class Guide:
    """It sends whole legs and sweeps only to a robot that has shown that it looks under way."""

    def __init__(self, building: Map, first: Scene) -> None:
        self.map, self.scene = building, first
        self.steps = 0
        self.minutes = 0.0  # as a slow robot would take; they follow from the poses alone
        self.errand = Errand.NOTHING
        self.half_field = math.pi  # of the camera, as a whole
        self._camera_bearing = 0.0
        self._is_watched = False
        self._line: Route = ()  # from the robot to the end of what it was last sent along

    def take(self, scene: Scene) -> None:
        """Enter a scene on the map."""
        before, self.scene = self.scene.pose, scene
        metres = math.dist(before.position[:2], scene.pose.position[:2])
        seconds = metres / SPEED + abs(wrap(scene.pose.yaw - before.yaw))
        # A robot that is said to arrive but never moves must run out of time too.
        self.minutes += max(seconds, 0.0 if self.is_under_way else _LEAST_SECONDS) / 60
        self.map.update(scene)
        if scene.half_field < math.pi:
            self.half_field, self._camera_bearing = scene.half_field, scene.camera_bearing
        self._is_watched = (self._is_watched or self.is_under_way) and not scene.is_dim
        line, self._line = self._line, _rest_of(self._line, scene.pose.position)
        if self.is_driving and self.gap_to(self._line[0].position) < _ON_THE_LINE:
            self.map.note_driven((*line[: len(line) - len(self._line) + 1], self._line[0]))
        if scene.last_move is MoveResult.BLOCKED and self.is_driving:
            self.map.note_failure(self._line[1:])

    @property
    def position(self) -> Position:
        """Where the robot is."""
        return self.scene.pose.position

    @property
    def is_under_way(self) -> bool:
        """Whether the latest scene was taken in motion."""
        return self.scene.last_move is MoveResult.UNDER_WAY

    @property
    def is_driving(self) -> bool:
        """Whether the latest decision was to drive."""
        return self.errand in (Errand.LEG, Errand.PART_OF_A_LEG)

    @property
    def has_arrived(self) -> bool:
        """Whether the robot has come to rest at the end of a whole leg."""
        return self.errand is Errand.LEG and self.scene.last_move is MoveResult.REACHED

    @property
    def may_carry_on(self) -> bool:
        """Whether the robot is on a turn, or on a leg that is still whole and clear."""
        if not self.is_under_way or self.errand is Errand.TURN:
            return self.is_under_way
        is_whole = self.errand is Errand.LEG or not self._is_watched
        return is_whole and self.map.is_clear(self._line)

    def gap_to(self, position: Position) -> float:
        """Return the metres to a position, as the crow flies."""
        return math.dist(self.position[:2], position[:2])

    def drive(self, route: Route, reasons: Reasons, facing: float | None = None) -> Decision:
        """Send the robot along a route, at whose end its camera is to face a world yaw."""
        self.errand, is_graph = Errand.LEG, self.scene.floor is None
        if not (self._is_watched or is_graph) and (part := _first_part(self.position, route)):
            self.errand, route, facing = Errand.PART_OF_A_LEG, part, None
        self._line = (Place(self.position), *route)
        yaw = (
            None
            if facing is None or self.half_field >= math.pi
            else wrap(facing - self._camera_bearing)
        )
        # A controller knows nothing of the zones, and on a graph it has nothing to plan.
        leg = Leg(yaw, may_replan=not (self.map.zones or is_graph))
        decision = Decision(self.steps, route, None, 1.0, 0.0, reasons=reasons, leg=leg)
        self.steps += 1
        return replace(decision, watches=not is_graph)

    def face(self, yaw: float, reasons: Reasons) -> Decision | None:
        """Turn the camera to a world yaw, unless that is near the middle of its view."""
        turn = wrap(yaw - self._camera_yaw)
        if abs(turn) <= max(self.half_field / 2, FACING_TOLERANCE) or self.half_field >= math.pi:
            return None
        return self._turn(turn, reasons)

    def look_at(self, yaws: Floats, reasons: Reasons) -> Decision | None:
        """Turn the shorter way until the camera has passed some world yaws."""
        if not len(yaws) or self.half_field >= math.pi:
            return None
        reach = _USABLE * self.half_field
        ways = {sense: np.sort(sense * (yaws - self._camera_yaw) % math.tau) for sense in (1, -1)}
        sense = min(ways, key=lambda each: ways[each][-1])
        whole = max(ways[sense][-1] - reach, _LEAST_TURN)
        if not self._is_watched:
            return self._turn(
                sense * min(whole, max(ways[sense][0] + reach, 2 * reach), 3.0), reasons
            )
        decision = self._turn(sense * whole, reasons)
        return decision and replace(decision, turn_to=None, sweep=float(sense * whole))

    def turn_to(self, yaw: float, reasons: Reasons) -> Decision | None:
        """Turn the robot to a world yaw, unless no more frames will come."""
        return self._turn(yaw - self.scene.pose.yaw, reasons)

    def carry_on(self, reasons: Reasons) -> Decision:
        """Answer a frame under way that changes nothing."""
        return Decision(self.steps, (), None, 1.0, 0.0, reasons=reasons, carries_on=True)

    def halt(self, reasons: Reasons) -> Decision:
        """Ask for a look at rest. A message says that by a confidence of 0."""
        self.errand = Errand.NOTHING
        return Decision(self.steps, (), None, 0.0, 0.0, reasons=reasons, wants_frame=True)

    def finish(self, ending: Ending, detail: str, verdict: Verdict | None = None) -> Decision:
        """End where the robot stands, once it does."""
        if self.is_under_way:
            return self.halt(Reasons(activity="stopping"))
        if verdict is None:
            return Command.to_end(self.steps, ending, detail)
        return Decision(
            self.steps, (), ending, verdict.confidence, 0.0, verdict=verdict, detail=detail
        )

    @property
    def _camera_yaw(self) -> float:
        return self.scene.pose.yaw + self._camera_bearing

    def _turn(self, radians: float, reasons: Reasons) -> Decision | None:
        if not self.scene.can_turn:
            return None
        self.errand, yaw = Errand.TURN, float(wrap(self.scene.pose.yaw + radians))
        watches = self.scene.floor is not None
        return Decision(
            self.steps, (), None, 1.0, 0.0, reasons=reasons, turn_to=yaw, watches=watches
        )


def _rest_of(line: Route, position: Position) -> Route:
    """Return a line from its point that is nearest to a position."""
    if len(line) < 2:
        return line
    gaps = [distance_from_line(position, a.position, b.position) for a, b in pairwise(line)]
    piece = gaps.index(min(gaps))
    start, end = (np.array(each.position) for each in line[piece : piece + 2])
    share = (position - start) @ (end - start) / max(float((end - start) @ (end - start)), 1e-12)
    return Place(position_of(start + min(max(share, 0), 1) * (end - start))), *line[piece + 1 :]


def _first_part(start: Position, route: Route) -> Route:
    """Return a route's first metres, or nothing if it is hardly longer than they are."""
    corners = np.array([start, *(each.position for each in route)])
    metres = np.append(0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
    if metres[-1] <= 1.2 * _UNWATCHED:
        return ()
    end = np.array([np.interp(_UNWATCHED, metres, each) for each in corners.T])
    return *route[: int((metres[1:] < _UNWATCHED - 0.1).sum())], Place(position_of(end))
