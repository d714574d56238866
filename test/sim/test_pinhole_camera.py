import json
import math

import numpy as np
import pytest

from fsttta_nav.records import Pose
from fsttta_nav.settings import AgentSettings, CameraSettings
from fsttta_nav.sim.pinhole import SimulatedPinhole, simulated_lens
from fsttta_nav.sim.shifts import PixelShift

from support.commands import refusal, run
from support.floors import room_boxes, write_glb


def test_the_frame_shows_seventy_degrees_ahead_and_no_more():
    panorama = np.zeros((180, 360, 3), np.uint8)
    panorama[:, 150:160, 0] = 255  # from 30 to 20 degrees left
    panorama[:, :143, 1] = panorama[:, 217:, 1] = 255  # beyond 37 degrees
    image = SimulatedPinhole(CameraSettings()).picture(panorama).image
    red = np.flatnonzero(image[240, :, 0] > 127)
    assert image.shape == (480, 640, 3) and not image[..., 1].any()
    assert red[[0, -1]] == pytest.approx(320 - 457 * np.tan(np.radians([30, 20])), abs=2)
    assert simulated_lens(CameraSettings(vertical_field=math.radians(43))).height == 360


def test_a_mesh_gives_depth_along_the_axis_from_the_mount(tmp_path):
    pytest.importorskip("embreex")
    from fsttta_nav.sim.mesh.camera import MeshCamera
    from fsttta_nav.sim.mesh.gltf import read_glb
    from fsttta_nav.sim.mesh.site import MeshSite

    mesh = read_glb(write_glb(tmp_path / "a.glb", room_boxes(-3, -1, 3, 2)), "y")
    settings = AgentSettings(
        camera={"projection": "pinhole", "x": 0.2},
        waypoints={"source": "depth", "camera_height": 0.25},
    )
    camera = MeshCamera(MeshSite(lambda: mesh, "a"), settings, lit=False)
    sight = camera(Pose((0, 0, 0), math.pi / 2))
    assert sight.panorama is None and not camera.has_lidar
    assert sight.depth_picture.metres[100] == pytest.approx(1.8, abs=0.01)
    assert sight.depth_picture.metres[-1] == pytest.approx(0.25 * 228.5 / 119.5, abs=0.01)


@pytest.mark.parametrize("projection", ["pinhole", "equirectangular"])
def test_a_dim_camera_at_rest_in_a_mesh_has_new_noise_in_each_frame(projection, tmp_path):
    pytest.importorskip("embreex")
    from fsttta_nav.sim.mesh.camera import MeshCamera
    from fsttta_nav.sim.mesh.gltf import read_glb
    from fsttta_nav.sim.mesh.site import MeshSite

    mesh = read_glb(write_glb(tmp_path / "a.glb", room_boxes(-3, -1, 3, 2)), "y")
    site, settings = MeshSite(lambda: mesh, "a"), AgentSettings(camera={"projection": projection})
    clean, dim = MeshCamera(site, settings), MeshCamera(site, settings, shift=PixelShift("dim"))
    sights = [camera(Pose((0, 0, 0), 0.0)) for camera in (clean, dim, dim)]
    lit, first, second = (it.pictures[0].image if it.pictures else it.panorama for it in sights)
    # Seven stops too dark, of which the camera makes up three, through a gamma of about 2.2.
    assert first.mean() / lit.mean() == pytest.approx(2 ** (-4 / 2.2), abs=0.06)
    assert (first != second).mean() > 0.5


def test_eval_counts_the_turns_of_a_policy_that_follows_routes(tour_folder, pixel_bundle, tmp_path):
    given = "--data", tour_folder, "--policy", pixel_bundle, "--out", tmp_path, "--limit", 1
    run("eval", "--benchmark", "tour", *given, "--set", "camera.projection=pinhole")
    episode = json.loads((tmp_path / "episodes.jsonl").read_text().splitlines()[0])
    assert episode["turns"] >= 5 and episode["turned_degrees"] >= 295


def test_look_takes_one_frame_as_the_robot_would(tour_folder, pixel_bundle):
    given = tour_folder / "hall.png", "--projection", "pinhole", "--policy", pixel_bundle, "--json"
    (view,) = json.loads(run("look", *given, "--set", "camera.yaw=0.5").out)["views"]
    assert view["seen"] and view["bearing"] == pytest.approx(0.5)
    assert "2 images for 1" in refusal("look", given[0], *given)
