"""R2R-CE's submission format: writing it, and scoring files in it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from fsttta_nav.benchmarks.benchmark import EpisodeResult
from fsttta_nav.benchmarks.continuous.episodes import Episodes, score_path
from fsttta_nav.benchmarks.scoring.submissions import average_submitted
from fsttta_nav.errors import InputError
from fsttta_nav.files import read_json
from fsttta_nav.geometry import from_y_up, habitat_heading_from_yaw, to_y_up

_START_TOLERANCE = 1.5  # metres; a start may have been moved onto the floor


class _State(BaseModel):
    position: tuple[FiniteFloat, FiniteFloat, FiniteFloat]
    stop: bool


def submission(played: Sequence[EpisodeResult]) -> dict[str, list[dict[str, Any]]]:
    """Return each episode's states in Habitat's frame. A last one says that the agent stopped."""
    entries = {}
    for each in played:
        poses = np.array(each.trajectory)
        states = [
            {
                "position": position,
                "heading": round(habitat_heading_from_yaw(yaw), 4),
                "stop": False,
            }
            for position, yaw in zip(
                to_y_up(poses[:, :3]).tolist(), poses[:, 3].tolist(), strict=True
            )
        ]
        entries[each.episode_id] = states + [states[-1] | {"stop": True}] * each.outcome.finished
    return entries


def score_submission(data: Episodes, path: Path, partial: bool = False) -> dict[str, float]:
    """Return a submission's metrics. Unless it is `partial`, it must cover the whole split."""
    episodes = {episode.instruction.id: episode for episode in data.episodes}
    if data.episodes[0].goal is None:
        raise InputError("this split's goals are not public; only its leaderboard can score it")
    schema = dict[str, Annotated[list[_State], Field(min_length=1, max_length=10_000)]]
    scores = []
    for name, states in read_json(path, schema).items():
        if name not in episodes:
            raise InputError(f"{path}: {name!r} is not in this split; check --split")
        episode, points = episodes[name], from_y_up(np.array([each.position for each in states]))
        if np.linalg.norm(points[0] - episode.start) > _START_TOLERANCE:
            raise InputError(f"{path}: episode {name} does not begin at its start")
        terrain = data.sites[episode.instruction.building].walkable
        scores.append(score_path(terrain, episode, points, states[-1].stop))
    return average_submitted(scores, len(episodes), path, partial)
