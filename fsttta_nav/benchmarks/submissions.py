"""The leaderboards' submission format: writing it, and scoring files in it."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator

from fsttta_nav.benchmarks.episodes import Dataset, Episode
from fsttta_nav.benchmarks.metrics import Trajectory, average, score_episode
from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.geometry import heading_from_yaw, yaw_between

_NO_OBJECT = -1


def submission(dataset: Dataset, trajectories: Mapping[str, Trajectory]) -> list[dict[str, Any]]:
    """Return the entries, in the dataset's order, for the episodes that have a trajectory."""
    entries = []
    for episode in dataset.episodes:
        trajectory = trajectories.get(episode.instruction.id)
        if trajectory is None:
            continue
        places = dataset.graphs[episode.instruction.building].places
        positions = [places[place].position for place in trajectory.path]
        yaws = [episode.yaw, *(yaw_between(*hop) for hop in pairwise(positions))]
        entry: dict[str, Any] = {
            "instr_id": episode.instruction.id,
            "trajectory": [
                [place, round(heading_from_yaw(yaw), 4), 0.0]
                for place, yaw in zip(trajectory.path, yaws, strict=True)
            ],
        }
        if dataset.benchmark == "reverie":
            chosen = trajectory.object_id or ""
            entry["predObjId"] = int(chosen) if chosen.isdecimal() else _NO_OBJECT
        entries.append(entry)
    return entries


class _Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    instr_id: str
    trajectory: Annotated[list[str], Field(min_length=1, max_length=10_000)]
    object_id: int | None = Field(None, validation_alias=AliasChoices("predObjId", "pred_objid"))

    @field_validator("trajectory", mode="before")
    @classmethod
    def _viewpoints(cls, steps: Any) -> Any:
        """Take [viewpoint, heading, elevation] steps, and DUET's own lists of one move each."""
        if not isinstance(steps, list):
            return steps
        rows = [step if isinstance(step, list) else [step] for step in steps]
        return [place for row in rows for place in (row if all(map(_is_id, row[1:])) else row[:1])]


def _is_id(value: Any) -> bool:
    return isinstance(value, str)


def score_submission(dataset: Dataset, path: Path, partial: bool = False) -> dict[str, float]:
    """Return a submission's metrics. Unless it is `partial`, it must cover the whole split."""
    if not dataset.labelled:
        raise InputError("this split's goals are not public; only its leaderboard can score it")
    episodes = {episode.instruction.id: episode for episode in dataset.episodes}
    scores: dict[str, dict[str, float]] = {}
    for entry in read_json(path, list[_Entry]):
        if entry.instr_id not in episodes:
            raise InputError(
                f"{path}: {entry.instr_id!r} is not in this split; check --benchmark and --split"
            )
        if entry.instr_id in scores:
            raise InputError(f"{path}: {entry.instr_id!r} appears twice")
        episode = episodes[entry.instr_id]
        if problem := _problem(dataset, episode, entry.trajectory):
            raise InputError(f"{path}: the trajectory of {entry.instr_id!r} {problem}")
        chosen = None if entry.object_id is None else str(entry.object_id)
        trajectory = Trajectory(tuple(entry.trajectory), chosen)
        scores[entry.instr_id] = score_episode(dataset, episode, trajectory)
    return average_submitted(list(scores.values()), len(episodes), path, partial)


def average_submitted(
    scores: list[dict[str, float]], episodes: int, path: Path, partial: bool
) -> dict[str, float]:
    """Average a submission's scores, if it covers enough of a split of that many `episodes`."""
    if not scores:
        raise InputError(f"{path} holds no trajectories")
    if len(scores) < episodes and not partial:
        raise InputError(
            f"{path} covers {len(scores)} of the split's {episodes} instructions; "
            "pass --partial to score those alone"
        )
    return average(scores)


def _problem(dataset: Dataset, episode: Episode, path: list[str]) -> str | None:
    graph = dataset.graphs[episode.instruction.building]
    if path[0] != episode.start:
        return f"must begin at {episode.start}, not {path[0]!r}"
    for here, there in pairwise(path):
        if here != there and not graph.adjacent(here, there):
            return f"goes from {here} to {there!r}, which no edge joins"
    return None
