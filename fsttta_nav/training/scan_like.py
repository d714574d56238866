"""Making a graph's neighbours look like the waypoints that a scan gives."""

import math
from collections.abc import Sequence

import numpy as np

from fsttta_nav.geometry import wrap, yaw_between
from fsttta_nav.records import Place
from fsttta_nav.sensing.waypoints import SEPARATION

_JITTER = 0.25  # metres
_DEAD_ENDS = 4  # tries at one place; those too close to another direction are left out
_DEAD_END_RANGE = (0.6, 2.25)  # metres


def as_if_scanned(
    here: Place, neighbours: Sequence[Place], random: np.random.Generator
) -> list[Place]:
    """Blur the neighbours' positions, hide their heights, and add corners that lead nowhere."""
    x, y, z = here.position
    seen = []
    for place in neighbours:
        east, north = (place.position[:2] + random.normal(0, _JITTER, 2)).tolist()
        seen.append(Place((east, north, z), place.id))
    yaws = [yaw_between(here.position, place.position) for place in seen]
    for number in range(random.integers(_DEAD_ENDS + 1)):
        yaw, length = random.uniform(-math.pi, math.pi), random.uniform(*_DEAD_END_RANGE)
        if all(abs(wrap(yaw - other)) >= SEPARATION for other in yaws):
            yaws.append(yaw)
            position = (x + length * math.cos(yaw), y + length * math.sin(yaw), z)
            seen.append(Place(position, f"{here.id} dead end {number}"))
    return seen
