"""Going to a known position, among walls and on a graph."""

import math

import numpy as np
import pytest

from fsttta_nav.errors import InputError
from fsttta_nav.navigation.state_file import restore, state_bytes
from fsttta_nav.records import Ending, Instruction, Place, Pose, Sensors

from support.floors import rectangle
from support.walking import EAST_DOOR, FOUR_ROOMS, SOUTH_DOOR, Walker, blind_agent, walls_of

ONE_WAY_ROUND = np.concatenate([FOUR_ROOMS, SOUTH_DOOR])


@pytest.fixture(scope="module")
def shared_agent():
    return blind_agent()


@pytest.fixture
def agent(shared_agent):
    shared_agent.reset()
    return shared_agent


@pytest.mark.parametrize(("sweep", "short"), [(360, 0.0), (360, 0.3), (200, 0.1)])
def test_it_works_its_way_round_a_wall_and_comes_straight_back(agent, sweep, short):
    walker = Walker(agent, (3, 1), ONE_WAY_ROUND, sweep, short)
    walker.shows_views, walker.yaw = False, 1.0  # nothing here needs them
    assert walker.reach(8, 1).ending is Ending.STOPPED
    assert math.dist(walker.at, (8, 1)) < 0.5
    restore(agent, state_bytes(agent), "the state")
    assert walker.reach(3, 1).ending is Ending.STOPPED
    assert math.dist(walker.at, (3, 1)) < 0.5
    assert walker.metres < 19  # through the middles of the three doors it is 13.4 m


def test_a_search_leaves_passages_even_without_memory(agent):
    walker = Walker(agent, (5, 1), ONE_WAY_ROUND)
    walker.run(Instruction("1", "map", task="explore"))
    walker.at = np.array([7.0, 1.0])
    assert walker.reach(5, 1).ending is Ending.STOPPED
    known = walker.metres
    agent.reset()
    walker.at = np.array([7.0, 1.0])
    assert walker.reach(5, 1).ending is Ending.STOPPED
    assert known < 18 < walker.metres  # through the middles of the doors it is 14.4 m


def test_a_door_that_has_been_shut_is_gone_round(agent):
    walker = Walker(agent, (3, 2))
    walker.reach(9, 2)
    walker.walls = ONE_WAY_ROUND
    assert walker.reach(3, 2).ending is Ending.STOPPED
    assert "kitchen" in walker.rooms


def test_glass_that_the_scan_misses_is_gone_round(agent):
    walker = Walker(agent, (3, 2), glass=SOUTH_DOOR)
    assert walker.reach(9, 2).ending is Ending.STOPPED
    assert "kitchen" in walker.rooms


@pytest.mark.parametrize("destination", [(9, 2, 0), (3, 2.5, 3.0)])
def test_a_place_behind_shut_doors_or_on_another_floor_is_not_claimed(agent, destination):
    walker = Walker(agent, (3, 2), np.concatenate([ONE_WAY_ROUND, EAST_DOOR]))
    walker.shows_views = False
    decision = walker.reach(*destination)
    assert decision.ending is Ending.BLOCKED
    assert "found no way" in decision.detail


def test_the_hops_run_out():
    walker = Walker(blind_agent(reach_decisions=2), (0, 0), rectangle(-1, -1, 30, 1))
    decision = walker.reach(25, 0)
    assert (decision.ending, len(walker.path)) == (Ending.STEP_LIMIT, 3)


def test_a_noted_move_is_a_passage_behind_a_robot_that_cannot_see_backwards(agent):
    corridor = walls_of((-1, -0.6, 12, -0.6), (-1, 0.6, 12, 0.6), (9.5, -0.6, 9.5, 0.6))
    walker = Walker(agent, (9, 0), corridor, sweep=180)
    assert walker.reach(0, 0).ending is Ending.BLOCKED
    agent.note_move((0, 0, 0), (9, 0, 0), "map")
    assert walker.reach(0, 0).ending is Ending.STOPPED
    assert math.dist(*walker.path[:2]) < 0.8  # it looks before it goes further


def test_on_a_graph_it_keeps_to_edges():
    agent = blind_agent(waypoints={"source": "graph"})
    places = {"a": (0, 0, 1.5), "b": (0, 3, 1.5), "c": (2, 3, 1.5), "d": (2, 0, 1.5)}
    edges = {"a": "b", "b": "ac", "c": "bd", "d": "c"}
    agent.start(Instruction("1", "there", task="reach", destination=(2.1, 0.2, 0)))
    path = "a"
    while True:
        ways = tuple(Place(places[name], name) for name in edges[path[-1]])
        decision = agent.step(Sensors(Pose(places[path[-1]], 0), ways, path[-1]))
        if decision.final:
            break
        path += decision.route[0].id
    assert (path, decision.ending) == ("abcd", Ending.STOPPED)


@pytest.mark.parametrize(
    "fields",
    [
        {"task": "reach"},
        {"destination": (0, 0, 0)},
        {"task": "reach", "destination": (math.nan, 0, 0)},
    ],
)
def test_a_bad_destination_is_refused(fields):
    with pytest.raises(InputError, match="destination"):
        Instruction("1", "there", **fields)
