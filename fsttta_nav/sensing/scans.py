"""Free space from a laser scan."""

import math

import numpy as np

from fsttta_nav.geometry import Floats, unit_vectors
from fsttta_nav.records import Pose, Scan
from fsttta_nav.sensing.free_space import HORIZON, FreeSpace
from fsttta_nav.settings.sensors import TURNING_RADII, WaypointSettings

_FILLING = math.radians(1)  # between the beams that stand for directions outside the scan
_THINNEST = 0.05  # metres; what is thinner can slip between a scanner's beams anyway


def free_space_from_scan(scan: Scan, pose: Pose, settings: WaypointSettings) -> FreeSpace:
    """Read a scan by REP 117: +Inf is clear up to range_max, -Inf too close, and NaN unknown.

    A finite range outside the scan's limits is unknown too, as is every direction outside it.
    """
    ranges = np.asarray(scan.ranges, np.float64)
    valid = (ranges >= scan.range_min) & (ranges <= scan.range_max) & (ranges > 0)
    ranges = np.select(
        [valid, ranges == np.inf, ranges == -np.inf],
        [ranges, scan.range_max, min(scan.range_min, _THINNEST)],
        np.nan,
    )
    step = abs(scan.angle_increment)
    swept: Floats = step * np.arange(len(ranges), dtype=np.float64)
    # A scanner that sweeps a whole turn leaves one step, which rounding may widen a little.
    outside = np.arange(swept[-1] + 1.5 * step, math.tau - step / 2, _FILLING)
    swept = np.append(swept, outside)
    ranges = np.append(np.minimum(ranges, HORIZON), np.full(len(outside), np.nan))

    angles = scan.angle_min + math.copysign(1, scan.angle_increment) * swept
    beams = unit_vectors(
        settings.scanner_yaw + (-angles if settings.scanner_upside_down else angles)
    )
    mount = np.array([settings.scanner_x, settings.scanner_y])
    unknown = np.isnan(ranges)
    # An unknown beam ends where it leaves the circle that the robot needs to turn in.
    along = beams[unknown] @ mount
    room = (TURNING_RADII * settings.robot_radius) ** 2 - mount @ mount
    ranges[unknown] = np.maximum(np.sqrt(along**2 + room) - along, _across_gaps(swept, ranges))
    return FreeSpace(mount + ranges[:, None] * beams, pose, settings.robot_radius)


def _across_gaps(angles: Floats, ranges: Floats) -> Floats:
    """For each NaN, return how far the good beams on its two sides stay close together."""
    lost, good = np.flatnonzero(np.isnan(ranges)), np.flatnonzero(~np.isnan(ranges))
    if len(good) < 2:
        return np.zeros(len(lost))
    following = np.searchsorted(good, lost)
    before, after = good[following - 1], good[following % len(good)]
    width = np.maximum((angles[after] - angles[before]) % math.tau, 1e-9)
    return np.minimum(np.minimum(ranges[before], ranges[after]), _THINNEST / width)
