"""The newest sensor messages, and whether they are fit for a decision."""

from collections.abc import Callable, Iterable
from typing import Any

from scipy.spatial.transform import Rotation

from fsttta_nav.geometry import OPTICAL_FROM_BODY
from fsttta_nav.ros import topics
from fsttta_nav.ros.convert.from_messages import NANOSECONDS, time_of
from fsttta_nav.ros.inputs.localization import Fix, PoseTrack, gap_between
from fsttta_nav.ros.inputs.snapshot import Snapshot
from fsttta_nav.sensing.transforms import NoTransformError, Transform
from fsttta_nav.settings import NodeSettings

AT_REST = "a frame captured after the robot has come to rest"
_BODY_IN_OPTICAL = Transform(rotation=tuple(Rotation.from_matrix(OPTICAL_FROM_BODY).as_quat()))
_SAME_POSE = 0.1  # metres, and radians


class Synchronizer:
    """Keeps each topic's newest message. `describe` puts a silent topic into words."""

    def __init__(self, settings: NodeSettings, describe: Callable[[str], str] = str) -> None:
        self._settings, self._describe = settings, describe
        self.track = PoseTrack(settings)
        self.messages: dict[str, Any] = {}  # by topic
        self.not_before = 0  # nanoseconds; older data shows where the robot used to be
        self._needed = topics.needed_topics(settings)
        self._lenses = topics.lens_topics(settings.camera)
        self._images = topics.image_topics(settings.camera) if settings.use_camera else []
        self._old_fix: Fix | None = None

    def begin(self, not_before: int) -> None:
        """Want new messages of every kind, stamped from `not_before`, except for calibrations."""
        self.messages = {name: each for name, each in self.messages.items() if name in self._lenses}
        self._old_fix = self.track.fixes[-1] if self.track.fixes else None
        self.not_before = not_before
        self.track.expect_a_step()

    def fault(self, now: int | None) -> str:
        """Say what keeps the inputs from being used even at rest, if anything does."""
        fixes, limit = self.track.fixes, self._settings.max_data_age
        stamps = {
            name: time_of(self.messages[name]) for name in self._timely() if name in self.messages
        }
        if fixes and not self.track.problem:
            stamps = {topics.ODOMETRY: fixes[-1].stamp} | stamps
        for name, stamp in stamps.items():
            if now is not None and limit and abs(lag := (now - stamp) / NANOSECONDS) > limit:
                return self._clock_fault(name, lag, now)
        if self.track.problem:
            return self.track.problem
        missing = [name for name in self._needed if name not in self.messages]
        if not fixes or fixes[-1] is self._old_fix:
            missing.insert(0, topics.ODOMETRY)
        if missing:
            return self._new_message_on(missing)
        try:
            self._mounts(self._needed)
        except NoTransformError as error:
            return str(error)
        return ""

    def look(self, now: int | None, at_rest: bool = True) -> Snapshot | str:
        """Return the messages for a decision, or else what is being waited for."""
        if fault := self.fault(now):
            return fault
        captured = {name: self._capture_time(name) for name in self._timely()}
        newest = {topics.ODOMETRY: self.track.fixes[-1].stamp} | captured
        if stale := [name for name, stamp in newest.items() if stamp < self.not_before]:
            return self._new_message_on(stale)
        # A viewpoint is in the world frame, so one from any time since the robot arrived holds.
        timed = [name for name in captured if name != topics.VIEWPOINT] or list(captured)
        settled = self.track.last_motion + self._settings.settle_time * NANOSECONDS
        if at_rest and any(captured[name] < settled for name in timed):
            return AT_REST
        fix = self.track.nearest(captured[timed[0]])
        for name in timed:
            own = self.track.nearest(captured[name])
            if (
                gap := abs(own.stamp - captured[name]) / NANOSECONDS
            ) > self._settings.sync_tolerance:
                return f"{topics.ODOMETRY} stamped with {name}; they are {gap:.3g} s apart"
            if (
                at_rest
                and max(gap_between(fix.transform.pose(), own.transform.pose())) > _SAME_POSE
            ):
                return AT_REST
        viewpoint = self.messages.get(topics.VIEWPOINT)
        if viewpoint is not None and viewpoint.header.frame_id != fix.frame:
            return f"a viewpoint in the frame {fix.frame!r}, not {viewpoint.header.frame_id!r}"
        return Snapshot(fix, dict(self.messages), self._mounts(self._needed))

    def glance(self) -> Snapshot | None:
        """Return the newest frames, for a preview, which needs no pose."""
        if not self._images or not {*self._images, *self._lenses} <= self.messages.keys():
            return None
        fix = self.track.fixes[-1] if self.track.fixes else Fix(0, "", Transform())
        try:
            return Snapshot(fix, dict(self.messages), self._mounts(self._images))
        except NoTransformError:
            return None

    def _timely(self) -> list[str]:
        return [name for name in self._needed if name not in self._lenses]

    def _capture_time(self, topic: str) -> int:
        delayed = topic in self._images or topic == topics.DEPTH
        return time_of(self.messages[topic]) - delayed * round(
            self._settings.camera.delay * NANOSECONDS
        )

    def _new_message_on(self, names: Iterable[str]) -> str:
        return f"a new message on {' and '.join(map(self._describe, names))}"

    def _clock_fault(self, topic: str, lag: float, now: int) -> str:
        cause = (
            "the sensor has stopped, or there is a clock mismatch" if lag > 0 else "clock mismatch"
        )
        remedy = "nothing has come on /clock" if not now else "check use_sim_time and clock sync"
        return (
            f"a current message on {self._describe(topic)}; the newest is {abs(lag):.0f} s "
            f"{'behind' if lag > 0 else 'ahead of'} the node's clock ({cause}: {remedy})"
        )

    def _mounts(self, names: Iterable[str]) -> dict[str, Transform]:
        mounts: dict[str, Transform] = {}
        for name in names if self._settings.mount_source == "tf" else ():
            if name in self._images or name == topics.SCAN:
                frame, stamp = self.messages[name].header.frame_id, self._capture_time(name)
                mounts[name] = self.track.tree.lookup(self._settings.robot_frame, frame, stamp)
                # CameraInfo defines a calibrated camera's frame as optical, whatever its name.
                if name != topics.SCAN and (self._lenses or "optical" in frame):
                    mounts[name] @= _BODY_IN_OPTICAL
        return mounts
