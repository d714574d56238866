"""Matching the frames of a moving robot with its poses, and with its scans or its depth."""

import math
from collections import defaultdict, deque
from typing import Any

from scipy.spatial.transform import Rotation

from fsttta_nav.geometry import quaternion_from_yaw
from fsttta_nav.motion.hops import gap_between
from fsttta_nav.motion.poses import NANOSECONDS, StampedPose
from fsttta_nav.navigation.supervisor import Supervisor
from fsttta_nav.ros import topics
from fsttta_nav.ros.inputs.snapshot import Snapshot
from fsttta_nav.ros.inputs.synchronizer import Synchronizer
from fsttta_nav.sensing.transforms import NoTransformError, Transform
from fsttta_nav.settings import NodeSettings

_FRAMES_KEPT, _SCANS_KEPT = 12, 200  # odometry 0.4 s late at 30 Hz; the longest delay at 40 Hz
_LONGEST_SWEEP = 0.5  # seconds; a scan that claims more has a wrong time_increment
_TOP_SPEED, _TOP_TURN_RATE = 1.05, 1.25  # metres and radians a second; a faster frame is a smear
_SAME_POSE = 0.05  # metres, and radians


class UnderWayInputs:
    """Keeps the recent messages, since a frame, its scan and its pose come at different times."""

    def __init__(
        self, settings: NodeSettings, supervisor: Supervisor, synchronizer: Synchronizer
    ) -> None:
        self._settings, self._supervisor, self._synchronizer = settings, supervisor, synchronizer
        timely = [
            name for name in topics.needed_topics(settings) if not topics.is_calibration(name)
        ]
        images = topics.image_topics(settings.camera)
        # The first is the frame, whose time the others are matched to.
        self._topics = sorted(timely, key=lambda name: (name not in images, name == topics.SCAN))
        self._recent: dict[str, deque[tuple[int, Any]]] = defaultdict(deque)  # with their times
        self._used = 0  # the time of the latest frame that was decided on

    def receive(self, topic: str) -> None:
        """Keep what the synchronizer has just taken, while a decision watches."""
        decision, message = self._supervisor.decision, self._synchronizer.messages.get(topic)
        if not (self._supervisor.busy and decision and decision.watches):
            self._recent.clear()
        elif topic in self._topics and message is not None and self._settings.sync_tolerance:
            recent = self._recent[topic]
            recent.append((self._time_of(topic, message), message))
            if len(recent) > (_SCANS_KEPT if topic == topics.SCAN else _FRAMES_KEPT):
                recent.popleft()

    def note_used(self, snapshot: Snapshot) -> None:
        """Note the inputs of a decision, whether at rest or under way."""
        self._used = self._time_of(self._topics[0], snapshot.messages[self._topics[0]])

    def snapshot(self, now: int | None) -> Snapshot | str:
        """Return the newest unused frame that can be placed, or else what is being waited for."""
        if not self._settings.sync_tolerance:  # a simulator's frames are sharp, and share a stamp
            newest = self._synchronizer.snapshot(now, at_rest=False)
            if isinstance(newest, str) or newest.pose.stamp > self._used:
                return newest
        for time, frame in reversed(self._recent[self._topics[0]]):
            if time > self._used and (snapshot := self._match(time, frame)):
                return self._synchronizer.fault(now) or snapshot
        return "a sharp frame, with a pose of its own"

    def _match(self, time: int, frame: Any) -> Snapshot | None:
        if (pose := self._sharp_pose(time)) is None:
            return None
        held = self._synchronizer.messages | {self._topics[0]: frame}
        poses = {}
        for name in self._topics[1:]:
            nearest = min(self._recent[name], key=lambda each: abs(each[0] - time), default=None)
            if not nearest or abs(nearest[0] - time) > self._settings.sync_tolerance * NANOSECONDS:
                return None
            if (own := self._sharp_pose(nearest[0])) is None:
                return None
            held[name], poses[name] = nearest[1], own
        try:
            mounts = self._synchronizer.mounts(held, self._topics)
        except NoTransformError:
            return None
        if topics.SCAN in poses:
            mounts.setdefault(topics.SCAN, self._scanner_in_the_settings())
        # Each mount takes up the robot's motion between the frame and its own message.
        for name, own in poses.items():
            if name in mounts:
                mounts[name] = _level(pose).inverse() @ _level(own) @ mounts[name]
            elif name != topics.VIEWPOINT and max(gap_between(pose.level, own.level)) > _SAME_POSE:
                return None
        return Snapshot(pose, held, mounts)

    def _sharp_pose(self, time: int) -> StampedPose | None:
        if (pose := self._supervisor.poses.at(time)) is None:
            return None
        speed, turn_rate = self._supervisor.poses.motion_at(time)
        return pose if speed <= _TOP_SPEED and turn_rate <= _TOP_TURN_RATE else None

    def _time_of(self, topic: str, message: Any) -> int:
        """Return when a message was captured. A scan is stamped with its first beam."""
        sweep = message.time_increment * (len(message.ranges) - 1) if topic == topics.SCAN else 0
        half = round(sweep / 2 * NANOSECONDS) if 0 < sweep <= _LONGEST_SWEEP else 0
        return self._synchronizer.capture_time(topic, {topic: message}) + half

    def _scanner_in_the_settings(self) -> Transform:
        given = self._settings.waypoints
        turn = Rotation.from_euler("ZX", [given.scanner_yaw, math.pi * given.scanner_upside_down])
        return Transform((given.scanner_x, given.scanner_y, 0.0), tuple(turn.as_quat().tolist()))


def _level(pose: StampedPose) -> Transform:
    return Transform(pose.transform.position, quaternion_from_yaw(pose.level.yaw))
