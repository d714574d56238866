import math

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fsttta_nav.errors import InputError
from fsttta_nav.sensing.images import read_image
from fsttta_nav.sensing.views import ViewCutter, level_views, read_panorama, turn_panorama

from support.data import panorama

cut = ViewCutter(level_views(4, math.pi / 2, 200), torch.device("cpu"))


def spot(column, row=180, width=720):
    """A black panorama with a red spot, centred on a corner between pixels."""
    image = np.zeros((width // 2, width, 3), np.uint8)
    image[row - 3 : row + 3, np.arange(column - 3, column + 3) % width, 0] = 255
    return image


def locate(views):
    """Return the view, column and row of the spot's centre."""
    view = int(views[:, 0].sum((1, 2)).argmax())
    weights, centres = views[view, 0] / views[view, 0].sum(), torch.arange(200) + 0.5
    return view, float(weights.sum(0) @ centres), float(weights.sum(1) @ centres)


@pytest.mark.parametrize(("column", "view"), [(360, 0), (180, 1), (0, 2), (540, 3)])
def test_views_run_ahead_left_behind_and_right(column, view):
    assert locate(cut(spot(column))) == pytest.approx((view, 100, 100), abs=0.05)


def test_a_view_is_a_pinhole_image_that_is_not_mirrored():
    # 30 degrees to the right and 20 degrees up, with a focal length of 100 pixels.
    right, up = math.radians(30), math.radians(20)
    expected = (0, 100 + 100 * math.tan(right), 100 - 100 * math.tan(up) / math.cos(right))
    assert locate(cut(spot(420, 140))) == pytest.approx(expected, abs=0.2)


@pytest.mark.parametrize(("yaw", "column", "view"), [(90, 360, 1), (90, 180, 2), (-90, 180, 0)])
def test_turning_to_the_world_adds_the_robots_yaw(yaw, column, view):
    assert locate(cut(turn_panorama(spot(column), math.radians(yaw), 0.0)))[0] == view


@given(st.floats(-7, 7), st.floats(-7, 7))
def test_the_world_aligned_pixels_do_not_depend_on_the_robots_yaw(taken, robot):
    image = panorama(0)
    through_robot = turn_panorama(turn_panorama(image, taken, robot), robot, 0.0)
    np.testing.assert_array_equal(through_robot, turn_panorama(image, taken, 0.0))


def test_fine_detail_in_a_large_panorama_does_not_alias():
    stripes = np.zeros((2000, 4000, 3), np.uint8)
    stripes[:, ::2] = 255
    assert (cut(stripes) - 0.5).abs().max() < 0.1


def test_files_are_read_as_rgb_whatever_their_depth(tmp_path):
    cv2.imwrite(str(tmp_path / "é.png"), np.full((2, 4, 4), (0, 0, 65535, 65535), np.uint16))
    assert read_image(tmp_path / "é.png")[0, 0].tolist() == [255, 0, 0]


@pytest.mark.parametrize("kind", [".jpg", ".png"])
@pytest.mark.parametrize("share", [0, 0.6])
def test_a_cut_off_file_is_refused(tmp_path, kind, share):
    content = cv2.imencode(kind, panorama(0))[1].tobytes()
    (tmp_path / "a").write_bytes(content[: int(share * len(content))])
    with pytest.raises(InputError, match="not a complete"):
        read_panorama(tmp_path / "a")


def test_an_ordinary_photograph_is_refused(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.zeros((480, 640, 3), np.uint8))
    with pytest.raises(InputError, match=r"a\.png is 640x480.*twice as wide"):
        read_panorama(tmp_path / "a.png")
