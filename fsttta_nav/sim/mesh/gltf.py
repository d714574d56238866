"""Reading .glb files."""

from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from fsttta_nav.errors import InputError, one_line
from fsttta_nav.geometry import from_y_up
from fsttta_nav.sim.mesh.model import Mesh

MAX_BYTES = 2**30
MAX_TRIANGLES = 10_000_000
MAX_EXTENT = 300.0  # metres


def read_glb(path: Path, up_axis: str) -> Mesh:
    """Read a scene whose `up_axis` is y, as glTF lays down, or z, as Matterport3D's is."""
    if not path.is_file():
        raise InputError(f"the scene {path} does not exist")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        with path.open("rb") as stream:
            scene = trimesh.load_scene(stream, file_type="glb", process=False)
        return Mesh(_parts(scene, up_axis))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # trimesh raises whatever the damage happens to cause
        raise InputError(f"{path} is not a whole .glb file: {one_line(error)}") from error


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
