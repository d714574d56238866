"""Whole searches among coloured boxes."""

import math
from dataclasses import replace

import numpy as np
import pytest

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import wrap
from fsttta_nav.navigation.state_file import restore, state_bytes
from fsttta_nav.records import Ending, Instruction, MoveResult, Place, Pose, Sensors

from support.boxes import (
    DEPTH_ONLY,
    DOOR,
    FLAT,
    FORWARD,
    Box,
    Robot,
    gap,
    thing,
    view_among,
    walls_round,
)
from support.colours import colour_agent

HIDDEN, NEAR = thing(7.4, 0.6), thing(0.6, 3.4)
START = 2.5, 1.0
WITH_DEPTH = {"camera.depth": True}
ROBOTS = {
    "all round": {},
    "forward": FORWARD,
    "narrow, with depth": FORWARD | WITH_DEPTH | {"degrees": 39},
    "depth only": DEPTH_ONLY,
    "all round, at rest": {"watches": False},
    "forward, at rest": FORWARD | {"watches": False},
}


def assert_shows(robot, decision, box):
    verdict, (x, y) = decision.verdict, robot.at
    assert decision.ending is Ending.STOPPED and verdict.found, robot.activities
    assert gap([box], robot.at) < 2 and gap([box], verdict.position[:2]) < 0.4
    bearing = math.atan2((box.bottom + box.top) / 2 - y, (box.left + box.right) / 2 - x)
    assert abs(wrap(verdict.yaw - bearing)) < 0.5


@pytest.mark.parametrize("kind", ROBOTS)
def test_it_finds_a_thing_in_the_next_room(kind):
    robot = Robot([*FLAT, HIDDEN, thing(0.6, 3.4, "green")], START, **ROBOTS[kind])
    decision = robot.find()
    assert_shows(robot, decision, HIDDEN)
    assert (decision.verdict.picture[..., 0] > 200).mean() > 0.05
    assert robot.metres < 20  # the shortest way is 5 m
    assert "% covered" in robot.activities and "a possible red" in robot.activities


@pytest.mark.parametrize("kind", ["all round", "forward"])
def test_what_is_absent_is_denied_once_both_rooms_are_covered(kind):
    robot = Robot([*FLAT, thing(7.4, 0.6, "green")], START, **ROBOTS[kind])
    decision = robot.find()
    verdict = decision.verdict
    assert (decision.ending, verdict.found, verdict.position) == (Ending.NOT_FOUND, False, None)
    assert verdict.covered > 0.8 and f"{verdict.covered:.0%}" in verdict.detail
    assert max(x for x, _ in robot.path) > 4 and verdict.confidence < 0.25


@pytest.mark.parametrize("length", [4, 2.4])
def test_a_room_is_entered(length):
    blue = [Box(7.9, 0, 8, 4), Box(5, 3.9, 8, 4), Box(5, 4 - length, 8, 4.1 - length)]
    robot = Robot([*FLAT, *(each._replace(colour="blue") for each in blue)], (1.0, 3.2))
    assert robot.find("blue room").verdict.found and robot.at[0] > 4.3


def test_a_thing_that_is_seen_but_out_of_reach_is_not_claimed():
    fence = Box(2.5, 0, 2.6, 4, high=0.2)
    robot = Robot([*walls_round(7, 4), fence, thing(6, 2)], (1, 2), **FORWARD, **WITH_DEPTH)
    assert robot.find().ending is Ending.NOT_FOUND


def test_a_thing_on_a_thin_wall_is_claimed_from_its_own_side():
    poster = Box(4.05, 0.3, 4.07, 1.3, "red")
    robot = Robot([*FLAT, poster], (7.0, 1.0), memory=True)
    robot.find("green thing")
    robot.at = np.array((2.6, 0.8))
    assert robot.find().verdict.found and robot.at[0] > 4.1


def test_a_search_whose_time_runs_out_says_so():
    decision = Robot([*FLAT, HIDDEN], (0.6, 0.6), search_minutes=0.01).find()
    assert decision.ending is Ending.NOT_FOUND and "time ran out" in decision.verdict.detail


def test_a_robot_that_is_shut_in_says_so():
    assert Robot(walls_round(0.8, 0.8), (0.4, 0.4)).find().ending is Ending.BLOCKED


