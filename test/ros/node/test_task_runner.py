"""The node in this process, with an agent that decides only when the test lets it."""

import threading

import pytest

pytest.importorskip("rclpy")

import rclpy

from fsttta_nav.msg import Ending
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.records import Place, Pose, Sensors
from fsttta_nav.ros.node.servers import Servers
from fsttta_nav.ros.node.task_runner import TaskRunner
from fsttta_nav.settings import NodeSettings, parse_settings

from support.data import panorama
from support.ros import PATIENCE

HERE = Pose((0.0, 0.0, 0.0), 0.0)
SENSORS = Sensors(HERE, (Place((2.0, 0.0, 0.0), "east"),), "here", panorama(0))


def test_cancelling_during_inference_is_answered_at_once_and_nothing_piles_up(
    robot, namespace, pixel_bundle, monkeypatch
):
    steps, release, step = [], threading.Event(), Agent.step

    def slow(agent, sensors):
        steps.append(sensors)
        assert release.wait(PATIENCE)
        return step(agent, sensors)

    monkeypatch.setattr(Agent, "step", slow)
    node = rclpy.create_node("navigator", namespace=namespace, context=robot.context)
    robot.executor.add_node(node)
    values = {"policy": str(pixel_bundle), "waypoints.source": "graph"}
    runner = TaskRunner(node, parse_settings(NodeSettings, values))
    Servers(node).open(runner, 3.0)
    try:
        robot.connect()
        for _ in range(5):
            handle = robot.send("Walk straight down the long hallway and stop in the garage.")
            robot.publish(HERE, SENSORS)
            robot.until(lambda: steps)
            robot.pause(0.1)
            handle.cancel_goal_async()
            assert robot.result(handle).result.ending.reason == Ending.CANCELLED
        release.set()
        robot.until(lambda: not runner.worker.busy)
        robot.pause(0.3)
        assert (len(steps), robot.heard["goal_pose"], robot.heard["decision"]) == (1, [], [])
    finally:
        release.set()
        runner.close()
