"""DUET's input adapter: its 36 views, its clockwise headings and its map distances."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fsttta_nav.errors import InputError
from fsttta_nav.geometry import (
    MATTERPORT_ELEVATIONS,
    MATTERPORT_YAWS,
    Floats,
    directions_of,
    heading_from_yaw,
)
from fsttta_nav.policy.topological_map import TopologicalMap
from fsttta_nav.records import Objects, Views

VIEWS = 36
LOCATION_WIDTH = 7
_TURN = math.pi / 6
_HEADINGS = np.arange(VIEWS, dtype=np.float64) % 12 * _TURN
VIEW_YAWS, VIEW_ELEVATIONS = MATTERPORT_YAWS, MATTERPORT_ELEVATIONS
_OTHER_VIEW, _CANDIDATE, _OBJECT = 0, 1, 2
_NO_ROUTE = 100.0  # metres; DUET's graphs never part, but a robot's map may


@dataclass(frozen=True, eq=False)
class PanoramaTokens:
    """The candidates, then the views that hold no candidate, then the objects."""

    views: Tensor  # (candidates + other views, view width)
    objects: Tensor | None  # (objects, object width)
    locations: Tensor  # (tokens, 7)
    kinds: Tensor  # (tokens,)


@dataclass(frozen=True, eq=False)
class MapTokens:
    """The geometry of both branches. Row 0 of each is the stop token."""

    steps: Tensor  # (1 + places,)
    global_locations: Tensor  # (1 + places, 7)
    distances: Tensor  # (1 + places, 1 + places), metres
    local_locations: Tensor  # (1 + panorama tokens, 14)
    credit: Tensor  # (1 + places, 1 + candidates): 1 where an action gets a local token's score


def nearest_view(yaws: Floats, elevations: Floats) -> NDArray[np.int64]:
    """Return the index of the view that each direction falls in. Half-way headings round up."""
    columns = np.floor(heading_from_yaw(yaws) / _TURN + 0.5) % 12
    rows = np.clip(np.floor(elevations / _TURN + 0.5), -1, 1) + 1
    return (12 * rows + columns).astype(np.int64)


def agent_view(places: TopologicalMap, yaw: float) -> int:
    """Return DUET's pose: the view along the agent's yaw and the slope of its last hop."""
    origin = places.current if places.came_from is None else places.came_from
    _, slope = directions_of(places.positions[[places.current]] - places.positions[origin])
    return int(nearest_view(np.array([yaw]), slope)[0])


def panorama_tokens(
    places: TopologicalMap, views: Views, objects: Objects | None, pose: int
) -> PanoramaTokens:
    """Lay out one panorama, relative to the view `pose`."""
    if not np.array_equal(nearest_view(views.yaws, views.elevations), np.arange(VIEWS)):
        raise InputError(
            f"DUET needs Matterport's {VIEWS} views in order, but got {len(views.yaws)} others"
        )
    offsets = places.positions[places.neighbours] - places.positions[places.current]
    yaws, elevations = directions_of(offsets)
    taken = nearest_view(yaws, elevations)
    others = np.setdiff1d(np.arange(VIEWS), taken)
    angles = _angles(
        np.append(heading_from_yaw(yaws), _HEADINGS[others]),
        np.append(elevations, VIEW_ELEVATIONS[others]),
        pose,
    )
    locations = np.column_stack([angles, np.ones((len(angles), 3))])
    kinds = [_CANDIDATE] * len(taken) + [_OTHER_VIEW] * len(others)
    if objects is not None:
        widths, heights = objects.sizes.T
        angles = _angles(heading_from_yaw(objects.yaws), objects.elevations, pose)
        boxes = np.column_stack([angles, heights, widths, heights * widths])
        locations = np.concatenate([locations, boxes])
        kinds += [_OBJECT] * len(boxes)
    device = views.features.device
    return PanoramaTokens(
        views.features[np.append(taken, others).tolist()],
        None if objects is None else objects.features,
        torch.tensor(locations, dtype=torch.float32, device=device),
        torch.tensor(kinds, device=device),
    )


def map_tokens(
    places: TopologicalMap, pose: int, panorama_length: int, device: torch.device
) -> MapTokens:
    """Lay out the map, relative to the view `pose`."""
    offsets = places.positions - places.positions[places.current]
    yaws, elevations = directions_of(offsets)
    headings = heading_from_yaw(yaws)
    headings[places.current] = 0.0
    distances = np.where(np.isfinite(places.distances), places.distances, _NO_ROUTE)
    locations = np.column_stack(
        [
            _angles(headings, elevations, pose),
            np.linalg.norm(offsets, axis=1) / 30,
            distances[places.current] / 30,
            places.hops[places.current] / 10,
        ]
    )
    neighbours = np.array(places.neighbours, np.int64)
    local = np.zeros((1 + panorama_length, 2 * LOCATION_WIDTH))
    local[:, :LOCATION_WIDTH] = locations[0]  # every token is told where the episode began
    local[1 : 1 + len(neighbours), LOCATION_WIDTH:] = locations[neighbours]

    # A neighbour gets its own local score. Any other place gets the scores of going back.
    credit = np.zeros((1 + len(locations), 1 + len(neighbours)))
    credit[0, 0] = 1.0
    credit[1:, 1:] = places.visited[neighbours]
    credit[1 + neighbours, 1:] = np.eye(len(neighbours))

    def tensor(values: Floats) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=device)

    return MapTokens(
        steps=torch.tensor([0, *places.visit_steps.tolist()], device=device),
        global_locations=tensor(np.vstack([[0, 1, 0, 1, 0, 0, 0], locations])),
        distances=tensor(np.pad(distances, (1, 0))),
        local_locations=tensor(local),
        credit=tensor(credit),
    )


def _angles(headings: Floats, elevations: Floats, pose: int) -> Floats:
    headings, elevations = headings - _HEADINGS[pose], elevations - VIEW_ELEVATIONS[pose]
    return np.column_stack(
        [np.sin(headings), np.cos(headings), np.sin(elevations), np.cos(elevations)]
    )
