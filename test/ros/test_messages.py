from array import array

import cv2
import numpy as np
import pytest

pytest.importorskip("rclpy")

from nav_msgs.msg import Odometry
from sensor_msgs.msg import CompressedImage, Image, LaserScan
from std_msgs.msg import Header

from fsttta_nav import msg
from fsttta_nav.errors import InputError
from fsttta_nav.navigation.supervisor import State
from fsttta_nav.records import Ending, Pose
from fsttta_nav.ros import conversions
from fsttta_nav.ros.images import read_depth_message, read_image_message
from fsttta_nav.ros.inbox import Inbox


@pytest.mark.parametrize(
    ("encoding", "pixel", "rgb"),
    [
        ("rgb8", [1, 2, 3], [1, 2, 3]),
        ("bgr8", [1, 2, 3], [3, 2, 1]),
        ("rgba8", [1, 2, 3, 4], [1, 2, 3]),
        ("bgra8", [1, 2, 3, 4], [3, 2, 1]),
        ("mono8", [7], [7, 7, 7]),
    ],
)
def test_padded_rows_are_read_in_every_encoding(encoding, pixel, rgb):
    row = [*pixel, *pixel, 255, 255, 255, 255, 255]
    message = Image(height=3, width=2, encoding=encoding, step=len(row), data=array("B", row * 3))
    assert read_image_message(message).tolist() == [[rgb, rgb]] * 3


def test_a_compressed_frame_is_read_as_rgb():
    content = cv2.imencode(".png", np.full((1, 2, 3), (1, 2, 3), np.uint8))[1].tobytes()
    assert read_image_message(CompressedImage(data=content))[0, 0].tolist() == [3, 2, 1]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (Image(encoding="bayer_rggb8"), "bayer_rggb8.*rgb8"),
        (Image(height=2, width=2, encoding="rgb8", step=6, data=bytes(11)), "11 bytes"),
        (CompressedImage(format="h264", data=bytes(99)), "h264.*JPEG or PNG"),
    ],
)
def test_an_unreadable_frame_is_named(message, cause):
    with pytest.raises(InputError, match=cause):
        read_image_message(message)


def test_every_ending_and_state_has_its_constant():
    for ending in Ending:
        assert conversions.read_ending(conversions.ending_message(ending, "")) is ending
    assert len({getattr(msg.Status, state.name) for state in State}) == len(State)


def test_features_that_do_not_fill_their_shape_are_refused():
    views = msg.Features(yaws=[0.0], elevations=[0.0], width=3, values=[1.0, 2.0])
    with pytest.raises(InputError, match="do not fit width 3"):
        conversions.read_viewpoint(msg.Viewpoint(views=views), Pose((0, 0, 0), 0))


def stamped(kind, seconds, frame="map"):
    return kind(header=Header(stamp=conversions.stamp_of(round(seconds * 1e9)), frame_id=frame))


def test_a_set_needs_new_messages_one_frame_and_the_pose_of_its_image():
    inbox = Inbox(["panorama/image", "viewpoint"], tolerance_seconds=0.2)
    inbox.clear(not_before=5 * 10**9)
    inbox.poses.extend(stamped(Odometry, seconds) for seconds in (5, 6, 7))
    inbox.messages["panorama/image"] = stamped(Image, 4.9)
    assert inbox.complete_set() == "a new message on panorama/image and viewpoint"
    inbox.messages["viewpoint"] = stamped(msg.Viewpoint, 5, "odom")
    inbox.messages["panorama/image"] = stamped(Image, 9)
    assert "2 s apart" in inbox.complete_set()
    inbox.messages["panorama/image"] = stamped(Image, 6.1)
    assert "'map', not 'odom'" in inbox.complete_set()
    inbox.messages["viewpoint"] = stamped(msg.Viewpoint, 5)
    assert inbox.complete_set().odometry.header.stamp.sec == 6


def test_a_scan_must_be_as_new_as_the_image():
    inbox = Inbox(["panorama/image", "scan"], tolerance_seconds=0.2)
    inbox.poses.extend(stamped(Odometry, seconds) for seconds in (5, 6))
    inbox.messages = {"panorama/image": stamped(Image, 6), "scan": stamped(LaserScan, 5)}
    assert inbox.complete_set() == "odom stamped with scan; they are 1 s apart"


@pytest.mark.parametrize(
    ("encoding", "big_endian", "pixel"),
    [("16UC1", 0, b"\xdc\x05"), ("16UC1", 1, b"\x05\xdc"), ("32FC1", 0, b"\x00\x00\xc0\x3f")],
)
def test_depth_is_read_in_metres(encoding, big_endian, pixel):
    row = pixel * 2 + b"\xff"
    message = Image(
        height=2, width=2, encoding=encoding, is_bigendian=big_endian, step=len(row), data=row * 2
    )
    np.testing.assert_allclose(read_depth_message(message), np.full((2, 2), 1.5), rtol=1e-6)
