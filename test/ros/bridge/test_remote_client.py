"""The bridge against a node in another thread."""

import json
import threading
from contextlib import ExitStack

import numpy as np
import pytest

pytest.importorskip("rclpy")

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from fsttta_nav.benchmarks.agent_client import DirectClient, Outcome
from fsttta_nav.benchmarks.loading import read_benchmark
from fsttta_nav.benchmarks.runner import evaluate
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.records import Decision, Ending, Instruction, MoveResult, Place, Verdict
from fsttta_nav.ros.bridge.remote_client import RemoteClient
from fsttta_nav.ros.node.navigator_node import NavigatorNode
from fsttta_nav.settings import AgentSettings, EvaluationSettings, parse_settings
from fsttta_nav.settings.node import LOCKSTEP
from fsttta_nav.sim.graph_world import GraphWorld
from fsttta_nav.sim.world import Sight

from support.colours import COLOURS, colour_models
from support.commands import read_episodes, read_results, run
from support.data import panorama
from support.floors import room_boxes, write_glb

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


@pytest.fixture
def serve(namespace):
    """Start a navigator in lockstep, and return a node for the bridge."""
    rclpy.init(args=["--ros-args", "-r", f"__ns:={namespace}", "-r", "/clock:=clock"])
    with ExitStack() as cleanup:
        cleanup.callback(rclpy.shutdown)

        def serve(values):
            overrides = [Parameter(name, value=it) for name, it in (LOCKSTEP | values).items()]
            node, executor = NavigatorNode(parameter_overrides=overrides), SingleThreadedExecutor()
            node.start()
            executor.add_node(node)
            spinning = threading.Thread(target=executor.spin)
            spinning.start()
            for step in (lambda: node.on_cleanup(None), spinning.join, executor.shutdown):
                cleanup.callback(step)
            return rclpy.create_node("bridge")

        yield serve


def test_a_second_look_a_turn_and_a_verdict_are_the_same_directly_and_over_ros(
    serve, pixel_bundle, monkeypatch
):
    waiting = DECISIONS * 2
    monkeypatch.setattr(Agent, "step", lambda agent, sensors: waiting.pop(0))
    bridge = serve({"policy": str(pixel_bundle), "waypoints.source": "graph"})
    remote = RemoteClient(bridge, EvaluationSettings.model_construct(), threading.Event())
    remote.reset()
    for client in (DirectClient(Agent(AgentSettings(policy=str(pixel_bundle)))), remote):
        world, watched = GraphWorld("house", TwoRooms(), TwoRooms(), "hall", 0.0), {}
        outcome = client.play(Instruction("1", "find the sofa"), world, watched.__setitem__)
        assert outcome == Outcome(Ending.STOPPED, 2, verdict=VERDICT)
        assert outcome.verdict.picture.shape == (8, 8, 3)
        assert (world.path, world.pose.yaw) == (["hall", "lounge"], pytest.approx(-2))
        assert [each.step for each in watched.values()] == [0, 1]


@pytest.mark.parametrize("camera", ["pinhole", "equirectangular"])
def test_searches_in_a_building_are_the_same_directly_over_ros_and_in_replay(
    camera, serve, tmp_path, monkeypatch
):
    """With a known map, frames under way, and a view head that learns from them."""
    pytest.importorskip("embreex")
    sofa = pytest.importorskip("trimesh").creation.box(bounds=[(4, 2.4, 0), (7, 3, 1.5)])
    sofa.visual.vertex_colors = COLOURS["green"]
    walls = [*room_boxes(0, 0, 9, 3), ((3, 0, 0), (3.1, 1.8, 2.5))]
    write_glb(tmp_path / "flat.glb", walls, extra=[sofa])
    episode = {"instruction": "red", "start": [1, 1, 0], "goals": [], "within": 2}
    episodes = [episode | {"id": "a"}, episode | {"id": "b", "start": [8, 2, 0]}]
    scene = {"format": 1, "mesh": "flat.glb", "episodes": episodes}
    (tmp_path / "scene.json").write_text(json.dumps(scene))
    looks, step = [], Agent.step

    def spied_step(agent, seen):
        decision, views = step(agent, seen), agent.state_dict()["views"]
        looks.append((seen.last_move, seen.pose, agent.adaptation(), views["samples"][1].tolist()))
        assert seen.floor_plan.holds((5.5, 2.5, 0))
        return decision

    monkeypatch.setattr("fsttta_nav.navigation.agent.load_models", colour_models)
    monkeypatch.setattr(Agent, "step", spied_step)
    settings = EvaluationSettings(benchmark="buildings", known_map=True, data=tmp_path)
    robot = {"camera.projection": camera, "search_minutes": 1.0, "memory": False}
    robot |= settings.suited_agent() | {"adapt": "fstta", "adapt_views": True}
    direct = DirectClient(Agent(parse_settings(AgentSettings, robot)))
    evaluate(read_benchmark(settings), direct, settings.model_copy(update={"out": tmp_path / "a"}))
    expected, looks[:] = list(looks), []
    assert MoveResult.UNDER_WAY in [each[0] for each in expected] and expected[-1][2].drift > 0

    settings = settings.model_copy(update={"out": tmp_path / "b", "record": str(tmp_path / "bag")})
    remote = RemoteClient(serve(robot), settings, threading.Event())
    evaluate(read_benchmark(settings), remote, settings, over_ros=True)
    remote.close()
    assert looks == expected
    for mine, theirs in zip(*(read_episodes(tmp_path / name) for name in "ab"), strict=True):
        assert mine["ending"] == theirs["ending"] == "not_found"
        assert mine["trajectory"] == theirs["trajectory"]
        assert mine["metrics"] == pytest.approx(theirs["metrics"])
        assert mine["turned_degrees"] == pytest.approx(theirs["turned_degrees"])

    looks.clear()
    assert run("replay", tmp_path / "bag", "--out", tmp_path / "out").status == 0
    assert read_results(tmp_path / "out")["methods"]["fstta"]["agreement"]["looks"] == 100
    assert looks == expected
