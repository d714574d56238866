"""The few solid shapes that walls and furniture are made of."""

from functools import cache

import numpy as np
import trimesh

from fsttta_nav.geometry import Floats

_ROUNDING = 0.06  # metres, the most radius of a soft box's edges


def solid(shape: str, low: Floats, high: Floats) -> Floats:
    """Return the triangles, (n, 3, 3), of a shape that fills the box from `low` to `high`."""
    middle, half = (low + high) / 2, (high - low) / 2
    if shape == "soft":
        sphere, radius = _unit("ball"), np.minimum(half, _ROUNDING)
        return middle + np.sign(sphere) * (half - radius) + sphere * radius
    return middle + _unit(shape) * half


def texture_coordinates(triangles: Floats) -> Floats:
    """Return (n, 3, 2), in metres: each triangle as seen along the axis that it faces most."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    axes = np.array([[1, 2], [0, 2], [0, 1]])[np.abs(normals).argmax(1)]
    return np.take_along_axis(triangles, axes[:, None], 2)


@cache
def _unit(shape: str) -> Floats:
    """Return a shape that spans -1 to 1 along each axis."""
    if shape == "box":
        return np.array(trimesh.creation.box((2, 2, 2)).triangles)
    if shape == "ball":
        # No corner lies on an axis plane, so that each eighth can be moved apart whole.
        polar, round_ = np.meshgrid(
            np.array([0, *(np.arange(12) + 0.5), 12]) * np.pi / 12,
            (np.arange(21) + 0.5) * np.pi / 10,
        )
        grid = np.dstack(
            [np.sin(polar) * np.cos(round_), np.sin(polar) * np.sin(round_), np.cos(polar)]
        )
        grid = grid.round(9)
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        return np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 3)
    drum = np.array(trimesh.creation.cylinder(1, 2, sections=24).triangles)
    if shape == "cone":
        drum[..., :2] *= 0.82 - 0.18 * drum[..., 2:]
    return drum[..., [0, 2, 1]] if shape == "disc" else drum
