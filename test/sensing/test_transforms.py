import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from fsttta_nav.geometry import quaternion_from_yaw
from fsttta_nav.sensing.transforms import NoTransformError, Transform, TransformTree

SECOND = 10**9


def planar(x, y, yaw):
    return Transform((x, y, 0.0), quaternion_from_yaw(yaw))


def drawn(random):
    return Transform(
        tuple(random.normal(size=3)), tuple(Rotation.random(random_state=random).as_quat())
    )


@pytest.fixture
def tree():
    tree = TransformTree(tolerance=0.5)
    tree.add("map", "odom", 10 * SECOND, planar(10, 0, math.pi / 2), static=True)
    tree.add("odom", "base", 10 * SECOND, planar(0, 0, 0), static=False)
    tree.add("odom", "base", 12 * SECOND, planar(2, 0, 1), static=False)
    tree.add("/base", "/laser", 0, planar(0.2, 0, 0), static=True)
    return tree


def test_a_chain_is_interpolated(tree):
    pose = tree.lookup("map", "base", 11 * SECOND).pose()
    assert (*pose.position, pose.yaw) == pytest.approx((10, 1, 0, math.pi / 2 + 0.5))
    assert tree.lookup("laser", "map", 10 * SECOND).position == pytest.approx((-0.2, 10, 0))


def test_a_transform_holds_only_for_the_tolerance(tree):
    assert tree.lookup("odom", "base", round(12.4 * SECOND)).position == (2, 0, 0)
    with pytest.raises(NoTransformError, match=r"'odom' to 'base'.* 1 s off"):
        tree.lookup("map", "laser", 13 * SECOND)
    with pytest.raises(NoTransformError, match="no such pair"):
        tree.lookup("map", "camera", 11 * SECOND)


def test_time_going_back_begins_a_new_history_and_keeps_what_is_static(tree):
    tree.add("odom", "base", 1 * SECOND, planar(5, 0, 0), static=False)
    assert tree.lookup("odom", "laser", 1 * SECOND).position == pytest.approx((5.2, 0, 0))
    tree.forget_motion()
    assert tree.lookup("base", "laser", 0).position == (0.2, 0, 0)


def test_a_loop_of_frames_does_not_hang(tree):
    tree.add("laser", "map", 0, Transform(), static=True)
    with pytest.raises(NoTransformError, match="loop"):
        tree.lookup("base", "laser", 10 * SECOND)


@given(st.integers(0, 10**6))
def test_composition_is_that_of_matrices(seed):
    random = np.random.default_rng(seed)
    outer, inner = drawn(random), drawn(random)
    both = outer @ inner
    np.testing.assert_allclose(both.matrix(), outer.matrix() @ inner.matrix(), atol=1e-9)
    np.testing.assert_allclose((both @ inner.inverse()).position, outer.position, atol=1e-9)
    assert outer.tilt()[1, 0] == pytest.approx(0, abs=1e-9)


def test_lookups_agree_with_tf2():
    tf2_ros = pytest.importorskip("tf2_ros", reason="ROS's tf2_ros is not on PyPI")
    from geometry_msgs.msg import Quaternion, TransformStamped, Vector3
    from rclpy.time import Time

    random, ours, theirs = np.random.default_rng(0), TransformTree(0), tf2_ros.Buffer()
    links = [
        ("map", "odom"),
        ("odom", "base"),
        ("base", "mast"),
        ("mast", "camera"),
        ("odom", "dock"),
    ]
    for second in range(1, 5):
        for parent, child in links:
            transform, message = drawn(random), TransformStamped(child_frame_id=child)
            message.header.frame_id, message.header.stamp.sec = parent, second
            message.transform.translation = Vector3(
                **dict(zip("xyz", transform.position, strict=True))
            )
            message.transform.rotation = Quaternion(
                **dict(zip("xyzw", transform.rotation, strict=True))
            )
            theirs.set_transform(message, "test")
            ours.add(parent, child, second * SECOND, transform, static=False)
    for _ in range(50):
        parent, child = random.choice(["map", "odom", "base", "camera", "dock"], 2).tolist()
        stamp = int(random.uniform(1, 4) * SECOND)
        found = ours.lookup(parent, child, stamp)
        expected = theirs.lookup_transform(parent, child, Time(nanoseconds=stamp)).transform
        assert found.position == pytest.approx(
            [getattr(expected.translation, axis) for axis in "xyz"]
        )
        turn = [getattr(expected.rotation, axis) for axis in "xyzw"]
        assert abs(np.dot(found.rotation, turn)) == pytest.approx(1)
