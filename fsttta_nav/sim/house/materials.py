"""Textures painted from noise and stripes. Each covers one square metre, and repeats."""

import cv2
import numpy as np
from numpy.random import Generator

from fsttta_nav.geometry import Floats
from fsttta_nav.records import Image

_SIZE = 128
_DOWN, _ACROSS = np.mgrid[:_SIZE, :_SIZE] / _SIZE
_PAINTS = ((232, 226, 212), (214, 222, 226), (221, 227, 212), (235, 222, 208), (226, 226, 228))
_WOODS = ((150, 104, 64), (112, 76, 50), (186, 146, 100))
_FABRICS = ((104, 114, 128), (70, 96, 128), (168, 150, 128), (92, 116, 100))
_ACCENTS = ((200, 150, 60), (170, 74, 62), (56, 124, 140), (128, 96, 150))
_CABINETS = ((240, 238, 232), (168, 122, 80), (116, 136, 146))


def paint_materials(random: Generator) -> dict[str, Image]:
    """Return one house's textures by name."""

    def noise(rows: int, columns: int, depth: float) -> Floats:
        coarse = random.uniform(1 - depth, 1, (rows, columns))
        return np.asarray(cv2.resize(coarse, (_SIZE, _SIZE), interpolation=cv2.INTER_CUBIC))

    def blocks(rows: int, columns: int) -> tuple[Floats, Floats]:
        """Return a random colour for each block of a grid, and where the joints are."""
        row, column = (_DOWN * rows).astype(int), (_ACROSS * columns).astype(int)
        joints = (np.roll(row, 2, 0) != row) | (np.roll(column, 2, 1) != column)
        return random.random((rows, columns, 3))[row, column], joints.astype(float)

    def tiled(rows: int, columns: int, variety: float) -> Floats:
        tones, joints = blocks(rows, columns)
        return (1 - variety * tones[..., 0]) * (1 - 0.14 * joints)

    wood, fabric, accent, cabinet, boards = (
        random.choice(each) for each in (_WOODS, _FABRICS, _ACCENTS, _CABINETS, _WOODS)
    )
    folds = 0.88 + 0.12 * np.sin(_ACROSS * 20 * np.pi)
    flat = np.ones((_SIZE, _SIZE))
    shaded = {
        "paint": (random.choice(_PAINTS), noise(4, 4, 0.015)),
        "room paint": (random.choice(_PAINTS), noise(4, 4, 0.015)),
        "ceiling": ((246, 245, 242), flat),
        "trim": ((248, 248, 246), flat),
        "boards": (boards * 0.6 + (95, 82, 62), tiled(7, 1, 0.16) * noise(48, 3, 0.1)),
        "carpet": ((196, 184, 166), noise(48, 48, 0.08)),
        "floor tiles": ((205, 198, 188), tiled(3, 3, 0.08) * noise(9, 9, 0.05)),
        "wall tiles": ((214, 228, 232), tiled(6, 4, 0.05)),
        "wood": (wood, noise(3, 40, 0.2)),
        "cabinet": (cabinet, noise(3, 30, 0.05)),
        "stone": ((96, 92, 90), noise(50, 50, 0.35)),
        "fabric": (fabric, noise(50, 50, 0.08)),
        "accent": (accent, noise(40, 40, 0.08)),
        "linen": ((248, 246, 240), noise(6, 6, 0.04)),
        "quilt": (accent * 0.45 + 120, tiled(4, 4, 0.14) * noise(7, 7, 0.08)),
        "curtain": (accent * 0.25 + 170, folds),
        "rug": (accent * 0.4 + 90, noise(10, 10, 0.3)),
        "china": ((252, 252, 252), flat),
        "water": ((186, 206, 216), noise(5, 5, 0.08)),
        "steel": ((190, 194, 200), noise(2, 6, 0.2)),
        "mirror": ((206, 222, 230), noise(2, 3, 0.16)),
        "dark": ((42, 40, 40), flat),
        "screen": ((24, 27, 34), noise(2, 2, 0.4)),
        "glow": ((255, 246, 214), flat),
        "sky": ((226, 240, 255), noise(3, 3, 0.08)),
        "leaves": ((74, 132, 62), noise(30, 30, 0.6)),
    }
    textures = {name: shade[..., None] * colour for name, (colour, shade) in shaded.items()}
    spines, gaps = blocks(3, 24)
    textures["books"] = (50 + 150 * spines * (1, 0.7, 0.6)) * (1 - 0.6 * gaps[..., None])
    textures["art"] = np.stack([noise(5, 4, 0.6) * each for each in (240, 220, 210)], -1)
    return {name: texture.clip(0, 255).astype(np.uint8) for name, texture in textures.items()}
