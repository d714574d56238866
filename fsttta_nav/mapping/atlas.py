"""A map and its sightings for each storey that the robot has been on."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fsttta_nav.mapping.graph_map import GraphMap
from fsttta_nav.mapping.grid import Grid
from fsttta_nav.mapping.grid_map import GridMap
from fsttta_nav.mapping.maps import Map
from fsttta_nav.mapping.sightings import Sightings
from fsttta_nav.records import Pose
from fsttta_nav.sensing.free_space import HORIZON
from fsttta_nav.settings import WaypointSettings
from fsttta_nav.settings.learning import MAX_BUILDINGS

MAX_SHOTS = 2000  # in all, at about 55 kB each
_SAME_STOREY = 1.5  # metres of height


@dataclass(eq=False)
class Storey:
    """All that is known of one floor, in one frame. A graph spans all of a building's floors."""

    building: str
    frame: str
    height: float
    map: Map
    encoder: str  # whose vectors the sightings hold
    sightings: Sightings = field(default_factory=Sightings)
    covered: float = 0.0  # the share that all instructions together have seen


class Atlas:
    """The storeys, the least lately used first."""

    def __init__(self, settings: WaypointSettings, encoder: str) -> None:
        self.encoder = encoder
        self._is_graph, self._radius = settings.source == "graph", settings.robot_radius
        self.storeys: list[Storey] = []

    def blank(self, building: str, frame: str, pose: Pose) -> Storey:
        """Return an empty storey, which is not kept."""
        empty = GraphMap() if self._is_graph else GridMap(self._radius)
        return Storey(building, frame, pose.position[2], empty, self.encoder)

    def open(self, building: str, frame: str, pose: Pose) -> Storey:
        """Return the storey that a pose is on. A robot that drives off its edge begins another."""
        same = (
            each for each in self.storeys[::-1] if (each.building, each.frame) == (building, frame)
        )
        storey = next((each for each in same if self._holds(each, pose)), None)
        storey = storey or self.blank(building, frame, pose)
        self.storeys = [*(each for each in self.storeys if each is not storey), storey]
        return storey

    def forget(self, frame: str | None) -> int:
        """Drop the storeys in one frame, or all of them. Return how many shots they held."""
        dropped = [each for each in self.storeys if frame in (None, each.frame)]
        self.storeys = [each for each in self.storeys if each not in dropped]
        return sum(len(each.sightings.shots) for each in dropped)

    def trim(self) -> None:
        """Keep within the limits, by dropping what is oldest. Call it between instructions."""
        del self.storeys[:-MAX_BUILDINGS]
        excess = sum(len(each.sightings.shots) for each in self.storeys) - MAX_SHOTS
        for storey in self.storeys:
            shots = storey.sightings.shots
            if (count := min(excess, len(shots))) > 0:
                storey.covered *= 1 - count / len(shots)  # or it would deny what it has forgotten
                storey.map.forget_views(shots[:count], shots[count:])
                del shots[:count]
                excess -= count

    def state_dict(self, frames: Container[str] | None = None) -> list[dict[str, Any]]:
        """Return the storeys as tensors; with `frames`, only those in one of them."""
        return [
            {
                "building": each.building,
                "frame": each.frame,
                "height": float(each.height),
                "encoder": each.encoder,
                "covered": each.covered,
                "shots": each.sightings.state_dict(),
                **each.map.state_dict(),
            }
            for each in self.storeys
            if frames is None or each.frame in frames
        ]

    def load_state_dict(self, state: list[dict[str, Any]]) -> None:
        """Restore what `state_dict` returned."""
        self.storeys = []
        for saved in state:
            stored: Map
            if "grid" in saved:
                arrays = {name: each.numpy().copy() for name, each in saved["grid"].items()}
                stored = GridMap(self._radius, Grid.of(arrays))
            else:
                stored = GraphMap(saved["graph"])
            where = saved["building"], saved["frame"], saved["height"]
            sightings = Sightings.of(saved["shots"])
            self.storeys.append(
                Storey(*where, stored, saved["encoder"], sightings, saved["covered"])
            )

    def _holds(self, storey: Storey, pose: Pose) -> bool:
        if not isinstance(storey.map, GridMap):
            return self._is_graph
        is_level = abs(storey.height - pose.position[2]) < _SAME_STOREY
        has_room = storey.map.grid.has_room_for(np.array(pose.position), 2 * HORIZON)
        return not self._is_graph and is_level and has_room
