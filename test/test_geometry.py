import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from fsttta_nav import geometry

angles = st.floats(-20, 20)


@pytest.mark.parametrize(("heading", "yaw"), [(0, 90), (90, 0), (180, -90), (45, 45), (300, 150)])
def test_matterport_headings_run_clockwise_from_y(heading, yaw):
    assert math.degrees(geometry.yaw_from_heading(math.radians(heading))) == pytest.approx(yaw)
    assert math.degrees(geometry.heading_from_yaw(math.radians(yaw))) == pytest.approx(heading)


@given(angles)
def test_wrapping_keeps_the_direction(angle):
    wrapped = geometry.wrap(angle)
    assert -math.pi <= wrapped <= math.pi
    assert np.exp(1j * wrapped) == pytest.approx(np.exp(1j * angle))


@given(st.floats(-3.1, 3.1), st.floats(-1.4, 1.4), angles, st.floats(0.1, 10))
def test_yaw_of_a_tilted_and_unnormalised_quaternion(yaw, pitch, roll, scale):
    quaternion = scale * Rotation.from_euler("ZYX", [yaw, pitch, roll]).as_quat()
    assert geometry.yaw_from_quaternion(tuple(quaternion)) == pytest.approx(yaw, abs=1e-9)


def test_a_quarter_turn_left_takes_x_to_y():
    rotation = Rotation.from_quat(geometry.quaternion_from_yaw(math.pi / 2))
    assert rotation.apply([1, 0, 0]) == pytest.approx([0, 1, 0])


def test_left_is_a_quarter_of_the_way_across_a_panorama():
    assert geometry.column_from_bearing(math.pi / 2, 400) == pytest.approx(99.5)
    assert geometry.row_from_elevation(math.pi / 4, 200) == pytest.approx(49.5)
