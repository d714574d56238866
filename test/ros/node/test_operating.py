"""What an operator sees and does: diagnostics, `say`, pictures, clocks and a robot's own bag."""

import re
import signal
from dataclasses import replace
from pathlib import Path

import pytest

pytest.importorskip("rclpy")

from rclpy.action import get_action_server_names_and_types_by_node
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from fsttta_nav.msg import Ending, Status, Waypoint
from fsttta_nav.records import Pose, Sensors
from fsttta_nav.ros import qos
from fsttta_nav.ros.bags.storage import Storage
from fsttta_nav.ros.convert import to_messages
from fsttta_nav.srv import ReportOutcome

from support import messages
from support.commands import read_results, run
from support.data import panorama
from support.floors import rectangle, scan_of
from support.ros import PATIENCE, Process, Robot, say

TEXT = "Walk straight down the long hallway and stop in the garage."
HERE = Pose((0.0, 0.0, 0.0), 0.0)
SENSORS = Sensors(HERE, panorama=panorama(0), scan=scan_of(rectangle(-0.4, -0.4, 9, 0.4)))


def test_an_afternoon_with_a_new_robot(start, robot, namespace, pixel_bundle, tmp_path, subtests):
    settings = {"policy": pixel_bundle, "record": tmp_path / "bag"}
    navigator = start("navigator", "nav.yaml", sensor_timeout=3, **settings)
    robot.connect("scan")
    sent, node = {"sensors": replace(SENSORS, panorama=None)}, robot.node
    stream = node.create_timer(0.05, lambda: robot.publish(HERE, sent["sensors"]))

    with subtests.test("the reference page lists exactly the node's interface"):
        page = (Path(__file__).parents[3] / "docs" / "interface.md").read_text()
        rows = re.findall(r"^\| `(\S+)` \| (in|out|action|service) \|", page, re.MULTILINE)
        listed = {
            row
            for row in rows
            if not re.search(
                "tf|depth|camera|viewpoint|NAME|navigate_to|spin|drive_on|backup|beat", row[0]
            )
        }
        finders = {
            "in": node.get_subscriber_names_and_types_by_node,
            "out": node.get_publisher_names_and_types_by_node,
            "service": node.get_service_names_and_types_by_node,
            "action": lambda *where: get_action_server_names_and_types_by_node(node, *where),
        }
        found = {
            (name.removeprefix(f"{namespace}/"), role)
            for role, finder in finders.items()
            for name, _ in finder("navigator", namespace)
            if not re.search("/navigator/|/_action/|rosout|parameter_events", name)
        }
        assert found == listed

    with subtests.test("diagnostics say why no image comes, with no instruction given"):
        node.destroy_publisher(robot.publishers["panorama/image"])
        robot.until(lambda: "panorama/image (nothing publishes it)" in robot.diagnosis("inputs"))
        camera = node.create_publisher(Image, "panorama/image", qos_profile_sensor_data)
        robot.until(lambda: "incompatible QoS" in robot.diagnosis("inputs"))
        assert (
            "set qos.camera to best_effort" in robot.result(robot.send(TEXT)).result.ending.detail
        )
        node.destroy_publisher(camera)

    with subtests.test("a video stream is refused with the remedy"):
        video = node.create_publisher(CompressedImage, "panorama/image/compressed", qos.NEWEST)
        frame = CompressedImage(format="h264", data=bytes(9))
        robot.until(lambda: video.publish(frame) or "decoder" in robot.diagnosis("camera"))

    with subtests.test("the camera is restarted; the preview needs no instruction"):
        robot.publishers["panorama/image"] = node.create_publisher(Image, "panorama/image", 1)
        sent["sensors"] = SENSORS
        robot.listen(Image, "preview")
        robot.listen(MarkerArray, "markers")
        assert robot.until(lambda: robot.heard["preview"])[0].width == 640
        robot.until(lambda: robot.diagnosis("inputs") == "all arrive")
        robot.until(lambda: robot.diagnosis("camera") == "no fault is known")

    with subtests.test("say follows the progress and passes on a notice, and Ctrl-C cancels"):
        speaker = say(namespace, TEXT, "and", "on " * 2000)
        robot.until(lambda: robot.heard["goal_pose"] and robot.heard["markers"])
        assert {"map", "candidates", "route"} <= {
            each.ns for each in robot.heard["markers"][0].markers
        }
        robot.until(lambda: "cut to its first 100 tokens" in robot.diagnosis("task"))
        speaker.send_signal(signal.SIGINT)
        robot.until(lambda: speaker.poll() is not None)
        output = speaker.communicate(timeout=PATIENCE)[0]
        assert (speaker.returncode, "moving, after decision 1" in output) == (1, True), output
        assert "cancelled: the client cancelled it; it is cut" in output

    with subtests.test(
        "odometry that stops in the middle of a move ends it, and fetches nobody back"
    ):
        robot.heard.clear()
        handle = robot.send(TEXT)
        robot.until(lambda: robot.heard["goal_pose"])
        stream.cancel()
        ending = robot.result(handle).result.ending
        assert (ending.reason, "odom while moving" in ending.detail) == (Ending.SENSOR_LOST, True)
        robot.until(lambda: robot.heard["waypoint"][1:])
        assert len(robot.heard["goal_pose"]) == 1

    with subtests.test("stamps from another clock are not driven on"):
        handle = robot.send(TEXT)
        robot.publish(HERE, SENSORS, seconds=3600)
        assert "clock mismatch" in robot.result(handle).result.ending.detail

    with subtests.test("the bag holds only the frames that were used, and replays"):
        navigator.interrupt()
        assert navigator.status() == 0
        assert sum(each.topic == "/panorama/image" for each in Storage(tmp_path / "bag")) == 2
        assert run("replay", tmp_path / "bag", "--out", tmp_path / "replay").status == 0
        replayed = read_results(tmp_path / "replay")["methods"]["fstta-robust"]
        assert (replayed["decisions"], replayed["agreement"]["waypoints"]) == (2, 100)


