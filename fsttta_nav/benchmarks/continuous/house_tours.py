"""A generated house as a photo tour, whose few panoramas make settings quick to try on pixels."""

from functools import cache, partial
from itertools import pairwise, product
from pathlib import Path

from fsttta_nav.benchmarks.continuous.houses import WORDINGS
from fsttta_nav.benchmarks.datasets.tour import TOUR_FILE
from fsttta_nav.files import write_json
from fsttta_nav.records import Pose
from fsttta_nav.sensing.images import write_png
from fsttta_nav.sim.continuous_world import snap
from fsttta_nav.sim.house.layout import plan_house
from fsttta_nav.sim.mesh.site import MeshSite

# isort: split
from fsttta_nav.sim.house.builder import build_house  # after the check for the `sim` extra

_ENDS, _THRESHOLD = 0.6, 0.5  # metres from the hallway's ends, and past a doorway


def write_house_tour(seed: int, out: Path) -> None:
    """Photograph the hallway at each end and door, and each room at its door and in its middle."""
    layout, site = plan_house(seed), MeshSite(cache(partial(build_house, seed)), f"house {seed}")
    length, half_width = layout.hallway.high
    hallway = {
        f"hall {x:.1f}": (x, 0.0)
        for x in sorted([_ENDS, length - _ENDS, *(room.door for room in layout.rooms)])
    }
    spots, edges = dict(hallway), list(pairwise(hallway))
    for room in layout.rooms:
        side = 1 if room.high[1] > 0 else -1
        spots[f"{room.name} door"] = (room.door, side * (half_width + _THRESHOLD))
        spots[room.name] = ((room.low[0] + room.high[0]) / 2, (room.low[1] + room.high[1]) / 2)
        edges += pairwise([f"hall {room.door:.1f}", f"{room.name} door", room.name])
    floor = site.walkable.keep(abs(site.walkable.centres[:, 2]) < 0.1).eroded(2)
    viewpoints = []
    for name, (x, y) in spots.items():
        position = snap(floor, (x, y, 0.0), 3.0, name)
        panorama = site.look(Pose(position, 0.0)).panorama
        assert panorama is not None
        write_png(out / f"{name}.png", panorama)
        viewpoints.append({"id": name, "image": f"{name}.png", "position": position, "yaw": 0.0})
    episodes = [
        {
            "id": f"{text}, from {start}",
            "instruction": text,
            "start": start,
            "yaw": 0.0,
            "goals": [room, f"{room} door"],
        }
        for room, texts in WORDINGS.items()
        for text, start in product(texts, spots)
        if not start.startswith(room)
    ]
    write_json(out / TOUR_FILE, {"viewpoints": viewpoints, "edges": edges, "episodes": episodes})
