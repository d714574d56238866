"""The bridge against a node in another thread, whose decisions are written here."""

import threading

import numpy as np
import pytest

pytest.importorskip("rclpy")

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from fsttta_nav.benchmarks.agent_client import DirectClient, Outcome
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.records import Decision, Ending, Instruction, Place, Verdict
from fsttta_nav.ros.bridge.remote_client import RemoteClient
from fsttta_nav.ros.node.navigator_node import NavigatorNode
from fsttta_nav.settings import AgentSettings, EvaluationSettings
from fsttta_nav.settings.node import LOCKSTEP
from fsttta_nav.sim.graph_world import GraphWorld
from fsttta_nav.sim.world import Sight

from support.data import panorama

PLACES = {"hall": Place((0.0, 0.0, 0.0), "hall"), "lounge": Place((3.0, 0.0, 0.0), "lounge")}
VERDICT = Verdict("sofa", True, 0.87, -2.0, "it is there", np.zeros((8, 8, 3), np.uint8))
DECISIONS = [
    Decision(0, (), None, 1.0, 0.0),
    Decision(1, (PLACES["lounge"],), Ending.STOPPED, 1.0, 0.0, verdict=VERDICT),
]


class TwoRooms:
    places = PLACES
    neighbours = dict.fromkeys(PLACES, (PLACES["lounge"],))

    def adjacent(self, first, second):
        return first != second

    def look(self, building, place_id, yaw):
        return Sight(panorama(0))


def test_a_second_look_a_turn_and_a_verdict_are_the_same_directly_and_over_ros(
    namespace, pixel_bundle, monkeypatch
):
    waiting = DECISIONS * 2
    monkeypatch.setattr(Agent, "step", lambda agent, sensors: waiting.pop(0))
    values = LOCKSTEP | {"policy": str(pixel_bundle), "waypoints.source": "graph"}
    overrides = [Parameter(name, value=value) for name, value in values.items()]
    rclpy.init(args=["--ros-args", "-r", f"__ns:={namespace}", "-r", "/clock:=clock"])
    node, executor = NavigatorNode(parameter_overrides=overrides), SingleThreadedExecutor()
    node.start()
    executor.add_node(node)
    spinning = threading.Thread(target=executor.spin)
    spinning.start()
    try:
        settings = EvaluationSettings.model_construct()
        remote = RemoteClient(rclpy.create_node("bridge"), settings, threading.Event())
        remote.reset()
        for client in (DirectClient(Agent(AgentSettings(policy=str(pixel_bundle)))), remote):
            world, watched = GraphWorld("house", TwoRooms(), TwoRooms(), "hall", 0.0), {}
            outcome = client.play(Instruction("1", "find the sofa"), world, watched.__setitem__)
            assert outcome == Outcome(Ending.STOPPED, 2, verdict=VERDICT)
            assert outcome.verdict.picture.shape == (8, 8, 3)
            assert (world.path, world.pose.yaw) == (["hall", "lounge"], pytest.approx(-2))
            assert [each.step for each in watched.values()] == [0, 1]
    finally:
        executor.shutdown()
        spinning.join()
        node.on_cleanup(None)
        rclpy.shutdown()
