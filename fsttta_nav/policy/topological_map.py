"""The map of one instruction: places seen, places visited, and routes between them."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fsttta_nav.geometry import Floats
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
        self._dropped: list[int] = []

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
            length = math.dist(self.places[here].position, self.places[other].position)
            if length < self.distances[here, other]:
                self.distances[here, other] = self.distances[other, here] = length
                self.hops[here, other] = self.hops[other, here] = 1
                self._first_hop[here, other], self._first_hop[other, here] = other, here
                if self.visit_steps[other]:
                    self._allow_routes_through(other)
        self._allow_routes_through(here)

    def drop(self, number: int) -> None:
        """Take a place that could not be reached off the frontier."""
        self._dropped.append(number)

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

    def _allow_routes_through(self, via: int) -> None:
        """One round of Floyd and Warshall's algorithm."""
        detour = self.distances[:, via, None] + self.distances[via]
        shorter = detour < self.distances
        self.distances = np.where(shorter, detour, self.distances)
        self.hops = np.where(shorter, self.hops[:, via, None] + self.hops[via], self.hops)
        self._first_hop = np.where(shorter, self._first_hop[:, via, None], self._first_hop)
