"""Image messages. They are read as strided arrays, since cv_bridge garbles padded rows."""

from array import array
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray
from sensor_msgs import msg

from fsttta_nav.errors import InputError
from fsttta_nav.records import Depth, Image
from fsttta_nav.sensing.images import decode_image

# Bytes in a pixel, and OpenCV's conversion to RGB.
_ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
}
_DEPTH_ENCODINGS = {"32FC1": ("f4", 1.0), "16UC1": ("u2", 0.001)}  # with the unit in metres

Layout = TypeVar("Layout")


def image_message(image: Image | Depth, header: Any) -> msg.Image:
    """Build an rgb8 message, or a 32FC1 one for depth."""
    return msg.Image(
        header=header,
        height=image.shape[0],
        width=image.shape[1],
        encoding="rgb8" if image.ndim == 3 else "32FC1",
        step=image[0].nbytes,
        data=array("B", image.tobytes()),
    )


def read_image_message(message: msg.Image | msg.CompressedImage) -> Image:
    """Return a raw or compressed message's pixels as RGB."""
    if isinstance(message, msg.CompressedImage):
        return decode_image(bytes(message.data), f"the frame of format {message.format!r}")
    channels, conversion = _layout(message, _ENCODINGS)
    pixels: Image = _pixels(message, np.dtype(np.uint8), channels)
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion), np.uint8)


def read_depth_message(message: msg.Image) -> Depth:
    """Return a depth message's values in metres (REP 118)."""
    kind, metres = _layout(message, _DEPTH_ENCODINGS)
    values = _pixels(message, np.dtype(kind).newbyteorder(">" if message.is_bigendian else "<"), 1)
    return values[..., 0].astype(np.float32) * np.float32(metres)


def _layout(message: msg.Image, known: dict[str, Layout]) -> Layout:
    if message.encoding not in known:
        raise InputError(
            f"the image encoding {message.encoding!r} is not supported; "
            f"publish one of {', '.join(known)}"
        )
    return known[message.encoding]


def _pixels(message: msg.Image, kind: np.dtype[Any], channels: int) -> NDArray[Any]:
    height, width, step, size = (
        message.height,
        message.width,
        message.step,
        channels * kind.itemsize,
    )
    if not height or not width or step < width * size or len(message.data) != height * step:
        raise InputError(
            f"a {width}x{height} {message.encoding} image with step {step} "
            f"cannot have {len(message.data)} bytes"
        )
    return np.ndarray((height, width, channels), kind, message.data, 0, (step, size, kind.itemsize))
