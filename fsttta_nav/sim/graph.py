"""Navigation graphs, and Matterport's connectivity files."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path

from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.geometry import Floats
from fsttta_nav.records import Place

MAX_PLACES = 5_000  # distances between all pairs are kept


class Graph:
    """The places of one building, joined by undirected edges."""

    def __init__(self, places: Sequence[Place], edges: Iterable[tuple[str, str]]) -> None:
        if len(places) > MAX_PLACES:
            raise InputError(f"a graph has {len(places)} viewpoints; the limit is {MAX_PLACES}")
        self.places = {place.id: place for place in places}
        self.numbers = {place.id: number for number, place in enumerate(places)}
        lengths = np.full((len(places), len(places)), np.inf)
        for first, second in edges:
            if first != second:
                row, column = self.numbers[first], self.numbers[second]
                length = math.dist(places[row].position, places[column].position)
                lengths[row, column] = lengths[column, row] = length
        self.neighbours = {
            place.id: tuple(places[number] for number in np.flatnonzero(np.isfinite(row)).tolist())
            for place, row in zip(places, lengths, strict=True)
        }
        # (places, places) in metres, indexed by `numbers`; inf between separate components.
        self.distances: Floats = shortest_path(csgraph_from_dense(lengths, null_value=np.inf))

    def between(self, sources: Sequence[str], targets: Sequence[str]) -> Floats:
        """Return the shortest distances, with shape (sources, targets)."""
        rows = [self.numbers[source] for source in sources]
        columns = [self.numbers[target] for target in targets]
        return self.distances[np.ix_(rows, columns)]

    def length(self, path: Sequence[str]) -> float:
        """Return the length of a path, in metres."""
        numbers = [self.numbers[place] for place in path]
        return float(self.distances[numbers[:-1], numbers[1:]].sum())

    def adjacent(self, first: str, second: str) -> bool:
        """Whether one edge joins the two places."""
        return any(place.id == second for place in self.neighbours[first])


class _Viewpoint(BaseModel):
    image_id: str
    pose: Annotated[list[FiniteFloat], Field(min_length=16, max_length=16)]  # row-major 4 x 4
    included: bool
    unobstructed: list[bool]


def read_rotations(path: Path) -> dict[str, Floats]:
    """Return the rotation, (3, 3), of each viewpoint's camera in a connectivity file."""
    viewpoints = read_json(path, list[_Viewpoint])
    return {each.image_id: np.reshape(each.pose, (4, 4))[:3, :3] for each in viewpoints}


def read_connectivity(path: Path) -> Graph:
    """Read a `<scan>_connectivity.json` file."""
    viewpoints = read_json(path, list[_Viewpoint])
    if any(len(viewpoint.unobstructed) != len(viewpoints) for viewpoint in viewpoints):
        raise InputError(f"{path}: each `unobstructed` list needs {len(viewpoints)} entries")
    included = [viewpoint for viewpoint in viewpoints if viewpoint.included]
    return Graph(
        [Place((each.pose[3], each.pose[7], each.pose[11]), each.image_id) for each in included],
        [
            (viewpoint.image_id, other.image_id)
            for viewpoint in included
            for other, unobstructed in zip(viewpoints, viewpoint.unobstructed, strict=True)
            if unobstructed and other.included
        ],
    )
