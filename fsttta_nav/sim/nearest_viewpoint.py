"""Showing an agent in continuous space what is stored for the nearest Matterport viewpoint."""

import numpy as np

from fsttta_nav.records import Pose
from fsttta_nav.sim.graph import Graph
from fsttta_nav.sim.world import Sight, ViewSource

_TRIPOD = 1.5  # metres from the floor to a viewpoint
_WEIGHTS = (1, 1, 2)  # a viewpoint on another storey must not win


class NearestViewpoint:
    """Turns a view source for one building's graph into one for any pose on its floors."""

    def __init__(self, building: str, graph: Graph, source: ViewSource) -> None:
        self._building, self._source, self._ids = building, source, list(graph.places)
        self._floors = np.array([each.position for each in graph.places.values()]) - (0, 0, _TRIPOD)

    def __call__(self, pose: Pose) -> Sight:
        """Return the nearest viewpoint's sight."""
        gaps = np.linalg.norm((self._floors - pose.position) * _WEIGHTS, axis=1)
        return self._source.look(self._building, self._ids[gaps.argmin()], pose.yaw)
