"""Matterport3D's skybox images, as panoramas that are level and aligned with the world."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import Floats, pixel_directions, unit_vectors
from fsttta_nav.records import Image
from fsttta_nav.sensing.images import read_image

_FACE, _HEIGHT = 512, 768  # pixels; the face is that of the simulator's own small skyboxes
# For each face in Matterport's order, in the axes of the viewpoint's pose (x right, y down):
# where it looks, and where its columns and its rows grow. Face 0 is the ceiling.
_AXES = np.array(
    [
        [(0, -1, 0), (-1, 0, 0), (0, 0, -1)],
        [(0, 0, -1), (-1, 0, 0), (0, 1, 0)],
        [(-1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(0, 0, 1), (1, 0, 0), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, 1, 0)],
        [(0, 1, 0), (-1, 0, 0), (0, 0, 1)],
    ],
    np.float32,
)


def skybox_files(scans: Path, building: str, viewpoint: str) -> list[Path]:
    """Return the simulator's strip of six faces, or else Matterport's six files."""
    folder = scans / building / "matterport_skybox_images"
    strip = folder / f"{viewpoint}_skybox_small.jpg"
    faces = [folder / f"{viewpoint}_skybox{number}_sami.jpg" for number in range(len(_AXES))]
    for files in ([strip], faces):
        if all(path.is_file() for path in files):
            return files
    raise InputError(
        f"{folder} has neither {strip.name} nor all six of {viewpoint}_skybox?_sami.jpg; "
        "`skyboxes` must name the folder that holds the unzipped scans"
    )


def read_skybox(files: list[Path], rotation: Floats) -> Image:
    """Return a panorama whose centre faces yaw 0. `rotation`, (3, 3), is the viewpoint's pose's."""
    parts = []
    for path in files:
        image, faces = read_image(path), len(_AXES) // len(files)
        if image.shape[1] != faces * image.shape[0]:
            raise InputError(f"{path} must be {faces} square face(s) wide")
        parts.append(cv2.resize(image, (faces * _FACE, _FACE), interpolation=cv2.INTER_AREA))
    rays = _world_rays() @ rotation.astype(np.float32)
    face = (rays @ _AXES[:, 0].T).argmax(-1)
    depth, across, down = np.einsum("hwij,hwj->ihw", _AXES[face], rays)
    columns, rows = (
        ((each / depth + 1) * _FACE / 2 - 0.5).clip(0, _FACE - 1) for each in (across, down)
    )
    columns += _FACE * face
    return np.asarray(cv2.remap(np.hstack(parts), columns, rows, cv2.INTER_LINEAR), np.uint8)


@cache
def _world_rays() -> Floats:
    elevations, bearings = pixel_directions(_HEIGHT, 2 * _HEIGHT)
    level = np.cos(elevations)[:, None, None] * unit_vectors(bearings)
    up = np.broadcast_to(np.sin(elevations)[:, None], level.shape[:2])
    return np.dstack([level, up]).astype(np.float32)
