"""Photo tours: a folder of 360 photographs and a tour.json. docs/formats.md describes them."""

import logging
import math
from collections import Counter
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from fsttta_nav.benchmarks.datasets.episodes import Dataset, Episode
from fsttta_nav.errors import InputError, printable
from fsttta_nav.files import read_json
from fsttta_nav.records import Instruction, Place
from fsttta_nav.sim.graph import MAX_PLACES, Graph

TOUR_FILE = "tour.json"
_LONE_BUILDING = "tour"  # in a folder of tours, each building has its own folder's name
_MAX_TOURS, _MAX_EPISODES, _MAX_TAGS = 1000, 100_000, 50
_Id = Annotated[str, Field(min_length=1)]
_Tag = Annotated[str, Field(min_length=1, max_length=200)]

_log = logging.getLogger(__name__)


class _Entry(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, str_strip_whitespace=True
    )


class _Facing(_Entry):
    id: _Id
    yaw: float

    @model_validator(mode="after")
    def _is_in_radians(self) -> "_Facing":
        if abs(self.yaw) > math.tau + 0.01:
            raise ValueError(f"yaw {self.yaw} is more than a full turn; give it in radians")
        return self


class _Viewpoint(_Facing):
    image: str
    position: tuple[float, float, float]
    room: str | None = None


class _Episode(_Facing):
    instruction: _Id
    start: str
    goals: list[str]
    target: Annotated[str, Field(max_length=1000)] | None = None
    tags: Annotated[list[_Tag], Field(max_length=_MAX_TAGS)] = []


class Tour(_Entry):
    """The contents of a tour.json."""

    format: Literal[1, 2] = 1
    viewpoints: Annotated[list[_Viewpoint], Field(max_length=MAX_PLACES)]
    edges: list[tuple[str, str]]
    episodes: Annotated[list[_Episode], Field(min_length=1, max_length=_MAX_EPISODES)]

    @model_validator(mode="after")
    def _ids_are_sound(self) -> "Tour":
        for kind, entries in (("viewpoint", self.viewpoints), ("episode", self.episodes)):
            for name, count in Counter(entry.id for entry in entries).items():
                if count > 1:
                    raise ValueError(f"the {kind} id {name!r} is used {count} times")
        known = {viewpoint.id for viewpoint in self.viewpoints}
        mentions = [(f"the edge {list(edge)}", list(edge)) for edge in self.edges]
        mentions += [(f"episode {each.id!r}", [each.start, *each.goals]) for each in self.episodes]
        for owner, names in mentions:
            for name in names:
                if name not in known:
                    raise ValueError(f"{owner} names the unknown viewpoint {name!r}")
        return self


def read_tours(data: Path) -> Dataset:
    """Read a tour from its folder or its tour.json, or all the tours in a folder of them."""
    if data.is_file() or (data / TOUR_FILE).exists():
        return _read_tour(data if data.is_file() else data / TOUR_FILE, _LONE_BUILDING)
    tours = [_read_tour(folder / TOUR_FILE, folder.name) for folder in _tour_folders(data)]
    episodes = [episode for tour in tours for episode in tour.episodes]
    if len({each.instruction.id for each in episodes}) < len(episodes):
        episodes = [_named_after_its_building(each) for each in episodes]
    return Dataset(
        "tour",
        tuple(episodes),
        {name: graph for tour in tours for name, graph in tour.graphs.items()},
        tuple(file for tour in tours for file in tour.files),
        True,
        {place: each for tour in tours for place, each in tour.photographs.items()},
    )


def _tour_folders(data: Path) -> list[Path]:
    folders = sorted(each for each in data.glob("[!.]*") if each.is_dir())
    tours = [each for each in folders if (each / TOUR_FILE).exists()]
    if not tours:
        raise InputError(f"there is no {TOUR_FILE} in {data}, nor in any folder directly inside it")
    if len(tours) > _MAX_TOURS:
        raise InputError(f"{data} holds {len(tours)} tours; the limit is {_MAX_TOURS}")
    if others := sorted(each.name for each in {*folders} - {*tours}):
        _log.warning("left out, having no %s: %.200s", TOUR_FILE, printable(", ".join(others)))
    return tours


def _named_after_its_building(episode: Episode) -> Episode:
    instruction = episode.instruction
    name = f"{instruction.building}/{instruction.id}"
    return replace(episode, instruction=replace(instruction, id=name))


def _read_tour(path: Path, building: str) -> Dataset:
    tour = read_json(path, Tour)
    graph = Graph([Place(each.position, each.id) for each in tour.viewpoints], tour.edges)
    episodes = []
    for each in tour.episodes:
        if not each.goals and tour.format == 1:
            raise InputError(
                f'{path}: episode {each.id!r} has no goals; for an absent target, set "format": 2'
            )
        if each.goals and np.isinf(graph.between([each.start], each.goals)).all():
            raise InputError(f"{path}: no edges lead from the start of {each.id!r} to a goal")
        episodes.append(
            Episode(
                Instruction(each.id, each.instruction, building=building),
                each.start,
                each.yaw,
                tuple(each.goals),
                absent=not each.goals,
                target=each.target or "",
                tags=tuple(dict.fromkeys(each.tags)),
            )
        )
    # A tour written on Windows has backslashes in its paths.
    photographs = {
        (building, each.id): (path.parent / each.image.replace("\\", "/"), each.yaw)
        for each in tour.viewpoints
    }
    return Dataset("tour", tuple(episodes), {building: graph}, (path,), True, photographs)


def reworded(tour: Dataset, path: Path) -> Dataset:
    """Give each instruction its other wordings in turn, from a file that lists them by its text."""
    listed = read_json(path, dict[_Id, Annotated[list[_Id], Field(min_length=1)]])
    turns = {text.strip().casefold(): cycle(others) for text, others in listed.items()}
    episodes = []
    for episode in tour.episodes:
        if (others := turns.get(episode.instruction.text.casefold())) is None:
            raise InputError(f"{path} has no wordings for {episode.instruction.text!r}")
        episodes.append(
            replace(episode, instruction=replace(episode.instruction, text=next(others)))
        )
    return replace(tour, episodes=tuple(episodes), files=(*tour.files, path))
