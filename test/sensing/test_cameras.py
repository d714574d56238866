"""Expected pixels are worked out by hand, since a round trip hides two cancelling sign errors."""

import math

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from fsttta_nav.errors import InputError
from fsttta_nav.records import Lens, Picture
from fsttta_nav.sensing.cameras import Rig
from fsttta_nav.sensing.images import read_image
from fsttta_nav.sensing.preview import draw_preview
from fsttta_nav.settings import CameraSettings, NodeSettings, parse_settings
from fsttta_nav.settings.parameter_files import read_parameter_files
from fsttta_nav.settings.parsing import find_parameter_file

LENS = Lens(640, 480, (320, 0, 319.5, 0, 320, 239.5, 0, 0, 1))  # 90 degrees wide
RING = {"projection": "ring", "ring_names": "front,left", "ring_yaws": (0, math.pi / 2)}


def spot(width, height, column=None, row=None):
    image = np.full((height, width, 3), 60, np.uint8)
    for shift in (-width, 0, width) if column is not None else ():
        cv2.circle(image, (column + shift, row), 6, (255, 0, 0), -1)
    return image


def stitch(*pictures, **settings):
    pictures = [each if isinstance(each, Picture) else Picture(each) for each in pictures]
    return Rig(CameraSettings(**settings)).stitch(pictures)


def red_direction(panorama):
    """Return the bearing and the elevation of what is red, in degrees."""
    rows, columns = np.nonzero(panorama.image[..., 0] > 200)
    height, width = panorama.image.shape[:2]
    bearing = np.exp(1j * np.radians(180 - 360 * (columns + 0.5) / width)).mean()
    return np.degrees(np.angle(bearing)), 90 - 180 * (rows.mean() + 0.5) / height


@pytest.mark.parametrize(
    ("image", "settings", "direction"),
    [
        (spot(1440, 720, 360, 360), {}, (90, 0)),
        (spot(1440, 720, 360, 360), {"yaw": math.pi}, (-90, 0)),
        (spot(1440, 720, 0, 360), {"yaw": -math.pi / 2}, (90, 0)),  # across the seam
        (spot(1440, 720, 720, 360), {"pitch": math.radians(15)}, (0, -15)),
        (spot(1440, 720, 360, 360), {"roll": math.radians(20)}, (90, 20)),
        (spot(1440, 720, 720, 360), {"yaw": math.pi / 2, "pitch": math.radians(15)}, (90, -15)),
        (spot(1920, 640, 480, 160), {}, (90, 30)),
        (spot(1920, 1080, 1440, 270), {"vertical_field": 3.1416}, (-90, 45)),
        (spot(3840, 1280, 960, 320), {}, (90, 30)),
    ],
)
def test_a_panorama_is_levelled_and_turned_forward(image, settings, direction):
    assert red_direction(stitch(image, **settings)) == pytest.approx(direction, abs=0.5)


def test_the_robots_own_tilt_adds_to_the_mount():
    nose_down = Rotation.from_euler("y", 10, degrees=True).as_matrix()
    panorama = stitch(Picture(spot(1440, 720, 720, 360), nose_down), pitch=math.radians(5))
    assert red_direction(panorama) == pytest.approx((0, -15), abs=0.5)


@pytest.mark.parametrize(
    ("pixel", "turn", "direction"),
    [
        ((1200, 400), 0, (0, 0)),
        ((1000, 400), 0, (50, 0)),
        ((1200, 280), 0, (0, 30)),
        ((200, 400), 0, (-130, 0)),  # the back lens's left is the robot's right
        ((1320, 400), math.pi / 2, (0, 30)),  # up is outwards
        ((1200, 200), math.pi / 2, (50, 0)),
        ((400, 600), math.pi / 2, (-130, 0)),
    ],
)
def test_dual_fisheye_circles_of_four_pixels_a_degree(pixel, turn, direction):
    settings = {"fisheye_field": math.radians(200), "fisheye_turn": turn}
    panorama = stitch(spot(1600, 900, *pixel), projection="dual_fisheye", **settings)
    assert red_direction(panorama) == pytest.approx(direction, abs=0.5)


