"""Photo tours: a folder of 360 photographs and a tour.json. docs/formats.md describes them."""

import math
from collections import Counter
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from fsttta_nav.benchmarks.datasets.episodes import Dataset, Episode
from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.records import Instruction, Place
from fsttta_nav.sim.graph import Graph

TOUR_FILE = "tour.json"
_BUILDING = "tour"
_Id = Annotated[str, Field(min_length=1)]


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
    goals: Annotated[list[str], Field(min_length=1)]


class Tour(_Entry):
    """The contents of a tour.json."""

    format: Literal[1] = 1
    viewpoints: list[_Viewpoint]
    edges: list[tuple[str, str]]
    episodes: Annotated[list[_Episode], Field(min_length=1)]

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


def read_tour(data: Path) -> Dataset:
    """Read a tour from its folder, or from the path of its tour.json."""
    path = data if data.is_file() else data / TOUR_FILE
    tour = read_json(path, Tour)
    graph = Graph([Place(each.position, each.id) for each in tour.viewpoints], tour.edges)
    episodes = []
    for episode in tour.episodes:
        if np.isinf(graph.between([episode.start], episode.goals)).all():
            raise InputError(f"{path}: no edges lead from the start of {episode.id!r} to a goal")
        instruction = Instruction(episode.id, episode.instruction, building=_BUILDING)
        episodes.append(Episode(instruction, episode.start, episode.yaw, tuple(episode.goals)))
    # A tour written on Windows has backslashes in its paths.
    photographs = {
        each.id: (path.parent / each.image.replace("\\", "/"), each.yaw) for each in tour.viewpoints
    }
    return Dataset("tour", tuple(episodes), {_BUILDING: graph}, (path,), True, photographs)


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