def test_say_without_a_navigator_gives_up(namespace):
    speaker = say(namespace, "--timeout", "0.5", "go")
    assert "no navigator was found" in speaker.communicate(timeout=PATIENCE)[0]
    assert speaker.returncode == 2


def test_a_bag_played_with_its_clock_paused_and_looped(make_node, robot, tmp_path):
    """The bag's own bytes are published, as `ros2 bag play --clock` does."""
    sensors = {"waypoints.source": "scan", "qos.camera": "best_effort", "sensor_timeout": 1}
    make_node(simulated=True, dry_run=True, **sensors)
    robot.connect("scan")
    assert "nothing has come on /clock" in robot.result(robot.send(TEXT)).result.ending.detail
    clock = robot.node.create_publisher(Clock, "clock", qos.NEWEST)
    robot.until(clock.get_subscription_count)
    recorded = [(3600, "/instruction", messages.make("std_msgs/String", TEXT))]
    for seconds in (3600.1, 3600.2, 3600.3):
        recorded += [
            (seconds, "/odom", messages.odometry(seconds)),
            (seconds, "/scan", messages.scan(seconds, SENSORS.scan)),
            (seconds, "/panorama/image", messages.image(seconds, panorama(0))),
        ]
    first, *rest = Storage(messages.write_bag(tmp_path / "bag", recorded))

    def play(stored):
        clock.publish(Clock(clock=to_messages.stamp_of(stored.time)))
        robot.pause(0.1)
        robot.publishers[stored.topic[1:]].publish(stored.content)

    for lap in range(2):
        robot.heard.clear()
        robot.pause(2.0 * lap)  # or its instruction would be a repeat
        play(first)
        if lap:
            robot.status_where(lambda status: status.ending.detail == "the clock jumped back")
        else:
            robot.pause(1.5)  # longer than sensor_timeout
        for stored in rest:
            play(stored)
        robot.until(lambda: any(each.action == Waypoint.MOVE for each in robot.heard["waypoint"]))
        robot.status_where(lambda status: status.state == Status.MOVING)
    assert not robot.heard["goal_pose"]


def test_what_was_learned_outlives_a_kill_and_travels_in_the_bag(
    start, robot, pixel_bundle, tmp_path
):
    settings = {"policy": pixel_bundle, "state_file": tmp_path / "state", "max_decisions": 1}
    settings |= {"feedback": "true", "memory": "true", "hindsight.interval": 1}
    navigator = start("navigator", "nav.yaml", **settings)
    robot.connect("scan")
    robot.node.create_timer(0.05, lambda: robot.publish(HERE, SENSORS))

    def report(name):
        request = ReportOutcome.Request(instruction_id=name, success=True)
        return robot.call(ReportOutcome, "report_outcome", request)

    assert "awaits a report" in report("first").message
    robot.result(robot.send(TEXT, id="first"))
    assert robot.call(Trigger, "save_state", Trigger.Request()).success
    navigator.kill()

    # Under another namespace, since the dead node's services linger in the graph for a while.
    other = Robot(robot.node.get_namespace() + "_again")
    log, name = tmp_path / "again.log", other.node.get_namespace()
    navigator = Process("navigator", name, log, "nav.yaml", record=tmp_path / "bag", **settings)
    try:
        (robot := other).connect("scan")
        robot.node.create_timer(0.05, lambda: robot.publish(HERE, SENSORS))
        assert report("first").accepted
        updates = robot.result(robot.send(TEXT)).result.updates
        assert (updates.panoramas, updates.drift > 0) == (2, True)
        navigator.interrupt()
        assert navigator.status() == 0
    finally:
        navigator.kill()
        other.close()
    assert run("replay", tmp_path / "bag", "--out", tmp_path / "replay").status == 0
    assert (
        read_results(tmp_path / "replay")["methods"]["fstta-robust"]["updates"]["drift"]
        == updates.drift
    )
