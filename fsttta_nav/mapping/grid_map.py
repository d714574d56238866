"""The `Map` of a robot with a range sensor."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
import torch

from fsttta_nav.geometry import Floats, Position, position_of, unit_vectors, wrap, yaw_between
from fsttta_nav.mapping.coverage import GLANCE, SECTOR_YAWS, SECTORS, Seen, Sightlines, blocks_shown
from fsttta_nav.mapping.grid import BLOCK, CELL, Cells, Grid
from fsttta_nav.mapping.keep_out import STOREY, Zone
from fsttta_nav.mapping.maps import Appeal, Route, Scene
from fsttta_nav.mapping.tours import order_visits, pick_viewpoints
from fsttta_nav.mapping.ways import Ways
from fsttta_nav.records import Place, Pose, Shot
from fsttta_nav.sensing.free_space import HORIZON, FreeSpace

_BLOCK_METRES = BLOCK * CELL
_MOST_VIEWPOINTS = 160  # that are weighed for one tour
# Within so many metres of driving, one viewpoint is weighed for each square of so many blocks.
_SPACINGS = ((4.0, 2), (12.0, 4), (30.0, 7), (math.inf, 12))
_LEAST_GAIN = (
    2.0  # blocks of surface, for which a glance is worth the drive; a close look needs more
)
_LEAST_TURN_GAIN = 0.25  # the same in one sector, for a turn
_LEAST_LOOK_GAIN = 0.6  # the same for each radian of half a field, for a frame to be encoded
_SAME_LOOK = 0.6  # metres from a look round, within which another would show nothing new
_APPEAL_GAIN, _MOST_APPEAL = 0.5, 3.0  # a surface's worth doubles with about 1.4 logits
_ROOMY = 0.12  # metres beyond the robot's radius, which a controller likes round a goal
_STALLS = ((0.35, 0.2), (0.12, 0.0))  # metres ahead, and of radius: an obstacle that was not seen
_SHUT_OFF = 1.5  # square metres of floor that such an obstacle may put out of reach
_FURTHEST_STAND = 4.0  # metres from a thing
_FAR_SIDE = 12.0  # what it costs to stand behind a thing: as much as 40 m of driving
_HOPEFUL_MARGIN = 4.0  # metres of unknown floor round the map through which a way may lead


class GridMap:
    """It plans for a round robot of `radius` metres."""

    def __init__(self, radius: float, grid: Grid | None = None) -> None:
        self.grid, self._radius = grid or Grid(), radius
        self.zones: Sequence[Zone] = ()
        self._pose = Pose((0.0, 0.0, 0.0), 0.0)
        self.begin(trusts_memory=False)

    def begin(self, trusts_memory: bool) -> None:
        """Begin an instruction."""
        self._outdate()
        self.grid.seen_lately[:] = 0
        self._trusts_memory = trusts_memory
        self._stalls: list[Zone] = []
        self._spent: list[
            Position
        ] = []  # viewpoints that were looked from, or could not be reached

    def update(self, scene: Scene) -> None:
        """Take in what is sensed."""
        assert scene.floor is not None
        self._pose = scene.pose
        self.grid.add(scene.floor, self._radius)
        self.grid.take_given(scene.floor_plan, scene.keep_out)
        self._outdate()
        for shot in scene.shots:
            self._sightlines.cover(np.array(shot.eye), shot.yaw, shot.half_field)
            self._sightlines.cover_spots(np.array(shot.eye), shot.offsets.astype(np.float64))

    def note_driven(self, line: Route) -> None:
        """Take it that the robot has got along a line."""
        self.grid.add_trail(np.array([each.position for each in line]))

    def note_failure(self, route: Route) -> None:
        """Shun the route's end, and the floor just ahead."""
        here = self._pose.position
        way = np.append(unit_vectors(np.array(yaw_between(here, route[0].position))), 0)
        before, earlier = self.area, self._stalls
        # A wide berth is best, but in a doorway it would shut the robot in. A narrow one gets
        # one try, or the robot would drive into a glass door again and again.
        was_tried = any(
            not each.radius and math.dist(here, each.centre) < _SAME_LOOK for each in earlier
        )
        for ahead, radius in _STALLS:
            self._stalls = [*earlier, Zone(position_of(here + ahead * way), radius)]
            self._outdate()
            if was_tried or self.area > before - _SHUT_OFF:
                break
        self._spent.append(route[-1].position)

    def viewpoints(self, appeal: Appeal) -> Route:
        """Return a tour of the places from which the most is left to see.

        The whole building gets a glance, before any of it gets a close look.
        """
        return self._tour(appeal, GLANCE) or self._tour(appeal, 1.0)

    def _tour(self, appeal: Appeal, enough: float) -> Route:
        seen = self._sightlines.seen(self._trusts_memory)
        ways, blocks = self._ways, self._possible_viewpoints(seen, enough)
        eyes = self.grid.centres_of(ways.roomiest(blocks))
        is_new = _gaps(eyes, self._spent) > _SAME_LOOK
        blocks, eyes = blocks[is_new][:_MOST_VIEWPOINTS], eyes[is_new][:_MOST_VIEWPOINTS]
        if not len(eyes):
            return ()
        prospects = self._sightlines.prospects(eyes, seen, enough)
        surfaces, columns = np.unique(prospects.blocks, return_inverse=True)
        gains = np.zeros((len(eyes), len(surfaces)))
        np.maximum.at(gains, (prospects.viewpoints, columns), prospects.gains)
        spots = np.column_stack(np.divmod(surfaces, len(ways.distances.T))) * BLOCK + BLOCK // 2
        gains *= np.exp(_APPEAL_GAIN * appeal(self.grid.centres_of(spots)).clip(0, _MOST_APPEAL))
        metres = ways.distances[tuple(blocks.T)]
        picked, adds = pick_viewpoints(gains, metres, _LEAST_GAIN * enough / GLANCE)
        if not len(picked):
            return ()
        between = ways.between(blocks[picked], 2 * metres[picked].max() + _BLOCK_METRES)
        return self._places(eyes[picked[order_visits(metres[picked], between, adds)]])

    def unseen_yaws(self) -> Floats:
        """Return the world yaws in which a look from here would add to the coverage."""
        eye = np.array([self._pose.position[:2]])
        if _gaps(eye, self._spent)[0] <= _SAME_LOOK / 2:
            return np.empty(0)
        gains = self._gains_round(eye)
        around = gains + np.roll(gains, 1) + np.roll(gains, -1)
        return SECTOR_YAWS[(gains > 0) & (around >= 3 * _LEAST_TURN_GAIN)]

    def is_worth_a_look(self, pose: Pose, yaw: float, half_field: float) -> bool:
        """Whether a frame that faces a world yaw would add to the coverage."""
        gains = self._gains_round(np.array([pose.position[:2]]))
        return bool(
            gains[np.abs(wrap(SECTOR_YAWS - yaw)) <= half_field].sum()
            >= _LEAST_LOOK_GAIN * half_field
        )

    def note_look(self) -> None:
        """Take it that nothing more can be seen from here."""
        self._spent.append(self._pose.position)

    def forget_views(self, dropped: Sequence[Shot], kept: Sequence[Shot]) -> None:
        """Take it that what only the dropped shots showed has never been seen."""
        if self.grid.seen_ever.size:
            lost = blocks_shown(self.grid, dropped) & ~blocks_shown(self.grid, kept)
            self.grid.seen_ever[lost] = 0

    def stand_for(self, position: Position, metres: float, eye: Position) -> Place | None:
        """Return the best place within reach, `metres` from a position that `eye` has seen."""
        ways, spot = self._ways, np.array(position)
        blocks = self._blocks_near(spot, _FURTHEST_STAND)
        if not len(blocks):
            return None
        cells = ways.roomiest(blocks)
        eyes = self.grid.centres_of(cells)
        gaps = np.hypot(*(eyes - spot[:2]).T)
        costs = 6 * (gaps - metres).clip(0) + 3 * (metres - gaps).clip(0)
        costs += 3 * self._sightlines.obstructions(eyes, spot)
        costs += 10 * (self._radius + _ROOMY - ways.clearance[tuple(cells.T)]).clip(0)
        if metres:  # a thin wall hides a thing as well as a thick one
            costs += _FAR_SIDE * ((eyes - spot[:2]) @ (eye - spot)[:2] < 0)
        costs += 0.3 * ways.distances[tuple(blocks.T)]
        return self._places(eyes[[costs.argmin()]])[0]

    def distances(self, positions: Floats) -> Floats:
        """Return the metres of driving to near each position, plus the gap that is left."""
        lengths = np.full(len(positions), np.inf)
        for number, spot in enumerate(positions):
            blocks = self._blocks_near(spot, _FURTHEST_STAND)
            gaps = np.hypot(*(self.grid.centres_of(BLOCK * blocks + BLOCK // 2) - spot[:2]).T)
            if len(gaps):
                lengths[number] = self._ways.distances[tuple(blocks[gaps.argmin()])] + gaps.min()
        return lengths

    def path(self, goal: Position) -> Route | None:
        """Return the way to a position."""
        corners = self._ways.path(self.grid.cells_of(np.array(goal)))
        if (
            corners is None
            or math.dist(self.grid.centres_of(self.grid.cells_of(np.array(goal))), goal[:2]) > CELL
        ):
            return None
        return self._places(np.vstack([corners[:-1], goal[:2]]))

    def way_towards(self, goal: Position) -> Route | None:
        """Return the known part of the shortest way, if all unknown floor is free."""
        ends = np.array([self._pose.position, goal])
        self.grid.include(np.vstack([ends - _HOPEFUL_MARGIN, ends + _HOPEFUL_MARGIN]))
        self._outdate()
        hopeful = Ways(self.grid, ends[0], self._radius, self._shunned, hopeful=True)
        if (corners := hopeful.path(self.grid.cells_of(ends[1]))) is None:
            return None
        points = _sampled(np.vstack([ends[0, :2], corners]))
        is_known = np.logical_and.accumulate(
            self._ways.passable[tuple(self.grid.cells_of(points[2:]).T)]
        )
        x, y = points[1 + is_known.sum()].tolist()
        known = self.path((x, y, goal[2])) if is_known.any() else None
        return known or self._places(points[1:2])

    def is_clear(self, route: Route) -> bool:
        """Whether the rest of a route is free of obstacles and of forbidden floor."""
        here = np.array(self._pose.position[:2])
        points = _sampled(np.array([each.position[:2] for each in route]))
        points = points[np.hypot(*(points - here).T) > self._radius]
        rim = (self._radius - CELL) * unit_vectors(SECTOR_YAWS[:: SECTORS // 8])
        cells = self.grid.cells_of(np.vstack([points, (points[:, None] + rim).reshape(-1, 2)]))
        is_inside = self.grid.kept_out[tuple(self.grid.cells_of(here))]
        shut = self.grid.obstacles if is_inside else self.grid.obstacles | self.grid.kept_out
        return not shut[tuple(cells.T)].any()

    def is_in_sight(self, first: Position, second: Position) -> bool:
        """Whether no known obstacle lies between two positions."""
        cells = self.grid.cells_of(
            np.linspace(first, second, 2 + int(3 * math.dist(first, second) / CELL))
        )
        return not self.grid.obstacles[tuple(cells.T)].any()

    @property
    def is_shut_in(self) -> bool:
        """Whether the robot can go nowhere at all."""
        metres = self._ways.distances
        return not ((metres > _SAME_LOOK) & np.isfinite(metres)).any()

    @property
    def covered(self) -> float:
        """The share of the surfaces and openings within reach that the camera has seen."""
        return self._sightlines.share(np.isfinite(self._ways.distances), not self._trusts_memory)

    @property
    def area(self) -> float:
        """The square metres of floor that are known to be within reach."""
        return float(np.isfinite(self._ways.distances).sum()) * _BLOCK_METRES**2

    def state_dict(self) -> dict[str, Any]:
        """Return the grid."""
        return {"grid": {name: torch.tensor(each) for name, each in self.grid.arrays().items()}}

    def forbidden_spots(self, with_obstacles: bool) -> Floats:
        """Return (n, 2): the cells round the robot that a keep-out mask or the map's edge shuts."""
        grid, reach = self.grid, round(HORIZON / CELL)
        here = grid.cells_of(np.array(self._pose.position))
        shut = grid.kept_out & ~grid.kept_out[tuple(here)]  # a robot in there must be able to leave
        shut = shut | grid.obstacles if with_obstacles else shut
        low = np.maximum(here - reach, 0)
        return grid.centres_of(low + np.argwhere(shut[tuple(map(slice, low, here + reach + 1))]))

    def free_space(self) -> FreeSpace:
        """Outline the floor that is known to be free round the robot, as a scan would."""
        bearings, metres = np.radians(np.arange(360.0)), np.arange(CELL, HORIZON / 2, CELL / 2)
        rays = unit_vectors(self._pose.yaw + bearings)[:, None] * metres[:, None]
        cells = self.grid.cells_of(self._pose.position[:2] + rays)
        shut = (self.grid.obstacles | self.grid.unknown)[cells[..., 0], cells[..., 1]]
        free = np.where(shut.any(1), metres[shut.argmax(1)], metres[-1])
        return FreeSpace(free[:, None] * unit_vectors(bearings), self._pose, self._radius)

    @property
    def _shunned(self) -> list[Zone]:
        height = self._pose.position[2]
        return [*self._stalls, *(z for z in self.zones if abs(z.centre[2] - height) < STOREY)]

    @cached_property
    def _ways(self) -> Ways:
        return Ways(self.grid, np.array(self._pose.position), self._radius, self._shunned)

    @cached_property
    def _sightlines(self) -> Sightlines:
        return Sightlines(self.grid)

    def _outdate(self) -> None:
        for name in ("_ways", "_sightlines"):
            vars(self).pop(name, None)

    def _gains_round(self, eye: Floats) -> Floats:
        """Return (SECTORS,): what a look from one position, (1, 2), would add."""
        seen = self._sightlines.seen(self._trusts_memory)
        prospects = self._sightlines.prospects(eye, seen)
        # Near by, many lines of sight end in one block, and share its gain.
        _, block, lines = np.unique(prospects.blocks, return_inverse=True, return_counts=True)
        return np.bincount(prospects.sectors, prospects.gains / lines[block], SECTORS).astype(float)

    def _possible_viewpoints(self, seen: Seen, enough: float) -> Cells:
        """Return roomy blocks that have something left to see near by, the nearest first."""
        ways = self._ways
        wanting = cv2.blur(self._sightlines.wanting(seen, enough), (15, 15)) * 15**2
        is_allowed = np.isfinite(ways.distances) & ways.outside_nooks() & (wanting >= _LEAST_GAIN)
        blocks = np.argwhere(is_allowed)
        metres = ways.distances[is_allowed]
        room = ways.block_clearance[is_allowed]
        limits, sides = np.array(_SPACINGS).T
        ring = np.searchsorted(limits, metres)
        # The squares are fixed in the world, so that the same viewpoints come up again.
        squares = (blocks + self.grid.corner // BLOCK) // sides[ring, None].astype(int)
        roomiest = np.argsort(-room.clip(0, 0.8), kind="stable")
        keys = (squares @ (1 << 20, 1)) * len(limits) + ring
        chosen = roomiest[np.unique(keys[roomiest], return_index=True)[1]]
        return blocks[chosen[np.argsort(metres[chosen], kind="stable")]]

    def _blocks_near(self, spot: Floats, metres: float) -> Cells:
        """Return the blocks within reach in a square round a position."""
        middle, reach = self.grid.cells_of(spot) // BLOCK, round(metres / _BLOCK_METRES)
        low = np.maximum(middle - reach, 0)
        window = self._ways.distances[tuple(map(slice, low, middle + reach + 1))]
        return low + np.argwhere(np.isfinite(window))

    def _places(self, points: Floats) -> Route:
        return tuple(Place((x, y, self._pose.position[2])) for x, y in points.tolist())


def _gaps(points: Floats, others: Sequence[Position]) -> Floats:
    """Return the metres from each point, (n, 2), to the nearest of some positions."""
    offsets = points[:, None] - np.reshape(others, (-1, 3))[:, :2]
    return np.linalg.norm(offsets, axis=2).min(1, initial=np.inf)


def _sampled(corners: Floats) -> Floats:
    """Return points along a line with corners, (n, 2), at most a cell apart."""
    pieces = (np.linspace(a, b, 2 + int(math.dist(a, b) / CELL))[1:] for a, b in pairwise(corners))
    return np.vstack([corners[:1], *pieces])
