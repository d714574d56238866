import pytest

pytest.importorskip("rclpy")

from fsttta_nav.ros.node.diagnostics import height_warning


def test_only_a_camera_far_from_the_height_of_training_is_warned_of():
    assert "0.35 m up" in height_warning(0.35)
    assert not height_warning(1.25)
