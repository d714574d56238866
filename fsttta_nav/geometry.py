"""Frames and angles: the only place where a convention is converted.

The package uses ROS conventions (REP 103): metres, radians, z up, and yaw counter-clockwise
from +x. Elevation is positive upwards. Matterport shares the axes, but measures its heading
clockwise from +y. Habitat and glTF have y up, and Habitat's agent faces -z.
"""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Position = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # x, y, z, w
Floats = NDArray[np.float64]
Angle = TypeVar("Angle", float, Floats)
# From a camera's body axes (x forward, z up) to its optical ones (z forward, y down).
OPTICAL_FROM_BODY: Floats = np.array([[0.0, -1, 0], [0, 0, -1], [1, 0, 0]])
_STOREY = 1.5  # metres of height beyond which a place is on another floor
_KERB, _STAIR_SLOPE = 0.3, 0.8  # the most that a walk can rise: at once, and for each metre


def wrap(angle: Angle) -> Angle:
    """Bring angles into [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi


def yaw_from_heading(heading: Angle) -> Angle:
    """Convert a Matterport heading to a yaw in [-pi, pi)."""
    return wrap(math.pi / 2 - heading)


# Matterport's 36 views: twelve headings, looking 30 degrees down, then level, then up.
MATTERPORT_YAWS: Floats = yaw_from_heading(np.arange(36.0) % 12 * (math.pi / 6))
MATTERPORT_ELEVATIONS: Floats = (np.arange(36.0) // 12 - 1) * (math.pi / 6)


def heading_from_yaw(yaw: Angle) -> Angle:
    """Convert a yaw to a Matterport heading in [0, 2 pi)."""
    return (math.pi / 2 - yaw) % math.tau


def from_y_up(points: Floats) -> Floats:
    """Convert points of shape (..., 3) from Habitat's or glTF's frame."""
    return points[..., [0, 2, 1]] * [1, -1, 1]


def to_y_up(points: Floats) -> Floats:
    """Undo `from_y_up`."""
    return points[..., [0, 2, 1]] * [1, 1, -1]


def yaw_from_habitat(rotation: Quaternion) -> float:
    """Return the yaw of a Habitat agent with the given rotation."""
    x, y, z, w = rotation
    return wrap(math.pi / 2 + yaw_from_quaternion((x, -z, y, w)))


def habitat_heading_from_yaw(yaw: float) -> float:
    """Return a Habitat agent's turn about +y, which R2R-CE's submissions call its heading."""
    return wrap(yaw - math.pi / 2)


def position_of(point: Floats) -> Position:
    """Turn an array of three values into a position."""
    x, y, z = point.tolist()
    return (x, y, z)


def unit_vectors(yaws: Floats) -> Floats:
    """Return (..., 2): the direction of each yaw, in plan."""
    return np.stack([np.cos(yaws), np.sin(yaws)], -1)


def yaw_between(origin: Position, target: Position) -> float:
    """Return the yaw that faces `target` from `origin`."""
    return math.atan2(target[1] - origin[1], target[0] - origin[0])


def bearing_in_words(bearing: float) -> str:
    """Describe a bearing in [-pi, pi] to the nearest degree."""
    degrees = round(math.degrees(bearing))
    if degrees % 180 == 0:
        return "behind" if degrees else "ahead"
    return f"{abs(degrees)} deg {'left' if degrees > 0 else 'right'}"


def directions_of(offsets: Floats) -> tuple[Floats, Floats]:
    """Return the yaws and elevations of offsets of shape (..., 3)."""
    x, y, z = offsets[..., 0], offsets[..., 1], offsets[..., 2]
    return np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))


def quaternion_from_yaw(yaw: float) -> Quaternion:
    """Return the rotation by `yaw` about z."""
    return (0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))


def yaw_from_quaternion(quaternion: Quaternion) -> float:
    """Return the yaw of the rotated x axis. The quaternion need not have unit length."""
    x, y, z, w = quaternion
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


def column_from_bearing(bearing: Angle, width: int) -> Angle:
    """Return where a bearing lies in an equirectangular image, with pixel centres at integers.

    The image's centre has bearing 0, and bearings grow to the left.
    """
    return (math.pi - bearing) / math.tau * width - 0.5


def row_from_elevation(elevation: Angle, height: int, field: float = math.pi) -> Angle:
    """Return where an elevation lies in such an image, which spans `field` round the horizon."""
    return (field / 2 - elevation) / field * height - 0.5


def pixel_directions(height: int, width: int) -> tuple[Floats, Floats]:
    """Return the elevation of each row, and the bearing of each column, of such an image."""
    rows, columns = np.arange(height) + 0.5, np.arange(width) + 0.5
    return math.pi / 2 - rows * math.pi / height, math.pi - columns * math.tau / width


def columns_to_world(yaw: float, width: int) -> int:
    """Return the roll, in columns, that moves a panorama's centre from `yaw` to yaw 0."""
    return -round(yaw / math.tau * width)


def on_the_same_level(offsets: Floats) -> NDArray[np.bool_]:
    """Return which offsets from the robot, (n, 3), rise no more than a straight walk could."""
    rise = np.minimum(_STOREY, _KERB + _STAIR_SLOPE * np.linalg.norm(offsets[:, :2], axis=1))
    return np.abs(offsets[:, 2]) <= rise
