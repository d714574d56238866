"""Finding a mesh's floors and stairs, for an agent of about the size of R2R-CE's."""

import numpy as np

from fsttta_nav.geometry import Floats
from fsttta_nav.sim.mesh.model import Mesh
from fsttta_nav.sim.terrain import CELL, NONE, STEPS, Terrain, link_cells

AGENT_HEIGHT = 1.5  # metres
MAX_STEP = 0.24  # metres; a steep stair's riser
BODY_HEIGHTS = (0.27, 0.6, 1.0, 1.4)  # metres above the floor at which walls are felt for
_LEVEL = 0.7  # the least upward part of a floor's normal: a slope of 45 degrees
_MAX_SURFACES = 48  # in one column
_SKIN = 0.01  # metres; a ray goes on from this far below a surface
# Modelled walls lie on round numbers, and a ray along one would be a matter of rounding.
_NUDGE = np.array([7e-4, 3e-4, 0.0])


def find_floors(mesh: Mesh) -> Terrain:
    """Return the level surfaces with headroom, linked where no wall or high step parts them."""
    centres = _surfaces(mesh)
    if not len(centres):
        return Terrain(centres, np.empty((0, len(STEPS)), np.int32))
    links = link_cells(centres, MAX_STEP)
    for link, step in enumerate(STEPS[:4]):
        cells = np.flatnonzero(links[:, link] != NONE)
        others, origins = links[cells, link], centres[cells] + _NUDGE
        origins[:, 2] = np.maximum(origins[:, 2], centres[others, 2])
        length = np.linalg.norm(step)
        shut = np.zeros(len(cells), bool)
        for height in BODY_HEIGHTS:
            shut |= mesh.blocked(
                origins + np.array([0, 0, height]), np.append(step / length, 0), length * CELL
            )
        links[cells[shut], link] = links[others[shut], 8 - link] = NONE
    return Terrain(centres, links)


def _surfaces(mesh: Mesh) -> Floats:
    """Drop a ray through every column, from one surface to the next."""
    low, high = np.ceil(mesh.bounds[:, :2] / CELL).astype(int)
    columns = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T * CELL
    points = np.column_stack([columns, np.full(len(columns), mesh.bounds[1, 2] + 2 * AGENT_HEIGHT)])
    floors = [points[:0]]
    for _ in range(_MAX_SURFACES):
        if not len(points):
            break
        hits = mesh.cast(points + _NUDGE - (0, 0, _SKIN), (0, 0, -1))
        met = hits.faces >= 0
        points, drops = points[met], hits.distances[met] + _SKIN
        points[:, 2] -= drops
        # Either side may be up: exported meshes wind their triangles both ways.
        level = np.abs(mesh.normals[hits.faces[met], 2]) >= _LEVEL
        floors.append(points[level & (drops >= AGENT_HEIGHT)])
    return np.concatenate(floors).round(4) + 0.0  # which turns -0.0 into 0.0
