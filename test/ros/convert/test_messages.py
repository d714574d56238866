import subprocess
import sys
from array import array

import cv2
import numpy as np
import pytest

pytest.importorskip("rclpy")

from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from fsttta_nav import msg
from fsttta_nav.errors import InputError
from fsttta_nav.mapping.grid_map import GridMap
from fsttta_nav.mapping.maps import Scene
from fsttta_nav.navigation.supervisor import State
from fsttta_nav.records import Ending, Pose, Reasons
from fsttta_nav.ros.convert import from_messages, to_messages
from fsttta_nav.ros.convert.depth_images import read_depth_message
from fsttta_nav.ros.convert.images import read_image_message
from fsttta_nav.search.guide import Guide


@pytest.mark.parametrize(
    ("encoding", "pixel", "rgb"),
    [
        ("rgb8", [1, 2, 3], [1, 2, 3]),
        ("bgr8", [1, 2, 3], [3, 2, 1]),
        ("rgba8", [1, 2, 3, 4], [1, 2, 3]),
        ("bgra8", [1, 2, 3, 4], [3, 2, 1]),
        ("mono8", [7], [7, 7, 7]),
        ("yuv422", [128, 235], [255, 255, 255]),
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
        (CompressedImage(format="h264", data=bytes(99)), "h264.*decoder.*JPEG or PNG"),
        (CompressedImage(format="jpeg", data=bytes(99)), "not a complete JPEG"),
        (Image(height=1, width=3, encoding="yuv422", step=6, data=bytes(6)), "3 pixels wide"),
    ],
)
def test_an_unreadable_frame_is_named(message, cause):
    with pytest.raises(InputError, match=cause):
        read_image_message(message)


def test_every_ending_and_state_has_its_constant():
    for ending in Ending:
        assert from_messages.read_ending(to_messages.ending_message(ending, "")) is ending
    assert len({getattr(msg.Status, state.name) for state in State}) == len(State)


def test_features_that_do_not_fill_their_shape_are_refused():
    views = msg.Features(yaws=[0.0], elevations=[0.0], width=3, values=[1.0, 2.0])
    with pytest.raises(InputError, match="do not fit width 3"):
        from_messages.read_viewpoint(msg.Viewpoint(views=views), Pose((0, 0, 0), 0))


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


@pytest.mark.parametrize(
    ("encoding", "pair"), [("yuv422", [90, 81, 240, 81]), ("yuv422_yuy2", [81, 90, 81, 240])]
)
def test_bt601_red_is_red(encoding, pair):
    message = Image(height=1, width=2, encoding=encoding, step=6, data=bytes([*pair, 9, 9]))
    np.testing.assert_allclose(read_image_message(message), [[[255, 0, 0]] * 2], atol=2)


@pytest.fixture
def cv_bridge(monkeypatch):
    """PyPI's build has no compiled part, and numbers OpenCV's types as before version 5."""
    bridge = pytest.importorskip("cv_bridge").CvBridge()
    monkeypatch.setattr(bridge, "encoding_to_dtype_with_channels", LAYOUTS.get)
    return bridge


LAYOUTS = {
    "rgb8": ("uint8", 3),
    "bgr8": ("uint8", 3),
    "mono8": ("uint8", 1),
    "32FC1": ("float32", 1),
}


@pytest.mark.parametrize(("encoding", "order"), [("rgb8", [0, 1, 2]), ("bgr8", [2, 1, 0])])
def test_what_cv_bridge_reads_we_read_alike(cv_bridge, encoding, order):
    data = np.random.default_rng(0).bytes(4 * 6 * 3)
    message = Image(height=4, width=6, encoding=encoding, step=18, data=data)
    assert (cv_bridge.imgmsg_to_cv2(message)[..., order] == read_image_message(message)).all()


@pytest.mark.parametrize(("shape", "kind"), [((4, 6, 3), np.uint8), ((4, 6), np.float32)])
def test_cv_bridge_reads_what_we_publish(cv_bridge, shape, kind):
    image = np.random.default_rng(0).uniform(0, 255, shape).astype(kind)
    assert (cv_bridge.imgmsg_to_cv2(to_messages.image_message(image, Header())) == image).all()


def test_a_search_that_halts_is_heard_to_ask_for_a_frame():
    halt = Guide(GridMap(0.2), Scene(Pose((0.0, 0.0, 0.0), 0.0))).halt(Reasons())
    assert from_messages.read_decision(to_messages.decision_message(halt, "", Header())).wants_frame


def test_no_module_needs_cv_bridge_tf2_or_nav2():
    blocked = "sys.modules.update(cv_bridge=None, tf2_ros=None, tf2_msgs=None, nav2_msgs=None)"
    code = f"import sys; {blocked}; import fsttta_nav.ros.node.navigator_node"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
