"""Perspective views cut from an equirectangular panorama."""

import math
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import (
    Floats,
    column_from_bearing,
    columns_to_world,
    directions_of,
    row_from_elevation,
    wrap,
)
from fsttta_nav.records import Depth, Image, Mask
from fsttta_nav.sensing.images import read_image

MIN_PANORAMA_WIDTH, MAX_PANORAMA_WIDTH = 64, 16_384
_OVERSAMPLING = 1.25  # panorama pixels to one pixel at a view's centre

Pixels = TypeVar("Pixels", Image, Depth, Mask)


def check_panorama(panorama: Image, origin: str = "the panorama") -> None:
    """Refuse what cannot be a full equirectangular RGB image."""
    if panorama.ndim != 3 or panorama.shape[2] != 3 or panorama.dtype != np.uint8:
        raise InputError(f"{origin} must be uint8 RGB, not {panorama.dtype} {panorama.shape}")
    check_panorama_size(panorama.shape[0], panorama.shape[1], origin)


def check_panorama_size(height: int, width: int, origin: str) -> None:
    """Refuse a size that a full equirectangular image cannot have."""
    if abs(width - 2 * height) > 0.02 * width:
        raise InputError(
            f"{origin} is {width}x{height}, but a 360 by 180 degree equirectangular image "
            "is twice as wide as it is high"
        )
    if not MIN_PANORAMA_WIDTH <= width <= MAX_PANORAMA_WIDTH:
        raise InputError(
            f"{origin} is {width} pixels wide; "
            f"the limits are {MIN_PANORAMA_WIDTH} and {MAX_PANORAMA_WIDTH}"
        )


def read_panorama(path: Path) -> Image:
    """Read an equirectangular image file."""
    panorama = read_image(path)
    check_panorama(panorama, str(path))
    return panorama


def turn_panorama(panorama: Pixels, from_yaw: float, to_yaw: float) -> Pixels:
    """Roll a panorama whose centre faces `from_yaw` so that it faces `to_yaw`.

    Each yaw is rounded to a whole column, so that turning through any yaw and on to 0 gives the
    very pixels that turning straight to 0 gives.
    """
    width = panorama.shape[1]
    return np.roll(panorama, columns_to_world(from_yaw, width) - columns_to_world(to_yaw, width), 1)


class ViewCutter:
    """Cuts level, square views at evenly spaced bearings, the first at the panorama's centre."""

    def __init__(self, count: int, field_of_view: float, size: int, device: torch.device) -> None:
        self.bearings: Floats = wrap(np.arange(count) * math.tau / count)
        self._size = size
        focal_length = size / 2 / math.tan(field_of_view / 2)
        self._height = height = round(_OVERSAMPLING * math.pi * focal_length)
        # x is forward, y left and z up, so both fall along the image's axes.
        across = (size - 1) / 2 - np.arange(size)
        left, up = np.meshgrid(across, across)
        bearings, elevations = directions_of(
            np.stack([np.full_like(up, focal_length), left, up], -1)
        )
        columns = column_from_bearing(wrap(self.bearings[:, None, None] + bearings), 2 * height)
        rows = np.broadcast_to(row_from_elevation(elevations, height), columns.shape)
        # In grid_sample's [-1, 1], for a panorama with one column wrapped round on each side.
        grid = np.stack([(columns + 1.5) / (height + 1) - 1, (2 * rows + 1) / height - 1], -1)
        self._grid = torch.from_numpy(grid.reshape(1, -1, size, 2)).to(device, torch.float32)

    def shares(self, covered: Mask) -> Floats:
        """Return the share of each view that a panorama's mask, (height, width), covers."""
        mask = torch.from_numpy(covered).to(self._grid)[None, None]
        views = functional.grid_sample(mask, self._grid, padding_mode="border", align_corners=False)
        return views.view(len(self.bearings), -1).mean(1).cpu().double().numpy()

    def __call__(self, panorama: Image) -> Tensor:
        """Return (views, 3, size, size) in [0, 1], on the cutter's device."""
        pixels = torch.from_numpy(np.require(panorama, requirements=["C", "W"])).to(
            self._grid.device
        )
        size = (self._height, 2 * self._height)
        # A channel at a time, since a 70-megapixel photograph is large in float32.
        channels = [
            functional.interpolate(
                channel[None, None].float(), size, mode="bilinear", antialias=True
            )
            for channel in pixels.unbind(2)
        ]
        wrapped = functional.pad(torch.cat(channels, 1), (1, 1, 0, 0), mode="circular")
        views = functional.grid_sample(
            wrapped, self._grid, padding_mode="border", align_corners=False
        )
        return views[0].unflatten(1, (-1, self._size)).transpose(0, 1) / 255
