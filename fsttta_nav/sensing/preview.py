"""A picture of what the policy is shown, for checking the camera's settings."""

import cv2
import numpy as np

from fsttta_nav.records import Image
from fsttta_nav.sensing.cameras import Panorama

_HEIGHT, _WIDTH = 320, 640
_MARK, _UNSEEN = (0, 255, 0), (140, 0, 140)
_LABELS = {"left": 0.25, "forward": 0.5, "right": 0.75}  # shares of the width


def draw_preview(panorama: Panorama) -> Image:
    """Mark forward, left, right and the horizon, and paint purple what no camera covers."""
    size = (_WIDTH, _HEIGHT)
    # Never black, so that what a user paints black on it is all that a mask hides.
    image = np.maximum(cv2.resize(panorama.image, size, interpolation=cv2.INTER_AREA), 24)
    if panorama.covered is not None:
        image[cv2.resize(panorama.covered.astype(np.uint8), size) == 0] = _UNSEEN
    image[_HEIGHT // 2, ::4] = _MARK
    for label, share in _LABELS.items():
        column = round(share * _WIDTH)
        image[: _HEIGHT if label == "forward" else 24, column] = _MARK
        cv2.putText(image, label, (column + 5, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.5, _MARK)
    return np.asarray(image, np.uint8)
