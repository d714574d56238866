"""What a camera has seen of a grid, and what it would see from elsewhere.

A search cares for surfaces, since things stand against walls or are obstacles themselves. So a
line of sight counts fully for the block where it ends, and less for the floor on its way.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from fsttta_nav.geometry import Floats, unit_vectors
from fsttta_nav.mapping.grid import BLOCK, CELL, Cells, Grid
from fsttta_nav.records import Mask, Shot

SIGHT = 7.0  # metres, beyond which nothing counts as seen
SEEN = 0.5  # from which a block counts as covered
SECTORS = 72  # directions round a viewpoint, counter-clockwise from world yaw 0
SECTOR_YAWS: Floats = np.arange(SECTORS) * math.tau / SECTORS
_IN_PASSING = 2.5  # metres that are added for a block in which a line of sight does not end
GLANCE = 0.45  # how well the first pass through a building sees it
_REMEMBERED = 0.4  # what an earlier search's look is worth, since things move
_UNKNOWN_WORTH = 0.5  # of a block that may be a surface, floor that leads on, or nothing
_METRES: Floats = CELL * np.arange(round(SIGHT / CELL), dtype=np.float64)

Seen = NDArray[np.float32]  # by block, from 0 to 1


def sharpness(metres: Floats) -> Floats:
    """Return how well a thing is seen from a distance, from 0 to 1."""
    return np.interp(metres, (0, 0.3, 0.8, 2.0, 4.0, SIGHT + 1), (0.6, 0.6, 1, 1, 0.65, 0))


@dataclass(frozen=True, eq=False)
class Prospects:
    """What lines of sight would add to the coverage: one entry for each line and block."""

    viewpoints: Cells  # (entries,): which one the line starts at
    sectors: Cells  # (entries,)
    blocks: Cells  # (entries,), flat
    gains: Floats  # (entries,)


class Sightlines:
    """Lines of sight through a grid as it is now."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        # Thicker walls have no gaps between a scan's far returns.
        self._walls = cv2.dilate(grid.obstacles.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        self._unknown = grid.unknown

    def cover(self, eye: Floats, yaw: float, half_field: float) -> None:
        """Note that the camera has seen one sector."""
        yaws = yaw + np.linspace(-half_field, half_field, 2 + int(math.degrees(2 * half_field)))
        cells, lengths = self._cast(eye[None, :2], yaws)
        steps = np.arange(len(_METRES))
        is_end = (steps >= lengths[..., None] - BLOCK) & (lengths[..., None] < len(_METRES))
        quality = np.where(is_end, sharpness(_METRES), sharpness(_METRES + _IN_PASSING))
        lit = steps < lengths[..., None]
        blocks = self._blocks_of(cells[lit])
        for seen in (self._grid.seen_lately, self._grid.seen_ever):
            np.maximum.at(seen.ravel(), blocks, quality[lit].astype(np.float32))

    def cover_spots(self, eye: Floats, offsets: Floats) -> None:
        """Note what depth shows to have been seen, as over a table that ends a line of sight."""
        offsets = offsets[np.isfinite(offsets[:, 0]), :2]
        blocks = tuple((self._grid.cells_of(eye[:2] + offsets) // BLOCK).T)
        quality = sharpness(np.hypot(*offsets.T)).astype(np.float32)
        # The block may also hold the wall's other side, so this is never more than a glance.
        for seen in (self._grid.seen_lately, self._grid.seen_ever):
            np.maximum.at(seen, blocks, quality.clip(0, GLANCE))

    def prospects(self, eyes: Floats, seen: Seen, enough: float = 1.0) -> Prospects:
        """Say what a look round from each eye, (n, 2), would add to blocks not seen `enough`."""
        cells, lengths = self._cast(eyes, SECTOR_YAWS)
        eye, sector = np.nonzero((lengths > 0) & (lengths < len(_METRES)))
        step = lengths[eye, sector] - 1
        strides = np.arange(0, len(_METRES), 2 * BLOCK)
        unknown = self._unknown.take(cells[..., strides]) & (strides < lengths[..., None])
        # A line that has gone far through the unknown has most likely met a wall.
        *dark, stride = np.nonzero(unknown & (unknown.cumsum(2, dtype=np.int8) <= 3))
        quality = sharpness(np.append(_METRES[step], _METRES[strides[stride]] + _IN_PASSING))
        worth = np.repeat([1.0, _UNKNOWN_WORTH], [len(step), len(stride)])
        eye, sector = np.append(eye, dark[0]), np.append(sector, dark[1])
        blocks = self._blocks_of(cells[eye, sector, np.append(step, strides[stride])])
        gains = worth * (quality.clip(0, enough) - seen.take(blocks)) / enough
        return Prospects(*(each[gains > 0] for each in (eye, sector, blocks, gains)))

    def seen(self, trusts_memory: bool) -> Seen:
        """Return how well each block counts as seen."""
        ever, lately = self._grid.seen_ever, self._grid.seen_lately
        return ever if trusts_memory else np.maximum(lately, _REMEMBERED * ever)

    def wanting(self, seen: Seen, enough: float) -> Seen:
        """Return, by block, roughly how much is left to be seen there."""
        return np.asarray(self._edges * (1 - seen / enough).clip(0), np.float32)

    def share(self, reachable: Mask, lately: bool) -> float:
        """Return how much is covered of the surfaces and openings beside some blocks."""
        beside = cv2.dilate(reachable.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        edges = self._edges & beside
        seen = self._grid.seen_lately if lately else self._grid.seen_ever
        return float((seen[edges] >= SEEN).mean()) if edges.any() else 0.0

    def obstructions(self, eyes: Floats, spot: Floats) -> Floats:
        """Return for each eye, (n, 2), the metres of obstacle on its line to a spot."""
        shares = np.linspace(0, 1, 40)[:, None]
        cells = self._grid.cells_of(eyes[:, None] + shares * (spot[:2] - eyes)[:, None])
        shut = (self._walls | self._unknown)[cells[..., 0], cells[..., 1]]
        return shut.mean(1) * np.hypot(*(eyes - spot[:2]).T)

    @property
    def _edges(self) -> Mask:
        """The blocks in which known floor meets a surface or the unknown."""
        shut = self._walls | self._unknown
        return _any_in_block(shut) & _any_in_block(~shut)

    def _cast(self, eyes: Floats, yaws: Floats) -> tuple[Cells, Cells]:
        """Return the flat cells along each line, (eyes, yaws, steps), and how many are in sight."""
        width, height = self._walls.shape
        offsets = np.rint(unit_vectors(yaws)[:, None] * _METRES[:, None] / CELL).astype(np.int32)
        starts = self._grid.cells_of(eyes).astype(np.int32)[:, None, None]
        cells = (starts[..., 0] + offsets[..., 0]).clip(0, width - 1) * height
        cells += (starts[..., 1] + offsets[..., 1]).clip(0, height - 1)
        shut = self._walls.take(cells)
        shut[..., :2] = False  # a robot may stand in a thickened wall
        return cells, np.where(shut.any(2), shut.argmax(2), len(_METRES))

    def _blocks_of(self, cells: Cells) -> Cells:
        x, y = np.divmod(cells, self._walls.shape[1])
        return x // BLOCK * (self._walls.shape[1] // BLOCK) + y // BLOCK


def blocks_shown(grid: Grid, shots: Sequence[Shot]) -> Mask:
    """Return the blocks in which some shots' spots lie, and those between the spots."""
    spots = np.vstack(
        [np.empty((0, 3)), *(each.eye + each.offsets.astype(float) for each in shots)]
    )
    shown = np.zeros(grid.seen_ever.shape, np.uint8)
    shown[tuple((grid.cells_of(spots[np.isfinite(spots[:, 0])]) // BLOCK).T)] = 1
    return cv2.dilate(shown, np.ones((5, 5), np.uint8)) > 0


def _any_in_block(cells: Mask) -> Mask:
    spread = cv2.dilate(cells.view(np.uint8), np.ones((BLOCK, BLOCK), np.uint8))
    return spread[BLOCK // 2 :: BLOCK, BLOCK // 2 :: BLOCK] > 0
