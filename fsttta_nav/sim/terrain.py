"""Floors as a grid with any number of storeys: walking, seeing and measuring along them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from fsttta_nav.geometry import Floats, Position, unit_vectors

CELL = 0.1  # metres; cell (i, j) is centred on (i, j) times this
NONE = -1
# Link k leads to the column that lies STEPS[k] away, so link 8 - k leads back.
STEPS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_STRIDE = CELL / 2  # so that a line never skips a cell
_HEIGHT_WEIGHT = 2.0  # in a search for the nearest cell, another storey must not win

Cells = NDArray[np.int32]


def link_cells(centres: Floats, max_step: float) -> Cells:
    """Return (cells, 9): the cell in each adjacent column that is within `max_step` of height."""
    spread = np.column_stack([np.rint(centres[:, :2] / CELL) * 2 * max_step, centres[:, 2]])
    tree = KDTree(spread)
    found = np.column_stack(
        [
            tree.query(spread + np.append(step, 0) * 2 * max_step, distance_upper_bound=max_step)[1]
            for step in STEPS
        ]
    )
    return np.where(found < len(centres), found, NONE).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Terrain:
    """Square cells of floor, each linked to those that can be stepped to."""

    centres: Floats  # (cells, 3)
    links: Cells  # (cells, 9), by STEPS; NONE where the way is shut

    def __len__(self) -> int:
        return len(self.centres)

    def keep(self, kept: NDArray[np.bool_]) -> "Terrain":
        """Return a part of the terrain."""
        numbers = np.append(np.where(kept, np.cumsum(kept) - 1, NONE), NONE).astype(np.int32)
        return Terrain(self.centres[kept], numbers[self.links[kept]])

    def eroded(self, rings: int = 1) -> "Terrain":
        """Return the terrain without that many rings of its outermost cells."""
        terrain = self
        for _ in range(rings):
            terrain = terrain.keep((terrain.links != NONE).all(1))
        return terrain

    def nearest(self, positions: Floats) -> Cells:
        """Return the cell nearest to each of some positions, (..., 3)."""
        return np.asarray(self._tree.query(positions * [1, 1, _HEIGHT_WEIGHT])[1], np.int32)

    def trace(self, origin: Position, yaws: Floats, length: float) -> tuple[Floats, Cells]:
        """Follow straight lines in plan, up and down stairs, from a position on the terrain.

        Return distances along them, (samples,), and the cell at each, (samples, yaws). From where
        a line leaves the terrain, its cells are NONE.
        """
        distances = np.linspace(0, length, math.ceil(length / _STRIDE) + 1)
        columns = np.rint((origin[:2] + distances[:, None, None] * unit_vectors(yaws)) / CELL)
        moves = (np.diff(columns, axis=0) @ [3, 1] + 4).astype(int)
        cells = np.full((len(distances), len(yaws)), NONE, np.int32)
        cells[0] = self.nearest(np.append(columns[0, 0] * CELL, origin[2]))
        for sample, move in enumerate(moves):
            cells[sample + 1] = self._links_or_none[cells[sample], move]
        return distances, cells

    def distances_to(self, goals: Cells) -> Floats:
        """Return each cell's geodesic distance to the nearest goal; inf without a way."""
        return dijkstra(self._lengths, indices=goals, min_only=True)

    def parts(self) -> Cells:
        """Label the cells by the connected part that they belong to."""
        return connected_components(self._lengths, directed=False)[1]

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.centres * [1, 1, _HEIGHT_WEIGHT])

    @cached_property
    def _links_or_none(self) -> Cells:
        """The links with a last row, which NONE indexes, and which leads nowhere."""
        return np.vstack([self.links, np.full((1, len(STEPS)), NONE, np.int32)])

    @cached_property
    def _lengths(self) -> csr_matrix:
        # With knight's moves, a straight line is overestimated by 3% at most, and not by 8%.
        straight, diagonal = (1, 3, 5, 7), (0, 2, 6, 8)
        ends = [self.links[:, each] for each in straight + diagonal]
        ends += [
            self._links_or_none[self.links[:, first], second]
            for first in straight
            for second in diagonal
            if STEPS[first] @ STEPS[second] == 1
        ]
        targets = np.column_stack(ends)
        rows, slots = np.nonzero(targets != NONE)
        columns = targets[rows, slots]
        lengths = np.linalg.norm(self.centres[rows] - self.centres[columns], axis=1)
        return csr_matrix((lengths, (rows, columns)), (len(self), len(self)))