def test_a_robot_that_never_turns_or_moves_still_ends():
    robot = Robot([*FLAT, HIDDEN], START, search_minutes=0.2, **FORWARD)
    robot.agent.start(Instruction("1", "red", task="find"))
    sensors = robot.sensors()
    last = next(each for each in map(robot.agent.step, [sensors] * 60) if each.final)
    assert last.ending is not Ending.STOPPED


def test_nearest_all_and_other_tell_instances_apart():
    robot = Robot([*FLAT, HIDDEN, NEAR], START)
    assert_shows(robot, robot.find(which="nearest"), NEAR)
    assert_shows(robot, robot.find(which="other"), HIDDEN)
    assert robot.find(which="other").ending is Ending.NOT_FOUND
    instances = robot.find(which="all").verdict.instances
    places = sorted(each.position[:2] for each in instances)
    assert len(places) == 2 and max(gap([NEAR], places[0]), gap([HIDDEN], places[1])) < 0.4
    assert all(each.picture is not None for each in instances)


@pytest.fixture(scope="module")
def explored():
    robot = Robot([*FLAT, HIDDEN], START, memory=True)
    decision = robot.explore()
    assert decision.ending is Ending.STOPPED and "mapped" in decision.detail
    return state_bytes(robot.agent)


def remembering(state, boxes):
    robot = Robot(boxes, START, memory=True)
    restore(robot.agent, state, "the state")
    return robot


def test_a_remembered_thing_is_driven_to_at_once(explored):
    robot = remembering(explored, [*FLAT, HIDDEN])
    assert_shows(robot, robot.find(), HIDDEN)
    assert "exploring" not in robot.activities and robot.metres < 7


@pytest.mark.parametrize("now", [[thing(0.5, 0.5)], []], ids=["moved", "gone"])
def test_memory_alone_bears_no_claim(explored, now):
    robot = remembering(explored, [*FLAT, *now])
    robot.place_at(6, 3)
    decision = robot.find()
    if now:
        assert_shows(robot, decision, now[0])
    assert decision.verdict.found == bool(now)
    answers = robot.agent.locate("red").instances
    assert all(gap([HIDDEN], each.position[:2]) > 1 for each in answers)


def test_a_remembered_thing_behind_a_door_that_is_now_shut_is_not_claimed(explored):
    assert remembering(explored, [*FLAT, HIDDEN, DOOR]).find().ending is Ending.NOT_FOUND


def test_where_answers_from_memory_and_changes_nothing(explored):
    robot = remembering(explored, [])
    agent, before = robot.agent, state_bytes(robot.agent)
    answer = agent.locate("red", now=100 + 3 * 3600)
    assert answer.found and gap([HIDDEN], answer.position[:2]) < 0.4
    assert "3 hours ago" in answer.detail and answer.picture is not None
    assert "has not seen" in agent.locate("blue").detail
    for elsewhere in ({"building": "annex"}, {"frame": "odom"}):
        assert "too little" in agent.locate("red", **elsewhere).detail
    decision = robot.run(Instruction("2", "red", task="where"))
    assert (len(robot.decisions), decision.verdict.position) == (1, answer.position)
    assert state_bytes(agent) == before
    with pytest.raises(InputError, match="memory is off"):
        colour_agent().locate("red")


def test_without_memory_a_search_is_the_same_whatever_came_before():
    robot = Robot([*FLAT, HIDDEN], START)
    robot.find()
    first = [(each.route, each.reasons) for each in robot.decisions]
    robot.find("green")
    robot.place_at(*START)
    robot.find()
    assert [(each.route, each.reasons) for each in robot.decisions] == first


def test_a_restored_agent_decides_as_the_one_that_was_saved():
    robot = Robot([*FLAT, HIDDEN, thing(0.6, 3.4, "green")], START, memory=True)
    robot.find("green")
    twin = remembering(state_bytes(robot.agent), robot.boxes)
    twin.at, twin.yaw, twin.seconds = robot.at, robot.yaw, robot.seconds
    assert twin.find() == robot.find() and twin.decisions == robot.decisions


@pytest.mark.parametrize("kind", ["all round", "forward"])
def test_black_frames_map_nothing_so_a_search_in_the_light_finds(kind):
    robot = Robot([*FLAT, HIDDEN], START, memory=True, **ROBOTS[kind])
    robot.spoil = np.zeros_like
    assert robot.explore().ending is Ending.SENSOR_LOST
    assert robot.find().ending is Ending.SENSOR_LOST
    assert "(0%)" in robot.agent.locate("red").detail
    robot.spoil = np.copy
    assert_shows(robot, robot.find(), HIDDEN)


