import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsttta_nav.records import Place
from fsttta_nav.sim.continuous_world import ContinuousWorld
from fsttta_nav.sim.corridors import CorridorSite
from fsttta_nav.sim.world import Sight

# East along the ground floor, up a ramp to the north, and back over the start, 3 m above it.
CORNERS = np.array([(0, 0, 0), (6, 0, 0), (6, 4, 3), (0, 4, 3), (0, -2, 3)], float)
SITE = CorridorSite(np.stack([CORNERS[:-1], CORNERS[1:]], 1))


def world(start, yaw=0.0):
    return ContinuousWorld(SITE, lambda pose: Sight(), start, yaw)


def test_a_scan_is_in_the_robots_frame_and_sees_only_its_own_storey():
    behind, right, ahead, left = world((0.0, 0.0, 0.0), math.pi / 2).sense().scan.ranges[::90]
    assert [behind, right, ahead, left] == pytest.approx([0.5, 6.5, 0.5, 0.5], abs=0.08)
    behind, right, ahead, left = world((0.0, 0.0, 3.0), math.pi / 2).sense().scan.ranges[::90]
    assert [behind, right, ahead, left] == pytest.approx([2.5, 0.5, 4.5, 0.5], abs=0.08)


def test_the_agent_climbs_in_quarter_metre_steps_and_stops_at_a_side():
    agent = world((6.0, 0.0, 0.0))
    agent.move(Place((6, 2, 0)))
    assert [pose.position[1] for pose in agent.path] == pytest.approx(np.arange(9) / 4)
    assert agent.pose.position[2] == pytest.approx(1.5, abs=0.05)
    agent.move(Place((0, 2, 0)))
    assert agent.pose.position[:2] == pytest.approx((5.5, 2), abs=0.06)


def test_the_way_to_the_floor_above_is_round_by_the_ramp():
    terrain = SITE.walkable
    below, above = terrain.nearest(np.array([(0, 0, 0), (0, 0, 3)]))
    # 21 m along the middle, less what three corners allow to be cut.
    assert 18 < terrain.distances_to(np.array([above]))[below] < 20


@given(st.floats(-math.pi, math.pi))
def test_a_straight_geodesic_is_at_most_three_per_cent_long(yaw):
    end = np.array([8 * math.cos(yaw), 8 * math.sin(yaw), 0])
    terrain = CorridorSite(np.array([[np.zeros(3), end]])).walkable
    first, last = terrain.nearest(np.array([np.zeros(3), end]))
    straight = math.dist(terrain.centres[first], terrain.centres[last])
    assert 0.9999 <= terrain.distances_to(np.array([first]))[last] / straight <= 1.03
