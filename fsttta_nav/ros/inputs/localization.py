"""The robot's recent poses: where it was, since when it has been at rest, and whether it leapt."""

import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import wrap
from fsttta_nav.records import Pose
from fsttta_nav.ros.convert.from_messages import (
    NANOSECONDS,
    read_pose,
    read_position,
    read_transform,
    time_of,
)
from fsttta_nav.sensing.transforms import NoTransformError, Transform, TransformTree
from fsttta_nav.settings import NodeSettings

_POSES_KEPT = 2048  # the longest camera delay, at 400 Hz
_BASELINE = NANOSECONDS // 10  # over a shorter time, noise in the pose would pass for speed
_UNBROKEN = 0.15 * NANOSECONDS  # poses further apart say nothing about a leap
_REWIND = 2 * NANOSECONDS
_JUMP_TURN = 0.5  # radians


@dataclass(frozen=True)
class Fix:
    """The robot's pose in the world frame."""

    stamp: int  # nanoseconds
    frame: str
    transform: Transform


class Break(Enum):
    """Why a pose does not follow on from the one before."""

    JUMP = auto()
    REWIND = auto()


class PoseTrack:
    """Follows the odometry and, where it is used, TF."""

    def __init__(self, settings: NodeSettings) -> None:
        self._settings = settings
        self.tree = TransformTree(settings.transform_tolerance)
        self.fixes: deque[Fix] = deque(maxlen=_POSES_KEPT)
        self.problem = ""  # why the newest odometry gave no pose
        self.forget()

    def forget(self) -> None:
        """Start afresh, after time has gone backwards."""
        self.fixes.clear()
        self.tree.forget_motion()
        self.last_motion = -math.inf  # a stamp
        self._odometry: Transform | None = None  # that of the newest fix
        self._sample: tuple[int, Pose] | None = None
        self._was_moving = False

    def expect_a_step(self) -> None:
        """Do not take the next change of pose for motion, unless another follows it.

        A simulator puts the robot on its waypoint in one step, and looks at once.
        """
        self._was_moving = False

    def add_transforms(self, message: Any, static: bool) -> None:
        """Take a TFMessage. As in tf2, a transform that is not one is passed over."""
        for each in message.transforms:
            try:
                transform = read_transform(each.transform.translation, each.transform.rotation)
            except InputError:
                continue
            self.tree.add(
                each.header.frame_id, each.child_frame_id, time_of(each), transform, static
            )

    def add_odometry(self, message: Any) -> Break | None:
        """Take an Odometry message, and add the pose at its stamp."""
        stamp, odometry, settings = time_of(message), read_pose(message.pose.pose), self._settings
        rewound = bool(self.fixes) and stamp < self.fixes[-1].stamp - _REWIND
        if rewound:
            self.forget()
        self._watch_motion(stamp, odometry.pose(), message.twist.twist)
        fix, self.problem = Fix(stamp, message.header.frame_id, odometry), ""
        if settings.pose_source == "tf":
            try:
                located = self.tree.lookup(settings.world_frame, settings.robot_frame, stamp)
            except NoTransformError as error:
                self.problem = str(error)
                return Break.REWIND if rewound else None
            # TF may trail the odometry's message, which would then pass for a jump.
            with suppress(NoTransformError):
                odometry = self.tree.lookup(fix.frame, settings.robot_frame, stamp)
            fix = Fix(stamp, settings.world_frame, located)
        jumped = self._has_jumped(fix, odometry)
        self.fixes.append(fix)
        self._odometry = odometry
        return Break.REWIND if rewound else Break.JUMP if jumped else None

    def nearest(self, stamp: int) -> Fix:
        """Return the pose closest to a stamp; of two as close, the later."""
        best = self.fixes[-1]
        for fix in reversed(self.fixes):
            if abs(fix.stamp - stamp) < abs(best.stamp - stamp):
                best = fix
            if fix.stamp <= stamp:
                break
        return best

    def _watch_motion(self, stamp: int, pose: Pose, twist: Any) -> None:
        speed, rate = (math.hypot(*read_position(each)) for each in (twist.linear, twist.angular))
        if self._is_motion(speed, rate):
            self.last_motion = stamp
        # Some odometry leaves its twist empty, so the poses are compared too.
        if self._sample is not None:
            then, earlier = self._sample
            if stamp - then < _BASELINE:
                return
            seconds, (metres, radians) = (stamp - then) / NANOSECONDS, gap_between(earlier, pose)
            moving = self._is_motion(metres / seconds, radians / seconds)
            if moving and self._was_moving:
                self.last_motion = stamp
            self._was_moving = moving
        self._sample = stamp, pose

    def _is_motion(self, speed: float, turn_rate: float) -> bool:
        return speed > self._settings.rest_speed or turn_rate > self._settings.rest_turn_rate

    def _has_jumped(self, fix: Fix, odometry: Transform) -> bool:
        if self._odometry is None:
            return False
        before, limit = self.fixes[-1], self._settings.jump_distance
        if self._settings.pose_source == "odometry":
            leap = math.dist(before.transform.position, fix.transform.position)
            return leap > limit and fix.stamp - before.stamp <= _UNBROKEN
        expected = before.transform @ self._odometry.inverse() @ odometry
        metres, radians = gap_between(expected.pose(), fix.transform.pose())
        return metres > limit or radians > _JUMP_TURN


def gap_between(first: Pose, second: Pose) -> tuple[float, float]:
    """Return the metres and the radians by which two poses differ."""
    return math.dist(first.position, second.position), abs(wrap(first.yaw - second.yaw))
