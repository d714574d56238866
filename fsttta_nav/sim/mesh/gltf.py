"""Reading .glb files."""

import base64
import json
import logging
import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import trimesh

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.files import format_of
from fsttta_nav.geometry import from_y_up
from fsttta_nav.sensing.images import check_size, encoded_size
from fsttta_nav.sim.mesh.model import Mesh

MAX_BYTES = 2**30
MAX_TRIANGLES = 10_000_000
MAX_EXTENT = 300.0  # metres
MAX_TEXTURE_PIXELS = 2 * 10**9
_TALLEST_ROOM = 4.0  # metres

_log = logging.getLogger(__name__)


def read_glb(path: Path, up_axis: str) -> Mesh:
    """Read a scene whose `up_axis` is y, as glTF lays down, or z, as Matterport3D's is."""
    if not path.is_file():
        raise InputError(f"the scene {path} does not exist")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        with path.open("rb") as stream:
            _check_format(stream.read(4096), path.suffix.lower())
            _check_textures(stream, path)
            stream.seek(0)
            scene = trimesh.load_scene(stream, file_type="glb", process=False)
        parts = _parts(scene, up_axis)
        if up_axis == "y" and _lies_on_its_side(parts):
            _log.warning(
                "%s is read with y up, but its shape suggests that z is up; "
                "if the robot walks on a wall, set up_axis to z",
                path,
            )
        return Mesh(parts)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # trimesh raises whatever the damage happens to cause
        raise InputError(f"{path} is not a whole .glb file: {one_line(error)}") from error


def _check_format(head: bytes, suffix: str) -> None:
    kind = format_of(head) or (f"a {suffix} file" if suffix not in ("", ".glb") else "")
    if kind and not head.startswith(b"glTF"):
        raise InputError(f"it is {kind}; export the scene as one .glb file, as Blender can")


def _check_textures(stream: BinaryIO, path: Path) -> None:
    """Read each texture's size from its header, before anything decodes it."""
    stream.seek(12)
    length, _ = struct.unpack("<II", stream.read(8))
    layout, binary = json.loads(stream.read(min(length, MAX_BYTES))), 28 + length
    pixels, unread = 0, []
    for number, image in enumerate(layout.get("images", [])):
        if "bufferView" in image:
            view = layout["bufferViews"][image["bufferView"]]
            stream.seek(binary + view.get("byteOffset", 0))
            content = stream.read(min(view["byteLength"], MAX_BYTES))
        else:
            content = base64.b64decode(image.get("uri", "").partition("base64,")[2])
        if (size := encoded_size(content)) is None:
            unread.append(format_of(content) or ("damaged" if content else "in another file"))
            continue
        check_size(*size, f"its texture {number}")
        if (pixels := pixels + size[0] * size[1]) > MAX_TEXTURE_PIXELS:
            raise InputError(
                f"its textures pass the limit of {MAX_TEXTURE_PIXELS // 10**6} megapixels"
            )
    if unread:
        _log.warning("%s: %d textures are left out; the first is %s", path, len(unread), unread[0])


def _lies_on_its_side(parts: list[trimesh.Trimesh]) -> bool:
    """Whether the vertical looks wrong. Buildings are flat, and have more floor than wall."""
    _, depth, height = np.ptp(np.concatenate([part.bounds for part in parts]), axis=0)
    areas = [part.area_faces @ (np.abs(part.face_normals) > 0.9) for part in parts]
    _, walls, floors = np.sum(areas, axis=0)
    return bool(height > _TALLEST_ROOM and walls > 1.3 * floors) or bool(height > depth)


def _parts(scene: Any, up_axis: str) -> list[trimesh.Trimesh]:
    placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
    meshes = [(scene.geometry[name], transform) for transform, name in placed]
    meshes = [each for each in meshes if isinstance(each[0], trimesh.Trimesh)]
    count = sum(len(mesh.faces) for mesh, _ in meshes)
    if not 0 < count <= MAX_TRIANGLES:
        raise InputError(f"it has {count} triangles, and needs 1 to {MAX_TRIANGLES}")
    points = [trimesh.transform_points(mesh.vertices, transform) for mesh, transform in meshes]
    extent = np.ptp(np.concatenate(points), axis=0).max()
    if not any(mesh.vertices.any() for mesh, _ in meshes):
        raise InputError("its triangles are all empty; export it without Draco compression")
    if not extent <= MAX_EXTENT:
        raise InputError(
            f"it is {extent:.0f} units across, and the limit is {MAX_EXTENT:g}; export it in metres"
        )
    return [
        trimesh.Trimesh(
            from_y_up(vertices) if up_axis == "y" else vertices,
            mesh.faces,
            visual=mesh.visual,
            process=False,
        )
        for (mesh, _), vertices in zip(meshes, points, strict=True)
    ]
