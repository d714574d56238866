import math

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import pixel_directions
from fsttta_nav.sim.graph import read_rotations
from fsttta_nav.sim.skyboxes import read_skybox, skybox_files

from support.commands import read_results, refusal, run
from support.data import POSITIONS, panorama

# OpenGL's cube map, on the faces that Matterport3DSimulator loads: +y, +z, +x, -z, -x and -y.
OPENGL_FACES = [
    lambda s, t: (s, 1, t),
    lambda s, t: (s, -t, 1),
    lambda s, t: (1, -t, -s),
    lambda s, t: (-s, -t, -1),
    lambda s, t: (-1, -t, s),
    lambda s, t: (s, -1, -t),
]


def paint(rotation):
    """Colour each texel by the world direction in which the simulator shows it."""
    s, t = np.meshgrid(*[(np.arange(64) + 0.5) / 32 - 1] * 2)
    faces = []
    for face in OPENGL_FACES:
        texels = np.stack(np.broadcast_arrays(*face(s, t)), -1) @ rotation.T
        # Its view matrix at heading 0, when x is east and y north. It reads rows bottom up.
        view = Rotation.from_euler("zx", [math.pi, -math.pi / 2]).as_matrix()
        right, down, back = np.moveaxis(texels @ view.T, -1, 0)
        rays = np.stack([right, -back, -down], -1)
        faces.append(np.uint8(127.5 + 127 * rays / np.linalg.norm(rays, axis=2, keepdims=True)))
    return faces


def write_faces(scans, name, faces):
    folder = scans / "house" / "matterport_skybox_images"
    folder.mkdir(parents=True, exist_ok=True)
    for number, face in enumerate(faces):
        ending = f"{number}_sami" if faces[1:] else "_small"
        cv2.imwrite(str(folder / f"{name}_skybox{ending}.jpg"), face[..., ::-1])


@pytest.mark.parametrize("merged", [False, True])
def test_each_pixel_faces_where_the_simulator_shows_it(tmp_path, merged):
    rotation = Rotation.from_euler("xz", [-1.5, 2.0]).as_matrix()
    write_faces(tmp_path, "a", [np.hstack(paint(rotation))] if merged else paint(rotation))
    image = read_skybox(skybox_files(tmp_path, "house", "a"), rotation)
    elevations, yaws = np.meshgrid(*pixel_directions(*image.shape[:2]), indexing="ij")
    rays = np.cos(elevations) * np.cos(yaws), np.cos(elevations) * np.sin(yaws), np.sin(elevations)
    assert np.abs(image - (127.5 + 127 * np.stack(rays, -1))).mean() < 1.5


def test_matterports_own_poses_put_the_first_face_overhead(real_data, tmp_path):
    write_faces(tmp_path, "a", [np.full((8, 8, 3), 40 * each, np.uint8) for each in range(6)])
    rotations = read_rotations(real_data / "vln/R2R/connectivity/8194nk5LbLH_connectivity.json")
    image = read_skybox(skybox_files(tmp_path, "house", "a"), next(iter(rotations.values())))
    assert (image[:50].max(), image[-50:].min()) == (0, 200)


def test_reverie_runs_on_skyboxes_and_a_missing_face_is_named(
    dataset_folder, pixel_bundle, tmp_path
):
    for seed, name in enumerate(POSITIONS):
        write_faces(tmp_path, name, [panorama(seed, 64)[:, :32]] * 6)
    command = ["eval", "--benchmark", "reverie", "--data", dataset_folder, "--limit", 1]
    command += [
        "--policy",
        pixel_bundle,
        "--set",
        f"skyboxes={tmp_path}",
        "--out",
        tmp_path / "out",
    ]
    assert run(*command).status == 0
    results = read_results(tmp_path / "out")
    assert (results["settings"]["view_source"], results["updates"]["panoramas"] > 0) == (
        "skyboxes",
        True,
    )
    next(tmp_path.rglob("hall_skybox3*")).unlink()
    assert "all six of hall_skybox?_sami.jpg" in refusal(*command)
    write_faces(tmp_path, "hall", [panorama(0)])
    with pytest.raises(InputError, match="6 square face"):
        read_skybox(skybox_files(tmp_path, "house", "hall"), np.eye(3))
