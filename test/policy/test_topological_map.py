import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Place


def test_a_route_never_passes_through_an_unvisited_place():
    a, b, c, shortcut = (
        Place(position, name)
        for name, position in {
            "a": (0, 0, 0),
            "b": (3, 4, 0),
            "c": (6, 0, 0),
            "s": (3, 0, 0),
        }.items()
    )
    places = TopologicalMap()
    places.visit(a, [b, shortcut])
    places.visit(b, [a, c])
    places.visit(c, [b, shortcut])
    assert places.route_to(0) == (b, a)
    assert places.distances[places.current, 0] == 10
    assert places.frontier.tolist() == [False, False, True, False]


@given(st.integers(0, 10**6))
def test_distances_and_routes_equal_dijkstras_on_random_explorations(seed):
    random = np.random.default_rng(seed)
    world = [Place(tuple(random.random(3)), str(number)) for number in range(14)]
    joined = random.random((14, 14)) < 0.3  # not symmetric: an edge may be seen from one end only
    places, here, known = TopologicalMap(), 0, np.zeros((14, 14))
    for _ in range(9):
        neighbours = [other for other in np.flatnonzero(joined[here]) if other != here]
        places.visit(world[here], [world[other] for other in neighbours])
        for other in neighbours:
            known[here, other] = math.dist(world[here].position, world[other].position)
            known[other, here] = known[here, other]
        numbers = [int(place.id) for place in places.places]
        # Only a visited place has edges that lead out of it.
        edges = known[np.ix_(numbers, numbers)] * places.visited[:, None]
        expected = dijkstra(edges, indices=places.current)
        np.testing.assert_allclose(places.distances[places.current], expected)
        for target, distance in enumerate(expected):
            route = [world[here], *places.route_to(target)]
            length = sum(math.dist(a.position, b.position) for a, b in pairwise(route))
            assert length == pytest.approx(distance)
            assert len(route) - 1 == places.hops[places.current, target]
        if not places.frontier.any():
            break
        here = numbers[random.choice(np.flatnonzero(places.frontier))]
