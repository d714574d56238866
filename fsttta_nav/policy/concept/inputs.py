"""The concept policy's input adapter: from a map and its views to one row for each place."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fsttta_nav.geometry import Floats, directions_of, wrap
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Views

GEOMETRY_WIDTH = 24
# The columns that say how far to the left a place lies: as last seen, and from the start.
LEFTWARD_COLUMNS = [20, 6]
ROUTE_COLUMN, VISITED_COLUMN, STEPS_COLUMN, STRIDE_COLUMN = 4, 12, 17, 22
STRIDE_UNIT = 3.0  # metres
_FACING_SPREAD = math.radians(25)  # how fast a view's weight falls as it turns from a place
_FAR = 40.0  # metres; stands in for longer routes, and for none


@dataclass(frozen=True, eq=False)
class MapInputs:
    """A batch of maps, padded to the largest."""

    concepts: Tensor  # (maps, places, 2, concepts): seen towards each place, and around it
    geometry: Tensor  # (maps, places, GEOMETRY_WIDTH)
    distances: Tensor  # (maps, places, places), metres
    present: Tensor  # (maps, places), false for padding
    current: Tensor  # (maps,), the place that the robot is at

    @staticmethod
    def join(singles: Sequence["MapInputs"], device: torch.device) -> "MapInputs":
        """Make one batch, on `device`, from batches of one."""
        size = max(single.present.shape[1] for single in singles)
        distances = singles[0].distances.new_zeros(len(singles), size, size)
        for row, single in zip(distances, singles, strict=True):
            count = single.present.shape[1]
            row[:count, :count] = single.distances[0]
        parts = (
            pad_sequence([single.concepts[0] for single in singles], batch_first=True),
            pad_sequence([single.geometry[0] for single in singles], batch_first=True),
            distances,
            pad_sequence([single.present[0] for single in singles], batch_first=True),
            torch.cat([single.current for single in singles]),
        )
        return MapInputs(*(part.to(device) for part in parts))


class MapDescriber:
    """Gathers one instruction's views, and describes each place by those that bear on it."""

    def __init__(self) -> None:
        self._views: list[Tensor] = []
        self._weights: Floats = np.zeros((0, 2, 0))  # (places, towards and around, views)
        # How each place was last seen: the turn's sine and cosine, the length and the rise.
        self._approach: Floats = np.zeros((0, 4))
        self._start_yaw = 0.0

    def describe(self, places: TopologicalMap, views: Views, yaw: float) -> MapInputs:
        """Add the views from the map's current place, where the robot faces `yaw`."""
        if not self._views:
            self._start_yaw = yaw
        self._views.append(views.features)
        self._add_sightings(places, views, yaw)
        device = views.features.device
        totals = self._weights.sum(axis=2, keepdims=True)
        weights = self._weights / np.maximum(totals, 1e-9)

        def tensor(values: Floats) -> Tensor:
            return torch.from_numpy(values.astype(np.float32)).to(device)[None]

        return MapInputs(
            # The root keeps a concept that one view in eight shows from fading away.
            concepts=(tensor(weights) @ torch.cat(self._views)).sqrt(),
            geometry=tensor(self._geometry(places, yaw)),
            distances=tensor(np.minimum(places.distances, _FAR)),
            present=torch.ones(1, len(places.places), dtype=torch.bool, device=device),
            current=torch.tensor([places.current], device=device),
        )

    def _add_sightings(self, places: TopologicalMap, views: Views, yaw: float) -> None:
        known, _, old = self._weights.shape
        weights = np.zeros((len(places.places), 2, old + len(views.yaws)))
        weights[:known, :, :old] = self._weights
        approach = np.zeros((len(places.places), 4))
        approach[:known] = self._approach

        neighbours = np.array(places.neighbours, np.int64)
        offsets = places.positions[neighbours] - places.positions[places.current]
        bearings, _ = directions_of(offsets)
        away = wrap(bearings[:, None] - views.yaws) / _FACING_SPREAD
        weights[neighbours, 0, old:] = np.exp(-0.5 * away**2)

        # An unvisited place borrows the surroundings of the places that it was seen from.
        unvisited = ~places.visited[neighbours]
        weights[neighbours[unvisited], 1, old:] = 1.0
        weights[places.current, 1, :old] = 0.0
        weights[places.current, 1, old:] = 1.0

        turns, lengths = bearings - yaw, np.linalg.norm(offsets, axis=1)
        sightings = np.array([np.sin(turns), np.cos(turns), lengths / STRIDE_UNIT, offsets[:, 2]]).T
        approach[neighbours[unvisited]] = sightings[unvisited]
        self._weights, self._approach = weights, approach

    def _geometry(self, places: TopologicalMap, yaw: float) -> Floats:
        """Lay out each place relative to the robot and to the start. Nothing is absolute."""
        columns: list[Floats] = []
        for origin, facing in ((places.current, yaw), (0, self._start_yaw)):
            offsets = places.positions - places.positions[origin]
            bearings = np.arctan2(offsets[:, 1], offsets[:, 0]) - facing
            straight = np.minimum(np.linalg.norm(offsets, axis=1), _FAR)
            elsewhere = straight > 0
            columns += [
                np.sin(bearings) * elsewhere,
                np.cos(bearings) * elsewhere,
                np.clip(offsets[:, 2] / 1.5, -4, 4),
                straight / 6,
                np.minimum(places.distances[origin], _FAR) / 6,
                np.minimum(places.hops[origin], 15) / 3,
            ]
        flags = np.zeros((8, len(places.places)))
        flags[0] = places.visited
        flags[1, places.neighbours] = 1.0
        flags[2, places.current] = 1.0
        flags[3, 0] = 1.0
        flags[4] = np.minimum(places.visit_steps, 15) / 5
        flags[5] = min(places.steps, 15) / 5
        flags[6] = places.steps == 1
        flags[7] = places.visited & (places.visit_steps == places.steps - 1)
        return np.concatenate([columns, flags, np.clip(self._approach.T, -4, 4)]).T