def test_reports_of_failure_withhold_a_claim_and_success_makes_none(monkeypatch):
    monkeypatch.setattr("fsttta_nav.learning.feedback._RECALL", 100)
    robot = Robot([*walls_round(4, 4), NEAR], START, feedback=True)
    assert robot.find().verdict.found
    robot.agent.report("1", False)
    robot.place_at(*START)
    assert not robot.find().verdict.found
    robot.find("green")
    robot.agent.report("1", True)
    assert not robot.find("green").verdict.found


def test_a_sketch_shows_the_floor_and_the_find():
    robot, sketches = Robot([*FLAT, HIDDEN], START), []
    told = Instruction("1", "red", task="find")
    robot.run(told, after_step=lambda: sketches.append(robot.agent.sketch()))
    last = sketches[-1]
    spots = np.array([(2, 2), (4, 1), (7.4, 0.5)])  # floor, wall, and inside the thing
    columns, rows = ((spots - last.floor.origin) // last.floor.resolution).astype(int).T
    assert last.floor.cells[rows, columns].tolist() == [0, 100, -1]
    assert last.coverage.cells[rows[0], columns[0]] > 0
    assert gap([HIDDEN], last.candidates[0].position[:2]) < 0.4


@pytest.mark.parametrize(("text", "ending"), [("red", "stopped"), ("blue", "not_found")])
def test_on_a_graph_it_keeps_to_the_edges(text, ending):
    places = {"a": (1, 1), "b": (2.5, 3.2), "c": (5, 3.2), "d": (6.5, 1.2), "e": (0.7, 3)}
    edges = {"a": "be", "b": "ac", "c": "bd", "d": "c", "e": "a"}
    agent, path = colour_agent(**{"waypoints.source": "graph"}), "a"
    agent.start(Instruction("1", text, task="find"))
    for _ in range(12):
        here = places[path[-1]]
        ways = tuple(Place((*places[name], 0), name) for name in edges[path[-1]])
        image, _ = view_among([*FLAT, HIDDEN], *here, 0.0)
        decision = agent.step(Sensors(Pose((*here, 0), 0.0), ways, path[-1], image))
        for place in decision.route:
            assert place.id in edges[path[-1]]
            path += place.id
        if decision.final:
            break
    assert decision.ending.value == ending and decision.verdict.position is None
    assert path[-1] in "cd" if text == "red" else set(path) == set(places)


def test_other_is_not_the_far_end_of_the_thing_that_was_shown():
    robot = Robot([*walls_round(6, 3), Box(1.5, 2.6, 3.9, 3, "red", high=1)], (1, 0.6))
    first, other = robot.find().verdict, robot.find(which="other").verdict
    assert first.found and (not other.found or math.dist(first.position, other.position) > 1.9)


def test_a_frozen_camera_bears_no_claim():
    robot = Robot([*FLAT, NEAR], (3.2, 0.6), yaw=2.3, **FORWARD)
    frame = robot.sensors().pictures[0].image
    robot.boxes, robot.spoil = FLAT, lambda image: frame
    assert robot.find().ending is Ending.SENSOR_LOST


def test_one_bad_frame_at_a_check_does_not_lose_the_thing():
    robot, spoilt = Robot([*FLAT, HIDDEN], START), []

    def sense(last_move, with_camera, sense=robot.sensors):
        sensors = sense(last_move, with_camera)
        if last_move is MoveResult.REACHED and gap([HIDDEN], robot.at) < 1.5 and not spoilt:
            spoilt.append(len(robot.decisions))
            return replace(sensors, panorama=0 * sensors.panorama)
        return sensors

    robot.sensors = sense
    assert_shows(robot, robot.find(), HIDDEN)
    assert robot.decisions[spoilt[0]].wants_frame and len(robot.decisions) == spoilt[0] + 2


def test_a_first_step_that_is_refused_leaves_an_agent_that_works():
    robot = Robot([*FLAT, NEAR], START, memory=True)
    robot.agent.start(Instruction("1", "red", task="find"))
    with pytest.raises(InputError, match="no panorama"):
        robot.agent.step(robot.sensors(with_camera=False))
    assert robot.agent.sketch() is None
    robot.agent.finish(Ending.ERROR)
    assert robot.find().verdict.found
