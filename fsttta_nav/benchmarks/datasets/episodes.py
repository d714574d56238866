"""Episodes with their ground truth, which stays on the evaluator's side."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from fsttta_nav.records import Instruction
from fsttta_nav.sim.graph import Graph

Outline = tuple[tuple[float, float], ...]  # a target's corners, as SOON writes directions


def _flattened(steps: Any) -> Any:
    """Take [viewpoint, heading, elevation] steps, and DUET's own lists of one move each."""
    if not isinstance(steps, list):
        return steps
    rows = [step if isinstance(step, list) else [step] for step in steps]
    moves = (row if all(isinstance(each, str) for each in row[1:]) else row[:1] for row in rows)
    return [place for move in moves for place in move]


# A submitted path.
Viewpoints = Annotated[
    list[str], Field(min_length=1, max_length=10_000), BeforeValidator(_flattened)
]


@dataclass(frozen=True)
class Episode:
    """One instruction, where it starts, and what counts as following it."""

    instruction: Instruction
    start: str
    yaw: float
    goals: tuple[str, ...] = ()  # empty in a test split, and for an absent target
    reference: tuple[str, ...] = ()  # the annotated path; empty in a test split and a tour
    object_id: str | None = None
    outlines: Mapping[str, Outline] = field(default_factory=dict)  # SOON's target, from each goal
    absent: bool = False  # the target is not in the building
    target: str = ""  # its name, for the reader of a tour's results
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dataset:
    """The episodes of one split, and the graphs of their buildings."""

    benchmark: str
    episodes: tuple[Episode, ...]
    graphs: dict[str, Graph]
    files: tuple[Path, ...]  # all that was read, for the results' data hash
    labelled: bool  # false for a test split, whose goals are not public
    # A tour's image files by building and viewpoint, each with the yaw of its centre column.
    photographs: dict[tuple[str, str], tuple[Path, float]] = field(default_factory=dict)
