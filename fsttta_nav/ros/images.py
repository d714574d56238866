"""Image messages. They are read as strided arrays, since cv_bridge garbles padded rows."""

from array import array
from typing import Any

import cv2
import numpy as np
from sensor_msgs import msg

from fsttta_nav.errors import InputError
from fsttta_nav.records import Image
from fsttta_nav.sensing.images import decode_image

# Bytes in a pixel, and OpenCV's conversion to RGB.
_ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
}


def image_message(image: Image, header: Any) -> msg.Image:
    """Build an rgb8 message."""
    height, width, _ = image.shape
    return msg.Image(
        header=header,
        height=height,
        width=width,
        encoding="rgb8",
        step=3 * width,
        data=array("B", image.tobytes()),
    )


def read_image_message(message: msg.Image | msg.CompressedImage) -> Image:
    """Return a raw or compressed message's pixels as RGB."""
    if isinstance(message, msg.CompressedImage):
        return decode_image(bytes(message.data), f"the frame of format {message.format!r}")
    if message.encoding not in _ENCODINGS:
        raise InputError(
            f"the image encoding {message.encoding!r} is not supported; "
            f"publish one of {', '.join(_ENCODINGS)}"
        )
    depth, conversion = _ENCODINGS[message.encoding]
    height, width, step = message.height, message.width, message.step
    if not height or not width or step < width * depth or len(message.data) != height * step:
        raise InputError(
            f"a {width}x{height} {message.encoding} image with step {step} "
            f"cannot have {len(message.data)} bytes"
        )
    pixels: Image = np.ndarray((height, width, depth), np.uint8, message.data, 0, (step, depth, 1))
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion), np.uint8)
