"""From a house's plan to its textured triangles."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
import yaml
from PIL import Image

from fsttta_nav.geometry import Floats
from fsttta_nav.sim.house.layout import DOOR_WIDTH, Room, plan_house
from fsttta_nav.sim.house.materials import paint_materials
from fsttta_nav.sim.house.parts import solid, texture_coordinates
from fsttta_nav.sim.mesh.model import Mesh

_HEIGHT, _DOOR_HEIGHT = 2.6, 2.1  # metres
_SKIN = 0.06  # metres; each room builds its own half of a wall
_FINISHES = {  # the floor and the walls
    "hallway": ("boards", "paint"),
    "bedroom": ("carpet", "room paint"),
    "bathroom": ("floor tiles", "wall tiles"),
    "kitchen": ("floor tiles", "paint"),
    "living room": ("boards", "room paint"),
}
# What stands along the wall that faces the doorway, and along the two side walls.
_FURNISHINGS = {
    "bedroom": (["bed"], ["window"], ["wardrobe", "dresser"]),
    "bathroom": (["vanity", "toilet"], ["bathtub"], ["towels"]),
    "kitchen": (
        ["counter+sink", "stove", "counter+microwave"],
        ["refrigerator", "counter"],
        ["window"],
    ),
    "living room": (["sofa", "plant"], ["television", "bookcase"], ["armchair", "window"]),
}
_CORNER = 0.7  # metres of a side wall left free for what stands along the far one


@dataclass(frozen=True, eq=False)
class _Wall:
    """A wall's inner face: the frame in which furniture is described."""

    start: Floats  # (2,)
    end: Floats
    inward: Floats

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.end - self.start))


class _Builder:
    def __init__(self) -> None:
        self.triangles: dict[str, list[Floats]] = defaultdict(list)

    def add(self, wall: _Wall, offset: float, part: list[Any]) -> None:
        """Add one part, as furniture.yaml writes it, `offset` metres along a wall."""
        shape, material, *box = part
        local = solid(shape.removeprefix("pair "), np.array(box[::2]), np.array(box[1::2]))
        if shape.startswith("pair "):
            local = np.concatenate([local, local * (-1, 1, 1)])
        along = (wall.end - wall.start) / wall.length
        plan = wall.start + (local[..., :1] + offset) * along + local[..., 1:2] * wall.inward
        self.triangles[material].append(np.dstack([plan, local[..., 2]]))

    def furnish(self, wall: _Wall, names: list[str], first: float, last: float) -> None:
        """Stand pieces side by side in the middle of a stretch. "a+b" puts b on a."""
        groups = [[p for name in each.split("+") for p in _furniture()[name]] for each in names]
        widths = [2 * max(abs(x) for part in parts for x in part[2:4]) for parts in groups]
        offset = (first + last - sum(widths)) / 2
        for parts, width in zip(groups, widths, strict=True):
            for part in parts:
                self.add(wall, offset + width / 2, part)
            offset += width

    def plaster(self, wall: _Wall, material: str, doors: list[float]) -> None:
        """Build a wall with its skirting, and a framed doorway at each of `doors` along it."""
        half = DOOR_WIDTH / 2
        ends = [-_SKIN, *(x + side for x in doors for side in (-half, half)), wall.length + _SKIN]
        for left, right in zip(ends[::2], ends[1::2], strict=True):
            self.add(wall, 0, ["box", material, left, right, -_SKIN, 0, 0, _HEIGHT])
            self.add(wall, 0, ["box", "trim", left, right, 0, 0.012, 0, 0.1])
        for door in doors:
            for part in (
                ["box", material, -half, half, -_SKIN, 0, _DOOR_HEIGHT, _HEIGHT],
                ["pair box", "trim", half - 0.01, half + 0.08, -_SKIN, 0.02, 0, _DOOR_HEIGHT],
                [
                    "box",
                    "trim",
                    -half - 0.08,
                    half + 0.08,
                    -_SKIN,
                    0.02,
                    _DOOR_HEIGHT - 0.01,
                    _DOOR_HEIGHT + 0.08,
                ],
            ):
                self.add(wall, door, part)

    def enclose(self, room: Room, doors: tuple[list[float], list[float]]) -> list[_Wall]:
        """Build a room's shell, given the x of the doorways in its low and high long walls.

        Return those two walls, which run along +x, and then the two that run along +y.
        """
        (left, bottom), (right, top) = np.add(room.low, _SKIN), np.subtract(room.high, _SKIN)
        walls = [
            _Wall(*np.array(each, float))
            for each in (
                [(left, bottom), (right, bottom), (0, 1)],
                [(left, top), (right, top), (0, -1)],
                [(left, bottom), (left, top), (1, 0)],
                [(right, bottom), (right, top), (-1, 0)],
            )
        ]
        floor, finish = _FINISHES[room.name]
        for wall, openings in zip(walls, (*doors, [], []), strict=True):
            self.plaster(wall, finish, [x - left for x in sorted(openings)])
        span = [-_SKIN, right - left + _SKIN, -_SKIN, top - bottom + _SKIN]
        self.add(walls[0], 0, ["box", floor, *span, -0.1, 0])
        self.add(walls[0], 0, ["box", "ceiling", *span, _HEIGHT, _HEIGHT + 0.1])
        middle = _Wall(*np.array([(left, (bottom + top) / 2), (right, (bottom + top) / 2), (0, 1)]))
        self.furnish(middle, ["ceiling light"], 0, middle.length)
        return walls


def build_house(seed: int) -> Mesh:
    """Build and furnish the house that `plan_house` draws for the same seed."""
    layout, builder, random = plan_house(seed), _Builder(), np.random.default_rng([seed, 1])
    doors: tuple[list[float], list[float]] = ([], [])
    for room in layout.rooms:
        north = room.low[1] > 0
        doors[north].append(room.door)
        walls = builder.enclose(room, ([room.door], []) if north else ([], [room.door]))
        facing, *beside = _FURNISHINGS[room.name]
        builder.furnish(walls[north], facing[:: random.choice([1, -1])], 0, walls[north].length)
        for wall, names in zip(walls[2:][:: random.choice([1, -1])], beside, strict=True):
            first = 0 if north else _CORNER
            builder.furnish(wall, names, first, first + wall.length - _CORNER)
    walls = builder.enclose(layout.hallway, doors)
    for wall, openings in zip(walls, doors, strict=False):
        builder.furnish(wall, ["picture"], min(openings), max(openings))
    for wall, name in zip(walls[2:], random.permutation(["front door", "window"]), strict=True):
        builder.furnish(wall, [name], 0, wall.length)

    parts, textures = [], paint_materials(random)
    for name, pieces in builder.triangles.items():
        triangles = np.concatenate(pieces)
        visual = trimesh.visual.TextureVisuals(
            texture_coordinates(triangles).reshape(-1, 2),
            trimesh.visual.material.PBRMaterial(baseColorTexture=Image.fromarray(textures[name])),
        )
        faces = np.arange(3 * len(triangles)).reshape(-1, 3)
        parts.append(trimesh.Trimesh(triangles.reshape(-1, 3), faces, visual=visual, process=False))
    return Mesh(parts)


@cache
def _furniture() -> dict[str, list[list[Any]]]:
    return yaml.safe_load(Path(__file__).with_name("furniture.yaml").read_bytes())
