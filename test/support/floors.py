"""Walls in plan, with scans of them worked out by intersecting lines; and small .glb files."""

import math

import numpy as np

from fsttta_nav.records import Scan


def rectangle(left, bottom, right, top):
    """Return four walls, (4, 2, 2)."""
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)
    return np.stack([corners, np.roll(corners, -1, 0)], 1)


def cross(first, second):
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def ranges_to(walls, origin, bearings):
    rays = np.stack([np.cos(bearings), np.sin(bearings)], -1)[:, None]
    starts, spans = walls[:, 0] - origin, walls[:, 1] - walls[:, 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        along, share = (cross(starts, each) / cross(rays, spans) for each in (spans, rays))
    return np.where((along > 0) & (share >= 0) & (share <= 1), along, np.inf).min(1)


def scan_of(walls, sweep=360, scanner=(0, 0), yaw=0.0, upside_down=False):
    """Scan walls that are given in the robot's frame, in half degrees."""
    angles = np.radians(np.arange(-sweep / 2, sweep / 2, 0.5))
    ranges = ranges_to(walls, np.array(scanner), yaw + (-angles if upside_down else angles))
    ranges[ranges > 10] = np.inf
    return Scan(ranges.astype(np.float32), float(angles[0]), math.radians(0.5), 0.05, 10.0)


def clearance(walls, end):
    """Return the least distance between the walls and the line from the origin to `end`."""
    points = np.linspace((0, 0), end, 200)[:, None]
    starts, spans = walls[:, 0], walls[:, 1] - walls[:, 0]
    shares = (((points - starts) * spans).sum(-1) / (spans**2).sum(-1)).clip(0, 1)
    return np.linalg.norm(starts + shares[..., None] * spans - points, axis=-1).min()


def room_boxes(left, bottom, right, top, height=2.5):
    """Return a floor, and four walls 0.2 m thick round it, as (low, high) corners."""
    return [
        ((left, bottom, -0.1), (right, top, 0)),
        ((left - 0.2, bottom, 0), (left, top, height)),
        ((right, bottom, 0), (right + 0.2, top, height)),
        ((left, bottom - 0.2, 0), (right, bottom, height)),
        ((left, top, 0), (right, top + 0.2, height)),
    ]


def write_glb(path, boxes, up_axis="y", extra=()):
    """Write grey boxes, and other meshes, that are given with z up."""
    import trimesh

    parts = [trimesh.creation.box(bounds=np.array(box, float)) for box in boxes]
    scene = trimesh.Scene([*parts, *extra])
    if up_axis == "y":  # as exporters do it: by a node's transform
        scene.apply_transform(trimesh.transformations.rotation_matrix(-math.pi / 2, (1, 0, 0)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(scene.export(file_type="glb"))
    return path
