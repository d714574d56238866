"""Showing an agent the 360 photograph that was taken where it stands."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from fsttta_nav.sensing.views import read_panorama, turn_panorama
from fsttta_nav.sim.world import Sight

_CACHED_PHOTOGRAPHS = 4


@dataclass(frozen=True)
class Photograph:
    """An equirectangular image file."""

    path: Path
    yaw: float  # where its centre column points


class PhotographSource:
    """Turns each photograph so that it is what a camera fixed to the agent would give."""

    def __init__(self, photographs: Mapping[str, Photograph]) -> None:
        self._photographs = photographs
        self._read = lru_cache(_CACHED_PHOTOGRAPHS)(read_panorama)

    def look(self, building: str, place_id: str, yaw: float) -> Sight:
        """Return a panorama whose centre column faces `yaw`."""
        photograph = self._photographs[place_id]
        return Sight(panorama=turn_panorama(self._read(photograph.path), photograph.yaw, yaw))
