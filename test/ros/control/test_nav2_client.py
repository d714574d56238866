"""The Nav2 client against a real action server. Without nav2_msgs, another action stands in."""

import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

pytest.importorskip("rclpy")

from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped
from rclpy.task import Future

from fsttta_nav.action import FollowInstruction
from fsttta_nav.errors import InputError
from fsttta_nav.records import Ending
from fsttta_nav.ros.control.nav2 import Nav2Controller

from support.nav2 import Server

GOAL = PoseStamped()


@pytest.fixture
def nav2(robot, monkeypatch):
    real = find_spec("nav2_msgs") is not None
    if not real:
        names = ("NavigateToPose", "Spin", "BackUp", "DriveOnHeading")
        actions = SimpleNamespace(**dict.fromkeys(names, FollowInstruction))
        monkeypatch.setitem(sys.modules, "nav2_msgs", SimpleNamespace(action=actions))
        monkeypatch.setitem(sys.modules, "nav2_msgs.action", actions)
    from nav2_msgs.action import NavigateToPose

    told = []
    client = Nav2Controller(
        robot.node, lambda: 1.0, told.append, lambda *ending: told.append(ending)
    )
    if not real:
        client._goal_types["navigate_to_pose"] = lambda pose: FollowInstruction.Goal()
    robot.node.create_timer(0.05, client.tick)

    def serve():
        server = Server(robot, NavigateToPose)
        robot.until(lambda: not client.problem())
        return server

    return client, told, serve


def test_an_absent_server_and_a_refusing_one_end_in_a_stated_result(robot, nav2):
    client, told, serve = nav2
    client.send(GOAL)
    assert robot.until(lambda: told)[0] == (
        Ending.ERROR,
        "there is no navigate_to_pose server after 1 s; is Nav2 running?",
    )
    client.halt(GOAL)
    told.clear()
    serve().accepts = False
    client.send(GOAL)
    assert "rejected" in robot.until(lambda: told)[0][1]


def test_a_slow_drive_outlasts_the_timeout_and_an_old_result_is_ignored(robot, nav2):
    client, told, serve = nav2
    server = serve()
    client.send(GOAL)
    robot.until(lambda: server.goals)
    client.halt(GOAL)
    client.send(GOAL)
    robot.until(lambda: len(server.goals) == 2 and server.cancelled)
    server.finish(0, "abort")  # as Nav2 ends a goal that was pre-empted
    robot.pause(1.5)
    assert not told
    server.finish(1, "succeed")
    assert robot.until(lambda: told) == [""]
    assert set(server.cancelled) == {bytes(server.goals[0].goal_id.uuid)}


def test_an_abort_is_a_failed_move_and_anothers_cancellation_ends_the_task(robot, nav2):
    client, told, serve = nav2
    server = serve()
    client.send(GOAL)
    robot.until(lambda: server.goals)
    server.finish(0, "abort")
    assert robot.until(lambda: told) == ["Nav2 aborted the goal"]
    client.send(GOAL)
    robot.until(lambda: server.goals[1:])
    robot.call(CancelGoal, "navigate_to_pose/_action/cancel_goal", CancelGoal.Request())
    server.finish(1, "canceled")
    assert robot.until(lambda: told[1:])[0][0] is Ending.CANCELLED


def test_a_goal_that_is_accepted_after_the_halt_and_the_close_is_cancelled(robot, nav2):
    client, told, serve = nav2
    server = serve()
    server.acceptance = Future(executor=robot.executor)
    client.send(GOAL)
    client.halt(GOAL)
    client.close()
    robot.pause(0.3)
    assert not client.settled
    server.acceptance.set_result(None)
    robot.until(lambda: server.cancelled and client.settled)
    assert not told


def test_without_nav2_msgs_the_remedy_is_named(robot, monkeypatch):
    monkeypatch.setitem(sys.modules, "nav2_msgs", None)
    with pytest.raises(InputError, match="set controller to goal_pose"):
        Nav2Controller(robot.node, lambda: 1.0, print, print)


def test_a_server_that_dies_in_mid_drive_ends_the_task_and_its_successor_is_used(robot, nav2):
    client, told, serve = nav2
    server = serve()
    client.send(GOAL)
    robot.until(lambda: server.goals)
    server.server.destroy()
    assert "there is no navigate_to_pose server" in robot.until(lambda: told)[0][1]
    client.halt(GOAL)
    told.clear()
    server = serve()
    client.send(GOAL)
    robot.until(lambda: server.goals)
    server.finish(0, "succeed")
    assert robot.until(lambda: told) == [""]


def test_jazzys_error_code_is_put_into_words(robot, nav2):
    client, told, serve = nav2
    server = serve()
    if not hasattr(server.result, "error_code"):
        pytest.skip("it needs Jazzy's nav2_msgs, which is not on PyPI")
    server.result.error_code = 208
    client.send(GOAL)
    robot.until(lambda: server.goals)
    server.finish(0, "abort")
    assert robot.until(lambda: told) == ["Nav2 aborted the goal (error 208: no valid path)"]
