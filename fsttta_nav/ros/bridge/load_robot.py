"""The `load_robot` node: it floods a navigator with frames and instructions, and measures it."""

import logging
import math
import os
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from rclpy.action import ActionClient
from rclpy.node import Node
from sensor_msgs.msg import Image, LaserScan
from std_msgs.msg import Header

from fsttta_nav.action import FollowInstruction
from fsttta_nav.benchmarks.reporting.results import keep_earlier, prepare_folder
from fsttta_nav.errors import InputError
from fsttta_nav.files import write_json
from fsttta_nav.msg import Decision, Status
from fsttta_nav.progress import track
from fsttta_nav.records import Scan
from fsttta_nav.ros import qos, topics
from fsttta_nav.ros.convert import to_messages
from fsttta_nav.ros.parameters import read_settings
from fsttta_nav.ros.process import Spinner, StoppedError
from fsttta_nav.settings.evaluation import LoadSettings

_RATE, _HEIGHT, _WIDTH = 30, 960, 1920
_STARTUP_SECONDS, _ANSWER_SECONDS = 600.0, 120.0
_WARM_UP = 0.2  # of the run
_FINISHED_EVERY = 100  # instructions; the others are cancelled
_TEXTS = ("go to the kitchen and check the sink", "find the bed", "take me to the bathroom")

_log = logging.getLogger(__name__)


class _LoadRobot:
    """Stands in the middle of an open floor, and is wherever it is sent at once."""

    def __init__(self, node: Node, settings: LoadSettings, stopping: threading.Event) -> None:
        self._node, self._settings, self._spinner = node, settings, Spinner(node, stopping)
        pixels = np.random.default_rng(0).integers(256, size=(_HEIGHT, _WIDTH, 3), dtype=np.uint8)
        scan = Scan(np.full(360, 5.0, np.float32), -math.pi, math.tau / 360, 0.1, 10.0)
        self._odometry = Odometry(header=Header(frame_id="odom"))
        self._streams = [
            (node.create_publisher(kind, name, qos.NEWEST), message)
            for kind, name, message in (
                (Odometry, topics.ODOMETRY, self._odometry),
                (LaserScan, topics.SCAN, to_messages.scan_message(scan, Header())),
                (Image, topics.IMAGE, to_messages.image_message(pixels, Header())),
            )
        ]
        self._client = ActionClient(node, FollowInstruction, topics.FOLLOW_INSTRUCTION)
        self._received = self._decisions = 0
        self._state: int | None = None
        node.create_subscription(PoseStamped, topics.GOAL, self._on_goal, qos.QUEUED)
        node.create_subscription(Status, "status", self._on_status, qos.QUEUED)
        node.create_subscription(Decision, topics.DECISION, self._on_decision, qos.QUEUED)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, qos.QUEUED)
        node.create_timer(1 / _RATE, self._stream)

    def measure(self) -> dict[str, Any]:
        settings = self._settings
        self._expect(lambda: self._received and self._client.server_is_ready(), _STARTUP_SECONDS)
        began, frames_before = time.monotonic(), self._received
        memory, answers, mid_inference = [], [], 0
        for number in track(range(settings.instructions), "load"):
            sent = self._client.send_goal_async(
                FollowInstruction.Goal(text=_TEXTS[number % len(_TEXTS)])
            )
            self._expect(sent.done, _ANSWER_SECONDS)
            result = sent.result().get_result_async()
            if number % _FINISHED_EVERY == 0:
                self._expect(result.done, _ANSWER_SECONDS)
            # What is left of the time is shared evenly among the instructions that are left.
            left = began + 60 * settings.minutes - time.monotonic()
            self._spinner.wait(lambda: False, max(0.05, left / (settings.instructions - number)))
            if not result.done():
                asked, mid_inference = (
                    time.monotonic(),
                    mid_inference + (self._state == Status.DECIDING),
                )
                sent.result().cancel_goal_async()
                self._expect(result.done, _ANSWER_SECONDS)
                answers.append(1000 * (time.monotonic() - asked))
            memory.append(self._resident_megabytes())
        seconds, tenth = time.monotonic() - began, max(1, len(memory) // 10)
        warm = float(np.median(memory[round(_WARM_UP * len(memory)) :][:tenth]))
        last = float(np.median(memory[-tenth:]))
        return {
            "format": 1,
            "seconds": round(seconds, 1),
            "instructions": settings.instructions,
            "decisions": self._decisions,
            "frames_per_second": round((self._received - frames_before) / seconds, 1),
            "memory": {
                "warm": round(warm, 1),
                "last": round(last, 1),
                "peak": max(memory),
                "growth": round(100 * (last / warm - 1), 2),
            },
            "cancellations": {"count": len(answers), "while_deciding": mid_inference}
            | {
                name: round(float(np.percentile(answers, share)), 1) if answers else None
                for name, share in (("median_ms", 50), ("p99_ms", 99), ("max_ms", 100))
            },
        }

    def _expect(self, condition: Any, seconds: float) -> None:
        if not self._spinner.wait(condition, seconds):
            raise InputError(f"the navigator did not answer in {seconds:g} s")

    def _resident_megabytes(self) -> float:
        pages = int(Path(f"/proc/{self._settings.process}/statm").read_text().split()[1])
        return round(pages * os.sysconf("SC_PAGE_SIZE") / 2**20, 1)

    def _stream(self) -> None:
        stamp = self._node.get_clock().now().to_msg()
        for publisher, message in self._streams:
            message.header.stamp = stamp
            publisher.publish(message)

    def _on_goal(self, goal: PoseStamped) -> None:
        self._odometry.pose.pose = goal.pose

    def _on_status(self, status: Status) -> None:
        self._state = status.state

    def _on_decision(self, decision: Decision) -> None:
        self._decisions += 1

    def _on_diagnostics(self, array: DiagnosticArray) -> None:
        for status in array.status:
            values = {pair.key: pair.value for pair in status.values}
            if status.hardware_id.startswith(self._node.get_namespace() + "/"):
                self._received = int(values.get(f"{topics.IMAGE} messages", self._received))


def run(stopping: threading.Event) -> None:
    """Measure, and write results.json."""
    node = Node("load_robot", automatically_declare_parameters_from_overrides=True)
    try:
        settings = read_settings(node, LoadSettings)
        out = prepare_folder(settings.out)
        results = _LoadRobot(node, settings, stopping).measure()
        keep_earlier(out, ["results.json"])
        write_json(out / "results.json", results)
        _log.info("%s", results)
    except StoppedError:
        _log.warning("interrupted; no results were written")
    finally:
        node.destroy_node()
