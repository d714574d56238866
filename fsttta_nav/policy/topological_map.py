"""The map of one instruction: places seen, places visited, and routes between them."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fsttta_nav.geometry import Floats, Position
from fsttta_nav.records import Place


class TopologicalMap:
    """Places are numbered in order of discovery, so the start is 0.

    A route passes only through visited places, as in DUET: the robot never drives through a
    place that it has not looked at.
    """

    def __init__(self) -> None:
        self.places: list[Place] = []
        self.positions: Floats = np.empty((0, 3))  # (places, 3)
        self.visit_steps: NDArray[np.int64] = np.empty(0, np.int64)  # from 1; 0 if unvisited
        self.distances: Floats = np.empty((0, 0))  # route lengths in metres; inf without a route
        self.hops: NDArray[np.int64] = np.empty((0, 0), np.int64)  # edges on each route
        self.current = 0
        self.neighbours: list[int] = []  # of the current place, in the order observed
        self.came_from: int | None = None  # the last place on the way to the current one
        self.steps = 0
        self._first_hop: NDArray[np.int64] = np.empty((0, 0), np.int64)
        self._numbers: dict[str, int] = {}
        self._edges: set[tuple[int, int]] = set()
        self._dropped: list[int] = []  # places that could not be reached

    @property
    def visited(self) -> NDArray[np.bool_]:
        """Which places have been looked at."""
        return self.visit_steps > 0

    @property
    def frontier(self) -> NDArray[np.bool_]:
        """Which places are unvisited and can be reached from the current one."""
        frontier: NDArray[np.bool_] = ~self.visited & np.isfinite(self.distances[self.current])
        frontier[self._dropped] = False
        return frontier

    def visit(self, place: Place, neighbours: Sequence[Place]) -> None:
        """Stand at `place`, from which `neighbours` can be reached in a straight line."""
        self._add([place, *neighbours])
        here = self._numbers[place.id]
        self.came_from = None
        if here != self.current and math.isfinite(self.distances[here, self.current]):
            self.came_from = int(self._first_hop[here, self.current])
        self.current = here
        self.neighbours = [self._numbers[neighbour.id] for neighbour in neighbours]
        self.steps += 1
        self.visit_steps[here] = self.steps
        for other in self.neighbours:
            if self._join(here, other) and self.visit_steps[other]:
                self._allow_routes_through(other)
        self._allow_routes_through(here)

    def relocate(self, number: int, position: Position) -> None:
        """Move a place to where the robot really arrived."""
        if position != self.places[number].position:
            self.places[number] = Place(position, self.places[number].id)
            self.positions[number] = position
            self._find_routes_anew()

    def block(self, passed: Place, missed: Place) -> None:
        """Remove an edge that could not be driven. An unvisited end leaves the frontier."""
        first, second = self.number(passed), self.number(missed)
        self._edges -= {(first, second), (second, first)}
        if not self.visit_steps[second]:
            self._dropped.append(second)
        self._find_routes_anew()

    def edges(self) -> list[tuple[Place, Place]]:
        """Return each edge, from the place where it was seen."""
        return [(self.places[first], self.places[second]) for first, second in sorted(self._edges)]

    def __contains__(self, place: Place) -> bool:
        return place.id in self._numbers

    def number(self, place: Place) -> int:
        """Return a known place's number."""
        return self._numbers[place.id]

    def route_to(self, target: int) -> tuple[Place, ...]:
        """Return the shortest route from the current place, which it leaves out."""
        route = []
        here = self.current
        while here != target:
            here = int(self._first_hop[here, target])
            route.append(self.places[here])
        return tuple(route)

    def _add(self, places: Sequence[Place]) -> None:
        known = len(self.places)
        for place in places:
            if self._numbers.setdefault(place.id, len(self.places)) == len(self.places):
                self.places.append(place)
        count = len(self.places)
        if count == known:
            return
        self.positions = np.array([place.position for place in self.places], np.float64)
        self.visit_steps = np.append(self.visit_steps, np.zeros(count - known, np.int64))
        distances = np.full((count, count), np.inf)
        hops, first_hop = np.zeros((2, count, count), np.int64)
        np.fill_diagonal(distances, 0.0)
        distances[:known, :known] = self.distances
        hops[:known, :known] = self.hops
        first_hop[:known, :known] = self._first_hop
        self.distances, self.hops, self._first_hop = distances, hops, first_hop

    def _join(self, first: int, second: int) -> bool:
        """Add an edge, and return whether it is shorter than the route so far."""
        self._edges.add((first, second))
        length = math.dist(self.places[first].position, self.places[second].position)
        if length >= self.distances[first, second]:
            return False
        self.distances[first, second] = self.distances[second, first] = length
        self.hops[first, second] = self.hops[second, first] = 1
        self._first_hop[first, second], self._first_hop[second, first] = second, first
        return True

    def _find_routes_anew(self) -> None:
        self.distances = np.where(np.eye(len(self.places)), 0.0, np.inf)
        self.hops = np.zeros_like(self.hops)
        for edge in sorted(self._edges):
            self._join(*edge)
        for via in np.flatnonzero(self.visited).tolist():
            self._allow_routes_through(via)

    def _allow_routes_through(self, via: int) -> None:
        """One round of Floyd and Warshall's algorithm."""
        detour = self.distances[:, via, None] + self.distances[via]
        shorter = detour < self.distances
        self.distances = np.where(shorter, detour, self.distances)
        self.hops = np.where(shorter, self.hops[:, via, None] + self.hops[via], self.hops)
        self._first_hop = np.where(shorter, self._first_hop[:, via, None], self._first_hop)
