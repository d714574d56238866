"""Episodes with their ground truth, which stays on the evaluator's side."""

from dataclasses import dataclass, field
from pathlib import Path

from fsttta_nav.records import Instruction
from fsttta_nav.sim.graph import Graph


@dataclass(frozen=True)
class Episode:
    """One instruction, where it starts, and what counts as following it."""

    instruction: Instruction
    start: str
    yaw: float
    goals: tuple[str, ...] = ()  # empty in a test split
    reference: tuple[str, ...] = ()  # the annotated path; empty in a test split and a tour
    object_id: str | None = None


@dataclass(frozen=True)
class Dataset:
    """The episodes of one split, and the graphs of their buildings."""

    benchmark: str
    episodes: tuple[Episode, ...]
    graphs: dict[str, Graph]
    files: tuple[Path, ...]  # all that was read, for the results' data hash
    labelled: bool  # false for a test split, whose goals are not public
    # A tour's image files by viewpoint, each with the yaw of its centre column.
    photographs: dict[str, tuple[Path, float]] = field(default_factory=dict)
