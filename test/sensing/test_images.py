import io
import struct
import zlib
from types import SimpleNamespace

import cv2
import numpy as np
import PIL.Image
import pytest

from fsttta_nav.errors import InputError
from fsttta_nav.records import Picture
from fsttta_nav.ros.convert.images import read_image_message
from fsttta_nav.sensing.cameras import Rig
from fsttta_nav.sensing.images import decode_image, read_image
from fsttta_nav.sensing.photographs import read_picture
from fsttta_nav.sensing.views import read_panorama
from fsttta_nav.settings import CameraSettings

GREY = np.full((64, 128, 3), 150, np.uint8)


def claiming(kind, width, height):
    """A small image whose header gives another size."""
    content = bytearray(cv2.imencode(kind, GREY)[1].tobytes())
    if kind == ".png":
        struct.pack_into(">II", content, 16, width, height)
        struct.pack_into(">I", content, 29, zlib.crc32(content[12:29]))
    else:
        struct.pack_into(">HH", content, content.index(b"\xff\xc0") + 5, height, width)
    return bytes(content)


@pytest.mark.parametrize("kind", [".png", ".jpg"])
@pytest.mark.parametrize("size", [(24000, 12000), (16000, 16000)])
def test_a_huge_image_is_refused_before_it_is_decoded(tmp_path, monkeypatch, kind, size):
    monkeypatch.delattr(cv2, "imdecode")
    (path := tmp_path / "a").write_bytes(claiming(kind, *size))
    for read in (
        lambda: read_image(path),
        lambda: Rig(CameraSettings(mask=str(path))),
        lambda: read_image_message(SimpleNamespace(format=kind, data=path.read_bytes())),
    ):
        with pytest.raises(InputError, match="is {}x{}; the limits".format(*size)):
            read()


@pytest.mark.parametrize("kind", [".webp", ".tiff", ".bmp", ".ppm", ".hdr", ".jp2"])
def test_other_still_images_are_read(kind):
    assert decode_image(cv2.imencode(kind, GREY)[1].tobytes(), "it").shape == GREY.shape


@pytest.mark.parametrize(
    ("head", "name"),
    [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "a HEIC image"),
        (b"\0\0\0\x20ftypisom\0\0\2\0", "a video"),
        (b"\0\0\0\1\x67\x64", "an H.264"),
        (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
    ],
)
def test_a_sound_file_of_another_format_is_named(head, name):
    with pytest.raises(InputError, match=f"it is {name}"):
        decode_image(head + bytes(100), "it")


def tagged(path, left, top, form='GPano:{0}Pixels="{1}" ', size=(400, 200)):
    """180 by 90 degrees, saved at a fifth of the tagged size, with a red spot at its centre."""
    tags = {"FullPanoWidth": 4000, "FullPanoHeight": 2000, "CroppedAreaLeft": left}
    tags |= {"CroppedAreaTop": top, "CroppedAreaImageWidth": 2000, "CroppedAreaImageHeight": 1000}
    image = PIL.Image.new("RGB", size, (60, 60, 60))
    image.paste((255, 0, 0), (196, 96, 204, 104))
    image.save(plain := io.BytesIO(), "JPEG", quality=95)
    packet = (
        "http://ns.adobe.com/xap/1.0/\0" + "".join(form.format(*e) for e in tags.items())
    ).encode()
    segment = b"\xff\xe1" + struct.pack(">H", len(packet) + 2) + packet
    path.write_bytes(plain.getvalue()[:2] + segment + plain.getvalue()[2:])
    return path


@pytest.mark.parametrize(
    "form", ['GPano:{0}Pixels="{1}" ', "<GPano:{0}Pixels>{1}</GPano:{0}Pixels>"]
)
@pytest.mark.parametrize(("left", "top", "spot"), [(1000, 500, (320, 640)), (3500, 0, (160, 160))])
def test_gpano_tags_place_a_partial_photograph(tmp_path, form, left, top, spot):
    path = tagged(tmp_path / "a.jpg", left, top, form)
    panorama = Rig(CameraSettings()).stitch([read_picture(path)])
    assert panorama.covered.mean() == pytest.approx(0.25, abs=0.005)
    assert np.argwhere(panorama.image[..., 0] > 200).mean(0) + 0.5 == pytest.approx(spot, abs=1)
    np.testing.assert_array_equal(read_panorama(path), panorama.image)


def test_tags_that_no_longer_fit_are_not_used(tmp_path, caplog):
    assert read_picture(tagged(tmp_path / "a.jpg", 0, 0, size=(400, 120))).lens is None
    assert "cropped after" in caplog.text


def test_two_circles_are_warned_of_once_and_black_poles_are_not(caplog):
    rig, circles, poles = Rig(CameraSettings()), np.zeros_like(GREY), GREY.copy()
    poles[:16] = poles[-16:] = 0
    for image in (GREY, poles, circles):
        rig.stitch([Picture(image)])
    assert not caplog.text
    for centre in (32, 96):
        cv2.circle(circles, (centre, 32), 32, (90, 90, 90), -1)
    rig.stitch([Picture(circles)]), rig.stitch([Picture(circles)])
    assert caplog.text.count("set camera.projection to dual_fisheye") == 1
