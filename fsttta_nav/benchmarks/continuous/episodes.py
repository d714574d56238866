"""Episodes in continuous space, and their metrics. See docs/benchmarks.md."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from fsttta_nav.benchmarks.scoring.metrics import SUCCESS_RADIUS, Truth, normalized_warping
from fsttta_nav.geometry import Floats, Position
from fsttta_nav.records import Instruction
from fsttta_nav.sim.continuous_world import Site
from fsttta_nav.sim.house.layout import Room
from fsttta_nav.sim.terrain import CELL, Terrain

THRESHOLD = 0.3  # metres past the middle of a wall at which the agent is in a room

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Episode:
    """One instruction. Positions are on the floor, with z up."""

    instruction: Instruction
    start: Position
    yaw: float
    goal: Position | Room | None = None  # None where there is no ground truth
    reference: Floats | None = None  # (points, 3), the dense path for nDTW
    absent: bool = False  # the target is known not to be in the building


@dataclass(frozen=True)
class Episodes:
    """Episodes, and the buildings that they are played in."""

    episodes: tuple[Episode, ...]
    sites: Mapping[str, Site]
    files: tuple[Path, ...] = ()
    scanned: bool = False  # Matterport3D's buildings, which have captions, and baked-in light


def goal_distances(terrain: Terrain, goal: Position | Room, points: Floats) -> Floats:
    """Return the geodesic distance from each point, (n, 3), to a goal; inf without a way."""
    cells = terrain.nearest(points)
    off_the_floor = np.linalg.norm(points - terrain.centres[cells], axis=1)
    return _field(terrain, goal)[cells] + np.where(off_the_floor > CELL, off_the_floor, 0.0)


def path_truth(terrain: Terrain, goal: Position | Room, path: Floats) -> Truth:
    """Judge a path, (points, 3)."""
    to_goal = goal_distances(terrain, goal, path)
    arrived = goal.holds(path, THRESHOLD) if isinstance(goal, Room) else to_goal < SUCCESS_RADIUS
    return Truth(path, arrived, to_goal, float(to_goal[0]))


def score_path(terrain: Terrain, episode: Episode, path: Floats, stopped: bool) -> dict[str, float]:
    """Return the metrics of a path, (points, 3): `tl` and `ne` in metres, the rest fractions."""
    steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
    if (goal := episode.goal) is None:
        return {"tl": float(steps.sum())}
    truth = path_truth(terrain, goal, path)
    scores = truth.score(stopped)
    if not np.isfinite(truth.distances[[0, -1]]).all():
        name = episode.instruction.id
        _log.warning("episode %r fails, since no floor leads to its goal in this world", name)
        nearest = terrain.centres[_field(terrain, goal).argmin()]
        scores |= {"sr": 0.0, "spl": 0.0, "ne": math.dist(path[-1], nearest)}
    if episode.reference is not None:
        costs = cdist(path[np.append(True, steps > 0)], episode.reference)
        ndtw = normalized_warping(costs)
        scores |= {"ndtw": ndtw, "sdtw": scores["sr"] * ndtw}
    return scores


@lru_cache(8)
def _field(terrain: Terrain, goal: Position | Room) -> Floats:
    if isinstance(goal, Room):
        cells = np.flatnonzero(goal.holds(terrain.centres, THRESHOLD)).astype(np.int32)
        return terrain.distances_to(cells)
    return terrain.distances_to(terrain.nearest(np.array([goal])))
