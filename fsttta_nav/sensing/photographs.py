"""Photographs, whose Photo Sphere (GPano) tags may say that they show only part of the sphere."""

import logging
import math
import re
from pathlib import Path

from fsttta_nav.records import Lens, Picture
from fsttta_nav.sensing.images import decode_image, read_encoded
from fsttta_nav.sensing.projections import PARTIAL_PANORAMA

# XMP holds a value as an attribute or as an element.
_TAG = re.compile(rb"""GPano:(\w{1,40})Pixels(?:\s*=\s*["']|>)\s*(-?\d{1,9})""")
_SLACK = 0.01

_log = logging.getLogger(__name__)


def read_picture(path: Path, lens: Lens | None = None) -> Picture:
    """Read an image file. Without a calibration, its tags say which directions it shows."""
    content = read_encoded(path)
    image = decode_image(content, str(path))
    tags = {name.decode(): int(value) for name, value in _TAG.findall(content)}
    return Picture(image, lens=lens or _tagged_lens(tags, image.shape[1], image.shape[0], path))


def _tagged_lens(tags: dict[str, int], width: int, height: int, path: Path) -> Lens | None:
    full_width = tags.get("FullPanoWidth", 0)
    full_height = tags.get("FullPanoHeight", full_width // 2)
    across = tags.get("CroppedAreaImageWidth", width)
    down = tags.get("CroppedAreaImageHeight", round(across * height / width))
    if min(full_width, full_height, across, down) <= 0:
        return None
    if across > (1 - _SLACK) * full_width and down > (1 - _SLACK) * full_height:
        return None
    scale = width / across  # scaling an image leaves its tags as they were
    if abs(down * scale - height) > 1 + _SLACK * height:
        _log.warning("%s was cropped after its GPano tags were written; they are not used", path)
        return None
    left = tags.get("CroppedAreaLeft", (full_width - across) / 2)
    top = tags.get("CroppedAreaTop", (full_height - down) / 2)
    column, row = scale * (full_width / 2 - left) - 0.5, scale * (full_height / 2 - top) - 0.5
    matrix = (scale * full_width / math.tau, 0, column, 0, scale * full_height / math.pi, row)
    return Lens(width, height, (*matrix, 0, 0, 1), PARTIAL_PANORAMA)
