"""The newest sensor messages, and whether they make a complete set for one decision."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any

from fsttta_nav.records import Sensors
from fsttta_nav.ros import topics
from fsttta_nav.ros.conversions import NANOSECONDS, nanoseconds_of, read_pose, read_viewpoint
from fsttta_nav.ros.images import read_image_message

_POSES_KEPT = 256  # a few seconds of odometry, in which to find the pose at a frame's stamp


@dataclass(frozen=True)
class SensorSet:
    """The messages of one decision, not yet decoded."""

    odometry: Any
    viewpoint: Any
    image: Any | None

    def decode(self) -> Sensors:
        """Do the costly part; it belongs on the worker thread."""
        sensors = read_viewpoint(self.viewpoint, read_pose(self.odometry.pose.pose))
        if self.image is None:
            return sensors
        return replace(sensors, panorama=read_image_message(self.image))


class Inbox:
    """Holds what arrived since the instruction began. Only the newest frame is kept."""

    def __init__(self, needs_image: bool, tolerance_seconds: float) -> None:
        self._needs_image = needs_image
        self._tolerance = round(tolerance_seconds * NANOSECONDS)
        self.poses: deque[Any] = deque(maxlen=_POSES_KEPT)
        self.viewpoint: Any | None = None
        self.image: Any | None = None
        self.not_before = 0  # nanoseconds; older data shows where the robot used to be

    def clear(self, not_before: int) -> None:
        """Forget everything, and ignore what is stamped before `not_before`."""
        self.poses.clear()
        self.viewpoint = self.image = None
        self.not_before = not_before

    def complete_set(self) -> SensorSet | str:
        """Return a set whose stamps agree, or else what is being waited for."""
        held = {topics.ODOMETRY: self.poses[-1] if self.poses else None}
        held[topics.VIEWPOINT] = self.viewpoint
        if self._needs_image:
            held[topics.IMAGE] = self.image
        missing = [name for name, each in held.items() if not each or _time(each) < self.not_before]
        if missing:
            return f"a new message on {' and '.join(missing)}"
        assert self.viewpoint is not None
        # The robot is at rest, so a viewpoint from any time since it arrived still holds. The
        # pose must be that of the frame, whose directions it fixes.
        seen = self.image if self._needs_image else self.viewpoint
        odometry = min(self.poses, key=lambda pose: abs(_time(pose) - _time(seen)))
        gap = abs(_time(odometry) - _time(seen))
        if gap > self._tolerance:
            name = topics.IMAGE if self._needs_image else topics.VIEWPOINT
            return (
                f"{topics.ODOMETRY} stamped with {name}; they are {gap / NANOSECONDS:.3g} s apart"
            )
        frames = (self.viewpoint.header.frame_id, odometry.header.frame_id)
        if frames[0] != frames[1]:
            return f"a viewpoint in the odometry's frame {frames[1]!r}, not {frames[0]!r}"
        return SensorSet(odometry, self.viewpoint, self.image if self._needs_image else None)


def _time(message: Any) -> int:
    return nanoseconds_of(message.header.stamp)