@pytest.mark.parametrize(
    ("lens", "image", "direction"),
    [
        (LENS, spot(640, 480, 135, 240), (120, 0)),  # tan 30 x 320 = 185 pixels left
        (LENS, spot(320, 240, 160, 28), (90, 30)),  # scaled since it was calibrated
        (Lens(640, 480, LENS.matrix, "plumb_bob", (-0.3,)), spot(640, 480, 153, 240), (120, 0)),
        (Lens(640, 480, LENS.matrix, "equidistant"), spot(640, 480, 152, 240), (120, 0)),
    ],
)
def test_a_ring_is_joined_through_its_calibrations(lens, image, direction):
    panorama = stitch(Picture(spot(640, 480), lens=LENS), Picture(image, lens=lens), **RING)
    assert red_direction(panorama) == pytest.approx(direction, abs=0.6)
    covered = {
        bearing: panorama.covered[320, round((180 - bearing) / 360 * 1280)]
        for bearing in (0, 90, 170, -90)
    }
    assert covered == {0: True, 90: True, 170: False, -90: False}


def test_a_strip_covers_its_field_and_the_preview_marks_the_rest():
    panorama = stitch(spot(1920, 640))
    assert panorama.covered.mean() == pytest.approx(120 / 180, abs=0.005)
    preview = draw_preview(panorama)
    assert (preview[300, 100].tolist(), preview[200, 320].tolist()) == ([140, 0, 140], [0, 255, 0])


def test_a_painted_preview_is_a_mask(tmp_path):
    mask = draw_preview(stitch(np.zeros((320, 640, 3), np.uint8)))
    mask[:, :160] = 0
    cv2.imwrite(str(tmp_path / "mask.png"), mask)
    panorama = stitch(spot(1440, 720, 100, 360), mask=str(tmp_path / "mask.png"))
    assert panorama.covered.mean() == 0.75
    assert panorama.image[..., 0].max() == 128


def test_depth_follows_the_panoramas_mount():
    depth = np.full((320, 960), 5.0, np.float32)
    depth[:, 230:250] = 1.0
    levelled = Rig(CameraSettings(yaw=math.pi)).level_depth(depth, None)
    assert (levelled[320, 960], levelled[320, 320], np.isnan(levelled[5, 0])) == (1, 5, True)


@pytest.mark.parametrize(
    ("pictures", "settings", "cause"),
    [
        ([spot(640, 480)], {}, "640x480.*camera.projection"),
        ([spot(1920, 640)], {"projection": "dual_fisheye"}, "two fisheye circles"),
        ([spot(17000, 10)], {}, "limits are 64 and 16384"),
        ([spot(640, 480)], RING, "1 images for 2"),
        ([Picture(spot(640, 480), lens=Lens(640, 480, (0,) * 9))] * 2, RING, "calibrate that"),
        ([Picture(spot(640, 360), lens=LENS)] * 2, RING, "calibration for 640x480"),
    ],
)
def test_what_cannot_be_stitched_is_refused_with_the_remedy(pictures, settings, cause):
    with pytest.raises(InputError, match=cause):
        stitch(*pictures, **settings)


def test_a_real_theta_s_frame_is_upright_and_its_seams_meet(real_data):
    frame = read_image(real_data / "samples" / "theta_s_dual_fisheye.jpg")
    values = read_parameter_files([find_parameter_file("ricoh_theta_s")])
    grey = Rig(parse_settings(NodeSettings, values).camera).stitch([Picture(frame)]).image.mean(2)
    assert np.corrcoef(grey[:, [318, 958]].ravel(), grey[:, [321, 961]].ravel())[0, 1] > 0.9
    assert grey[:60].mean() > 1.5 * grey[400:460].mean()  # the ceiling's lamp, and the worktop
