import json
import math
from functools import cache, partial

import numpy as np
import pytest

pytest.importorskip("embreex")

import trimesh
from PIL import Image

from fsttta_nav.errors import InputError
from fsttta_nav.records import Place, Pose
from fsttta_nav.sim.continuous_world import ContinuousWorld
from fsttta_nav.sim.mesh.gltf import read_glb
from fsttta_nav.sim.mesh.site import MeshSite
from fsttta_nav.sim.world import Sight

from support.floors import ranges_to, rectangle, room_boxes, write_glb

ROOM = room_boxes(-2, -1.5, 4, 3)


def open_site(path, up_axis="y"):
    return MeshSite(cache(partial(read_glb, path, up_axis)), str(path))


def walk(site, start, *targets):
    world = ContinuousWorld(site, lambda pose: Sight(), start, 0.0)
    for target in targets:
        world.move(Place((*target, 0)))
    return world.pose.position


def geodesic(site, *ends):
    first, last = site.walkable.nearest(np.array(ends))
    return site.walkable.distances_to(np.array([first]))[last]


def poster(width=2):
    """On the north wall: red and green above, blue and white below, as a viewer sees it."""
    pixels = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]], np.uint8)
    pixels = pixels.repeat(width // 2, 1)
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=Image.fromarray(pixels))
    visual = trimesh.visual.TextureVisuals([(0, 0), (1, 0), (1, 1), (0, 1)], material)
    corners = [(-1, 2.9, 0.25), (1, 2.9, 0.25), (1, 2.9, 2.25), (-1, 2.9, 2.25)]
    return trimesh.Trimesh(corners, [(0, 1, 2), (0, 2, 3)], visual=visual)


@pytest.mark.parametrize("up_axis", ["y", "z"])
def test_a_poster_to_the_north_is_on_the_left_of_an_agent_that_faces_east(tmp_path, up_axis):
    site = open_site(write_glb(tmp_path / "a.glb", ROOM, up_axis, [poster()]), up_axis)
    sight = site.look(Pose((0, 0, 0), 0.0), lit=False, depth=True)
    assert sight.panorama[[240, 240, 272, 272], [240, 272, 240, 272]].tolist() == [
        [255, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
        [255, 255, 255],
    ]
    assert sight.depth[256, [256, 512, 768, 0]] == pytest.approx([2.9, 4, 1.5, 2], abs=0.01)
    assert (sight.depth[-1, 0], sight.depth[0, 0]) == (pytest.approx(1.25, abs=0.01), math.inf)
    turned = site.look(Pose((0, 0, 0), math.pi / 2), lit=False)
    assert turned.panorama[240, 512 - 16].tolist() == [255, 0, 0]


@pytest.mark.parametrize(("made", "read"), [("y", "y"), ("z", "z"), ("z", "y")])
def test_a_scene_that_lies_on_its_side_gets_a_hint(tmp_path, caplog, made, read):
    read_glb(write_glb(tmp_path / "a.glb", ROOM, made), read)
    assert ("set up_axis to z" in caplog.text) == (made != read)


def test_a_scan_gives_the_walls_own_distances(tmp_path):
    site, yaws = open_site(write_glb(tmp_path / "a.glb", ROOM)), np.radians(np.arange(360))
    expected = ranges_to(rectangle(-2, -1.5, 4, 3), np.array((0.52, 0.27)), yaws)
    errors = site.ranges((0.52, 0.27, 0), yaws) - expected
    assert np.median(np.abs(errors)) < 1e-3 and -0.3 < errors.min() <= errors.max() < 1e-3


def test_a_thin_wall_and_a_table_stop_the_agent_and_lengthen_the_way(tmp_path):
    wall, table = ((1.02, -1.5, 0), (1.04, 2, 2.5)), ((-1.5, 1, 0.7), (-0.5, 2, 0.75))
    site = open_site(write_glb(tmp_path / "a.glb", [*ROOM, wall, table]))
    assert walk(site, (0, 0, 0), (3, 0)) == pytest.approx((0.9, 0, 0), abs=0.06)
    assert walk(site, (-1, 0, 0), (-1, 2.5)) == pytest.approx((-1, 0.85, 0), abs=0.1)
    assert site.ranges((-1, 0, 0), np.array([math.pi / 2])) == pytest.approx(1, abs=0.08)
    assert geodesic(site, (0, 0, 0), (2, 0, 0)) == pytest.approx(2 * math.hypot(1, 2.2), rel=0.05)


def test_stairs_lead_to_a_floor_whose_edge_is_a_drop(tmp_path):
    steps = [((1 + 0.28 * n, 0, 0), (1.28 + 0.28 * n, 1, 0.18 * (n + 1))) for n in range(14)]
    upstairs = [((4.92, 0, 2.42), (7, 4, 2.52)), ((0, 1.5, 2.42), (4.92, 4, 2.52))]
    site = open_site(write_glb(tmp_path / "a.glb", room_boxes(0, 0, 7, 4, 5) + steps + upstairs))
    assert walk(site, (0.5, 0.5, 0), (6, 0.5), (6, 3), (1, 3)) == pytest.approx((1, 3, 2.52))
    assert site.ranges((0.5, 0.5, 0), np.zeros(1)) == pytest.approx(6.5, abs=0.01)
    assert walk(site, (1, 3, 2.52), (1, 0.5)) == pytest.approx((1, 1.6, 2.52), abs=0.1)
    assert 10 < geodesic(site, (1, 3, 0), (1, 3, 2.52)) < 14


def test_the_open_spot_is_indoors_and_not_on_the_larger_roof(tmp_path):
    site = open_site(write_glb(tmp_path / "a.glb", [*ROOM, ((-5, -5, 2.5), (7, 7, 2.6))]))
    assert site.open_spot() == pytest.approx((1, 0.75, 0), abs=0.15)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.write_text("solid cube"), "an STL file"),
        (lambda path: path.write_text("# Blender\no cube\nv -1.0 0 0\n"), "Wavefront .obj"),
        (lambda path: write_glb(path, ROOM, extra=[poster(17000)]), "texture 0 is 17000x2"),
        (lambda path: path.write_bytes(write_glb(path, ROOM).read_bytes()[:-300]), "not a whole"),
        (lambda path: write_glb(path, ROOM[1:]), "no floor"),
        (lambda path: write_glb(path, np.array(ROOM) * 1000), "in metres"),
    ],
)
def test_an_unusable_scene_is_refused_by_name(tmp_path, make, cause):
    make(tmp_path / "flat.glb")
    with pytest.raises(InputError, match=rf"flat\.glb.*{cause}"):
        open_site(tmp_path / "flat.glb")


def test_the_named_places_of_a_real_house_can_be_walked_to(real_data, caplog):
    site = open_site(real_data / "scenes" / "small_house.glb")
    places = json.loads((real_data / "scenes" / "small_house_places.json").read_text())["places"]
    start = site.open_spot()
    assert not caplog.text
    for place in places.values():
        spot = (*place["approach"], 0)
        assert math.dist(start, spot) - 0.2 < geodesic(site, start, spot) < 15
