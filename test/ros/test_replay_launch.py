import json
import tempfile
import unittest
from pathlib import Path

import pytest

pytest.importorskip("launch_testing", reason="ROS's launch_testing is not on PyPI")

import launch_testing
from launch_testing.asserts import assertExitCodes

from support import messages
from support.launching import include
from support.models import write_pixel_bundle


@pytest.mark.launch_test
def generate_test_description():
    folder = tempfile.TemporaryDirectory()
    root = Path(folder.name)
    sensors = {"/odom": messages.odometry, "/scan": messages.scan, "/image_raw": messages.image}
    recorded = [(time, topic, make(time)) for time in (1, 1.4) for topic, make in sensors.items()]
    launch = include(
        "replay.launch.py",
        bag=messages.write_bag(root / "bag", recorded),
        instruction="go to the kitchen",
        camera_file="ricoh_theta",
        methods="none,fstta",
        policy=write_pixel_bundle(root),
        out=root / "out",
    )
    return launch, {"folder": folder}


class TestRunning(unittest.TestCase):
    def test_the_launch_ends_by_itself(self, proc_info):
        proc_info.assertWaitForShutdown(process="replay", timeout=120)


@launch_testing.post_shutdown_test()
class TestAfterwards(unittest.TestCase):
    def test_each_method_is_reported(self, proc_info, folder):
        self.addCleanup(folder.cleanup)
        assertExitCodes(proc_info, process="replay")
        methods = json.loads(Path(folder.name, "out", "results.json").read_text())["methods"]
        assert {name: each["decisions"] for name, each in methods.items()} == {
            "none": 1,
            "fstta": 1,
        }
