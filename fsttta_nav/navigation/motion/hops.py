"""One move of the robot, and when it is done."""

import math
from dataclasses import dataclass

from fsttta_nav.geometry import wrap
from fsttta_nav.records import Decision, Place, Pose

_STOREY = 1.5  # metres of height within which a pose is on a waypoint's floor


@dataclass(frozen=True)
class Hop:
    """One straight move, or a turn on the spot."""

    goal: Pose  # faces the direction of travel
    remaining: tuple[Place, ...]  # of the decision's route, beginning with this hop
    decision: Decision
    is_turn: bool = False  # the goal, and the one place that remains, are the robot's own position


def has_arrived(origin: Pose, pose: Pose, target: Place, tolerance: float) -> bool:
    """Whether a hop from `origin` is within `tolerance` metres of its target, on the same floor."""
    x, y, z = target.position
    # A scan gives a waypoint the robot's own height, though stairs may lead to it.
    climb = max(_STOREY, math.dist(origin.position[:2], (x, y)))
    return math.dist(pose.position[:2], (x, y)) <= tolerance and abs(pose.position[2] - z) <= climb


def is_on_the_way(origin: Pose, pose: Pose, target: Place, tolerance: float) -> bool:
    """Whether a pose is within `tolerance` metres, in plan, of the line from `origin` to target."""
    start = complex(*origin.position[:2])
    way, offset = complex(*target.position[:2]) - start, complex(*pose.position[:2]) - start
    share = min(max((offset / way).real, 0.0), 1.0) if way else 0.0
    return abs(offset - share * way) <= tolerance


def gap_between(first: Pose, second: Pose) -> tuple[float, float]:
    """Return the metres and the radians by which two poses differ."""
    return math.dist(first.position, second.position), abs(wrap(first.yaw - second.yaw))
