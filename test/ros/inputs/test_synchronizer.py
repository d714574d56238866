"""Which frame and which pose a decision gets."""

import math
import re

import numpy as np
import pytest

from fsttta_nav.records import MoveResult, ScannerMount
from fsttta_nav.ros.inputs.localization import Break
from fsttta_nav.ros.inputs.synchronizer import AT_REST, Synchronizer
from fsttta_nav.ros.node.diagnostics import height_warning
from fsttta_nav.settings import NodeSettings, parse_settings

from support.messages import camera_info, image, odometry, scan, transform

WITH_TF = {"pose_source": "tf", "mount_source": "tf"}


def inbox_with(**values):
    return Synchronizer(parse_settings(NodeSettings, values))


def sense(synchronizer, seconds, now=None, **pose):
    broken = synchronizer.track.add_odometry(odometry(seconds, **pose))
    synchronizer.messages |= {"panorama/image": image(seconds), "scan": scan(seconds)}
    return broken or synchronizer.look(round((seconds if now is None else now) * 1e9))


def locate(synchronizer, seconds, correction=(10.0, 0.0, 0.0), x=0.0):
    synchronizer.track.add_transforms(
        transform(seconds, "map", "odom", correction, (math.pi / 2,)), False
    )
    synchronizer.track.add_transforms(transform(seconds, "odom", "base_link", (x, 0.0, 0.0)), False)


def mount(synchronizer, camera=(0.0,), laser=(0.0,), frame="camera"):
    synchronizer.track.add_transforms(transform(0, "base_link", frame, (0, 0, 0.35), camera), True)
    synchronizer.track.add_transforms(
        transform(0, "base_link", "laser", (0.1, 0, 0.2), laser), True
    )


@pytest.mark.parametrize("turn_rate", [1.0, 0.0], ids=["with a twist", "by the pose alone"])
def test_no_frame_of_a_turning_robot_is_used(turn_rate):
    synchronizer, times = inbox_with(), np.arange(140) / 30
    looks = [
        sense(synchronizer, 1 + each, yaw=min(each, 3.3), turn_rate=turn_rate * (each < 3.3))
        for each in times
    ]
    first = next(number for number in range(10, 140) if looks[number] != AT_REST)
    assert times[first] == pytest.approx(3.3 + 0.3, abs=0.12)
    assert looks[first].fix.transform.pose().yaw == pytest.approx(3.3 - math.tau)


def test_a_late_camera_is_waited_for_and_given_the_pose_at_capture():
    synchronizer = inbox_with(**{"camera.delay": 0.6})
    for tenth in range(11):  # a quarter turn, which ends at 2 s
        sense(synchronizer, 1 + tenth / 10, yaw=tenth / 20 * math.pi, turn_rate=1.57)
    looks = {tenth: sense(synchronizer, tenth / 10, yaw=math.pi / 2) for tenth in range(21, 32)}
    assert looks[28] == AT_REST
    assert looks[29].fix.stamp == 2_300_000_000


def test_a_frame_needs_a_pose_near_its_stamp_and_newer_than_the_arrival():
    synchronizer = inbox_with()
    sense(synchronizer, 5)
    synchronizer.begin(not_before=6 * 10**9)
    assert synchronizer.look(None) == "a new message on odom and panorama/image and scan"
    sense(synchronizer, 6)
    synchronizer.messages["panorama/image"] = image(5.9)
    assert synchronizer.look(None) == "a new message on panorama/image"
    synchronizer.messages["panorama/image"] = image(8)
    assert synchronizer.look(None) == "odom stamped with panorama/image; they are 2 s apart"


@pytest.mark.parametrize(
    ("stamp", "now", "words"),
    [
        (3600, 1.7e9, "behind the node's clock.*clock mismatch"),
        (1.7e9, 0, "nothing has come on /clock"),
    ],
)
def test_a_clock_mismatch_is_named(stamp, now, words):
    assert re.search(words, sense(inbox_with(), stamp, now))
    assert sense(inbox_with(max_data_age=0), stamp, now).fix.frame == "odom"


def test_tf_gives_the_pose_and_the_mounts_or_says_what_it_lacks():
    synchronizer = inbox_with(**WITH_TF)
    assert "from 'map' to 'base_link'" in sense(synchronizer, 1)
    locate(synchronizer, 1, x=2.0)
    assert "from 'base_link' to 'camera'" in sense(synchronizer, 1.1)
    mount(synchronizer, camera=(0.0, math.radians(15)), laser=(1.0, 0.0, math.pi))
    look = sense(synchronizer, 1.2)
    sensors = look.sensors(NodeSettings().camera, MoveResult.REACHED)
    assert (look.fix.frame, *sensors.pose.position) == (
        "map",
        pytest.approx(10),
        pytest.approx(2),
        0,
    )
    assert sensors.scanner == ScannerMount(0.1, 0, pytest.approx(1), upside_down=True)
    assert sensors.pictures[0].rotation[:, 0] == pytest.approx((0.966, 0, -0.259), abs=1e-3)
    assert "0.35 m up" in height_warning(look.mounts["panorama/image"].position[2])
    assert not height_warning(1.25)
    assert "s off" in sense(synchronizer, 3)  # TF has stopped


def test_a_rings_frames_are_optical():
    ring = {"camera.projection": "ring", "camera.ring_names": "left", "mount_source": "tf"}
    synchronizer = inbox_with(**ring)
    mount(synchronizer, camera=(0.0, 0.0, -math.pi / 2))  # z to the left, x forward and y down
    synchronizer.messages |= {"left/image": image(1), "left/camera_info": camera_info(0, "camera")}
    (picture,) = sense(synchronizer, 1).pictures(parse_settings(NodeSettings, ring).camera)
    np.testing.assert_allclose(picture.rotation, [[0, -1, 0], [1, 0, 0], [0, 0, 1]], atol=1e-9)
    assert picture.lens.matrix[0] == 32


def test_a_jump_is_told_from_driving_and_from_a_small_correction():
    synchronizer = inbox_with(**WITH_TF)
    mount(synchronizer)
    for seconds, correction, x, jumped in [
        (1, 10, 0, False),
        (2, 10, 3, False),
        (3, 10.3, 3, False),
        (4, 13, 3, True),
    ]:
        locate(synchronizer, seconds, (correction, 0.0, 0.0), x)
        assert (sense(synchronizer, seconds, x=x) is Break.JUMP) == jumped


def test_odometry_that_comes_before_its_transform_is_no_jump():
    synchronizer = inbox_with(**WITH_TF)
    locate(synchronizer, 1)
    assert synchronizer.track.add_odometry(odometry(1)) is None
    assert synchronizer.track.add_odometry(odometry(1.2, yaw=0.6)) is None
    assert (synchronizer.track.problem, len(synchronizer.track.fixes)) == ("", 2)


def test_a_looped_bag_clears_the_past_and_its_next_pass_works():
    synchronizer = inbox_with(**WITH_TF)
    mount(synchronizer)
    for seconds in (1, 5):
        locate(synchronizer, seconds, x=seconds)
        sense(synchronizer, seconds, x=seconds, turn_rate=1.0)
    assert sense(synchronizer, 1, x=1) is Break.REWIND
    locate(synchronizer, 1.1, x=1)
    assert sense(synchronizer, 1.1, x=1).fix.transform.position == pytest.approx((10, 1, 0))
