"""A stand-in for a building whose mesh is not at hand: corridors round a graph's edges."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel, FiniteFloat

from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.geometry import Floats, Position, from_y_up
from fsttta_nav.sim.continuous_world import SCAN_RANGE
from fsttta_nav.sim.terrain import CELL, NONE, Terrain, link_cells

HALF_WIDTH = 0.5  # metres
_STOREY_GAP = 1.0  # metres; corridors that cross with less between them are one floor
_MAX_STEP = 0.45  # metres between adjacent cells, which may belong to different flights
_MAX_EDGE, _MAX_EDGES = 30.0, 20_000


class _Edge(BaseModel):
    start_coor: tuple[FiniteFloat, FiniteFloat, FiniteFloat]
    end_coor: tuple[FiniteFloat, FiniteFloat, FiniteFloat]


class _HabitatGraph(BaseModel):
    edges: dict[str, _Edge]


def read_habitat_edges(path: Path) -> Floats:
    """Return the ends of a Habitat graph's edges, (edges, 2, 3), with z up."""
    edges = read_json(path, _HabitatGraph).edges.values()
    if not 0 < len(edges) <= _MAX_EDGES:
        raise InputError(f"{path} has {len(edges)} edges; it needs 1 to {_MAX_EDGES}")
    ends = from_y_up(np.array([[edge.start_coor, edge.end_coor] for edge in edges]))
    if np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1).max() > _MAX_EDGE:
        raise InputError(f"{path} has an edge of over {_MAX_EDGE:g} m; the unit must be metres")
    return ends


def corridor_terrain(edges: Floats) -> Terrain:
    """Lay floor within HALF_WIDTH of each edge, (2, 3), at the height of the nearest edge."""
    rows = np.concatenate([_cells_round(*ends) for ends in edges])
    rows = rows[np.lexsort((rows[:, 3], rows[:, 1], rows[:, 0]))]
    chosen = []
    while len(rows):  # each round takes one storey from every column
        first = np.append(True, (np.diff(rows[:, :2], axis=0) != 0).any(1))
        chosen.append(rows[first, :3])
        rows = rows[np.abs(rows[:, 2] - chosen[-1][np.cumsum(first) - 1, 2]) > _STOREY_GAP]
    centres = np.concatenate(chosen)
    return Terrain(centres, link_cells(centres, _MAX_STEP))


class CorridorSite:
    """Its scan follows the floor up and down stairs, and returns from the corridors' sides."""

    def __init__(self, edges: Floats) -> None:
        self.walkable = corridor_terrain(edges)

    def ranges(self, position: Position, yaws: Floats) -> Floats:
        """Return how far the floor goes on along each yaw."""
        distances, cells = self.walkable.trace(position, yaws, SCAN_RANGE)
        beyond = np.append((distances[:-1] + distances[1:]) / 2, np.inf)
        return beyond[(cells != NONE).sum(0) - 1]


def _cells_round(start: Floats, end: Floats) -> Floats:
    """Return (cells, 4): each centre, and its distance from the edge in plan."""
    low = np.floor((np.minimum(start, end) - HALF_WIDTH) / CELL).astype(int)
    high = np.ceil((np.maximum(start, end) + HALF_WIDTH) / CELL).astype(int) + 1
    points = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T * CELL
    span = end - start
    shares = ((points - start[:2]) @ span[:2] / np.maximum(span[:2] @ span[:2], 1e-9)).clip(0, 1)
    nearest = start + shares[:, None] * span
    gaps = np.linalg.norm(points - nearest[:, :2], axis=1)
    return np.column_stack([points, nearest[:, 2], gaps])[gaps <= HALF_WIDTH]
