"""The `Map` of a benchmark whose robot moves along a given graph."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from fsttta_nav.geometry import Floats, Position, wrap
from fsttta_nav.mapping.coverage import SECTOR_YAWS, SECTORS
from fsttta_nav.mapping.keep_out import Zone
from fsttta_nav.mapping.maps import Appeal, Route, Scene
from fsttta_nav.records import UNKNOWN_RANGE, Mask, Place, Pose, Shot

_METRE_COST = 0.25  # logits of appeal
_PLACE_AREA = 5.0  # square metres that one place stands for
_BESIDE = 0.5  # metres from a place, within which a position is that place


class GraphMap:
    """Places are known by their positions, as a state from before the map has no ids for them."""

    def __init__(self, state: dict[str, Any] | None = None) -> None:
        self.zones: Sequence[Zone] = ()
        state = state or {"places": [], "ways": [], "seen": []}
        self._places = [Place((x, y, z), name) for name, x, y, z in state["places"]]
        self._ways: set[tuple[int, int]] = {(first, second) for first, second in state["ways"]}
        self._seen_ever: set[int] = set(state["seen"])
        self._here = 0
        self.begin(trusts_memory=False)

    def begin(self, trusts_memory: bool) -> None:
        """Begin an instruction."""
        self._trusts_memory = trusts_memory
        self._sectors: dict[int, Mask] = {}  # seen at each place, in this instruction
        self._looked: set[int] = set()
        self._shut: set[tuple[int, int]] = set()

    def update(self, scene: Scene) -> None:
        """Take in a place and its neighbours."""
        self._here = here = self._enter(Place(scene.pose.position, scene.place_id))
        self._ways = {way for way in self._ways if here not in way}
        for other in map(self._enter, scene.neighbours):
            self._ways |= {(here, other), (other, here)}
        seen = self._sectors.setdefault(here, np.zeros(SECTORS, bool))
        for shot in scene.shots:
            seen |= np.abs(wrap(SECTOR_YAWS - shot.yaw)) <= shot.half_field + 1e-6
        if seen.all():
            self.note_look()

    def note_driven(self, line: Route) -> None:
        """Do nothing: the graph's ways are known to be open."""

    def note_failure(self, route: Route) -> None:
        """Shun the way that was to be taken next."""
        self._shut.add((self._here, self._nearest(route[0].position)))

    def viewpoints(self, appeal: Appeal) -> Route:
        """Return the places that have not been looked from, the most promising first."""
        metres, before = self._spread()
        seen = self._seen_ever if self._trusts_memory else self._looked
        unseen = np.array([n for n in np.flatnonzero(np.isfinite(metres)) if n not in seen], int)
        if not len(unseen):
            return ()
        positions = self._positions[:, :2]
        origins = positions[np.where(before[unseen] < 0, unseen, before[unseen])]
        steps = positions[unseen] - origins
        ahead = origins + UNKNOWN_RANGE * steps / np.hypot(*steps.T).clip(1e-6)[:, None]
        worth = appeal(ahead) - _METRE_COST * metres[unseen]
        return tuple(self._places[each] for each in unseen[np.argsort(-worth, kind="stable")])

    def unseen_yaws(self) -> Floats:
        """Return the world yaws that have not been seen from here."""
        return SECTOR_YAWS[~self._sectors[self._here] & (self._here not in self._looked)]

    def is_worth_a_look(self, pose: Pose, yaw: float, half_field: float) -> bool:
        """Say yes."""
        return True

    def note_look(self) -> None:
        """Take it that nothing more can be seen from here."""
        self._looked.add(self._here)
        if self._sectors[self._here].any():
            self._seen_ever.add(self._here)

    def forget_views(self, dropped: Sequence[Shot], kept: Sequence[Shot]) -> None:
        """Take the places that have lost a shot for unseen."""
        self._seen_ever -= {
            self._nearest(np.array(each.eye[:2])) for each in dropped if self._places
        }

    def stand_for(self, position: Position, metres: float, eye: Position) -> Place | None:
        """Return the place at a position, since nothing shows how far off a thing is."""
        number = self._nearest(position)
        return self._places[number] if np.isfinite(self._spread()[0][number]) else None

    def distances(self, positions: Floats) -> Floats:
        """Return the metres to the place that is nearest to each position."""
        return self._spread()[0][[self._nearest(each) for each in positions]]

    def path(self, goal: Position) -> Route | None:
        """Return the way to the place at a position."""
        (metres, before), chain = self._spread(), [self._nearest(goal)]
        if (
            np.isinf(metres[chain[0]])
            or math.dist(self._positions[chain[0], :2], goal[:2]) > _BESIDE
        ):
            return None
        while before[chain[-1]] >= 0:
            chain.append(before[chain[-1]])
        route = [self._places[each] for each in chain[-2::-1]]
        # A place from an earlier release's passages cannot be asked for until it has its id.
        return *route[:1], *takewhile(lambda place: place.id, route[1:])

    def way_towards(self, goal: Position) -> Route | None:
        """Return the way to the unvisited place that seems to lead there soonest."""
        guesses = self._spread()[0] + 2 * np.linalg.norm(self._positions - goal, axis=1)
        guesses[list(self._sectors)] = np.inf
        best = self._places[int(guesses.argmin())]
        return self.path(best.position) if np.isfinite(guesses.min()) else None

    def is_clear(self, route: Route) -> bool:
        """Say yes: nothing is sensed between two places."""
        return True

    def is_in_sight(self, first: Position, second: Position) -> bool:
        """Say yes: a graph knows of no obstacles."""
        return True

    @property
    def is_shut_in(self) -> bool:
        """Whether no way leads from here."""
        return bool(np.isfinite(self._spread()[0]).sum() == 1)

    @property
    def covered(self) -> float:
        """The share of the places within reach that have been looked from."""
        reachable = set(np.flatnonzero(np.isfinite(self._spread()[0])).tolist())
        seen = self._seen_ever if self._trusts_memory else self._seen_ever & self._looked
        return len(reachable & seen) / len(reachable)

    @property
    def area(self) -> float:
        """A guess at the square metres within reach."""
        return _PLACE_AREA * float(np.isfinite(self._spread()[0]).sum())

    def state_dict(self) -> dict[str, Any]:
        """Return the places, the ways and what has been seen."""
        places = [(each.id, *map(float, each.position)) for each in self._places]
        return {
            "graph": {"places": places, "ways": sorted(self._ways), "seen": sorted(self._seen_ever)}
        }

    @property
    def _positions(self) -> Floats:
        return np.reshape([each.position for each in self._places], (-1, 3))

    def _nearest(self, position: Position | Floats) -> int:
        return int(np.linalg.norm(self._positions[:, : len(position)] - position, axis=1).argmin())

    def _enter(self, place: Place) -> int:
        for number, known in enumerate(self._places):
            if (
                known.id == place.id
                if known.id
                else math.dist(known.position, place.position) < _BESIDE
            ):
                self._places[number] = place
                return number
        self._places.append(place)
        return len(self._places) - 1

    def _spread(self) -> tuple[Floats, Any]:
        """Return the metres to each place by open ways, and the place before it."""
        ends = [
            (way, [self._places[each].position for each in way])
            for way in sorted(self._ways - self._shut)
        ]
        open_ways = [
            (*way, math.dist(*line))
            for way, line in ends
            if not any(zone.bars(*line) for zone in self.zones)
        ]
        first, second, lengths = np.reshape(open_ways, (-1, 3)).T
        graph = csr_matrix(
            (lengths + 1e-9, (first.astype(int), second.astype(int))), (len(self._places),) * 2
        )
        return dijkstra(graph, indices=self._here, return_predecessors=True)
