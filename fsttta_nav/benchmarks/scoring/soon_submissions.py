"""SOON's submission format, in which an entry is an instruction with a list of trajectories."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from fsttta_nav.benchmarks.datasets.episodes import Dataset, Viewpoints
from fsttta_nav.benchmarks.scoring.metrics import Trajectory
from fsttta_nav.files import read_json

_CHALLENGE_ID = re.compile(r"(\d+)-\d+_0")  # the challenge's instruction, and one of its starts
_NOWHERE = (0.0, 0.0)  # no outline holds this direction
_One = Annotated[list[float], Field(min_length=1, max_length=1)]


class _Trajectory(BaseModel):
    path: Viewpoints
    obj_heading: _One
    obj_elevation: _One


class _Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    instr_id: str
    # DUET writes one object in place of the list.
    trajectory: Annotated[
        list[_Trajectory], BeforeValidator(lambda each: [each] if isinstance(each, dict) else each)
    ]


def soon_entries(
    entries: list[dict[str, Any]], trajectories: Mapping[str, Trajectory]
) -> list[dict[str, Any]]:
    """Rewrite R2R's entries. An id in the challenge's form becomes its integer."""
    grouped: dict[int | str, list[dict[str, Any]]] = defaultdict(list)
    for entry in entries:
        name = entry["instr_id"]
        heading, elevation = trajectories[name].direction or _NOWHERE
        challenge = _CHALLENGE_ID.fullmatch(name)
        grouped[int(challenge[1]) if challenge else name].append(
            {"path": entry["trajectory"], "obj_heading": [heading], "obj_elevation": [elevation]}
        )
    return [{"instr_id": name, "trajectory": each} for name, each in grouped.items()]


def read_soon_submission(dataset: Dataset, path: Path) -> Iterator[tuple[str, Trajectory]]:
    """Yield each trajectory with its episode's id. Under an integer id, the start tells which."""
    unclaimed = defaultdict(list)
    for episode in dataset.episodes:
        if challenge := _CHALLENGE_ID.fullmatch(episode.instruction.id):
            unclaimed[challenge[1], episode.start].append(episode.instruction.id)
    for entry in read_json(path, list[_Entry]):
        for each in entry.trajectory:
            names = unclaimed[entry.instr_id, each.path[0]]
            direction = each.obj_heading[0], each.obj_elevation[0]
            trajectory = Trajectory(tuple(each.path), direction=direction)
            yield names.pop(0) if names else entry.instr_id, trajectory
