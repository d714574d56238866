"""The manual's commands, from `ros2 launch` to `replay`, with the shipped policy on photographs."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

pytest.importorskip("ros2launch", reason="ROS's ros2launch is not on PyPI")
pytest.importorskip("nav2_msgs", reason="ROS's nav2_msgs is not on PyPI")

import rclpy
from tf2_msgs.msg import TFMessage

from support.camera_drivers import STREAMS
from support.turtlebot import MODELS, Building, TurtleBot

PATIENCE = 600  # seconds, which may include the encoder's download


@pytest.fixture
def camera_node(namespace):
    context = rclpy.Context()
    rclpy.init(args=[], context=context)
    yield rclpy.create_node("camera", namespace=namespace, context=context)
    context.shutdown()


@contextmanager
def running(log, program, *arguments):
    with log.open("w") as stream:
        command = [shutil.which(program), *arguments]
        child = subprocess.Popen(command, stdout=stream, stderr=stream, start_new_session=True)
    try:
        yield child
    finally:
        if child.poll() is None:
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
        print(f"{program} {' '.join(arguments)}\n{log.read_text()}")


def spin_until(robot, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        robot.executor.spin_once(0.05)


@pytest.mark.parametrize(
    ("model", "tf_topic", "camera", "source"),
    [
        ("turtlebot3", "tf", "ricoh_theta", "scan"),
        ("turtlebot4", "/tf", "ricoh_theta", "scan"),
        ("turtlebot4", "tf", "turtlebot4_oakd", "scan"),
        ("turtlebot4", "/tf", "turtlebot4_oakd_rgbd", "scan"),
        ("turtlebot3", "/tf", "realsense", "depth"),
    ],
)
def test_a_turtlebot_in_a_namespace_finds_the_kitchen(
    real_data, robot, camera_node, namespace, tmp_path, model, tf_topic, camera, source
):
    building = Building(real_data / "furnished_tours" / "condo_flat")
    episode, looks_round = building.tour["episodes"][0], camera in STREAMS
    # Looking round takes long, so such a robot starts near by, in the hallway.
    x, y, _ = building.viewpoints["v10" if looks_round else episode["start"]]["position"]
    turtlebot = TurtleBot(
        robot, camera_node, MODELS[model], building, (x, y, episode["yaw"]), tf_topic, camera
    )
    if tf_topic == "tf":  # then another robot has the global topic, with the same frame names
        other = robot.node.create_publisher(TFMessage, "/tf", 100)
        robot.node.create_timer(
            0.2, lambda: other.publish(TFMessage(transforms=[turtlebot.link("map", "odom", 50.0)]))
        )

    bag, launch_log = tmp_path / "bag", tmp_path / "launch.log"
    arguments = [f"params_file:={model}", f"camera_file:={camera}", f"record:={bag}"]
    arguments += [f"namespace:={namespace[1:]}", "move_timeout:=120", f"waypoints.source:={source}"]
    with running(launch_log, "ros2", "launch", "fsttta_nav", "nav.launch.py", *arguments) as launch:
        spin_until(robot, lambda: robot.heard["status"] or launch.poll() is not None)
        assert launch.poll() is None
        words = ["say", "--namespace", namespace, "--timeout", "60", episode["instruction"]]
        with running(tmp_path / "say.log", "fsttta-nav", *words) as say:
            spin_until(robot, lambda: say.poll() is not None)
        os.killpg(launch.pid, signal.SIGINT)  # as Ctrl-C does
        spin_until(robot, lambda: launch.poll() is not None)

    place = building.nearest(turtlebot.x, turtlebot.y)
    print(f"{model}: {len(turtlebot.goals)} goals led to the {place['room']}")
    assert (say.returncode, launch.returncode) == (0, 0)
    assert "Traceback" not in launch_log.read_text()
    assert "jump" not in launch_log.read_text()
    assert place["id"] in episode["goals"] + ["v09"] * looks_round  # v09 is the kitchen's doorway
    assert {goal.header.frame_id for goal in turtlebot.goals} == {"map"}
    assert turtlebot.beams_without_return
    assert not turtlebot.collisions
    assert not robot.heard["goal_pose"]
    assert turtlebot.behaviours.goals or not looks_round
    told = re.search(
        r"position: x (\S+), y (\S+), z \S+ in map", (tmp_path / "say.log").read_text()
    )
    assert building.nearest(*map(float, told.groups()))["id"] in episode["goals"]

    out = tmp_path / "replay"
    with running(
        tmp_path / "replay.log", "fsttta-nav", "replay", str(bag), f"--out={out}"
    ) as replay:
        assert replay.wait(PATIENCE) == 0
    (method,) = json.loads((out / "results.json").read_bytes())["methods"].values()
    decided = [each for each in robot.heard["decision"] if each.route or each.ending.reason]
    assert method["decisions"] == len(decided)
    assert method["agreement"]["waypoints"] == 100
