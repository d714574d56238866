"""Whether a straight move is clear."""

import math
from dataclasses import replace

import numpy as np
import pytest

from fsttta_nav.geometry import pixel_directions
from fsttta_nav.records import Pose, Sensors
from fsttta_nav.sensing.cameras import Rig
from fsttta_nav.sensing.ranging import clearance
from fsttta_nav.settings import AgentSettings, WaypointSettings

from support.floors import rectangle, scan_of

POSE, ROOM = Pose((5.0, -3.0, 0.0), 2.0), rectangle(-1, -1, 3, 1)


def check(metres, source="scan", **data):
    rig = Rig(AgentSettings().camera)
    return clearance(Sensors(POSE, **data), metres, WaypointSettings(source=source), rig)


# The robot's radius is 0.25 m, and it stops 0.1 m short of touching.
@pytest.mark.parametrize(
    ("metres", "clear", "words"),
    [(2.6, 2.6, ""), (2.7, 2.65, "ahead"), (-0.6, 0.6, ""), (-2, 0.65, "behind"), (0, 0, "")],
)
def test_a_move_in_a_room(metres, clear, words):
    result = check(metres, scan=scan_of(ROOM))
    assert result.metres == pytest.approx(clear, abs=0.01)
    assert result.obstacle.endswith(words) and bool(result.obstacle) == bool(words)


def test_a_gap_narrower_than_the_robot_is_not_clear():
    posts = np.array([[(1, 0.2), (1, 1)], [(1, -0.2), (1, -1)]], float)
    assert check(2, scan=scan_of(np.concatenate([ROOM, posts]))).obstacle


def test_what_the_scanner_does_not_cover_is_not_clear():
    assert check(-0.5, scan=scan_of(ROOM, sweep=180)).obstacle
    assert check(1, "graph", place_id="a").obstacle


def test_a_move_beyond_the_range_comes_in_pieces():
    scan = replace(scan_of(rectangle(-50, -50, 50, 50)), range_max=3.5)
    result = check(20, scan=scan)
    assert 2 < result.metres < 3.25 and not result.obstacle


def test_depth_shows_a_wall():
    elevations = pixel_directions(256, 512)[0][:, None] + np.zeros(512)
    to_floor = np.where(elevations < 0, -1.25 / np.sin(elevations), math.inf)
    depth = np.minimum(to_floor, 2 / np.cos(elevations)).astype(np.float32)  # a round room
    assert not check(1.5, "depth", depth=depth).obstacle
    assert check(-3, "depth", depth=depth).metres == pytest.approx(1.65, abs=0.05)
