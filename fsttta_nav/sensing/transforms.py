"""Rigid transforms, and the tree of them that /tf and /tf_static describe.

tf2_ros would serve the node, but a bag must replay to the same poses where there is no ROS.
"""

import math
from bisect import bisect_left, insort
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import Floats, Position, Quaternion, position_of, yaw_from_quaternion
from fsttta_nav.records import Pose

_KEPT = 10 * 10**9  # nanoseconds of each frame's history, as in tf2
_REWIND = 2 * 10**9  # a stamp this far behind its frame's newest begins a new history
_MAX_FRAMES, _MAX_SAMPLES = 1000, 10_000
_stamp = itemgetter(0)


@dataclass(frozen=True)
class Transform:
    """A child frame's pose in its parent."""

    position: Position = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (*self.position, *self.rotation))):
            raise InputError(f"the pose is not finite: {self.position}, {self.rotation}")
        if math.hypot(*self.rotation) < 1e-6:
            raise InputError("the pose's quaternion is all zeros")

    def __matmul__(self, inner: "Transform") -> "Transform":
        turn = Rotation.from_quat(self.rotation)
        return _transform(
            turn.apply(inner.position) + self.position, turn * Rotation.from_quat(inner.rotation)
        )

    def inverse(self) -> "Transform":
        """Return the parent's pose in the child."""
        back = Rotation.from_quat(self.rotation).inv()
        return _transform(-back.apply(self.position), back)

    def matrix(self) -> Floats:
        """Return the rotation, (3, 3), whose columns are the child's axes."""
        return Rotation.from_quat(self.rotation).as_matrix()

    def pose(self) -> Pose:
        """Return the position and the yaw."""
        return Pose(self.position, yaw_from_quaternion(self.rotation))

    def tilt(self) -> Floats:
        """Return the rotation, (3, 3), that is left when the yaw is taken out."""
        return Rotation.from_euler("z", -self.pose().yaw).as_matrix() @ self.matrix()


class NoTransformError(Exception):
    """Two frames are not joined at the time asked for."""


@dataclass
class _Link:
    parent: str
    static: bool
    history: list[tuple[int, Transform]]  # by stamp, in nanoseconds


class TransformTree:
    """Interpolates between samples, and lets the nearest hold for `tolerance` seconds beyond."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance = round(tolerance * 1e9)
        self._links: dict[str, _Link] = {}  # by child

    def add(self, parent: str, child: str, stamp: int, transform: Transform, static: bool) -> None:
        """Take one sample."""
        parent, child = parent.lstrip("/"), child.lstrip("/")
        link = self._links.get(child)
        if link is None and len(self._links) >= _MAX_FRAMES:
            return
        if not link or static or link.parent != parent or stamp < link.history[-1][0] - _REWIND:
            link = self._links[child] = _Link(parent, static, [])
        history = link.history
        insort(history, (stamp, transform), key=_stamp)
        old = bisect_left(history, history[-1][0] - _KEPT, key=_stamp)
        del history[: max(old, len(history) - _MAX_SAMPLES)]

    def forget_motion(self) -> None:
        """Drop all but the static transforms, which are sent only once."""
        self._links = {child: link for child, link in self._links.items() if link.static}

    def lookup(self, parent: str, child: str, stamp: int, interpolate: bool = True) -> Transform:
        """Return the pose of `child` in `parent`. Uninterpolated, a sample holds until the next."""
        upper, lower = self._ancestry(parent.lstrip("/")), self._ancestry(child.lstrip("/"))
        meeting = next((frame for frame in lower if frame in upper), None)
        if meeting is None:
            raise NoTransformError(
                f"a transform from {parent!r} to {child!r}; TF joins no such pair"
            )
        result = Transform()
        for frame in lower[: lower.index(meeting)]:
            result = self._at(frame, stamp, interpolate) @ result
        for frame in reversed(upper[: upper.index(meeting)]):
            result = self._at(frame, stamp, interpolate).inverse() @ result
        return result

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while link := self._links.get(frames[-1]):
            if link.parent in frames:
                raise NoTransformError(f"a TF tree without a loop; {link.parent!r} is in one")
            frames.append(link.parent)
        return frames

    def _at(self, frame: str, stamp: int, interpolate: bool) -> Transform:
        link = self._links[frame]
        after = bisect_left(link.history, stamp, key=_stamp)
        if 0 < after < len(link.history):
            (start, first), (end, second) = link.history[after - 1 : after + 1]
            if not interpolate:
                return second if stamp == end else first
            share = (stamp - start) / (end - start)
            turn = Slerp([0, 1], Rotation.from_quat([first.rotation, second.rotation]))(share)
            return _transform(
                np.array([1 - share, share]) @ [first.position, second.position], turn
            )
        nearest, transform = link.history[min(after, len(link.history) - 1)]
        if not link.static and abs(stamp - nearest) > self._tolerance:
            raise NoTransformError(
                f"a transform from {link.parent!r} to {frame!r} at the sensors' time; "
                f"the nearest is {abs(stamp - nearest) / 1e9:.3g} s off"
            )
        return transform


def _transform(position: Floats, rotation: Rotation) -> Transform:
    return Transform(position_of(position), tuple(rotation.as_quat().tolist()))
