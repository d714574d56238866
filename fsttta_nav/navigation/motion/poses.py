"""The robot's recent poses: where it was at a stamp, and since when it has been at rest."""

import math
from collections import deque
from dataclasses import dataclass

from fsttta_nav.navigation.motion.hops import gap_between
from fsttta_nav.records import Pose
from fsttta_nav.sensing.transforms import Transform
from fsttta_nav.settings import SupervisorSettings

NANOSECONDS = 10**9
REWIND = 2 * NANOSECONDS  # a stamp this far behind the newest means that time has begun again
_POSES_KEPT = 2048  # the longest camera delay, at 400 Hz
_BASELINE = NANOSECONDS // 10  # over a shorter time, noise in the pose would pass for speed


@dataclass(frozen=True)
class StampedPose:
    """One measurement of the robot's pose in the world frame."""

    stamp: int  # nanoseconds
    frame: str
    transform: Transform
    speed: float = 0.0  # metres a second, if the odometry says
    turn_rate: float = 0.0  # radians a second, likewise
    # Where a localiser corrects the odometry: the odometry's own pose, and its frame's.
    odometry: Transform | None = None
    correction: Transform | None = None

    @property
    def level(self) -> Pose:
        """The position and the yaw."""
        return self.transform.pose()


class PoseHistory:
    """Poses in the order of their stamps."""

    def __init__(self) -> None:
        self._poses: deque[StampedPose] = deque(maxlen=_POSES_KEPT)
        self.clear()

    def clear(self) -> None:
        """Start afresh, after time has gone backwards."""
        self._poses.clear()
        self.last_motion = -math.inf  # a stamp
        self._sample: tuple[int, Pose] | None = None
        self._was_moving = False

    @property
    def newest(self) -> StampedPose | None:
        """The latest pose, if there is one."""
        return self._poses[-1] if self._poses else None

    def expect_a_step(self) -> None:
        """Do not take the next change of pose for motion, unless another follows it.

        A simulator puts the robot on its waypoint in one step, and sends its sensor data at once.
        """
        self._was_moving = False

    def add(self, pose: StampedPose, settings: SupervisorSettings) -> None:
        """Take a pose that is newer than the others."""

        def is_motion(speed: float, turn_rate: float) -> bool:
            return speed > settings.rest_speed or turn_rate > settings.rest_turn_rate

        self._poses.append(pose)
        if is_motion(pose.speed, pose.turn_rate):
            self.last_motion = pose.stamp
        # Some odometry leaves its speeds empty, so the poses are compared too.
        driven = (pose.odometry or pose.transform).pose()
        if self._sample is not None:
            then, earlier = self._sample
            if pose.stamp - then < _BASELINE:
                return
            seconds = (pose.stamp - then) / NANOSECONDS
            moving = is_motion(*(each / seconds for each in gap_between(earlier, driven)))
            if moving and self._was_moving:
                self.last_motion = pose.stamp
            self._was_moving = moving
        self._sample = pose.stamp, driven

    def nearest(self, stamp: int) -> StampedPose:
        """Return the pose closest to a stamp; of two as close, the later."""
        best = self._poses[-1]
        for pose in reversed(self._poses):
            if abs(pose.stamp - stamp) < abs(best.stamp - stamp):
                best = pose
            if pose.stamp <= stamp:
                break
        return best
