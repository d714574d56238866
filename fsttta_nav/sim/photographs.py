"""Showing an agent the 360 photograph that was taken where it stands."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from fsttta_nav.records import Image
from fsttta_nav.sensing.views import turn_panorama
from fsttta_nav.sim.shifts import PixelShift
from fsttta_nav.sim.world import Sight

_CACHED_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Photograph:
    """An equirectangular image, which is read when it is needed."""

    read: Callable[[], Image]
    yaw: float  # where its centre column points


class PhotographSource:
    """Turns each photograph so that it is what a camera fixed to the agent would give."""

    def __init__(
        self, photographs: Mapping[tuple[str, str], Photograph], shift: PixelShift | None = None
    ) -> None:
        """Take the photographs by building and viewpoint."""
        self._photographs, self._shift = photographs, shift
        self._cache: OrderedDict[tuple[str, str, int], Image] = OrderedDict()

    def look(self, building: str, place_id: str, yaw: float) -> Sight:
        """Return a panorama whose centre column faces `yaw`."""
        photograph, shift = self._photographs[building, place_id], self._shift
        key = building, place_id, shift.variant if shift else 0
        if key not in self._cache:
            self._cache[key] = shift(photograph.read()) if shift else photograph.read()
        self._cache.move_to_end(key)
        panorama = turn_panorama(self._cache[key], photograph.yaw, yaw)
        while sum(each.nbytes for each in self._cache.values()) > _CACHED_BYTES:
            self._cache.popitem(last=False)
        return Sight(panorama=panorama)
