"""The newest sensor messages, and whether they make a complete set for one decision."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any

from fsttta_nav.records import MoveResult, Sensors
from fsttta_nav.ros import topics
from fsttta_nav.ros.conversions import (
    NANOSECONDS,
    nanoseconds_of,
    read_pose,
    read_scan,
    read_viewpoint,
)
from fsttta_nav.ros.images import read_depth_message, read_image_message
from fsttta_nav.settings import AgentSettings

_POSES_KEPT = 256  # a few seconds of odometry, in which to find the pose at a frame's stamp


def needed_topics(settings: AgentSettings) -> list[str]:
    """Return the topics, besides odometry, that a decision takes one message from."""
    space = {"graph": topics.VIEWPOINT, "scan": topics.SCAN, "depth": topics.DEPTH}
    seen = topics.IMAGE if settings.use_camera else topics.VIEWPOINT
    return list(dict.fromkeys([seen, space[settings.waypoints.source]]))


@dataclass(frozen=True)
class SensorSet:
    """The messages of one decision, not yet decoded."""

    odometry: Any
    messages: dict[str, Any]  # by topic

    def decode(self, last_move: MoveResult) -> Sensors:
        """Do the costly part; it belongs on the worker thread."""
        pose, held = read_pose(self.odometry.pose.pose), self.messages
        sensors = Sensors(pose)
        if topics.VIEWPOINT in held:
            sensors = read_viewpoint(held[topics.VIEWPOINT], pose)
        return replace(
            sensors,
            last_move=last_move,
            panorama=read_image_message(held[topics.IMAGE]) if topics.IMAGE in held else None,
            scan=read_scan(held[topics.SCAN]) if topics.SCAN in held else None,
            depth=read_depth_message(held[topics.DEPTH]) if topics.DEPTH in held else None,
        )


class Inbox:
    """Holds what arrived since the instruction began. Only a topic's newest message is kept."""

    def __init__(self, needed: list[str], tolerance_seconds: float) -> None:
        self._needed = needed
        self._tolerance = round(tolerance_seconds * NANOSECONDS)
        self.poses: deque[Any] = deque(maxlen=_POSES_KEPT)
        self.messages: dict[str, Any] = {}  # by topic
        self.not_before = 0  # nanoseconds; older data shows where the robot used to be

    def clear(self, not_before: int) -> None:
        """Forget everything, and ignore what is stamped before `not_before`."""
        self.poses.clear()
        self.messages.clear()
        self.not_before = not_before

    def complete_set(self) -> SensorSet | str:
        """Return a set whose stamps agree, or else what is being waited for."""
        held = {topics.ODOMETRY: self.poses[-1] if self.poses else None}
        held |= {name: self.messages.get(name) for name in self._needed}
        missing = [name for name, each in held.items() if not each or _time(each) < self.not_before]
        if missing:
            return f"a new message on {' and '.join(missing)}"
        # The pose must be that of the frame and the scan, whose directions it fixes. A viewpoint
        # is in the world frame, so one from any time since the robot arrived still holds.
        timed = [name for name in self._needed if name != topics.VIEWPOINT] or self._needed
        odometry = min(self.poses, key=lambda pose: abs(_time(pose) - _time(held[timed[0]])))
        for name in timed:
            if (gap := abs(_time(odometry) - _time(held[name]))) > self._tolerance:
                apart = f"{gap / NANOSECONDS:.3g} s apart"
                return f"{topics.ODOMETRY} stamped with {name}; they are {apart}"
        frames = [
            self.messages.get(topics.VIEWPOINT, odometry).header.frame_id,
            odometry.header.frame_id,
        ]
        if frames[0] != frames[1]:
            return f"a viewpoint in the odometry's frame {frames[1]!r}, not {frames[0]!r}"
        return SensorSet(odometry, dict(self.messages))


def _time(message: Any) -> int:
    return nanoseconds_of(message.header.stamp)
