"""How a simulated robot carries out its hops and takes its frames, with ROS or without."""

import math
from dataclasses import dataclass
from typing import Protocol

from fsttta_nav.geometry import Quaternion, wrap, yaw_from_quaternion
from fsttta_nav.motion.hops import FACING_TOLERANCE
from fsttta_nav.records import Place, Sensors
from fsttta_nav.settings import CameraSettings, SupervisorSettings
from fsttta_nav.settings.node import STANDING_SECONDS, STEP_SECONDS
from fsttta_nav.sim.continuous_world import ContinuousWorld
from fsttta_nav.sim.timing import SPEED, TURN_RATE
from fsttta_nav.sim.world import World

# Between two frames: metres with a forward camera and with any other, and a share of the field.
_FRAME_METRES, _PANORAMA_METRES, _FRAME_SHARE = 0.9, 1.4, 0.8
_LEAST_SWING = 0.3  # radians; the navigator would pass over a frame that came sooner
_LEAST_SECONDS = 0.05  # of a part of a hop
_ARRIVAL_TOLERANCE = SupervisorSettings().arrival_tolerance


@dataclass(frozen=True, eq=False)
class Move:
    """One hop, in the world frame. One to the robot's own position is a turn."""

    target: Place
    orientation: Quaternion  # as a message carries it, so that both kinds of run agree to the bit
    watches: bool  # frames are wanted on the way
    keeps_its_heading: bool = False  # as a robot that backs up does


class Navigator(Protocol):
    """What the driver obeys. Each call returns when the navigator has done all that it can."""

    @property
    def move(self) -> Move | None:
        """The hop in hand. It stays the same object until it is over or replaced."""

    @property
    def wants_a_look(self) -> bool:
        """Whether it waits for sensor data at rest."""

    def look(self, sensors: Sensors) -> None:
        """Have it decide."""

    def pass_time(self, seconds: float) -> None:
        """Move the clock on, and tell it the world's pose."""


class Driver:
    """It leaps through a hop that does not watch, such as a route's."""

    def __init__(self, world: World, navigator: Navigator, camera: CameraSettings) -> None:
        self._world, self._navigator = world, navigator
        self._stride = _FRAME_METRES if camera.projection == "pinhole" else _PANORAMA_METRES
        self._swing = max(_FRAME_SHARE * camera.horizontal_field, _LEAST_SWING)
        self._due = 0.0  # the share of the way to the next frame
        self._may_look = False  # a look needs a time, and a pose, of its own

    def go_on(self) -> None:
        """Do the next thing: look, move, or let time pass."""
        world, navigator = self._world, self._navigator
        if (move := navigator.move) and move.watches and isinstance(world, ContinuousWorld):
            self._turn(world, move) if self._is_turn(move) else self._drive(world, move)
            if self._due >= 1 - 1e-6 and (move := navigator.move) and move.watches:
                self._look(world.sense(at_rest=False))
        elif move:
            self._leap(move)
        elif navigator.wants_a_look and self._may_look:
            self._look(world.sense())
        else:
            self._pass_time(STEP_SECONDS)

    def _look(self, sensors: Sensors) -> None:
        self._due, self._may_look = 0.0, False
        self._navigator.look(sensors)

    def _pass_time(self, seconds: float) -> None:
        self._may_look = True
        self._navigator.pass_time(max(seconds, _LEAST_SECONDS))

    def _is_turn(self, move: Move) -> bool:
        return move.target.position == self._world.pose.position

    def _leap(self, move: Move) -> None:
        if not (is_turn := self._is_turn(move)):
            self._world.move(move.target)
        if is_turn or move.keeps_its_heading:
            self._world.turn(yaw_from_quaternion(move.orientation))
            self._world.orientation = move.orientation
        self._pass_time(STEP_SECONDS)
        if self._navigator.move is move:  # it has collided
            self._pass_time(STANDING_SECONDS)

    def _turn(self, world: ContinuousWorld, move: Move) -> None:
        left = wrap(yaw_from_quaternion(move.orientation) - world.pose.yaw)
        radians = self._part(abs(left), self._swing, FACING_TOLERANCE)
        world.turn(world.pose.yaw + math.copysign(radians, left))
        self._pass_time(radians / TURN_RATE)

    def _drive(self, world: ContinuousWorld, move: Move) -> None:
        (x, y, z), (east, north, _) = world.pose.position, move.target.position
        left = math.hypot(east - x, north - y)
        metres = self._part(left, self._stride, _ARRIVAL_TOLERANCE)
        share = metres / left if left else 0.0
        world.move(Place((x + share * (east - x), y + share * (north - y), z)))
        driven = math.dist((x, y), world.pose.position[:2])
        self._pass_time(driven / SPEED)
        if driven < metres - 1e-3 and self._navigator.move is move:  # it has collided
            self._due = 0.0
            self._pass_time(STANDING_SECONDS)

    def _part(self, left: float, spacing: float, tolerance: float) -> float:
        """Return how much of a hop to make now. It never pauses so near the end as to count."""
        part = spacing * max(1 - self._due, 0.2)
        part = left if left - part <= 1.05 * tolerance else part
        self._due += part / spacing
        return part
