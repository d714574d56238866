"""Reading image messages. They are read as strided arrays, since cv_bridge garbles padded rows."""

from __future__ import annotations

import re
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from fsttta_nav.errors import InputError
from fsttta_nav.records import Depth, Image
from fsttta_nav.sensing.images import check_size, decode_image

# Bytes in a pixel, and OpenCV's conversion to RGB.
_ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
}
_DEPTH_ENCODINGS = {"32FC1": ("f4", 1.0), "16UC1": ("u2", 0.001)}  # with the unit in metres

_VIDEO = re.compile(r"[hx]\.?26\d|hevc|avc|av1|vp\d|theora|mpeg", re.IGNORECASE)

Layout = TypeVar("Layout")


def check_image_message(message: Any) -> None:
    """Refuse an Image or a CompressedImage of a kind that cannot be read, without decoding it."""
    if hasattr(message, "format"):
        if _VIDEO.search(message.format):
            raise InputError(
                f"the frame's format is {message.format!r}, a video stream; run the camera's "
                "decoder node, and give its raw images, or JPEG or PNG"
            )
    elif _layout(message, _ENCODINGS)[0] == 2 and message.width % 2:
        raise InputError(f"a {message.encoding} image cannot be {message.width} pixels wide")


def read_image_message(message: Any) -> Image:
    """Return an Image's or a CompressedImage's pixels as RGB."""
    check_image_message(message)
    if hasattr(message, "format"):
        return decode_image(bytes(message.data), f"the frame of format {message.format!r}")
    channels, conversion = _layout(message, _ENCODINGS)
    pixels: Image = _pixels(message, np.dtype(np.uint8), channels)
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion), np.uint8)


def read_depth_message(message: Any) -> Depth:
    """Return a depth message's values in metres (REP 118)."""
    if hasattr(message, "format"):
        raise InputError(f"depth of format {message.format!r} is compressed; give the raw images")
    kind, metres = _layout(message, _DEPTH_ENCODINGS)
    values = _pixels(message, np.dtype(kind).newbyteorder(">" if message.is_bigendian else "<"), 1)
    return values[..., 0].astype(np.float32) * np.float32(metres)


def _layout(message: Any, known: dict[str, Layout]) -> Layout:
    if message.encoding not in known:
        raise InputError(
            f"the image encoding {message.encoding!r} is not supported; "
            f"publish one of {', '.join(known)} (image_proc converts Bayer images)"
        )
    return known[message.encoding]


def _pixels(message: Any, kind: np.dtype[Any], channels: int) -> NDArray[Any]:
    height, width, step, size = (
        message.height,
        message.width,
        message.step,
        channels * kind.itemsize,
    )
    check_size(width, height, "the frame")
    if not height or not width or step < width * size or len(message.data) != height * step:
        raise InputError(
            f"a {width}x{height} {message.encoding} image with step {step} "
            f"cannot have {len(message.data)} bytes"
        )
    return np.ndarray((height, width, channels), kind, message.data, 0, (step, size, kind.itemsize))
